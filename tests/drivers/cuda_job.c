#include "tests/drivers/cuda_job.h"

#include <stdlib.h>

bool is_ok(fft_status status)
{
    if (status != FFT_OK)
        print_error("%s: %s\n", fft_status_name(status), fft_last_error());
    return status == FFT_OK;
}

void *need_cuda(void)
{
    /* With fewer hardware queues, streams may share one, and then hold each other back. */
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);
    unsetenv("LIBFFT_DEVICE");
    if (!has_cuda() && tested_driver() != &cuda_driver)
        skip();
    assert_true(has_cuda());
    void *primary;
    assert_cuda(cuDevicePrimaryCtxRetain(&primary, 0));
    assert_cuda(cuCtxSetCurrent(primary));
    return primary;
}

void need_mock(void)
{
    need_cuda();
    if (!cuda_mock)
        skip();
}

void *new_stream(void)
{
    void *stream;
    assert_cuda(cuStreamCreate(&stream, CUDA_STREAM_NON_BLOCKING));
    return stream;
}

void *new_memory(size_t bytes)
{
    void *pointer;
    assert_cuda(cuMemAlloc(&pointer, bytes));
    return pointer;
}

fft_plan_t *plan_here(const trial *t)
{
    fft_plan_t *plan;
    assert_ok(fft_plan(&plan, &t->problem, &t->options));
    assert_int_equal(fft_plan_backend(plan), FFT_BACKEND_CUDA);
    return plan;
}

void cuda_job_open(cuda_job *j, const trial *t)
{
    static uint64_t seeds;
    j->t = *t;
    trial_open_sample(t, &j->data);
    j->t.seed = random_next(&seeds);
    assert_int_equal(device_sample_open(&j->copy, &j->data), CUDA_OK);
    cuda_job_refill(j);
}

void cuda_job_refill(cuda_job *j)
{
    sample_fill(&j->data, random_next(&j->t.seed));
    expect(device_sample_upload(&j->copy) == CUDA_OK || trial_fault(&j->t, "the upload failed"));
}

void cuda_job_judge(cuda_job *j)
{
    expect(device_sample_download(&j->copy) == CUDA_OK || trial_fault(&j->t, "the download failed"));
    expect(sample_judge(&j->data) || trial_fault(&j->t, j->data.fault));
}

void cuda_job_close(cuda_job *j)
{
    device_sample_close(&j->copy);
    sample_close(&j->data);
}

void cuda_job_run(cuda_job *j, fft_plan_t *plan, void *stream)
{
    cuda_job_refill(j);
    expect(is_ok(fft_enqueue_cuda(plan, stream, &j->copy.buffers)) &&
           cu.cuStreamSynchronize(stream) == CUDA_OK);
    cuda_job_judge(j);
}

void begin_capture(void *stream)
{
    assert_cuda(cuStreamBeginCapture(stream, CUDA_CAPTURE_MODE_GLOBAL));
}

void *end_capture(void *stream, size_t *nodes)
{
    void *graph, *instance;
    assert_cuda(cuStreamEndCapture(stream, &graph));
    assert_cuda(cuGraphGetNodes(graph, NULL, nodes));
    assert_cuda(cuGraphInstantiateWithFlags(&instance, graph, 0));
    assert_cuda(cuGraphDestroy(graph));
    return instance;
}
