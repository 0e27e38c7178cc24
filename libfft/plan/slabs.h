/* Cuts a task into slabs: equal, independent parts, each of which a pipeline or a cluster takes through
 * several passes. */
#ifndef LIBFFT_PLAN_SLABS_H
#define LIBFFT_PLAN_SLABS_H

#include "libfft/plan/planner.h"

/* Whether the axis is a loop whose lines are neighbours in memory, on either side. */
bool is_loop_over_columns(const task *t, int axis);

/* How many complex columns lie side by side in a strip of that width. */
int64_t columns_in(const planner *p, int strip_bytes);

/* Moves the loops that number the slabs to the front, and describes the slabs. A loop over columns is cut
 * into strips, so that a slab uses whole sectors or cache lines. Only one loop is cut so, and only into equal
 * strips. Any other such loop stays whole within each slab. */
slab_level cut_into_slabs(const planner *p, task *t, int strip_bytes);

#endif
