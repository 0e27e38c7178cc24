/* Boxes of a 3-D array of complex numbers: cutting them up, and copying them. */
#ifndef LIBFFT_MPI_BOX_H
#define LIBFFT_MPI_BOX_H

#include <stdint.h>

enum { AXES = 3 };

typedef struct {
    int64_t start[AXES], extent[AXES];
} box;

int64_t box_count(box b);
box box_overlap(box a, box b);

/* Tiles of `step` that cover `extent`, numbered in row-major order. */
typedef struct {
    int64_t extent[AXES], step[AXES];
} tiling;

/* Tiles of about equal size, with rows as long as they can be, and at most `limit` elements, or 1. */
tiling tiling_within(const int64_t extent[AXES], int64_t limit);
int64_t tiling_count(const tiling *t);
box tiling_tile(const tiling *t, int64_t index, const int64_t origin[AXES]);

/* Memory that holds a box, with its first element at `data`. Strides count elements. */
typedef struct {
    char *data;
    int element_bytes;
    box holds;
    int64_t strides[AXES];
} view;

/* To the end of the slowest axis, padding included. */
int64_t view_bytes(const view *v);
char *view_at(const view *v, const int64_t index[AXES]);
void box_copy(box part, const view *from, const view *to);
void box_copy_on_threads(box part, const view *from, const view *to, int threads);

#endif
