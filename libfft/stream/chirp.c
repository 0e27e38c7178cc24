/* Bluestein's algorithm, for a long complex axis that has no factor small enough: jk is
 * (j^2 + k^2 - (k - j)^2) / 2, so the transform is a convolution between two multiplications by a chirp. */
#include "libfft/stream/route.h"

#include "libfft/base/error.h"
#include "libfft/base/integer.h"
#include "libfft/base/machine.h"
#include "libfft/stream/sweeps.h"

#include <inttypes.h>
#include <stdlib.h>

/* The filter, and the work arrays of this route and those under it, in elements of fp64 a point. */
enum { HOST_ELEMENTS = 10 };

/* Its taps are the conjugate chirp at lags 1 - n to n - 1. */
static convolution *chirp_convolution(int64_t n, int sign)
{
    int64_t taps = 2 * n - 1;
    bool fits = (double)n * HOST_ELEMENTS * 2 * sizeof(double) < host_memory_bytes();
    convolution *c = fits ? calloc(1, sizeof *c + (size_t)taps * 2 * sizeof(double)) : NULL;
    if (!c)
        return NULL;
    double *filter = (double *)(c + 1);
    *c = (convolution){.axes = {{.out_extent = n, .filter_extent = taps, .offset = n - 1}}, .filter = filter};
    for (int64_t tap = 0; tap < taps; tap++)
        filter[2 * tap] = 1;
    spiral chirp = {1, 2 * n, -sign * multiply_mod(n - 1, n - 1, 2 * n), 2 * (n - 1) * sign, -sign};
    sweep(&(leg){.kind = LEG_MODULATE, .count = taps, .spiral = chirp}, FFT_F64, filter, NULL);
    return c;
}

fft_status route_by_chirp(route *r, const problem *p, size_t room)
{
    (void)room;
    int64_t n = p->axes[0].n;
    if (p->rank > 1 || p->kind != FFT_C2C || p->convolution || largest_prime_factor(n) <= ROUTE_SMOOTH_FACTOR)
        return FFT_OK;
    r->name = "by a chirp";
    r->is_for_each = true;
    problem single = single_transform(p), filtering = line_transform(p->precision, n, -1);
    filtering.convolution = r->owned = chirp_convolution(n, p->sign);
    if (!r->owned)
        return FAIL(FFT_ERROR_MEMORY,
                    "the host has too few bytes of memory to stream a length of %" PRId64
                    ", which has a large prime factor",
                    n);

    array line = route_work_line(r, p->precision, n);
    leg chirp = {.kind = LEG_MODULATE, .count = n, .spiral = {1, .order = 2 * n, .quadratic = p->sign}};
    route_add_copy(r, STOP_IN, problem_input(&single), STOP_WORK, line);
    route_add(r, chirp);
    route_add_transform(r, STOP_WORK, STOP_WORK, filtering);
    chirp.spiral.factor = problem_scale(p);
    route_add(r, chirp);
    route_add_copy(r, STOP_WORK, line, STOP_OUT, problem_output(&single));
    return FFT_OK;
}
