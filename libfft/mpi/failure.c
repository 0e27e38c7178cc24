/* A rank that fails goes on to the next point where all ranks share their status, so that none is left
 * waiting. */
#include "libfft/mpi/failure.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

enum { MESSAGE_BYTES = 2048 };

void failure_record(const char *format, ...)
{
    char message[MESSAGE_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    fft_set_last_error(message);
}

fft_status failure_of_mpi(int code, const char *doing)
{
    if (code == MPI_SUCCESS)
        return FFT_OK;
    char cause[MPI_MAX_ERROR_STRING] = "";
    int length;
    MPI_Error_string(code, cause, &length);
    return FAILURE(FFT_ERROR_IO, "MPI could not %s: %s", doing, cause);
}

fft_status failure_of_lowest(fft_status own, MPI_Comm comm)
{
    int first = INT_MAX;
    if (own != FFT_OK)
        MPI_Comm_rank(comm, &first);
    int code = MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm);
    if (code == MPI_SUCCESS && first == INT_MAX)
        return FFT_OK;

    struct {
        fft_status status;
        char message[MESSAGE_BYTES];
    } news = {.status = own};
    snprintf(news.message, sizeof news.message, "%s", fft_last_error());
    if (code == MPI_SUCCESS)
        code = MPI_Bcast(&news, sizeof news, MPI_BYTE, first, comm);
    if (code != MPI_SUCCESS)
        return failure_of_mpi(code, "tell the ranks of each other's status");
    return FAILURE(news.status, "rank %d: %s", first, news.message);
}
