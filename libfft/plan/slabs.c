#include "libfft/plan/slabs.h"

bool is_loop_over_columns(const task *t, int axis)
{
    return !task_transforms(t, axis) && (view_distance(&t->nest.views[SOURCE], axis) == 1 ||
                                         view_distance(&t->nest.views[SINK], axis) == 1);
}

int64_t columns_in(const planner *p, int strip_bytes)
{
    return strip_bytes / (2 * scalar_bytes(p->precision));
}

slab_level cut_into_slabs(const planner *p, task *t, int strip_bytes)
{
    int axes[MAX_AXES], count = 0;
    unsigned slab_axes = 0;
    int64_t strip_columns = columns_in(p, strip_bytes);
    task_merge_loops(t, 0);
    for (int axis = 0, original_count = t->nest.axis_count; axis < original_count; axis++) {
        if (task_transforms(t, axis))
            continue;
        if (is_loop_over_columns(t, axis)) {
            bool has_cut_a_loop = t->nest.axis_count > original_count;
            if (has_cut_a_loop || t->nest.extents[axis] <= strip_columns ||
                t->nest.extents[axis] % strip_columns != 0)
                continue;
            task_split_loop(t, axis, strip_columns);
        }
        axes[count++] = axis;
        slab_axes |= 1U << axis;
    }
    int slab_rank = count;
    sort_by_distance(&t->nest.views[SOURCE], axes, slab_rank);
    group_by_filter(t, axes, slab_rank);
    for (int axis = 0; axis < t->nest.axis_count; axis++)
        if (!(slab_axes >> axis & 1))
            axes[count++] = axis;
    task_keep_axes(t, axes, count);

    slab_level level = {.slab_rank = slab_rank, .slabs = 1};
    for (int axis = 0; axis < slab_rank; axis++)
        level.slabs *= t->nest.extents[axis];
    level.slab_bytes = task_bytes(t, SOURCE, p->precision) / (double)level.slabs;
    return level;
}
