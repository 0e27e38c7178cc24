/* The graph of one pass while it is being built, with the values that all of its stages need. */
#ifndef KERNELS_PASS_H
#define KERNELS_PASS_H

#include "kernels/tables.h"

enum { ARRAY_IN, ARRAY_IN_IMAG, ARRAY_OUT, ARRAY_OUT_IMAG, GLOBAL_ARRAY_COUNT };

typedef struct {
    const pass_spec *spec;
    const pass_spec *next_spec; /* of the pass that follows in the same kernel, if there is one */
    const struct generator_style *style;
    graph *graph;
    table_set *tables;

    memory_array globals[GLOBAL_ARRAY_COUNT];
    bool has_global[GLOBAL_ARRAY_COUNT]; /* only a split layout has the imaginary arrays */
    memory_array *locals;                /* one for each of spec->locals */

    value item, lane, slab; /* the inputs of those names */
    value first_line;       /* of this work-group's tile */
    value line_count;       /* of the whole launch */
    value ring_index;       /* which of the ring's slabs holds this slab's intermediate */

    unsigned open_axes;          /* a bit for each outer axis whose extent stays out of the text */
    bool last_tile_may_be_short; /* the number of lines might not be a multiple of tile_lines */
    bool guards_loads;           /* a work-item with nothing to do must not load; see tolerates_idle_loads */
} pass_graph;

/* Begins passes[number], whose graph is `tables->graph`. It has no statements yet. */
void pass_begin(pass_graph *passes, const kernel_spec *kernel, int number, table_set *tables);

#endif
