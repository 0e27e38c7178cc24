/* The CUDA driver's table, and the release of its objects. */
#include "libfft/drivers/cuda/operations.h"

#include "libfft/drivers/cuda/nvrtc.h"

bool cuda_can_compile(void)
{
    return libcuda_load() == FFT_OK && nvrtc_load(libcuda.version) == FFT_OK;
}

/* CUDA counts no references to a context or a stream. Their owner has to keep them while we use them. */
static fft_status retain(const device_context *c, object_kind kind, void *handle)
{
    (void)c;
    if (kind == OBJECT_EVENT)
        cuda_retain_event(handle);
    return FFT_OK;
}

static void release_with(const device_context *c, cuda_result (*function)(void *handle), void *handle)
{
    cuda_scope scope = cuda_enter(c);
    if (scope.result == CUDA_OK)
        function(handle);
    cuda_leave(scope, NULL);
}

/* Freeing memory waits for the work that is enqueued, and a destroyed stream still finishes its own. */
static void release(const device_context *c, object_kind kind, void *handle)
{
    switch (kind) {
    case OBJECT_CONTEXT: break;
    case OBJECT_QUEUE: release_with(c, libcuda.cuStreamDestroy, handle); break;
    case OBJECT_BUFFER: release_with(c, libcuda.cuMemFree, handle); break;
    case OBJECT_PINNED: release_with(c, libcuda.cuMemFreeHost, handle); break;
    case OBJECT_PROGRAM: cuda_release_program(c, handle); break;
    case OBJECT_KERNEL: cuda_release_kernel(c, handle); break;
    case OBJECT_EVENT: cuda_release_event(c, handle); break;
    }
}

const device_driver cuda_driver = {
    .name = "CUDA",
    .backend = FFT_BACKEND_CUDA,
    .advice_without_device = "check CUDA_VISIBLE_DEVICES",
    .enqueue_function = "fft_enqueue_cuda",
    .list_devices = cuda_list_devices,
    .describe_device = cuda_describe_device,
    .open_context = cuda_open_context,
    .retain = retain,
    .release = release,
    .allocate = cuda_allocate,
    .pin = cuda_pin,
    .knows_as_pinned = cuda_knows_as_pinned,
    .recording = &cuda_recording,
    .write_flags = cuda_write_flags,
    .compile = cuda_compile,
    .load = cuda_load,
    .export = cuda_export,
    .make_kernel = cuda_make_kernel,
    .report_kernel = cuda_report_kernel,
    .make_queue = cuda_make_queue,
    .flush = cuda_flush,
    .finish = cuda_finish,
    .transfer = cuda_transfer,
    .copy = cuda_copy,
    .launch = cuda_launch,
    .mark = cuda_mark,
    .wait = cuda_wait,
    .state = cuda_state,
    .time = cuda_time,
    .find_context = cuda_find_context,
    .check_queue = cuda_check_queue,
    .check_buffer = cuda_check_buffer,
};
