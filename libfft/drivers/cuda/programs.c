/* Loads compiled programs, and launches their kernels.
 *
 * A program is a CUlibrary and not a CUmodule, because a library belongs to no context. So a cached program
 * stays valid if the host program resets the device. */
#include "libfft/drivers/cuda/operations.h"

#include "libfft/drivers/cuda/nvrtc.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Programmatic dependent launch needs compute capability 9.0, and from CUDA 12.3 a graph can capture it. */
enum { DEPENDENT_LAUNCH_CAPABILITY = 90, DEPENDENT_LAUNCH_VERSION = 12030 };

typedef struct {
    atomic_int references; /* the program cache has one, and so has each kernel */
    void *library;
    size_t image_bytes;
    _Alignas(16) char image[];
} cuda_program;

typedef struct {
    cuda_program *program;
    void *function;
    bool may_start_early;
} cuda_kernel;

void cuda_write_flags(char flags[COMPILER_FLAGS_BYTES], const build_options *options)
{
    int used =
        snprintf(flags, COMPILER_FLAGS_BYTES, "%s%s", options->is_unaligned ? "-D" UNALIGNED_MACRO " " : "",
                 options->is_plain ? "--ptxas-options=-O0 " : "");
    if (options->register_limit > 0)
        snprintf(flags + used, (size_t)(COMPILER_FLAGS_BYTES - used), "--maxrregcount=%d",
                 options->register_limit);
}

static void find_function(cuda_scope *scope, void **function, void *library)
{
    void *in_library = NULL;
    CUDA_TRY(*scope, cuLibraryGetKernel(&in_library, library, KERNEL_NAME));
    CUDA_TRY(*scope, cuKernelGetFunction(function, in_library));
}

static fft_status load_image(const device_context *c, program_handle *made, const void *image, size_t bytes)
{
    cuda_program *program = malloc(sizeof *program + bytes);
    if (!program)
        return FAIL(FFT_ERROR_MEMORY, "out of host memory for a program");
    atomic_init(&program->references, 1);
    program->image_bytes = bytes;
    memcpy(program->image, image, bytes);
    cuda_scope scope = cuda_enter(c);
    if (CUDA_TRY(scope, cuLibraryLoadData(&program->library, program->image, NULL, NULL, 0, NULL, NULL, 0)) ==
        CUDA_OK)
        *made = program;
    else
        free(program);
    return cuda_leave(scope, "load a program");
}

fft_status cuda_compile(const device_context *c, program_handle *made, const char *source, const char *flags,
                        bool *is_rejected)
{
    const cuda_device *device = c->device;
    void *image = NULL;
    size_t bytes = 0;
    fft_status status = nvrtc_load(libcuda.version);
    if (status == FFT_OK)
        status = nvrtc_compile(&image, &bytes, source, flags, device->capability, is_rejected);
    if (status == FFT_OK)
        status = load_image(c, made, image, bytes);
    free(image);
    return status;
}

/* CUDA looks into an image only when a kernel is asked of it, so that is how a bad one is found. */
program_handle cuda_load(const device_context *c, const void *binary, size_t bytes, const char *flags)
{
    (void)flags;
    program_handle program = NULL;
    load_image(c, &program, binary, bytes);
    if (!program)
        return NULL;
    cuda_scope scope = cuda_enter(c);
    find_function(&scope, &(void *){NULL}, ((cuda_program *)program)->library);
    if (cuda_leave(scope, NULL) == FFT_OK)
        return program;
    cuda_release_program(c, program);
    return NULL;
}

void *cuda_export(const device_context *c, program_handle program, size_t *bytes)
{
    (void)c;
    const cuda_program *loaded = program;
    *bytes = loaded->image_bytes;
    void *copy = malloc(*bytes);
    return copy ? memcpy(copy, loaded->image, *bytes) : NULL;
}

/* Unloading waits for the kernels that are enqueued. */
void cuda_release_program(const device_context *c, program_handle program)
{
    cuda_program *loaded = program;
    if (atomic_fetch_sub(&loaded->references, 1) > 1)
        return;
    cuda_scope scope = cuda_enter(c);
    libcuda.cuLibraryUnload(loaded->library);
    cuda_leave(scope, NULL);
    free(loaded);
}

fft_status cuda_make_kernel(const device_context *c, kernel_handle *made, program_handle program)
{
    const cuda_device *device = c->device;
    cuda_kernel *kernel = malloc(sizeof *kernel);
    if (!kernel)
        return FAIL(FFT_ERROR_MEMORY, "out of host memory for a kernel");
    *kernel = (cuda_kernel){.program = program,
                            .may_start_early = device->capability >= DEPENDENT_LAUNCH_CAPABILITY &&
                                               libcuda.version >= DEPENDENT_LAUNCH_VERSION};
    int static_bytes = 0;
    cuda_scope scope = cuda_enter(c);
    find_function(&scope, &kernel->function, kernel->program->library);

    /* A launch gets no more than 48 KiB of shared memory unless its function allows more. Other plans share
     * the function, so it allows all that there is. */
    CUDA_TRY(scope, cuFuncGetAttribute(&static_bytes, CUDA_FUNCTION_STATIC_SHARED_BYTES, kernel->function));
    CUDA_TRY(scope, cuFuncSetAttribute(kernel->function, CUDA_FUNCTION_MAX_DYNAMIC_SHARED_BYTES,
                                       device->shared_bytes - static_bytes));
    if (device->has_clusters) {
        /* CUDA promises clusters of only 8 blocks. A larger one that does not fit fails its trial launch. */
        CUDA_TRY(scope, cuFuncSetAttribute(kernel->function, CUDA_FUNCTION_LARGE_CLUSTERS, 1));
        /* Letting a cluster's blocks go wherever there is room makes the largest up to a tenth faster. */
        CUDA_TRY(scope, cuFuncSetAttribute(kernel->function, CUDA_FUNCTION_CLUSTER_POLICY,
                                           CUDA_CLUSTERS_BALANCE_LOAD));
    }
    if (scope.result == CUDA_OK) {
        atomic_fetch_add(&kernel->program->references, 1);
        *made = kernel;
    } else {
        free(kernel);
    }
    return cuda_leave(scope, "create a kernel");
}

/* What CUDA calls local memory is a thread's own, and our kernels use it only for spills. */
kernel_report cuda_report_kernel(const device_context *c, kernel_handle kernel)
{
    int bytes = 0;
    cuda_scope scope = cuda_enter(c);
    CUDA_TRY(scope, cuFuncGetAttribute(&bytes, CUDA_FUNCTION_LOCAL_BYTES, ((cuda_kernel *)kernel)->function));
    cuda_leave(scope, NULL);
    return (kernel_report){.spilled_bytes = (size_t)bytes};
}

void cuda_release_kernel(const device_context *c, kernel_handle kernel)
{
    cuda_release_program(c, ((cuda_kernel *)kernel)->program);
    free(kernel);
}

/* With programmatic dependent launch, a kernel's blocks may start while the kernel before it in the stream is
 * still running. That hides the gap between the two. It is safe because each of our kernels begins by waiting
 * for its predecessor to complete. A callback could undo that: if it declares its input read-only, with __ldg
 * or __restrict__, the compiler may move the load above the wait. So a kernel with callbacks never starts
 * early. */
fft_status cuda_launch(const device_context *c, const command_order *order, kernel_handle kernel,
                       const kernel_call *call)
{
    if (call->groups > INT32_MAX)
        return FAIL(FFT_ERROR_UNSUPPORTED, "a launch has %zu blocks, which is more than CUDA allows",
                    call->groups);
    const void *arguments[2 * MAX_OPERANDS + 1 + MAX_INTEGERS], **next = arguments;
    for (int i = 0; i < call->operand_count; i++) {
        *next++ = &call->operands[i].buffer;
        *next++ = &call->operands[i].offset;
    }
    *next++ = &call->tables;
    for (int i = 0; i < call->integer_count; i++)
        *next++ = &call->integers[i];

    const cuda_kernel *launched = kernel;
    bool starts_early = launched->may_start_early && !call->has_callbacks && !order->is_timed;
    cuda_launch_attribute early_start = {.id = CUDA_LAUNCH_PROGRAMMATIC_SERIALIZATION, .value = 1};
    cuda_launch_config config = {.blocks = {(unsigned)call->groups, 1, 1},
                                 .threads = {(unsigned)call->items, 1, 1},
                                 .shared_bytes = (unsigned)call->local_bytes,
                                 .stream = order->queue,
                                 .attributes = &early_start,
                                 .attribute_count = starts_early};
    cuda_command command = cuda_begin_command(c, order);
    CUDA_TRY(command.scope, cuLaunchKernelEx(&config, launched->function, (void **)arguments, NULL));
    return cuda_end_command(command, "launch a kernel");
}
