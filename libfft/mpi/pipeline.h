/* Carries out a pass on one rank, with some pieces in flight while others are transformed. */
#ifndef LIBFFT_MPI_PIPELINE_H
#define LIBFFT_MPI_PIPELINE_H

#include "libfft/mpi/exchange.h"
#include "libfft/mpi/station.h"

/* It must stay where it was made. All zero can be freed. */
typedef struct {
    const pass *pass;
    view source, target;
    station stations[MAX_STAGES];
    exchange exchanges[MAX_STAGES + 1];
} pipeline;

/* The caller then plans the stations. */
fft_status pipeline_make(pipeline *p, const schedule *s, const pass *which, const member *self);
void pipeline_free(pipeline *p);

/* Takes the buffers from `memory`, and returns the bytes that they need. NULL only asks. */
int64_t pipeline_place_buffers(pipeline *p, char *memory);

/* Collective. From the first failure on, or if `status` is one, it only keeps up with the other ranks. */
fft_status pipeline_run(pipeline *p, char *const arrays[ARRAY_COUNT], fft_status status);

#endif
