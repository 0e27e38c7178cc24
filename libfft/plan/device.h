/* All that the planner knows of a device. It is a plain struct, so tests and fft-gen can make one up. */
#ifndef LIBFFT_PLAN_DEVICE_H
#define LIBFFT_PLAN_DEVICE_H

#include "kernels/dialect.h"
#include "libfft/plan/families/family.h"

typedef struct {
    const device_family *family;
    size_t local_bytes; /* that a work-group may use */
    int max_items;      /* in a work-group */
    int compute_units;
    bool has_fp64;
    const kernel_dialect *dialect; /* of the compiler that builds its kernels; never NULL */
    bool has_spilled;       /* the problem's first plan spilled registers, so the next must want fewer */
    int max_cluster_groups; /* 0 if the device or its driver has no clusters */
} device_limits;

/* Whether its kernels are built with the number of registers that the cost model assumed. */
static inline bool limits_registers(const device_limits *device)
{
    return device->family->limits_registers && device->dialect->takes_register_limit;
}

#endif
