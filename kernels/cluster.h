/* How the work-groups of a cluster hand a slab from one pass to the next, through their local memory. */
#ifndef KERNELS_CLUSTER_H
#define KERNELS_CLUSTER_H

#include "kernels/graph.h"
#include "kernels/spec.h"

typedef struct {
    value owner; /* the work-group that holds the element, or NULL if that is this one */
    value index; /* in that work-group's share */
} cluster_address;

/* Where the element at that offset lies, of the intermediate that `reader` loads. The reader itself gives the
 * `tile_line` that it is loading, and the pass before gives NULL. */
cluster_address share_out(graph *g, const pass_spec *reader, value offset, value tile_line);

/* How many of the intermediate's elements each work-group has room for. */
int64_t share_length(const pass_spec *reader, const storage *intermediate);

/* Puts the cluster's barriers around a pass's stores to other work-groups, if it has any. */
void insert_cluster_barriers(graph *g);

#endif
