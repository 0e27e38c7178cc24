/* The Cooley-Tukey algorithm. With n = n1 n2, j = n2 j1 + j2 and k = k1 + n1 k2,
 *
 *     X[k] = sum over j2 of w_n2^(j2 k2) w_n^(j2 k1) (sum over j1 of w_n1^(j1 k1) x[j])
 *
 * That is transforms of length n1, twiddles, and transforms of length n2. The transposition between them is
 * only a change of strides, so the result comes out in order. GSL's "FFT Algorithms" proves the factorisation
 * in its section "Two factor case", and FFTW has it in dft/ct.c. */
#include "libfft/plan/solvers.h"

static const solution *solve_through(planner *p, const task *split, int minor_axis, const view *middle,
                                     overlap second_overlap, int rest_factors)
{
    task first = task_with(split, SINK, middle), second = task_with(split, SOURCE, middle);
    first.factors = rest_factors;
    second.factors = 1;
    second.along = minor_axis;
    second.overlap = second_overlap;
    view_twiddle(p->memory, &second.nest.views[SOURCE], &split->nest, minor_axis, split->along,
                 task_length(&first) * task_length(&second), split->sign);
    /* The second is a single factor, which is quick to solve or refuse, so it is tried first. */
    const solution *last = solve(p, &second);
    return last ? SEQUENCE(p, "cooley-tukey", solve(p, &first), last) : NULL;
}

static const solution *split_off_last(planner *p, const task *t, int64_t n2, int rest_factors)
{
    task split = *t;
    int minor_axis = task_split(&split, n2, VIEW_BIT(SOURCE));

    /* The second transform can work in place, so the sink can hold the first one's results. If the sink keeps
     * real and imaginary parts apart, its runs are half as long, and scratch is worth trying as well. */
    view middle;
    const solution *best = NULL;
    if (t->overlap == APART && sink_can_hold_intermediate(p, &split, &middle)) {
        best = solve_through(p, &split, minor_axis, &middle, SAME_LINES, rest_factors);
        if (middle.storage.format.layout == FFT_INTERLEAVED)
            return best;
    }
    middle = new_intermediate(p, &split, SINK, &split.nest.views[is_on_chip(p) ? SOURCE : SINK]);
    return cheaper(best, solve_through(p, &split, minor_axis, &middle, APART, rest_factors));
}

const solution *solve_cooley_tukey(planner *p, const task *t)
{
    return task_is(t, FFT_C2C) ? best_split(p, t, split_off_last) : NULL;
}
