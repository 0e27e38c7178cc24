/* Loads compiled images, and launches their kernels. */
#include "tests/support/cuda/mock.h"

#include "tests/support/cuda/blocks.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    DEFAULT_SHARED_BYTES = 48 << 10,
    PORTABLE_CLUSTER_BLOCKS = 8,
    MAX_PARAMETERS = 128,
    MAX_CONTEXTS = 64
};

/* A library's kernel, in one context. */
typedef struct {
    struct library *library;
    context *context;
    int shared_bytes;        /* that a launch may ask for */
    unsigned cluster_blocks; /* likewise */
} function;

/* It is its own kernel's handle too. */
typedef struct library {
    object base;
    void *loaded;
    kernel_interface *kernel;
    function functions[MAX_CONTEXTS];
} library;

cuda_result cuLibraryLoadData(void **made, const void *image, int *jit_options, void **jit_values,
                              unsigned jit_count, int *options, void **values, unsigned count)
{
    (void)jit_options, (void)jit_values, (void)jit_count, (void)options, (void)values, (void)count;
    ENTER(0);
    const image_header *header = image;
    REQUIRE(strcmp(header->magic, IMAGE_MAGIC) == 0, CUDA_INVALID_IMAGE);
    char path[] = P_tmpdir "/mock-cuda-XXXXXX";
    int file = mkstemp(path);
    if (file < 0 || write(file, header + 1, header->bytes) != (ssize_t)header->bytes || close(file) != 0)
        misuse("cannot write a temporary file");
    void *loaded = dlopen(path, RTLD_NOW);
    unlink(path);
    REQUIRE(loaded, CUDA_INVALID_IMAGE);
    library *l = *made = object_make(MOCK_LIBRARY, sizeof *l);
    l->loaded = loaded;
    l->kernel = dlsym(loaded, "mock_kernel");
    return CUDA_OK;
}

cuda_result cuLibraryUnload(void *handle)
{
    ENTER(NEVER_FAILS);
    library *l = object_of(handle, MOCK_LIBRARY);
    finish_context(NULL);
    dlclose(l->loaded);
    object_destroy(&l->base);
    return CUDA_OK;
}

cuda_result cuLibraryGetKernel(void **kernel, void *handle, const char *name)
{
    ENTER(0);
    library *l = *kernel = object_of(handle, MOCK_LIBRARY);
    return dlsym(l->loaded, name) ? CUDA_OK : CUDA_NOT_FOUND;
}

cuda_result cuKernelGetFunction(void **found, void *kernel)
{
    ENTER(NEEDS_CONTEXT);
    library *l = object_of(kernel, MOCK_LIBRARY);
    for (function *f = l->functions; f < l->functions + MAX_CONTEXTS; f++) {
        if (!f->context)
            *f = (function){l, current_context(), DEFAULT_SHARED_BYTES, PORTABLE_CLUSTER_BLOCKS};
        if (f->context == current_context()) {
            *found = f;
            return CUDA_OK;
        }
    }
    return CUDA_OUT_OF_MEMORY;
}

cuda_result cuFuncGetAttribute(int *value, int attribute, void *handle)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(handle &&
                (attribute == CUDA_FUNCTION_STATIC_SHARED_BYTES || attribute == CUDA_FUNCTION_LOCAL_BYTES),
            CUDA_INVALID_VALUE);
    *value = 0;
    return CUDA_OK;
}

cuda_result cuFuncSetAttribute(void *handle, int attribute, int value)
{
    ENTER(NEEDS_CONTEXT);
    if (attribute == CUDA_FUNCTION_LARGE_CLUSTERS) {
        ((function *)handle)->cluster_blocks = value ? MAX_CLUSTER_BLOCKS : PORTABLE_CLUSTER_BLOCKS;
        return CUDA_OK;
    }
    if (attribute == CUDA_FUNCTION_CLUSTER_POLICY)
        return value == CUDA_CLUSTERS_BALANCE_LOAD ? CUDA_OK : CUDA_INVALID_VALUE;
    REQUIRE(attribute == CUDA_FUNCTION_MAX_DYNAMIC_SHARED_BYTES && value <= MAX_SHARED_BYTES,
            CUDA_INVALID_VALUE);
    ((function *)handle)->shared_bytes = value;
    return CUDA_OK;
}

typedef struct {
    library *library;
    unsigned blocks, threads, shared_bytes;
    unsigned long long arguments[MAX_PARAMETERS];
} grid;

static bool run_grid(void *data)
{
    const grid *g = data;
    kernel_interface *kernel = ((library *)object_of(g->library, MOCK_LIBRARY))->kernel;
    kernel->block_size.x = g->threads;
    run_blocks(kernel, g->blocks, g->shared_bytes, g->arguments);
    return true;
}

cuda_result cuLaunchKernelEx(const cuda_launch_config *config, void *handle, void **arguments, void **extra)
{
    ENTER(NEEDS_CONTEXT);
    const function *f = handle;
    stream *s;
    TRY(find_stream(&s, config->stream));
    REQUIRE(f->context == current_context() && f->context == s->base.context, CUDA_INVALID_HANDLE);
    grid g = {object_of(f->library, MOCK_LIBRARY), config->blocks[0], config->threads[0],
              .shared_bytes = config->shared_bytes};
    REQUIRE(g.blocks >= 1 && g.blocks <= INT32_MAX && g.threads >= 1 && g.threads <= MAX_THREADS &&
                g.shared_bytes <= (unsigned)f->shared_bytes,
            CUDA_INVALID_VALUE);
    unsigned cluster_blocks = g.library->kernel->cluster_blocks;
    REQUIRE(g.blocks % cluster_blocks == 0 && cluster_blocks <= f->cluster_blocks, CUDA_INVALID_VALUE);
    if (extra || config->attribute_count ||
        config->blocks[1] * config->blocks[2] * config->threads[1] * config->threads[2] != 1)
        misuse("the mock's launches have one dimension, and no attributes");
    for (int i = 0; i < g.library->kernel->parameter_count; i++)
        memcpy(&g.arguments[i], arguments[i], sizeof g.arguments[i]);
    mock_cuda.launches++;
    return enqueue(s, run_grid, &g, sizeof g);
}
