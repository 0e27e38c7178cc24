/* The planner's result: kernels as text, and the launches that compute a problem with them. */
#ifndef LIBFFT_PLAN_SCHEDULE_H
#define LIBFFT_PLAN_SCHEDULE_H

#include "kernels/convention.h"
#include "libfft/base/arena.h"
#include "libfft/plan/demand.h"
#include "libfft/plan/device.h"
#include "libfft/problem/problem.h"

typedef enum {
    BUFFER_IN,
    BUFFER_IN_IMAG,
    BUFFER_OUT,
    BUFFER_OUT_IMAG,
    BUFFER_IN_MULTIPLIER, /* these three have the order of coefficient_role */
    BUFFER_OUT_MULTIPLIER,
    BUFFER_FILTER,
    BUFFER_SCRATCH,
    BUFFER_USER, /* the callbacks' own buffer, which may be absent */
    BUFFER_COUNT
} buffer_role;

static inline buffer_role buffer_of_coefficients(coefficient_role role)
{
    return (buffer_role)(BUFFER_IN_MULTIPLIER + role);
}

static inline bool holds_coefficients(buffer_role role)
{
    return role >= BUFFER_IN_MULTIPLIER && role <= BUFFER_FILTER;
}

typedef struct {
    buffer_role buffer;
    size_t offset;       /* in bytes, added to the caller's offset for that buffer */
    size_t scalar_bytes; /* the unit in which the kernel takes the sum */
} operand;

/* One kernel, and all that is needed to launch it. kernels/convention.h describes its arguments. */
typedef struct {
    const char *source;
    int register_limit;   /* for one work-item; 0 leaves that to the compiler */
    size_t groups, items; /* it is launched in one dimension, with groups * items work-items */
    int64_t lines;        /* or slabs, for a pipeline or clusters */
    shape_numbers shape;
    bool takes_chunk_start;
    int operand_count;
    operand operands[MAX_OPERANDS];
    const void *tables;
    size_t table_bytes;
    size_t local_bytes;
    bool wide_indices;    /* whether they have 64 bits */
    double bits;          /* log2 of the length that this launch transforms */
    kernel_demand demand; /* what its estimate rests on; all zero if it only clears counters */
} launch;

typedef struct {
    arena memory;     /* owns everything below */
    int launch_count; /* 0 for an empty problem */
    launch *launches; /* each must finish before the next starts */
    size_t scratch_bytes;
    double seconds;          /* the cost model's estimate */
    const char *description; /* the passes, a few lines for people */
} schedule;

/* All zero is the default. */
typedef struct {
    fft_algorithm algorithm;
    bool may_destroy_input;
    const struct steering *steering;     /* for tuning, tests and measurements; see steering.h */
    const struct generator_style *style; /* measurements only; see kernels/style.h */

    /* Writes every stride into the kernels' text, so that they serve no other shape. Tuned plans must set
     * this, because users' wisdom holds fingerprints of such kernels. */
    bool is_specialised;
} schedule_options;

/* Fails, as schedule_make would, if the algorithm cannot do this problem. */
fft_status schedule_check_algorithm(const problem *p, fft_algorithm algorithm);

/* This needs no real device, and the same arguments always give the same schedule. If it fails, there is
 * nothing to free. */
fft_status schedule_make(schedule *made, const problem *p, const device_limits *device,
                         const schedule_options *options);

/* The copy owns all that it points to, even if the original does not. After a failure it is empty. */
fft_status schedule_copy(schedule *made, const schedule *original);

void schedule_free(schedule *s);

#endif
