/* Recording a failure on one rank, and making it every rank's. */
#ifndef LIBFFT_MPI_FAILURE_H
#define LIBFFT_MPI_FAILURE_H

#include <libfft/mpi.h>

/* Sets fft_last_error. An argument may be fft_last_error() itself. */
void failure_record(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A macro, so that static analysis sees which status comes back. */
#define FAILURE(status, ...) (failure_record(__VA_ARGS__), (status))

/* The status for what an MPI call returned. `doing` completes "MPI could not". */
fft_status failure_of_mpi(int code, const char *doing);

/* Collective. Gives every rank the status and message of the lowest rank that failed, else FFT_OK. */
fft_status failure_of_lowest(fft_status own, MPI_Comm comm);

/* The same, in a form in which static analysis sees that a rank's own failure is never lost. */
static inline fft_status failure_share(fft_status own, MPI_Comm comm)
{
    fft_status lowest = failure_of_lowest(own, comm);
    return lowest != FFT_OK ? lowest : own;
}

#endif
