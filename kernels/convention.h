/* What a driver must know to compile and launch a generated kernel. */
#ifndef KERNELS_CONVENTION_H
#define KERNELS_CONVENTION_H

#include <stdint.h>

/* Each source holds one kernel of this name. Every integer that it takes has 64 bits. Its arguments are, in
 * order:
 *
 *  1. The operands, each of which is a buffer and then an offset into it, in scalars. For each pass they are
 *     the arrays that it reads, those that it writes, and those in which it looks up coefficients, as far
 *     as these are in global memory. The callbacks' user buffer and a pipeline's counters follow, if there
 * are any.
 *  2. The buffer of tables, which may be NULL if there are none.
 *  3. The number of lines, or for several passes that of slabs. If that is 0 the kernel touches no memory, so
 * a trial launch is harmless.
 *  4. Its shape_numbers, if it has any.
 *  5. The chunk's start, if the kernel has an OPERATOR_CHUNK_TWIDDLE.
 *
 * A CUDA kernel must also be given its local_bytes as dynamic shared memory. */
#define KERNEL_NAME "fft_pass"

/* A pass can have a multiplier on each side, and a filter. */
enum { MAX_PASSES = 3, MAX_COEFFICIENT_ARRAYS = 3, MAX_SHAPE_NUMBERS = 24 };

/* Each side of a pass has up to 2 arrays. The user buffer and the counters make 2 more. */
enum { MAX_OPERANDS = (4 + MAX_COEFFICIENT_ARRAYS) * MAX_PASSES + 2 };
enum { MAX_INTEGERS = 2 + MAX_SHAPE_NUMBERS }; /* the arguments after the tables */

/* The strides and extents that a kernel takes as arguments, so that its text serves other shapes too. */
typedef struct {
    int count;
    int64_t values[MAX_SHAPE_NUMBERS];
} shape_numbers;

/* A kernel moves a complex number in one access, which must be aligned to the size of two scalars. If an
 * operand starts at an odd number of scalars, the kernel must be compiled with this macro defined. */
#define UNALIGNED_MACRO "UNALIGNED"

#endif
