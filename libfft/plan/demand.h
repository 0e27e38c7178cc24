/* A kernel's demand is what it asks of a device, counted from its spec: instructions, registers, local memory
 * and traffic. The cost model turns these counts into time. */
#ifndef LIBFFT_PLAN_DEMAND_H
#define LIBFFT_PLAN_DEMAND_H

#include "kernels/spec.h"
#include "libfft/plan/families/family.h"

/* What one tile reads from global memory, or what it writes there. families/family.h explains requests,
 * sectors and cache lines. */
typedef struct {
    double bytes;           /* of the elements themselves */
    double run_bytes;       /* the length of each contiguous run that they form */
    double sector_bytes;    /* of the sectors that they lie in */
    double requested_bytes; /* the same, but a sector counts again for each request that touches it */
    double cache_lines;     /* also counted again for each request */
} traffic;

typedef struct {
    fft_precision precision;
    int64_t groups;
    int items;          /* in a work-group */
    int item_points;    /* the most complex numbers that a work-item holds at once */
    int registers;      /* how many a work-item wants */
    int peak_registers; /* the same, with what it holds only across a barrier; this foretells spills */
    int register_limit; /* how many it is allowed, if that is fewer than it wants; else 0 */
    int held_words;     /* the 32-bit words of points that it cannot do without */
    int stage_count;
    int64_t local_bytes; /* of a work-group, before padding */
    double instructions; /* of one work-item */
    double lookups;      /* its loads from tables, apart from the few for the twiddles between stages */
    traffic sides[2];    /* of SOURCE and SINK, in global memory */

    /* These are 0 outside a cluster. An exchange is one pass's stores to the other work-groups. */
    int cluster_groups, exchanges;
    double remote_bytes; /* of the sectors that all those stores request */

    /* These are 0 outside a pipeline. */
    int pipelined_passes;
    bool uses_ring;
    double slab_bytes;

    /* If a tile is copied in and out again, the two copies share indices, which stay in registers meanwhile.
     * This counts those. They only serve to foresee spills. */
    int lasting_registers;
} kernel_demand;

/* Adds the work-groups of `other`, which must have as many items, to those of `mean`. What each needs to be
 * resident becomes the larger of the two, and the work that each does becomes their average. */
void demand_blend(kernel_demand *mean, const kernel_demand *other);

/* Adds the next pass of a cluster to those before it. The same work-groups do them all. */
void demand_append(kernel_demand *whole, const kernel_demand *next);

int64_t element_bytes(const storage *s, fft_precision precision);
int64_t storage_bytes(const storage *s, fft_precision precision);

/* These are for one butterfly of the stage. Its points are the complex numbers that it holds. */
double stage_points(const stage *s);
double stage_words(const stage *s, fft_precision precision);
double stage_registers(const compiler_model *compiler, const stage *s, fft_precision precision);
double stage_peak_registers(const compiler_model *compiler, const stage *s, fft_precision precision);
double stage_instructions(const compiler_model *compiler, const stage *s);
double stage_lookups(const stage *s);

/* The instructions that each lane of a vector, after the first, adds to a butterfly. */
double stage_lane_instructions(const compiler_model *compiler, const pass_spec *spec, const stage *s);

/* Counts the traffic of one tile on that side of the pass. */
void demand_count_traffic(kernel_demand *demand, const hardware_facts *hardware, const pass_spec *spec,
                          view_role side);

/* Whether the requests are much less compact than the tile is. A copy through local memory may then pay. */
bool is_scattered(const device_family *family, const traffic *t);

#endif
