/* What the tests that run on several ranks share. Their checks are collective, so all ranks leave a failed
 * test together. */
#ifndef LIBFFT_TESTS_MPI_SUPPORT_H
#define LIBFFT_TESTS_MPI_SUPPORT_H

#include "libfft/base/integer.h"
#include "libfft/mpi/plan.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

extern int rank, ranks;

#define assert_everywhere(holds) assert_true(holds_everywhere(holds, #holds))
bool holds_everywhere(bool holds, const char *claim);

/* That every rank got this status, and a message that has `cause` in it. */
#define assert_all_refuse(status, expected, cause) assert_everywhere(is_refusal(status, expected, cause))
bool is_refusal(fft_status status, fft_status expected, const char *cause);

/* A transform across all ranks. */
typedef struct {
    fft_problem problem;
    fft_mpi_distribution distribution;
    fft_options options;
    size_limits limits; /* zero for the library's own */
} job;

fft_status job_plan(fft_mpi_plan_t **plan, const job *j);

/* A rank's arrays, of the least size allowed, with its part of the global input in `in`. */
typedef struct {
    fft_mpi_box in_box, out_box;
    char *in, *out;
} job_arrays;

job_arrays job_arrays_make(const job *j);
void job_arrays_free(job_arrays *a);

/* Collective. Whether the outputs together are the single-process transform, with no element twice. */
bool job_output_is_right(const job *j, const job_arrays *a);

/* Runs the plan, and ends the test unless its output is right and it wrote nothing else. */
void check_plan(const job *j, fft_mpi_plan_t *plan);
void check_job(const job *j);

/* Each file's tests. They return the number that failed. */
int run_transform_tests(void);
int run_failure_tests(void);
int run_host_tests(void);
int run_large_tests(void);
int run_fftw_tests(void);

#endif
