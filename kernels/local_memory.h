/* Two steps that make a finished graph's use of local memory fast and safe. Both look only at its loads and
 * stores. */
#ifndef KERNELS_LOCAL_MEMORY_H
#define KERNELS_LOCAL_MEMORY_H

#include "kernels/graph.h"

enum { MAX_REGIONS = 8 };

/* Pads each local array against bank conflicts, by changing the indices of its loads and stores in all of
 * these graphs. All regions
 * together stay within `byte_limit`, if they did without padding. Each entry of `region_pairs` is raised to
 * the number of pairs that the region needs. */
void pad_local_arrays(graph *const *graphs, int graph_count, int items, int scalar_bytes, int bank_row_bytes,
                      size_t byte_limit, int64_t region_pairs[MAX_REGIONS]);

/* Inserts a barrier wherever work-items could otherwise race for a region, and sets is_held in the loads. */
void insert_barriers(graph *g);

#endif
