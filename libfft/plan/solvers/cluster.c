/* One trip through global memory for a slab that outgrows a work-group. A cluster of them takes it through
 *
 *     global memory -> pass -> the cluster's local memory -> pass -> ... -> global memory
 *
 * A slab is one transform, or a strip of columns that is wider than a tile could be. The passes come from the
 * other solvers, and kernels/cluster.c explains how one hands the slab to the next. */
#include "libfft/plan/solvers.h"

#include "libfft/base/integer.h"
#include "libfft/plan/locals.h"
#include "libfft/plan/slabs.h"

/* Once the device is full, a work-group whose share of the slab is smaller than the first spends too long at
 * the barriers. Below the second, it has too few work-items even for a device that is otherwise idle. */
enum { SMALL_SHARE_BYTES = 16 << 10, SMALLEST_SHARE_BYTES = 2 << 10 };

static solution *solve_slab(planner *p, const task *t, const slab_level *level, pass_list *passes)
{
    p->slab = level;
    solution *whole = SEQUENCE(p, "cluster", solve(p, t));
    p->slab = NULL;
    *passes = whole ? solution_passes(p->memory, whole) : (pass_list){0};
    return passes->count >= 2 && passes->count <= MAX_PASSES ? whole : NULL;
}

static const solution *solve_in_shape(planner *p, const task *t, const slab_level *level)
{
    pass_list passes;
    solution *whole = solve_slab(p, t, level, &passes);
    if (!whole)
        return NULL;
    joint_launch *made = ARENA_NEW(p->memory, joint_launch, 1);
    *made = (joint_launch){.slabs = level->slabs, .demand = passes.items[0]->demand};
    for (size_t i = 1; i < passes.count; i++)
        demand_append(&made->demand, &passes.items[i]->demand);
    made->demand.local_bytes = place_cluster_locals(p, passes, &(pass_spec *){NULL});
    if (made->demand.local_bytes > (int64_t)p->device.local_bytes)
        return NULL;
    choose_register_limit(p, &made->demand);
    whole->joint = made;
    whole->cost = with_cost_noise(p, pass_seconds(&p->device, &made->demand));
    return whole;
}

/* The passes must agree on the number of work-items. Each proposes the one that suits it best. */
static void try_size(planner *p, const task *t, slab_level level, ranking *tried)
{
    pass_list passes;
    if (!solve_slab(p, t, &level, &passes))
        return;
    int proposals[MAX_PASSES], count = 0;
    for (size_t i = 0; i < passes.count; i++) {
        int items = passes.items[i]->spec.items;
        if (count == 0 || (items != proposals[0] && items != proposals[count - 1]))
            proposals[count++] = items;
    }
    for (int i = 0; i < count; i++) {
        level.items = proposals[i];
        rank_candidate(p, tried, solve_in_shape(p, t, &level));
    }
}

/* Lengthens the loop over columns to whole strips. The last strip loads zeros for the columns that it lacks,
 * and stores nothing for them. Returns whether there is such a loop, and one strip is less than all of it. */
static bool fill_last_strip(planner *p, task *t, int strip_bytes)
{
    int64_t strip_columns = columns_in(p, strip_bytes);
    task_merge_loops(t, 0);
    for (int axis = 0; axis < t->nest.axis_count; axis++) {
        int64_t columns = t->nest.extents[axis], filled = round_up(columns, strip_columns);
        if (!is_loop_over_columns(t, axis) || columns <= strip_columns)
            continue;
        /* A filter has no operators, so it can have no window. */
        if (filled > columns && t->nest.views[FILTER].strides[axis].step == 0) {
            view_operator window = {.kind = OPERATOR_WINDOW, .extent = filled, .reach = columns, .slope = 1};
            for (view_role side = SOURCE; side <= SINK; side++)
                view_wrap(p->memory, &t->nest.views[side], axis, window);
            t->nest.extents[axis] = filled;
        }
        return true;
    }
    return false;
}

static void try_sizes(planner *p, task *t, int strip_bytes, ranking *tried)
{
    slab_level level = cut_into_slabs(p, t, strip_bytes);
    /* The text is written for one shape of slab. */
    t->nest.open_axes &= (1U << level.slab_rank) - 1;
    int64_t points = 1;
    for (int axis = level.slab_rank; axis < t->nest.axis_count; axis++)
        points = saturating_mul(points, t->nest.extents[axis]);
    bool is_real = task_side_is_real(t, SOURCE) || task_side_is_real(t, SINK);
    int64_t bytes = saturating_mul(points, scalar_bytes(p->precision) * (is_real ? 1 : 2));

    for (int groups = 2; groups <= p->device.max_cluster_groups && level.slabs <= INT32_MAX / groups;
         groups++) {
        bool fills_device = level.slabs * groups > 2 * (int64_t)p->device.compute_units;
        int64_t share = bytes / groups;
        if (share < (fills_device ? SMALL_SHARE_BYTES : SMALLEST_SHARE_BYTES))
            return;
        level.cluster_groups = groups;
        /* A full device needs room for a second work-group, to run while the first waits for the others. */
        int64_t room = (int64_t)p->device.local_bytes / (fills_device ? 2 : 1);
        if (share <= room && (is_power_of_two(groups) || points % groups == 0))
            try_size(p, t, level, tried);
    }
}

const solution *solve_cluster(planner *p, const task *t)
{
    if (p->tile || p->slab || !p->device.max_cluster_groups || t->overlap == TANGLED)
        return NULL;
    /* A single axis is offered again once it is whole, and a prime once it has become a convolution. */
    int64_t n = task_length(t);
    if (!t->more_axes && (task_has_excerpt(t) || smallest_prime_factor(n) == n))
        return NULL;

    ranking tried = begin_ranking(p);
    const device_family *family = p->device.family;
    for (int strip_bytes = family->search->slab_column_bytes; strip_bytes > family->hardware->sector_bytes;
         strip_bytes /= 2) {
        task slabbed = *t;
        bool has_strips = fill_last_strip(p, &slabbed, strip_bytes);
        /* The windows must outlast every candidate that loses. */
        tried.end_of_best = arena_now(p->memory);
        try_sizes(p, &slabbed, strip_bytes, &tried);
        if (!has_strips)
            break;
    }
    return tried.best;
}
