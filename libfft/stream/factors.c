/* The four-step split of one long complex axis, n = a b, in two trips. The first transforms the columns of
 * the input, seen as a rows of b, and stores them as rows. The second twiddles and transforms the columns of
 * that. */
#include "libfft/stream/route.h"

#include "libfft/base/integer.h"

/* The memory that a column may take, in columns: with its output and scratch, or those of a convolution. */
enum { SMOOTH_COLUMN_ROOM = 16, AWKWARD_COLUMN_ROOM = 64 };

/* Twiddled columns cannot be split again, so they must fit. 1 if none do. */
static int64_t second_length(int64_t n, int64_t room)
{
    int64_t best = 1;
    for (int64_t b = 2; b * b <= n && b * SMOOTH_COLUMN_ROOM <= room; b++)
        if (n % b == 0 && (b * AWKWARD_COLUMN_ROOM <= room || largest_prime_factor(b) <= ROUTE_SMOOTH_FACTOR))
            best = b;
    return best;
}

fft_status route_by_factors(route *r, const problem *p, size_t room)
{
    if (p->rank > 1 || p->kind != FFT_C2C || p->convolution)
        return FFT_OK;
    array in = problem_input(p), out = problem_output(p);
    int64_t n = p->axes[0].n, b = second_length(n, (int64_t)room / array_element_bytes(&in)), a = n / b;
    if (b == 1 || p->batch_rank + 2 > FFT_MAX_RANK)
        return FFT_OK;
    r->name = "by factors";
    /* Rows would land on columns that have not been read. */
    stop between = p->in_place ? STOP_WORK : STOP_OUT;
    array middle = p->in_place ? route_work_like(r, &out) : out;

    problem first = problem_between(p, &in, &middle, false);
    axis whole = first.axes[0];
    first.axes[0] = (axis){a, b * whole.in_stride, whole.out_stride};
    problem_add_batch(&first, (axis){b, whole.in_stride, a * whole.out_stride});
    route_add_transform(r, STOP_IN, between, first);

    problem second = problem_between(p, &middle, &out, false);
    whole = second.axes[0];
    second.axes[0] = (axis){b, a * whole.in_stride, a * whole.out_stride};
    second.twiddles.order = n;
    second.twiddles.batch = problem_add_batch(&second, (axis){a, whole.in_stride, whole.out_stride});
    route_add_transform(r, between, STOP_OUT, second);
    return FFT_OK;
}
