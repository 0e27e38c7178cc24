/* Carries out a stage: holds a rank's piece, and transforms it with libfft. */
#ifndef LIBFFT_MPI_STATION_H
#define LIBFFT_MPI_STATION_H

#include "libfft/mpi/schedule.h"

/* On each axis a piece is a full step long, or the shorter last one. */
enum { PIECE_SHAPES = 1 << AXES };

typedef struct {
    const request *request;
    const pass *pass;
    const stage *stage;
    box whole;

    const view *source; /* the pass's, if the transform reads that where it lies; else NULL */
    char *arrivals[2];  /* otherwise even and odd pieces arrive in these */
    char *results[2];
    fft_plan_t *plans[PIECE_SHAPES];
} station;

/* The caller then provides the buffers, of station_buffer_bytes each. */
station station_make(const request *r, const pass *p, const stage *s, int rank, const view *source);
int64_t station_buffer_bytes(const station *s);

int station_plan_count(const station *s);
fft_status station_plan(station *s, fft_options options);
void station_free(station *s);

view station_input(const station *s, int64_t piece);
view station_output(const station *s, int64_t piece);
fft_status station_transform(const station *s, int64_t piece);

#endif
