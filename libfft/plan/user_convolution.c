/* Turns a user's convolution into a task that convolves cyclically:
 *
 *     result = backward(forward(block) forward(filter)) / N,
 *
 * for blocks of size N as in libfft/problem/blocks.h. It tries one block for the whole signal, and
 * overlap-save with several lengths, and keeps the cheapest. A fixed filter's spectrum becomes a table of
 * the kernels. Any other filter is either a spectrum already, or is transformed into scratch first. */
#include "libfft/plan/user_convolution.h"

#include "libfft/plan/filter.h"
#include "libfft/plan/right_angle.h"
#include "libfft/plan/root_task.h"
#include "libfft/problem/blocks.h"

enum { SHORTEST_BLOCK = 32, BLOCK_CHOICES = 5 };

/* These lie closer together than KERNEL_LENGTHS, but their kernels are slower. They are tried if they leave
 * no more than this share of the points. */
#define CLOSE_LENGTHS ((length_rule){.largest_prime = 7, .largest_odd_part = 315, .shortest = 2})
static const double worthwhile_share = 0.97;

/* What it takes to compute the filter's spectrum. That is put off until a plan has been chosen. */
typedef struct {
    const convolution *convolution;
    block_axis axes[MAX_CONVOLVED_AXES];
    array block;       /* packed, complex and in double precision, like a table */
    int64_t last_bins; /* along the last axis, of which real data needs only half */
} block_filter;

static void fill_spectrum(arena *memory, const table *self, table_entry *entries)
{
    const block_filter *f = self->context;
    const array *block = &f->block;
    int64_t count = array_count(block), last_length = block->extents[block->rank - 1];
    table_entry *padded = ARENA_NEW(memory, table_entry, count);
    place_taps(padded, block, f->convolution, f->axes);
    for (int i = 0; i < block->rank; i++) {
        int64_t length = block->extents[i], columns = block->strides[i];
        filters_to_spectra(memory, padded, count / length / columns, length, columns);
    }
    for (int64_t i = 0; i < self->length; i++)
        entries[i] = padded[i / f->last_bins * last_length + i % f->last_bins];
}

/* Adds a loop over the blocks of one axis. The loop advances the same position in the signal as the axis
 * does. A window on each side turns that position into the user's, and deals with the ends of the arrays. */
static void add_block_loop(planner *p, task *t, int axis, const block_axis *blocks)
{
    view_operator windows[2] = {[SOURCE] = {.kind = OPERATOR_WINDOW,
                                            .extent = (blocks->count - 1) * blocks->step + blocks->length,
                                            .reach = task_extent(t, SOURCE, axis),
                                            .offset = blocks->start,
                                            .slope = 1},
                                [SINK] = {.kind = OPERATOR_WINDOW,
                                          .extent = blocks->count * blocks->step,
                                          .reach = task_extent(t, SINK, axis),
                                          .slope = 1}};
    int loop = t->nest.axis_count++;
    t->nest.extents[loop] = blocks->count;
    for (view_role side = SOURCE; side <= SINK; side++) {
        view *v = &t->nest.views[side];
        view_wrap(p->memory, v, axis, windows[side]);
        v->strides[loop] = (stride){.index = v->strides[axis].index, .step = blocks->step};
    }
    task_set_excerpt(p->memory, t, SOURCE, axis, (excerpt){.kept = blocks->length});
    /* In place, one block's outputs overwrite inputs of its neighbours. */
    t->overlap = t->overlap == APART ? APART : TANGLED;
}

/* Axis i goes by overlap-save if it is linear, if one block would be longer than `block_length`, and if the
 * filter takes no more than half of that. A spectrum leaves no choice. */
static block_axis choose_blocks(const problem *wanted, int i, int64_t block_length, length_rule rule)
{
    const convolution *c = wanted->convolution;
    if (c->axes[i].spectrum_length > 0)
        return blocks_of_length(wanted, i, c->axes[i].spectrum_length);
    /* The last axis keeps to lengths that leave the rows aligned for the passes along the others. */
    int64_t whole = whole_block_length(wanted, i, i == wanted->rank - 1 ? KERNEL_LENGTHS : rule, MAX_RADIX);
    bool is_cut = !c->is_circular && whole > block_length && 2 * c->axes[i].filter_extent <= block_length;
    return is_cut ? overlapping_blocks(wanted, i, block_length) : whole_block(wanted, i, whole);
}

/* The task's axis for axis i of the convolution. The root task lists those last first. */
static int task_axis(const problem *wanted, int i)
{
    return wanted->batch_rank + wanted->rank - 1 - i;
}

static bool has_spectrum(const problem *wanted)
{
    return wanted->convolution->axes[0].spectrum_length > 0;
}

/* Whether the convolution goes by right_angle.c. A fixed filter keeps its real transforms, because users'
 * wisdom describes those. */
static bool takes_right_angle(const problem *wanted)
{
    const convolution *c = wanted->convolution;
    return wanted->in.is_real && !c->is_circular && !c->filter && !has_spectrum(wanted);
}

/* Where a block's good results begin. At a right angle they must not wrap around, so a correlation reverses
 * its taps there, and is then a convolution. */
static int64_t first_result(const problem *wanted, int i, const block_axis *blocks)
{
    if (takes_right_angle(wanted))
        return wanted->convolution->axes[i].offset - blocks->start;
    return wanted->convolution->filter ? 0 : first_unshifted_result(wanted, i, blocks);
}

static void arrange_axis(planner *p, task *t, const problem *wanted, int i, const block_axis *blocks)
{
    const convolution *c = wanted->convolution;
    int axis = task_axis(wanted, i);
    task_set_excerpt(p->memory, t, SOURCE, axis, (excerpt){.kept = wanted->axes[i].n});
    task_set_excerpt(p->memory, t, SINK, axis, (excerpt){.kept = c->axes[i].out_extent});
    if (blocks->overlaps)
        add_block_loop(p, t, axis, blocks);
    task_set_excerpt(p->memory, t, SINK, axis,
                     (excerpt){.kept = blocks->step, .first = first_result(wanted, i, blocks)});
    t->nest.extents[axis] = blocks->length;
}

static view fixed_spectrum(planner *p, const problem *wanted, const block_axis *blocks)
{
    block_filter *f = ARENA_NEW(p->memory, block_filter, 1);
    *f = (block_filter){.convolution = wanted->convolution,
                        .block = {.precision = FFT_F64, .rank = wanted->rank}};
    table *spectrum = ARENA_NEW(p->memory, table, 1);
    *spectrum = (table){.fill = fill_spectrum, .length = 1, .context = f};
    view v = {0};
    int last = wanted->rank - 1;
    f->last_bins = wanted->in.is_real ? blocks[last].length / 2 + 1 : blocks[last].length;
    int64_t block_points = 1;
    for (int i = last; i >= 0; i--) {
        f->axes[i] = blocks[i];
        f->block.extents[i] = blocks[i].length;
        f->block.strides[i] = block_points;
        block_points = saturating_mul(block_points, blocks[i].length);
        v.strides[task_axis(wanted, i)].step = spectrum->length;
        spectrum->length = saturating_mul(spectrum->length, i == last ? f->last_bins : blocks[i].length);
    }
    v.storage = (storage){.place = PLACE_TABLE, .size = spectrum->length, .table = spectrum};
    return v;
}

/* The transform of each distinct filter of a call, as yet without a sink. */
static task transform_of_taps(planner *p, const problem *wanted, const task *convolve)
{
    task t = {
        .kind = convolve->has_real_ends ? FFT_R2C : FFT_C2C,
        .sign = -1,
        .along = convolve->along,
        .more_axes = convolve->more_axes,
        .nest = {.axis_count = wanted->batch_rank + wanted->rank, .open_axes = convolve->nest.open_axes}};
    view *taps = &t.nest.views[SOURCE];
    *taps = root_coefficients(wanted, CALL_FILTER);
    for (int axis = 0; axis < t.nest.axis_count; axis++) {
        bool is_broadcast = axis < wanted->batch_rank && taps->strides[axis].step == 0;
        t.nest.extents[axis] = is_broadcast ? 1 : convolve->nest.extents[axis];
    }
    for (int i = 0; i < wanted->rank; i++) {
        int64_t count = wanted->convolution->axes[i].filter_extent;
        if (wanted->convolution->correlates && takes_right_angle(wanted))
            view_wrap(p->memory, taps, task_axis(wanted, i),
                      (view_operator){.kind = OPERATOR_WINDOW,
                                      .extent = count,
                                      .reach = count,
                                      .offset = count - 1,
                                      .slope = -1});
        task_set_excerpt(p->memory, &t, SOURCE, task_axis(wanted, i), (excerpt){.kept = count});
    }
    return t;
}

/* Divides by the size of a block, which the unscaled transforms have multiplied by. */
static void normalise(planner *p, task *t)
{
    double points = 1;
    for (int axis = 0; axis < t->nest.axis_count; axis++)
        points *= task_transforms(t, axis) ? (double)t->nest.extents[axis] : 1;
    view_scale(p->memory, &t->nest.views[SINK], 1 / points, 1 / points);
}

static const solution *solve_with_taps(planner *p, const problem *wanted, task *t)
{
    task taps = transform_of_taps(p, wanted, t);
    if (takes_right_angle(wanted)) {
        fold_at_right_angle(p->memory, &taps, VIEW_BIT(SOURCE));
        fold_at_right_angle(p->memory, t, VIEW_BIT(SOURCE) | VIEW_BIT(SINK));
    }
    view *spectra = &t->nest.views[FILTER];
    *spectra = taps.nest.views[SINK] = new_intermediate(p, &taps, SINK, &t->nest.views[SOURCE]);
    normalise(p, &taps);
    for (int axis = 0; axis < wanted->batch_rank; axis++)
        if (taps.nest.extents[axis] == 1)
            spectra->strides[axis].step = 0;
    spectra->storage.is_conjugated = wanted->convolution->correlates && !takes_right_angle(wanted);
    return SEQUENCE(p, "taps", solve(p, &taps), solve(p, t));
}

static const solution *solve_with_spectrum(planner *p, const problem *wanted, task *t)
{
    t->nest.views[FILTER] = root_coefficients(wanted, CALL_FILTER);
    t->nest.views[FILTER].storage.is_conjugated = wanted->convolution->correlates;
    normalise(p, t);
    return solve(p, t);
}

/* A `block_length` of SATURATED asks for one block. With any other, the result is NULL unless some axis goes
 * by overlap-save, since the task would be that same one again. */
static const solution *plan_with_blocks(planner *p, const problem *wanted, int64_t block_length,
                                        length_rule rule)
{
    task t = root_task(p->memory, wanted);
    int axes_without_blocks = t.nest.axis_count;
    block_axis blocks[MAX_CONVOLVED_AXES] = {0};
    for (int i = wanted->rank - 1; i >= 0; i--) {
        blocks[i] = choose_blocks(wanted, i, block_length, rule);
        arrange_axis(p, &t, wanted, i, &blocks[i]);
    }
    if (block_length != SATURATED && t.nest.axis_count == axes_without_blocks)
        return NULL;
    if (!wanted->convolution->filter)
        return has_spectrum(wanted) ? solve_with_spectrum(p, wanted, &t) : solve_with_taps(p, wanted, &t);
    t.nest.views[FILTER] = fixed_spectrum(p, wanted, blocks);
    return solve(p, &t);
}

/* A fixed filter gets no further candidate, because users' wisdom repeats its search. */
static bool close_lengths_may_pay(const problem *wanted)
{
    if (wanted->convolution->filter)
        return false;
    double share = 1;
    for (int i = 0; i < wanted->rank; i++)
        share *= (double)choose_blocks(wanted, i, SATURATED, CLOSE_LENGTHS).length /
                 (double)choose_blocks(wanted, i, SATURATED, KERNEL_LENGTHS).length;
    return share <= worthwhile_share;
}

const solution *plan_user_convolution(planner *p, const problem *wanted)
{
    int64_t block_length = SHORTEST_BLOCK;
    for (int i = 0; i < wanted->rank; i++)
        while (block_length < 2 * wanted->convolution->axes[i].filter_extent)
            block_length *= 2;
    const solution *best = plan_with_blocks(p, wanted, SATURATED, KERNEL_LENGTHS);
    if (close_lengths_may_pay(wanted))
        best = cheaper(best, plan_with_blocks(p, wanted, SATURATED, CLOSE_LENGTHS));
    for (int i = 0; i < BLOCK_CHOICES && !has_spectrum(wanted); i++)
        best = cheaper(best, plan_with_blocks(p, wanted, block_length << i, KERNEL_LENGTHS));
    return best;
}
