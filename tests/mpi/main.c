/* The tests of libfft-mpi that need ranks. tests/mpi/ranks.sh runs them; an argument is a pattern for their
 * names. */
#include "tests/mpi/support.h"

#include <stdio.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

static const fft_problem square = {.rank = 2, .shape = {4, 4}};

static bool refuses_without_mpi(void)
{
    fft_mpi_plan_t *plan;
    return is_refusal(fft_mpi_boxes(&square, NULL, MPI_COMM_WORLD, NULL, NULL), FFT_ERROR_ARGUMENT,
                      "MPI_Init") &&
           is_refusal(fft_mpi_plan(&plan, &square, NULL, MPI_COMM_WORLD, NULL), FFT_ERROR_ARGUMENT,
                      "MPI_Init");
}

int main(int argc, char **argv)
{
    bool refuses_before = refuses_without_mpi();
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (rank != 0 && !freopen("/dev/null", "w", stdout))
        MPI_Abort(MPI_COMM_WORLD, 1);
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);

    int failed = run_transform_tests();
    failed += run_failure_tests();
#ifdef HAVE_FFTW_MPI
    failed += run_fftw_tests();
#endif
    failed += run_host_tests() + run_large_tests();

    fft_mpi_plan_t *outliving;
#ifdef __SANITIZE_ADDRESS__
    __lsan_disable(); /* nobody can free this plan's communicators */
#endif
    fft_mpi_plan(&outliving, &square, NULL, MPI_COMM_WORLD, NULL);
#ifdef __SANITIZE_ADDRESS__
    __lsan_enable();
#endif
    MPI_Finalize();
    bool refuses_after = refuses_without_mpi() && is_refusal(fft_mpi_execute(outliving, NULL, NULL),
                                                             FFT_ERROR_ARGUMENT, "MPI_Finalize");
    fft_mpi_destroy(outliving);
    if (!refuses_before || !refuses_after)
        fprintf(stderr, "a call was not refused %s\n",
                refuses_before ? "after MPI_Finalize" : "before MPI_Init");
    return failed > 0 || !refuses_before || !refuses_after;
}
