/* The spellings of CUDA C++, for NVRTC with no headers. language.h explains each entry.
 *
 * A work-item is what CUDA calls a thread, a work-group is a block, and local memory is shared memory. A
 * kernel's tiles lie in dynamic shared memory, because the static kind ends at 48 KiB; so a launch must ask
 * for the kernel's local_bytes. The 64-bit integer is `long long`, because `long` has 32 bits on Windows. */
#include "kernels/print/printer.h"

#include <inttypes.h>

/* Programmatic dependent launch hides the gap between two kernels of a stream (PTX ISA, "griddepcontrol").
 * A kernel may start once the work-groups of the previous one have returned, so it first waits until that
 * kernel has ended and its stores are visible. Every work-item waits before it can return, so that when this
 * kernel has ended, all earlier ones have too.
 *
 * We do not let the next kernel start sooner still, with griddepcontrol.launch_dependents. Its work-groups
 * would take whatever room is free at the time, and could crowd onto a few compute units. On an H100 that
 * made a single transform of 2^18 points take twice as long.
 *
 * No load of data may pass the wait. The "memory" clobber holds back ordinary loads, and those in inline PTX
 * are volatile. The compiler may still move a load that it knows to be of constant memory, so only the
 * tables, which no kernel writes, are declared __restrict__. */
static const char dependent_launch[] = "#if __CUDA_ARCH__ >= 900\n"
                                       "    asm volatile(\"griddepcontrol.wait;\" ::: \"memory\");\n"
                                       "#endif\n";

static void print_kernel_head(printer *p, int declared_items, int declared_wave_items)
{
    (void)declared_wave_items;
    text_append(&p->out, "%svoid ", p->language->kernel_function);
    if (declared_items)
        text_append(&p->out, "__launch_bounds__(%d) ", declared_items);
}

/* The regions lie one after the other. Knowing the alignment, the compiler can move 16 bytes at once. */
static void print_regions(printer *p, const int64_t region_pairs[MAX_REGIONS])
{
    const char *pair = type_name(p, TYPE_PAIR, false);
    if (region_pairs[0])
        text_append(&p->out, "    extern __shared__ __align__(16) %s fft_tiles[];\n", pair);
    int64_t start = 0;
    for (int region = 0; region < MAX_REGIONS && region_pairs[region]; region++) {
        text_append(&p->out, "    %s *const tile%d = fft_tiles + %" PRId64 ";\n", pair, region, start);
        start += region_pairs[region];
    }
}

static void print_unaligned_macros(printer *p)
{
    text_append(
        &p->out,
        "#define PAIR_PART(array, i, part) (array + 2 * (long long)(i))[part]\n"
        "#define LOAD_PAIR(array, i) %s(PAIR_PART(array, i, 0), PAIR_PART(array, i, 1))\n"
        "#define STORE_PAIR(array, i, re, im) PAIR_PART(array, i, 0) = re, PAIR_PART(array, i, 1) = im\n",
        p->language->make_pair[p->is_double]);
}

/* The source may overload a callback's name. Giving the arguments the promised types picks the very function
 * that print_type_check has found. */
static void print_callback_adapters(printer *p, const kernel_spec *kernel)
{
    const char *load = outer_storage(kernel, SOURCE)->callback,
               *store = outer_storage(kernel, SINK)->callback;
    if (load)
        text_append(&p->out,
                    "#define %s(in, i, user) %s((const void *)(in), (long long)(i), (void *)(user))\n", load,
                    load);
    if (store)
        text_append(&p->out,
                    "#define %s(out, i, x, user) %s((void *)(out), (long long)(i), x, (void *)(user))\n",
                    store, store);
}

/* In C++, a second declaration with other parameters would only add an overload. A cast of the function's
 * address demands one with exactly this type. */
static void print_type_check(printer *p, const char *result, const char *name, const char *parameters)
{
    text_append(&p->out, "static_assert(sizeof(static_cast<%s (*)(%s)>(&%s)) > 0);\n", result, parameters,
                name);
}

/* An ordinary arrival waits until all of the work-item's accesses are visible to the whole device. The fence
 * here covers only its own block's shared memory (PTX ISA, "membar/fence"), which makes a cluster about 5%
 * faster on an H100. It needs the compiler of CUDA 12.8. */
static const char offer_function[] =
    "__device__ inline void offer_tiles()\n"
    "{\n"
    "#if 100 * __CUDACC_VER_MAJOR__ + __CUDACC_VER_MINOR__ >= 1208\n"
    "    asm volatile(\"fence.release.sync_restrict::shared::cta.cluster;\" ::: \"memory\");\n"
    "    __cluster_barrier_arrive_relaxed();\n"
    "#else\n"
    "    __cluster_barrier_arrive();\n"
    "#endif\n"
    "}\n";

static const cluster_spellings clusters = {.size = "__cluster_dims__",
                                           .arrive = "__cluster_barrier_arrive()",
                                           .wait = "__cluster_barrier_wait()",
                                           .offer = "offer_tiles()",
                                           .remote = "__cluster_map_shared_rank",
                                           .definitions = offer_function};

static const kernel_language cuda_cpp = {
    .int64 = "long long",
    .uint32 = "unsigned",
    .uint64 = "unsigned long long",
    .int64_suffix = "LL",
    .make_pair = {"make_float2", "make_double2"},
    .zero = "{}",
    .enable_double = "",
    .functions = {[FUNCTION_COS_PI] = {"cospif", "cospi"},
                  [FUNCTION_SIN_PI] = {"sinpif", "sinpi"},
                  [FUNCTION_ABSOLUTE] = {"fabsf", "fabs"},
                  [FUNCTION_HYPOT] = {"hypotf", "hypot"}},
    .bits_of_float = "__float_as_uint",
    .float_of_bits = "__uint_as_float",
    .widen_half = "asm(\"cvt.f32.f16 %0, %1;\" : \"=f\"(x) : \"h\"(bits));",
    .narrow_half = "asm(\"cvt.rn.f16.f32 %0, %1;\" : \"=h\"(bits) : \"f\"(x));",

    .global_pointer = "",
    .local_pointer = "",
    .local_variable = "__shared__ ",
    .no_alias = "__restrict__ ",
    .kernel_function = "extern \"C\" __global__ ",
    .device_function = "__device__ ",

    .item = "threadIdx.x",
    .group = "blockIdx.x",
    .group_count = "gridDim.x",
    .global_item = "(blockIdx.x * blockDim.x + threadIdx.x)",

    /* CUDA's barrier orders a block's accesses to both kinds of memory. */
    .barriers = {[FENCE_LOCAL] = "__syncthreads()",
                 [FENCE_GLOBAL] = "__syncthreads()",
                 [FENCE_BOTH] = "__syncthreads()"},
    .atomic_increment = {"atomicAdd((int *)", ", 1)"},
    .global_fence = "__threadfence()",
    .ptx_load = "asm volatile",
    .clusters = &clusters,
    .prologue = dependent_launch,

    .print_kernel_head = print_kernel_head,
    .print_regions = print_regions,
    .print_unaligned_macros = print_unaligned_macros,
    .print_callback_adapters = print_callback_adapters,
    .print_type_check = print_type_check,
};

const kernel_dialect cuda_dialect = {.language = &cuda_cpp,
                                     .has_clusters = true,
                                     .starts_early = true,
                                     .has_bulk_prefetch = true,
                                     .has_inline_ptx = true,
                                     .takes_register_limit = true,
                                     .tolerates_idle_loads = true,
                                     .is_trusted = true};
