/* What a distributed plan holds on one rank. */
#ifndef LIBFFT_MPI_PLAN_H
#define LIBFFT_MPI_PLAN_H

#include "libfft/mpi/pipeline.h"

struct fft_mpi_plan_s {
    member member;
    schedule schedule;
    pipeline pipelines[PASSES];
    char *buffers; /* the passes use them in turn */
    char *spare;   /* the whole array between the passes, if it cannot be in `out` */
    int64_t buffer_bytes, array_bytes[ARRAY_COUNT];
    char *description;
};

/* fft_mpi_plan, with limits in place of its own choice unless they are NULL. */
fft_status plan_with_limits(fft_mpi_plan_t **plan, const fft_problem *problem,
                            const fft_mpi_distribution *distribution, MPI_Comm comm,
                            const fft_options *options, const size_limits *limits);

/* Writes plan->description. */
fft_status plan_describe(fft_mpi_plan_t *plan);

#endif
