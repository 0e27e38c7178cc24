/* Emits the loads and stores for one element of a view. */
#ifndef KERNELS_ACCESS_H
#define KERNELS_ACCESS_H

#include "kernels/tables.h"

/* A view, together with the arrays of the kernel that hold its storage. */
typedef struct {
    table_set *tables;
    const struct generator_style *style;
    const view *view;
    memory_array *array, *imaginaries; /* the second only for FFT_SPLIT */
    element_format format;

    /* The element at offset x of the storage is element origin + pitch x of the array. */
    value origin;
    int64_t pitch;

    /* For an intermediate of a cluster, that offset is then shared out among the tiles of this pass, which
     * reads it. `tile_line` is the line that a load is for, and is NULL for a store. */
    const pass_spec *reader;
    value tile_line;

    stride point_stride; /* between the points of a butterfly */
} accessor;

/* `coordinates` has a value for every axis. A real element is loaded as x + 0i, and only the real part is
 * stored to one. */
complex_value view_load(const accessor *a, int axis_count, const value *coordinates);
void view_store(const accessor *a, int axis_count, const value *coordinates, complex_value x, value guard);

/* The element's offset in the storage. The view must have no operators that move it. */
value view_offset(graph *g, const view *v, int axis_count, const value *coordinates);

#endif
