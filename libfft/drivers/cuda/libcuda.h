/* The part of CUDA's driver API that we use. The library is loaded at run time and is declared here, so that
 * one build works with or without CUDA, and building needs no toolkit. The names in comments are those of
 * NVIDIA's cuda.h. */
#ifndef LIBFFT_DRIVERS_CUDA_LIBCUDA_H
#define LIBFFT_DRIVERS_CUDA_LIBCUDA_H

#include "libfft/runtime/driver.h"

/* CUresult. */
typedef int cuda_result;
enum {
    CUDA_OK = 0,
    CUDA_OUT_OF_MEMORY = 2,
    CUDA_NO_DEVICE = 100,
    CUDA_INVALID_CONTEXT = 201,
    CUDA_NOT_READY = 600,
    CUDA_CONTEXT_IS_DESTROYED = 709
};

/* CUdevice_attribute. */
enum {
    CUDA_DEVICE_MAX_THREADS_PER_BLOCK = 1,
    CUDA_DEVICE_MULTIPROCESSOR_COUNT = 16,
    CUDA_DEVICE_INTEGRATED = 18,
    CUDA_DEVICE_CAPABILITY_MAJOR = 75,
    CUDA_DEVICE_CAPABILITY_MINOR = 76,
    CUDA_DEVICE_PAGEABLE_MEMORY_ACCESS = 88,
    CUDA_DEVICE_MAX_SHARED_MEMORY_OPTIN = 97,
    CUDA_DEVICE_CLUSTER_LAUNCH = 120
};

/* CUfunction_attribute. */
enum {
    CUDA_FUNCTION_STATIC_SHARED_BYTES = 1,
    CUDA_FUNCTION_LOCAL_BYTES = 3,
    CUDA_FUNCTION_MAX_DYNAMIC_SHARED_BYTES = 8,
    CUDA_FUNCTION_LARGE_CLUSTERS = 14,
    CUDA_FUNCTION_CLUSTER_POLICY = 15
};

enum { CUDA_CLUSTERS_BALANCE_LOAD = 2 }; /* CUclusterSchedulingPolicy */

/* CUpointer_attribute. */
enum {
    CUDA_POINTER_MEMORY_TYPE = 2,
    CUDA_POINTER_DEVICE_POINTER = 3,
    CUDA_POINTER_RANGE_START = 11,
    CUDA_POINTER_RANGE_SIZE = 12
};

enum { CUDA_MEMORY_HOST = 1, CUDA_MEMORY_DEVICE = 2 }; /* CUmemorytype */
enum { CUDA_STREAM_NON_BLOCKING = 1 };                 /* CUstream_flags */
enum { CUDA_EVENT_DISABLE_TIMING = 2 };                /* CUevent_flags */
enum { CUDA_CAPTURE_MODE_RELAXED = 2 };                /* CUstreamCaptureMode */
enum { CUDA_CAPTURE_STATUS_NONE = 0 };                 /* CUstreamCaptureStatus */
enum { CUDA_LAUNCH_PROGRAMMATIC_SERIALIZATION = 6 };   /* CUlaunchAttributeID */

/* CUlaunchAttribute. */
typedef struct {
    int id;
    _Alignas(8) int value;
    char rest_of_value[60];
} cuda_launch_attribute;

/* CUlaunchConfig. */
typedef struct {
    unsigned blocks[3], threads[3], shared_bytes;
    void *stream;
    cuda_launch_attribute *attributes;
    unsigned attribute_count;
} cuda_launch_config;

/* CUDA_MEMCPY2D, which has the same fields for its two sides. */
typedef struct {
    size_t x_bytes, y;
    int memory_type;
    void *host, *device, *array;
    size_t pitch;
} cuda_copy_side;

typedef struct {
    cuda_copy_side from, to;
    size_t row_bytes, rows;
} cuda_copy_2d;

/* Each row has a function's name, the suffix of the version that we call, and its parameters. Every handle is
 * a pointer. So is a CUdeviceptr here: it is a 64-bit integer in cuda.h, which is passed in the same way. */
#define CUDA_FUNCTIONS(X)                                                                              \
    X(cuInit, , (unsigned flags))                                                                      \
    X(cuDriverGetVersion, , (int *version))                                                            \
    X(cuGetErrorName, , (cuda_result result, const char **name))                                       \
    X(cuDeviceGetCount, , (int *count))                                                                \
    X(cuDeviceGet, , (int *device, int ordinal))                                                       \
    X(cuDeviceGetName, , (char *name, int bytes, int device))                                          \
    X(cuDeviceGetAttribute, , (int *value, int attribute, int device))                                 \
    X(cuDeviceTotalMem, _v2, (size_t * bytes, int device))                                             \
    X(cuDevicePrimaryCtxRetain, , (void **context, int device))                                        \
    X(cuCtxGetCurrent, , (void **context))                                                             \
    X(cuCtxGetDevice, , (int *device))                                                                 \
    X(cuCtxPushCurrent, _v2, (void *context))                                                          \
    X(cuCtxPopCurrent, _v2, (void **context))                                                          \
    X(cuThreadExchangeStreamCaptureMode, , (int *mode))                                                \
    X(cuMemAlloc, _v2, (void **pointer, size_t bytes))                                                 \
    X(cuMemFree, _v2, (void *pointer))                                                                 \
    X(cuMemAllocAsync, , (void **pointer, size_t bytes, void *stream))                                 \
    X(cuMemFreeAsync, , (void *pointer, void *stream))                                                 \
    X(cuMemHostAlloc, , (void **pointer, size_t bytes, unsigned flags))                                \
    X(cuMemFreeHost, , (void *pointer))                                                                \
    X(cuPointerGetAttributes, , (unsigned count, int *attributes, void **values, const void *pointer)) \
    X(cuMemcpyHtoDAsync, _v2, (void *to, const void *from, size_t bytes, void *stream))                \
    X(cuMemcpyDtoHAsync, _v2, (void *to, const void *from, size_t bytes, void *stream))                \
    X(cuMemcpyDtoDAsync, _v2, (void *to, const void *from, size_t bytes, void *stream))                \
    X(cuMemcpy2DAsync, _v2, (const cuda_copy_2d *copy, void *stream))                                  \
    X(cuLibraryLoadData, ,                                                                             \
      (void **library, const void *image, int *jit_options, void **jit_values, unsigned jit_count,     \
       int *options, void **values, unsigned count))                                                   \
    X(cuLibraryUnload, , (void *library))                                                              \
    X(cuLibraryGetKernel, , (void **kernel, void *library, const char *name))                          \
    X(cuKernelGetFunction, , (void **function, void *kernel))                                          \
    X(cuFuncGetAttribute, , (int *value, int attribute, void *function))                               \
    X(cuFuncSetAttribute, , (void *function, int attribute, int value))                                \
    X(cuLaunchKernelEx, ,                                                                              \
      (const cuda_launch_config *config, void *function, void **arguments, void **extra))              \
    X(cuStreamCreate, , (void **stream, unsigned flags))                                               \
    X(cuStreamDestroy, _v2, (void *stream))                                                            \
    X(cuStreamSynchronize, , (void *stream))                                                           \
    X(cuStreamWaitEvent, , (void *stream, void *event, unsigned flags))                                \
    X(cuStreamGetCtx, , (void *stream, void **context))                                                \
    X(cuStreamIsCapturing, , (void *stream, int *status))                                              \
    X(cuEventCreate, , (void **event, unsigned flags))                                                 \
    X(cuEventDestroy, _v2, (void *event))                                                              \
    X(cuEventRecord, , (void *event, void *stream))                                                    \
    X(cuEventQuery, , (void *event))                                                                   \
    X(cuEventSynchronize, , (void *event))                                                             \
    X(cuEventElapsedTime, , (float *milliseconds, void *start, void *end))

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declaration */
#define CUDA_DECLARE(name, suffix, parameters) cuda_result(*name) parameters;

/* It may be used once libcuda_load has succeeded. */
extern struct libcuda {
    int version; /* 1000 * major + 10 * minor */
    CUDA_FUNCTIONS(CUDA_DECLARE)
} libcuda;

/* Loads and initialises the library the first time. Fails with FFT_ERROR_NO_DEVICE if it is missing or too
 * old, or finds no device. */
fft_status libcuda_load(void);

/* FFT_OK for CUDA_OK. Otherwise records that CUDA could not do `action`, unless that is NULL. */
fft_status cuda_status(cuda_result result, const char *action);

/* CUDA calls act on the calling thread's current context, which is the host program's business. So we make
 * them inside a scope, which makes our context current and afterwards restores the thread's state.
 *
 * A scope also relaxes the thread's capture mode. While any thread captures a graph, CUDA would otherwise
 * forbid allocating and waiting, even on streams that have nothing to do with the graph. */
typedef struct {
    cuda_result result; /* of the first call that failed */
    bool has_pushed;
    int capture_mode; /* to restore */
} cuda_scope;

cuda_scope cuda_enter(const device_context *c);

/* Returns the scope's result, as cuda_status does. */
fft_status cuda_leave(cuda_scope scope, const char *action);

/* Calls a function of libcuda, unless an earlier call in the scope has failed. */
#define CUDA_TRY(scope, call) ((scope).result = (scope).result ? (scope).result : libcuda.call)

#endif
