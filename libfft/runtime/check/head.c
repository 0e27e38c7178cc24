#include "libfft/runtime/check/head.h"

#include "libfft/problem/array.h"

#include <stdlib.h>

/* So many bytes fill several of the largest tiles. */
enum { LEAST_BYTES = 2 << 20 };

/* It is a power of two. The lines of a launch in clusters are its slabs, which count as a tile each. */
static int64_t tile_lines_of(const launch *l)
{
    int64_t tile_lines = 1;
    while (tile_lines * (int64_t)l->groups < l->lines)
        tile_lines *= 2;
    return tile_lines;
}

/* A kernel whose tiles are all full may have no guard against one that is not. */
static bool keeps_tiles_full(const schedule *whole, int64_t whole_count, int64_t count)
{
    for (const launch *l = whole->launches; l < whole->launches + whole->launch_count; l++)
        if (l->lines % tile_lines_of(l) == 0 && l->lines / whole_count * count % tile_lines_of(l) != 0)
            return false;
    return true;
}

/* The count keeps its remainder by a power of two, so that a last tile that is not full stays so. */
static int64_t head_count(const problem *p, const schedule *whole, int64_t whole_count)
{
    array in = problem_input(p);
    double bytes_for_each = (double)array_bytes(&in) / (double)whole_count;
    for (int64_t least = 1; least < whole_count; least *= 2) {
        int64_t count = least + whole_count % least;
        if ((double)count * bytes_for_each >= LEAST_BYTES && keeps_tiles_full(whole, whole_count, count))
            return count;
    }
    return whole_count;
}

/* The head must begin where the arrays do. */
static bool runs_forward(axis batch)
{
    bool is_forward = batch.in_stride >= 0 && batch.out_stride >= 0;
    for (coefficient_role role = 0; role < COEFFICIENT_ROLE_COUNT; role++)
        is_forward &= batch.coefficient_strides[role] >= 0;
    return is_forward;
}

static launch shortened(launch l, int64_t whole_count, int64_t count)
{
    int64_t tile_lines = tile_lines_of(&l);
    l.lines = l.lines / whole_count * count;
    l.groups = (size_t)(ceil_div(l.lines, tile_lines) * max64(l.demand.cluster_groups, 1));
    return l;
}

bool batch_head_make(batch_head *head, const problem *p, const schedule *whole)
{
    if (p->batch_rank == 0)
        return false;
    axis batch = p->batches[p->batch_rank - 1];
    int64_t count = head_count(p, whole, batch.n);
    bool can_cut = 2 * count <= batch.n && runs_forward(batch);
    for (int i = 0; i < whole->launch_count; i++)
        can_cut &= whole->launches[i].lines % batch.n == 0;
    launch *launches = can_cut ? calloc((size_t)whole->launch_count + 1, sizeof *launches) : NULL;
    if (!launches)
        return false;

    for (int i = 0; i < whole->launch_count; i++)
        launches[i] = shortened(whole->launches[i], batch.n, count);
    *head = (batch_head){*p, *whole};
    head->problem.batches[p->batch_rank - 1].n = count;
    head->schedule.launches = launches;
    return true;
}

void batch_head_free(batch_head *head)
{
    free(head->schedule.launches);
}
