/* Runs slow, independent jobs side by side. */
#ifndef LIBFFT_BASE_PARALLEL_H
#define LIBFFT_BASE_PARALLEL_H

#include <libfft/fft.h>

/* Calls job(context, i) for i from 0 to count - 1, on threads with stack enough for a compiler. After a
 * failure no further job starts, and its status and message become the calling thread's. */
fft_status parallel_for(int count, fft_status (*job)(void *context, int index), void *context);

#endif
