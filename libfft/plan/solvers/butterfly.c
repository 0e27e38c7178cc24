/* The leaf of the search inside a tile: one stage, in which a work-item computes
 *
 *     X[k] = sum over j of w_n^(j k) x[j]
 *
 * in its registers, for n up to MAX_RADIX. A copy is the case n = 1, and a short cyclic convolution is a leaf
 * too. kernels/butterfly.c writes the arithmetic. FFTW's counterpart is a codelet, in dft/direct.c. */
#include "libfft/plan/solvers.h"

#include "libfft/base/integer.h"

/* The view whose accesses matter most. That is one in global memory, or else stores to other work-groups,
 * because in a work-group's own memory padding can avoid the conflicts between banks. */
static const view *leading_view(const stage *s)
{
    for (view_role role = SOURCE; role <= FILTER; role++)
        if (is_global(&s->nest.views[role]))
            return &s->nest.views[role];
    return &s->nest.views[s->nest.views[SINK].storage.place == PLACE_CLUSTER ? SINK : SOURCE];
}

/* Orders the stage's loops so that neighbouring work-items access neighbouring elements. */
static void order_loops(stage *s, const tile_level *tile)
{
    int outer_count = tile->outer_count;
    /* While the loops are sorted, axis 0 stands for the one over the tile's lines. */
    if (outer_count > tile->slab_rank)
        s->loops[s->loop_count++] = 0;
    for (int axis = outer_count; axis < s->nest.axis_count; axis++)
        if (axis != s->along)
            s->loops[s->loop_count++] = axis;
    sort_by_distance(leading_view(s), s->loops, s->loop_count);
    for (int loop = 0; loop < s->loop_count; loop++)
        if (s->loops[loop] < outer_count)
            s->loops[loop] = LINE_AXIS;
}

const solution *solve_butterfly(planner *p, const task *t)
{
    int64_t n = task_length(t);
    if (!p->tile || t->kind != FFT_C2C || t->more_axes || task_has_excerpt(t) ||
        (task_convolves(t) && !task_is_cyclic(t)))
        return NULL;
    /* A prime cannot be split, so it may exceed the tile's own limit on the radix. */
    if (n > MAX_RADIX || n > max64(p->tile->max_radix, largest_prime_factor(n)))
        return NULL;
    const storage *sink = &t->nest.views[SINK].storage;
    if (sink->place == PLACE_LOCAL && storage_bytes(sink, p->precision) > (int64_t)p->device.local_bytes)
        return NULL;

    task merged = *t;
    task_merge_loops(&merged, p->tile->outer_count);
    stage *s = ARENA_NEW(p->memory, stage, 1);
    *s = (stage){.nest = merged.nest, .along = merged.along, .sign = t->sign};
    order_loops(s, p->tile);

    solution *leaf = sequence_of(p, "butterfly", 0, NULL);
    leaf->stage = s;
    leaf->cost =
        with_cost_noise(p, (double)stage_butterflies(s) * stage_instructions(p->device.family->compiler, s));
    return leaf;
}
