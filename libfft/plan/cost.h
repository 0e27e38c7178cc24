/* The cost model, which estimates how long a kernel takes. The planner needs only that the estimates put its
 * candidates in the right order. */
#ifndef LIBFFT_PLAN_COST_H
#define LIBFFT_PLAN_COST_H

#include "libfft/plan/demand.h"
#include "libfft/plan/device.h"

/* A demand that is all zero stands for a launch that does next to nothing. */
double pass_seconds(const device_limits *device, const kernel_demand *demand);

/* A lower bound on pass_seconds, for any kernel that reads and writes this many bytes in all. */
double least_pass_seconds(const device_limits *device, double bytes);

/* How many registers a work-item may have, if as many work-groups are to share a compute unit as pass_seconds
 * assumes. */
int register_allowance(const device_limits *device, const kernel_demand *demand);

/* The next allowance below that, which lets more work-groups share a compute unit. It is 0 if none does, or
 * if the kernel would surely spill under it. */
int tighter_register_limit(const device_limits *device, const kernel_demand *demand);

/* Whether the compiler has spilled so many bytes for each work-item that another plan is worth compiling. */
bool spill_is_costly(const device_family *family, const kernel_demand *demand, size_t spilled_bytes);

#endif
