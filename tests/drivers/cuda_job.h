/* For tests that call fft_enqueue_cuda with streams and pointers of their own. A failure ends the test. */
#ifndef TESTS_DRIVERS_CUDA_JOB_H
#define TESTS_DRIVERS_CUDA_JOB_H

#include "tests/support/cuda/client.h"
#include "tests/support/support.h"

#define assert_cuda(call) assert_int_equal(cu.call, CUDA_OK)
#define assert_ok(status) assert_true(is_ok(status))
bool is_ok(fft_status status); /* prints the message if not */

/* Two trials that many tests share. The second has three kernels, with scratch between them. */
#define ONE_KERNEL "64 batch=40 | stream"
#define WITH_SCRATCH "512 batch=5 inplace | stream contiguous"

/* Skips the test if there is no CUDA. Otherwise makes the first device's primary context current, and returns
 * it. */
void *need_cuda(void);
void need_mock(void);

void *new_stream(void);
void *new_memory(size_t bytes);

/* The second returns an instance of the graph, and counts its nodes. */
void begin_capture(void *stream);
void *end_capture(void *stream, size_t *nodes);

/* A trial's plan, which unlike plan_of leaves the choice of context to the library. */
fft_plan_t *plan_here(const trial *t);

/* Random data for a trial, in the current context. It must not be moved. */
typedef struct {
    trial t;
    sample data;
    device_sample copy;
} cuda_job;

void cuda_job_open(cuda_job *j, const trial *t);
void cuda_job_refill(cuda_job *j);
void cuda_job_judge(cuda_job *j); /* waits for no stream but its own */
void cuda_job_close(cuda_job *j);

/* Refills, enqueues, waits for the stream, and judges. */
void cuda_job_run(cuda_job *j, fft_plan_t *plan, void *stream);

#endif
