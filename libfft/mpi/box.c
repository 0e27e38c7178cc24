/* Arithmetic on boxes, and the one loop that packs, unpacks and transposes. */
#include "libfft/mpi/box.h"

#include <string.h>
#include <sys/param.h>

/* A transposing copy works on so many lines at once, which the cache can keep. */
enum { TRANSPOSED_LINES = 16 };

int64_t box_count(box b)
{
    return b.extent[0] * b.extent[1] * b.extent[2];
}

box box_overlap(box a, box b)
{
    box both;
    for (int i = 0; i < AXES; i++) {
        int64_t end = MIN(a.start[i] + a.extent[i], b.start[i] + b.extent[i]);
        both.start[i] = MAX(a.start[i], b.start[i]);
        both.extent[i] = MAX(end - both.start[i], 0);
    }
    return both;
}

tiling tiling_within(const int64_t extent[AXES], int64_t limit)
{
    tiling t;
    for (int i = AXES - 1; i >= 0; i--) {
        int64_t tiles = howmany(extent[i], MAX(limit, 1));
        t.extent[i] = extent[i];
        t.step[i] = howmany(extent[i], tiles);
        limit /= t.step[i];
    }
    return t;
}

int64_t tiling_count(const tiling *t)
{
    int64_t count = 1;
    for (int i = 0; i < AXES; i++)
        count *= howmany(t->extent[i], t->step[i]);
    return count;
}

box tiling_tile(const tiling *t, int64_t index, const int64_t origin[AXES])
{
    box tile;
    for (int i = AXES - 1; i >= 0; i--) {
        int64_t tiles = howmany(t->extent[i], t->step[i]), offset = index % tiles * t->step[i];
        tile.start[i] = origin[i] + offset;
        tile.extent[i] = MIN(t->step[i], t->extent[i] - offset);
        index /= tiles;
    }
    return tile;
}

int64_t view_bytes(const view *v)
{
    int64_t most = 0;
    for (int i = 0; i < AXES && box_count(v->holds) > 0; i++)
        most = MAX(most, v->holds.extent[i] * v->strides[i]);
    return most * v->element_bytes;
}

char *view_at(const view *v, const int64_t index[AXES])
{
    int64_t offset = 0;
    for (int i = 0; i < AXES; i++)
        offset += (index[i] - v->holds.start[i]) * v->strides[i];
    return v->data + offset * v->element_bytes;
}

/* Steps are in bytes. */
typedef struct {
    int64_t count, from_step, to_step;
} loop;

static inline void copy_spaced(char *to, const char *from, loop line, size_t bytes)
{
    for (int64_t i = 0; i < line.count; i++)
        memcpy(to + i * line.to_step, from + i * line.from_step, bytes);
}

static void copy_line(char *to, const char *from, loop line, int bytes)
{
    if (line.from_step == bytes && line.to_step == bytes)
        memcpy(to, from, (size_t)(line.count * bytes));
    else if (bytes == sizeof(float[2])) /* a constant size compiles to one move */
        copy_spaced(to, from, line, sizeof(float[2]));
    else
        copy_spaced(to, from, line, sizeof(double[2]));
}

void box_copy(box part, const view *from, const view *to)
{
    if (box_count(part) == 0)
        return;
    int bytes = to->element_bytes, inner = AXES - 1;
    loop loops[AXES];
    for (int i = AXES - 1; i >= 0; i--) {
        loops[i] = (loop){part.extent[i], from->strides[i] * bytes, to->strides[i] * bytes};
        if (part.extent[i] > 1 && (part.extent[inner] == 1 || to->strides[i] < to->strides[inner]))
            inner = i;
    }
    loop line = loops[inner], outer = loops[inner == 0 ? 1 : 0], middle = loops[inner == 2 ? 1 : 2];
    if (middle.from_step == line.count * line.from_step && middle.to_step == line.count * line.to_step) {
        line.count *= middle.count; /* the lines adjoin on both sides */
        middle.count = 1;
    }
    int64_t length = line.count, most = line.from_step == bytes ? length : TRANSPOSED_LINES;

    for (int64_t done = 0; done < length; done += most) {
        const char *source = view_at(from, part.start) + done * line.from_step;
        char *target = view_at(to, part.start) + done * line.to_step;
        line.count = MIN(most, length - done);
        for (int64_t i = 0; i < outer.count; i++)
            for (int64_t j = 0; j < middle.count; j++)
                copy_line(target + i * outer.to_step + j * middle.to_step,
                          source + i * outer.from_step + j * middle.from_step, line, bytes);
    }
}
