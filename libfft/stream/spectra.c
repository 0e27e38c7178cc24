/* A convolution is padded in the work array, and multiplied there by the filter's spectrum. */
#include "libfft/stream/route.h"

#include "libfft/base/integer.h"

static array with_extents(array a, const array *other)
{
    for (int i = 0; i < a.rank; i++)
        a.extents[i] = other->extents[i];
    return a;
}

/* An awkward period is padded too: its own transforms would each be a convolution, and round thrice as often.
 */
static int64_t padded_length(const problem *p, int i)
{
    int64_t period = convolution_period(p, i);
    return largest_prime_factor(period) <= ROUTE_SMOOTH_FACTOR ? period : smooth_length(2 * period);
}

fft_status route_by_spectra(route *r, const problem *p, size_t room)
{
    (void)room;
    if (!p->convolution)
        return FFT_OK;
    r->name = "by spectra";
    r->is_for_each = true;
    fft_problem request = {.rank = p->rank,
                           .kind = p->in.is_real ? FFT_R2C : FFT_C2C,
                           .precision = p->precision,
                           .in_place = true};
    for (int i = 0; i < p->rank; i++)
        request.shape[i] = padded_length(p, i);
    problem forward;
    if (problem_from_request(&forward, &request) != FFT_OK)
        return FFT_OK; /* past the limits once it is padded */
    array signal = problem_input(&forward), bins = problem_output(&forward);
    problem backward = problem_between(&forward, &bins, &signal, true);
    backward.kind = p->in.is_real ? FFT_C2R : FFT_C2C;
    backward.sign = 1;
    backward.scaling = FFT_SCALE_N;
    route_work_like(r, &bins);

    problem single = single_transform(p);
    array in = problem_input(&single), out = problem_output(&single);
    route_add(r, (leg){.kind = LEG_CLEAR, .count = 2 * array_count(&bins)});
    route_add_copy(r, STOP_IN, in, STOP_WORK, with_extents(signal, &in));
    route_add_transform(r, STOP_WORK, STOP_WORK, forward);
    route_add(r, (leg){.kind = LEG_FILTER, .count = array_count(&bins), .target = signal});
    route_add_transform(r, STOP_WORK, STOP_WORK, backward);
    route_add_copy(r, STOP_WORK, with_extents(signal, &out), STOP_OUT, out);
    return FFT_OK;
}
