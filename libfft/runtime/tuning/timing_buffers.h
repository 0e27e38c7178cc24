/* Private buffers of random data, on which tuning times a problem's executables and compares their outputs.
 */
#ifndef LIBFFT_RUNTIME_TUNING_TIMING_BUFFERS_H
#define LIBFFT_RUNTIME_TUNING_TIMING_BUFFERS_H

#include "libfft/runtime/executable.h"
#include "libfft/runtime/footprint.h"

typedef struct {
    const problem *problem;
    executable *reference; /* the default plan, whose output counts as right */
    footprint footprint;
    queue_handle queue;
    buffer_handle random_data;           /* the random scalars from which the others are filled */
    buffer_handle buffers[BUFFER_COUNT]; /* NULL for a role that is unused, or lies in another's buffer */
    size_t bytes[BUFFER_COUNT];
    int repeats;    /* of the plan, in one timing */
    void *expected; /* the reference's output, once there has been a comparison */

    /* The owner may set this for a packed, interleaved output. A long one is then compared only in short
     * stretches, from its start to its end. */
    bool compares_stretches;
} timing_buffers;

double monotonic_seconds(void);

/* What they allocate on the device beside the problem's own buffers. */
size_t timing_buffers_extra_bytes(const problem *p);

/* Close them after a failure too. Closing is also safe if they are all zero. */
fft_status timing_buffers_open(timing_buffers *t, const problem *p, executable *reference);
void timing_buffers_close(timing_buffers *t);

/* Gives the seconds that one run takes, among others that are enqueued back to back. */
fft_status timing_buffers_time(timing_buffers *t, executable *e, double *seconds);

/* Fails unless the output is the reference's, apart from rounding. */
fft_status timing_buffers_verify(timing_buffers *t, executable *e);

#endif
