/* How long libfft takes to plan for OpenCL, cold and from its disk cache, and how much scratch it asks for.
 */
#ifndef MEASUREMENTS_BENCH_PLAN_TIMES_H
#define MEASUREMENTS_BENCH_PLAN_TIMES_H

#include "measurements/bench/table.h"

/* Call this before anything uses OpenCL, or the drivers' own caches stay on. The user's settings win. */
void turn_driver_caches_off(void);

/* Prints a line for each row and variant, then the worst of each column. False if any planning failed. */
bool print_plan_times(const rig *on, const lineup *l, const suite *s);

#endif
