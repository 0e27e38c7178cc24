/* CUDA's devices, in the order of their ordinals, and their contexts. */
#include "libfft/drivers/cuda/operations.h"

#include "kernels/dialect.h"
#include "libfft/base/integer.h"

#include <pthread.h>
#include <stdio.h>

enum { MAX_DEVICES = 64 };

/* A kernel's own variables, such as a pipeline's ticket, take from the same shared memory as its tiles. */
enum { STATIC_SHARED_BYTES = 1024 };

/* An entry never changes once it is counted. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cuda_device devices[MAX_DEVICES];
static int device_count;

/* Does nothing once *result holds a failure, so that a run of questions needs only one check. */
static int ask(cuda_result *result, const cuda_device *device, int attribute)
{
    int value = 0;
    if (*result == CUDA_OK)
        *result = libcuda.cuDeviceGetAttribute(&value, attribute, device->number);
    return value;
}

static cuda_result read_device(cuda_device *device, int ordinal)
{
    cuda_result result = libcuda.cuDeviceGet(&device->number, ordinal);
    int major = ask(&result, device, CUDA_DEVICE_CAPABILITY_MAJOR);
    device->capability = 10 * major + ask(&result, device, CUDA_DEVICE_CAPABILITY_MINOR);
    device->shared_bytes = ask(&result, device, CUDA_DEVICE_MAX_SHARED_MEMORY_OPTIN);
    device->reaches_any_host_memory = ask(&result, device, CUDA_DEVICE_PAGEABLE_MEMORY_ACCESS);
    device->has_clusters = ask(&result, device, CUDA_DEVICE_CLUSTER_LAUNCH);
    return result;
}

fft_status cuda_list_devices(device_handle *ids, int room, int *count)
{
    *count = 0;
    fft_status status = libcuda_load();
    if (status != FFT_OK)
        return status;
    int present = 0;
    cuda_result result = libcuda.cuDeviceGetCount(&present);
    pthread_mutex_lock(&lock);
    while (result == CUDA_OK && device_count < min64(present, MAX_DEVICES)) {
        result = read_device(&devices[device_count], device_count);
        device_count += result == CUDA_OK;
    }
    for (; *count < min64(device_count, room); ++*count)
        ids[*count] = &devices[*count];
    pthread_mutex_unlock(&lock);
    return cuda_status(result, "list its devices");
}

fft_status cuda_describe_device(device_info *device, device_handle id)
{
    const cuda_device *known = id;
    *device = (device_info){.driver = &cuda_driver, .id = id, .kind = DEVICE_GPU, .is_available = true};
    size_t memory_bytes = 0;
    cuda_result result = libcuda.cuDeviceGetName(device->name, sizeof device->name, known->number);
    if (result == CUDA_OK)
        result = libcuda.cuDeviceTotalMem(&memory_bytes, known->number);
    device->memory_bytes = device->largest_buffer_bytes = memory_bytes;
    device->has_own_memory = !ask(&result, known, CUDA_DEVICE_INTEGRATED);

    /* NVRTC's version is left out, so that the disk cache can be searched without loading it. */
    snprintf(device->versions, sizeof device->versions, "CUDA %d.%d;sm_%d", libcuda.version / 1000,
             libcuda.version % 1000 / 10, known->capability);

    device->promised_local_bytes = (size_t)(known->shared_bytes - STATIC_SHARED_BYTES);
    gpu_traits traits = {MAKER_NVIDIA, known->capability, .is_integrated = !device->has_own_memory};
    device->limits = (device_limits){.family = gpu_family_for(traits),
                                     .dialect = &cuda_dialect,
                                     .local_bytes = device->promised_local_bytes,
                                     .has_fp64 = true,
                                     .max_cluster_groups = known->has_clusters ? MAX_CLUSTER_GROUPS : 0};
    device->limits.max_items = ask(&result, known, CUDA_DEVICE_MAX_THREADS_PER_BLOCK);
    device->limits.compute_units = ask(&result, known, CUDA_DEVICE_MULTIPROCESSOR_COUNT);
    return cuda_status(result, "describe a device");
}

/* The primary context is the one that CUDA's runtime uses. A context of our own would take hundreds of
 * megabytes more, and the device would have to switch between the two. It is retained at each call,
 * because that is what brings it back after cudaDeviceReset. We never release it. */
fft_status cuda_open_context(context_handle *opened, device_handle id)
{
    const cuda_device *device = id;
    void *context;
    cuda_result result = libcuda.cuDevicePrimaryCtxRetain(&context, device->number);
    if (result == CUDA_OK)
        *opened = context;
    return cuda_status(result, "open the device");
}

/* Planning is given no stream, so this finds the context of the default one: the thread's current context. */
fft_status cuda_find_context(device_context *found, queue_handle queue)
{
    (void)queue;
    device_handle ids[MAX_DEVICES];
    int count;
    fft_status status = cuda_list_devices(ids, MAX_DEVICES, &count);
    if (status != FFT_OK)
        return FAIL(status, "no CUDA device can be used: %s", error_message());
    if (count == 0)
        return FAIL(FFT_ERROR_NO_DEVICE, "there is no CUDA device; %s", cuda_driver.advice_without_device);

    *found = (device_context){.driver = &cuda_driver, .device = ids[0]};
    cuda_result result = libcuda.cuCtxGetCurrent(&found->handle);
    if (result == CUDA_OK && !found->handle)
        return cuda_open_context(&found->handle, found->device);
    int number = 0;
    if (result == CUDA_OK)
        result = libcuda.cuCtxGetDevice(&number);
    for (int i = 0; i < count; i++)
        if (devices[i].number == number)
            found->device = ids[i];
    /* After cudaDeviceReset the primary context is still current, but unusable until it is retained. */
    if (result == CUDA_OK && libcuda.cuStreamGetCtx(NULL, &(void *){NULL}) == CUDA_CONTEXT_IS_DESTROYED)
        return cuda_open_context(&found->handle, found->device);
    return cuda_status(result, "find the current context's device");
}
