/* Runs the blocks of one launch on the calling thread. */
#ifndef TESTS_SUPPORT_CUDA_BLOCKS_H
#define TESTS_SUPPORT_CUDA_BLOCKS_H

#include "tests/support/cuda/image.h"

enum { MAX_CLUSTER_BLOCKS = 16 };

/* The kernel's block_size must be set. */
void run_blocks(kernel_interface *kernel, unsigned count, unsigned shared_bytes,
                const unsigned long long *arguments);

#endif
