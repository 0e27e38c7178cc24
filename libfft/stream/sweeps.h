/* The legs of a route that the host does, on all its processors. */
#ifndef LIBFFT_STREAM_SWEEPS_H
#define LIBFFT_STREAM_SWEEPS_H

#include "libfft/stream/route.h"

/* Any leg but a transform or a copy. Only LEG_FILTER needs `spectrum`. */
void sweep(const leg *l, fft_precision precision, void *work, const void *spectrum);

/* A LEG_COPY between arrays that begin that many elements from those addresses. */
void sweep_copy(const leg *l, array_address from, int64_t from_first, array_address to, int64_t to_first);

/* Writes the taps of `c` to `signal`, which is all zero, so that output 0 of a circular convolution with it
 * is that of `c`. */
void place_filter(const convolution *c, const array *signal, void *scalars);

#endif
