/* One rank as a member of the job: its communicators, and where it computes. */
#ifndef LIBFFT_MPI_MEMBER_H
#define LIBFFT_MPI_MEMBER_H

#include "libfft/mpi/request.h"

typedef struct {
    int rank;
    MPI_Comm all, along[2]; /* the second by direction of the grid */

    fft_options options;  /* for its own transforms: with a backend, and a device or a thread count */
    char device[12];      /* what options.device points to */
    bool pins;            /* fft_alloc's memory is pinned for that device */
    int64_t wanted_bytes; /* what it transforms efficiently in one call */
} member;

/* Sends nothing. Fails unless MPI is running and `comm` is an intracommunicator. */
fft_status member_check(MPI_Comm comm, int *rank, int *ranks);

/* These three are collective. Call them in this order, and the last whatever the others return. */
fft_status member_join(member *m, MPI_Comm comm);
fft_status member_settle(member *m, const request *r, const fft_options *options);
void member_leave(member *m);

#endif
