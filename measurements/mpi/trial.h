/* One problem on all ranks, and the work that fft-mpi-bench times on it. Everything here is collective, and
 * ends the program on a failure. */
#ifndef MEASUREMENTS_MPI_TRIAL_H
#define MEASUREMENTS_MPI_TRIAL_H

#include "measurements/measure.h"

#include <libfft/mpi.h>

typedef struct {
    const fft_problem *request;
    problem p;
    fft_mpi_distribution distribution;
    fft_options options;
    int ranks;
    size_t share_bytes; /* the whole complex array's over the ranks */
} mpi_trial;

/* Something to time on a rank's two arrays: a transform, or one of the steps that any such transform has. */
typedef struct {
    fft_mpi_box boxes[2]; /* input and output */
    void *arrays[2];
    void *plan;
} mpi_work;

typedef struct {
    contender named; /* only its name and is_libfft */
    bool is_transform;

    /* Sets the boxes, calls mpi_work_allocate, and plans. FFT_ERROR_UNSUPPORTED is a refusal. */
    fft_status (*plan)(mpi_work *w, const mpi_trial *t);
    void (*run)(const mpi_work *w, const mpi_trial *t);
    void (*destroy)(const mpi_work *w, const mpi_trial *t); /* the plan, if there is one */
} mpi_entrant;

extern const mpi_entrant libfft_entrant, fftw_entrant, copy_entrant, exchange_entrant, latency_entrant;

void mpi_work_allocate(mpi_work *w, const mpi_trial *t, bool in_place);

/* The time that this rank has spent in libfft's local transforms, with their transfers, and their number. */
extern double local_seconds;
extern int64_t local_calls;

enum { MAX_ENTRANTS = 5 };

typedef struct {
    measurement entrants[MAX_ENTRANTS];

    /* The rest is of the first entrant, libfft. */
    measurement local;
    int64_t local_calls; /* in one transform, on rank 0 */
    int grid[2];
    double peak_shares; /* the most by which a rank's resident memory grew; 0 if the peak cannot be told */
    double own_shares;  /* the part of that which is freed with the plan and the arrays */
} mpi_results;

/* The entrants take turns, one call each in a round. A round's time is the slowest rank's. */
void mpi_measure(mpi_results *results, const mpi_trial *t, const mpi_entrant *const *entrants, int count,
                 int rounds);

#endif
