/* A transform along several axes is a transform along each in turn, because the sums separate:
 *
 *     X[k1][k2] = sum over j1 of w_n1^(j1 k1) (sum over j2 of w_n2^(j2 k2) x[j1][j2])
 *
 * This solver splits off the innermost axis, or as many of the innermost as one launch can do, and leaves the
 * others to a second task. The halved axis of real data counts as innermost: R2C does it first, and C2R last.
 * An axis is padded only when its turn comes, and cropped at once, so no line of zeros is transformed, nor
 * any that would be dropped. FFTW does the same in dft/rank-geq2.c and rdft/rank-geq2-rdft2.c. */
#include "libfft/plan/solvers.h"

/* The length from which aligning the rows of an intermediate costs little memory. */
enum { LONG_ROW = 256 };

/* Returns `t` along the listed axes only. Its other axes become loops, with the extents that they have on the
 * side `loops_like`. Without its halved axis, a real transform is a complex one. */
static task along_only(const task *t, const int *axes, int count, view_role loops_like)
{
    task part = *t;
    part.along = axes[0];
    part.more_axes = 0;
    for (int i = 1; i < count; i++)
        part.more_axes |= 1U << axes[i];
    if ((t->kind == FFT_R2C || t->kind == FFT_C2R) && axes[0] != t->along)
        part.kind = FFT_C2C;
    for (int axis = 0; axis < t->nest.axis_count; axis++) {
        if (task_transforms(&part, axis))
            continue;
        part.nest.extents[axis] = task_extent(t, loops_like, axis);
        part.excerpts[SOURCE][axis] = part.excerpts[SINK][axis] = NULL;
    }
    return part;
}

/* Whether that side of `t` has an element for each result of its first part. */
static bool has_room(const task *t, view_role side, const task *first)
{
    for (int axis = 0; axis < t->nest.axis_count; axis++)
        if (task_extent(first, SINK, axis) > task_extent(t, side, axis))
            return false;
    return true;
}

static bool source_can_hold_intermediate(const planner *p, const task *t)
{
    const view *source = &t->nest.views[SOURCE];
    bool is_free = t->overlap == SAME_LINES || (t->overlap == APART && p->may_destroy_input);
    return !is_on_chip(p) && is_free && !source->top && !is_narrow(&source->storage);
}

/* Chooses where the first part leaves its results for the second. C2R has complex results, so it can use its
 * source if that may be overwritten. The other kinds can use their sink. Otherwise it is a new array. */
static void connect(planner *p, const task *t, task *first, task *second)
{
    view middle = t->nest.views[SOURCE];
    if (t->kind == FFT_C2R && source_can_hold_intermediate(p, t) && has_room(t, SOURCE, first)) {
        first->overlap = SAME_LINES;
    } else if (t->kind != FFT_C2R && t->overlap != TANGLED && sink_can_hold_intermediate(p, t, &middle) &&
               has_room(t, SINK, first)) {
        second->overlap = SAME_LINES;
    } else {
        /* Rows of n / 2 + 1 bins are misaligned, and columns written across them would cover parts of
         * sectors. */
        const view *model = &t->nest.views[t->kind == FFT_C2R ? SOURCE : SINK];
        bool has_long_odd_rows = t->kind == FFT_C2R && !is_on_chip(p) &&
                                 view_distance(model, t->along) == 1 && task_length(t) >= LONG_ROW;
        middle =
            has_long_odd_rows ? new_column_intermediate(p, first) : new_intermediate(p, first, SINK, model);
        first->overlap = second->overlap = APART;
    }
    first->nest.views[SINK] = second->nest.views[SOURCE] = middle;
}

static const solution *solve_in_one_launch(planner *p, const task *t)
{
    const solution *best = solve_tile(p, t);
    if (!cannot_improve(p, t, best, LEAST_CLUSTER_PASSES))
        best = cheaper(best, solve_cluster(p, t));
    return cannot_improve(p, t, best, least_pipeline_passes(best)) ? best
                                                                   : cheaper(best, solve_pipeline(p, t));
}

const solution *solve_axes(planner *p, const task *t)
{
    if (!t->more_axes || task_convolves(t))
        return NULL;
    int axes[MAX_AXES] = {t->along}, count = 1;
    for (int axis = 0; axis < t->nest.axis_count; axis++)
        if (t->more_axes >> axis & 1)
            axes[count++] = axis;
    int halved_count = t->kind == FFT_R2C || t->kind == FFT_C2R ? 1 : 0;
    sort_by_distance(&t->nest.views[SINK], axes + halved_count, count - halved_count);

    const solution *best = NULL;
    for (int inner_count = 1; inner_count < (p->tile ? 2 : count); inner_count++) {
        bool inner_is_last = t->kind == FFT_C2R;
        task inner = along_only(t, axes, inner_count, inner_is_last ? SINK : SOURCE);
        task outer = along_only(t, axes + inner_count, count - inner_count, inner_is_last ? SOURCE : SINK);
        if (inner_is_last)
            connect(p, t, &outer, &inner);
        else
            connect(p, t, &inner, &outer);
        const solution *inner_solution = inner_count == 1 ? solve(p, &inner) : solve_in_one_launch(p, &inner);
        if (!inner_solution)
            break;
        const solution *outer_solution = solve(p, &outer);
        best = cheaper(best, inner_is_last ? SEQUENCE(p, "axes", outer_solution, inner_solution)
                                           : SEQUENCE(p, "axes", inner_solution, outer_solution));
    }
    return best;
}
