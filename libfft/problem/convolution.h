/* What a convolution adds to a canonical problem, whose transformed axes it runs along:
 *
 *     out[k] = sum over j of filter[j] in[k + offset - j],   on each axis,
 *
 * where `in` is periodic if the convolution is circular, and zero beyond its ends if not. A correlation
 * is that with the filter reversed and conjugated.
 *
 * A single filter that is known when planning is fixed: it is kept here, already reversed and shortened. Any
 * other is one of the problem's coefficients, and stays as the caller gave it. */
#ifndef LIBFFT_PROBLEM_CONVOLUTION_H
#define LIBFFT_PROBLEM_CONVOLUTION_H

#include "libfft/problem/array.h"

#include <libfft/convolve.h>

enum { MAX_CONVOLVED_AXES = FFT_MAX_CONVOLVED_AXES };

/* The problem's kind is FFT_C2C, its axes' n are the input's extents, and its data is real or complex as its
 * input is. If circular, filter_extent <= n = out_extent. If not, every tap of a fixed filter meets some
 * input: offset < n, and filter_extent <= offset + out_extent. */
typedef struct convolution {
    bool is_circular;
    bool correlates; /* never with a fixed filter */
    struct convolved_axis {
        int64_t out_extent, filter_extent;
        int64_t offset;          /* in [0, filter_extent) */
        int64_t spectrum_length; /* 0 if the filter comes as taps */
    } axes[MAX_CONVOLVED_AXES];  /* one for each of the problem's */

    /* A fixed filter's real and imaginary parts in turn, packed, the last axis fastest; otherwise NULL. */
    const double *filter;
} convolution;

/* Of a filter that is not fixed. `is_halved` is for the last axis of a real convolution. */
static inline int64_t stored_filter_extent(const struct convolved_axis *along, bool is_halved)
{
    if (along->spectrum_length == 0)
        return along->filter_extent;
    return is_halved ? along->spectrum_length / 2 + 1 : along->spectrum_length;
}

/* Checks everything that libfft/convolve.h asks. On success the caller owns canonical->convolution. A plan
 * that is made from it takes it over, and fft_destroy frees it. */
fft_status problem_from_convolution(problem *canonical, const fft_convolution *request, const void *filter);
void convolution_free(const convolution *c); /* accepts NULL */

/* The memory that a convolution takes, with its filter; 0 for NULL. */
size_t convolution_held_bytes(const convolution *c);

/* The shape of a request's output, and its two sides. These check only the fields that their answers depend
 * on. The axes are in the request's order. */
fft_status convolution_shape(const fft_convolution *request, int64_t *out_shape);
fft_status convolution_sides(const fft_convolution *request, array *in, array *out);

/* One convolved axis of a request that has passed convolution_shape, with the filter as it is given. */
struct convolved_axis requested_convolved_axis(const fft_convolution *request, int i);

/* A complex transform with the request's shape, axes, precision, arrays and fusions, so that the checks and
 * the notation of transforms can serve convolutions too. */
fft_problem convolution_as_transform(const fft_convolution *request);

#endif
