/* What the planner and the generator know about the compiler that will receive a kernel. A driver names one
 * dialect for each of its devices. To add a language, write a file like print/opencl.c. */
#ifndef KERNELS_DIALECT_H
#define KERNELS_DIALECT_H

#include <stdbool.h>

typedef struct kernel_dialect {
    /* How everything is spelt. Only the printer looks inside; see print/language.h. */
    const struct kernel_language *language;

    /* The language has arithmetic on vectors, so a work-item can do several butterflies at once. */
    bool has_vectors;

    /* Work-groups can form a cluster, and store into each other's local memory. */
    bool has_clusters;

    /* A kernel may start while the one before is still ending, if the device can do that. */
    bool starts_early;

    /* One instruction can ask the cache for a long stretch of memory, if the device has it. */
    bool has_bulk_prefetch;

    /* The compiler takes inline PTX, NVIDIA's assembly language. A pipeline needs it for a fence that covers
     * the whole device, and uses it to keep its input and output from crowding the cache. */
    bool has_inline_ptx;

    /* The compiler can be told how many registers a work-item may use. */
    bool takes_register_limit;

    /* A work-item with nothing to do repeats another's loads, and discards the values. In a transform in
     * place, it may thus read an element while the owner writes it. NVIDIA's devices do not mind, but OpenCL
     * calls that a data race, so elsewhere such loads are skipped. */
    bool tolerates_idle_loads;

    /* The compiler may be PoCL's, so the text must steer clear of the faults that print/pocl.c lists. */
    bool may_be_pocl;

    /* With multiplications and additions fused, the compiler makes some correct kernels wrong, such as those
     * of a convolution of 2048 points with 2048 taps. The text then forbids that, in OpenCL C. */
    bool miscompiles_contractions;

    /* Many thousands of random problems have come out right, so its plans skip the self-check by default. */
    bool is_trusted;
} kernel_dialect;

/* OpenCL C 1.2, for any compiler, for NVIDIA's, and for that of Intel's runtime for CPUs. */
extern const kernel_dialect portable_opencl_dialect, nvidia_opencl_dialect, intel_cpu_opencl_dialect;

/* CUDA C++17, for NVRTC. */
extern const kernel_dialect cuda_dialect;

#endif
