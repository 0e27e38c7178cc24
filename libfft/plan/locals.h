/* Gives each intermediate that lies on the chip a region of local memory. */
#ifndef LIBFFT_PLAN_LOCALS_H
#define LIBFFT_PLAN_LOCALS_H

#include "libfft/plan/planner.h"

/* For passes that the same work-groups do in turn. It sets their `locals`, and returns the bytes that a
 * work-group needs; SATURATED if that takes too many regions. */
int64_t place_locals(const planner *p, pass_spec *specs, int count);

/* The same for the passes of a cluster, whose specs it first copies to a new array. */
int64_t place_cluster_locals(const planner *p, pass_list passes, pass_spec **specs);

#endif
