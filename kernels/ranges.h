/* Shows that a kernel's integer arithmetic is exact in one launch. */
#ifndef KERNELS_RANGES_H
#define KERNELS_RANGES_H

#include "kernels/graph.h"

typedef struct {
    int64_t groups, lines, slabs;
} launch_extents;

/* Whether every constant and every partial result stays within +-largest, in every work-item, and no unsigned
 * division sees a negative operand. It may say no where all is well, but never the reverse. */
bool indices_fit(const graph *g, launch_extents launch, int64_t largest);

#endif
