/* A cyclic convolution of length n = n1 n2, which is a transform, a product with the filter's spectrum H, and
 * the inverse transform. Split both transforms as in cooley_tukey.c, with j = n2 j1 + j2 and k = k1 + n1 k2:
 *
 *     1. transform along j1, which gives k1, and multiply by w_n^(j2 k1);
 *     2. for each k1, convolve along j2 with the filter whose spectrum is H[k1 + n1 k2];
 *     3. multiply by w_n^(-j2 k1), and transform back along k1.
 *
 * So the spectrum is never sorted, and the innermost forward and backward butterflies share their registers.
 * Intel's oneMKL reference describes the same saving under DFTI_ORDERING. */
#include "libfft/plan/solvers.h"

static const solution *split_off_outer(planner *p, const task *t, int64_t n1, int rest_factors)
{
    int64_t n = task_length(t);
    task split = *t;
    int minor_axis = task_split(&split, n / n1, VIEW_BIT(SOURCE) | VIEW_BIT(SINK));

    /* On the device one intermediate serves before and after the inner convolution. On the chip there are
     * two, so that each can have the padding that suits its accesses. */
    view before = new_intermediate(p, &split, SINK, &split.nest.views[SOURCE]), after = before;
    if (is_on_chip(p))
        after = new_intermediate(p, &split, SINK, &before);

    task inner = task_with(&split, SOURCE, &before);
    inner.nest.views[SINK] = after;
    inner.along = minor_axis;
    inner.overlap = SAME_LINES;
    inner.factors = rest_factors;

    split.nest.views[FILTER] = split.nest.views[CARRY] = (view){0};
    view_twiddle(p->memory, &before, &split.nest, t->along, minor_axis, n, t->sign);
    view_twiddle(p->memory, &after, &split.nest, t->along, minor_axis, n, -t->sign);
    task forward = task_with(&split, SINK, &before), backward = task_with(&split, SOURCE, &after);
    backward.sign = -t->sign;
    forward.factors = backward.factors = 1;
    const solution *first = solve(p, &forward);
    return first ? SEQUENCE(p, "convolution", first, solve(p, &inner), solve(p, &backward)) : NULL;
}

const solution *solve_convolution(planner *p, const task *t)
{
    return task_is_cyclic(t) ? best_split(p, t, split_off_outer) : NULL;
}
