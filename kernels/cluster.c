/* A cluster is a few work-groups that run at the same time, and can store into each other's local memory.
 * Together they hold a slab that none could hold alone, so its passes need only one trip through global
 * memory. Each work-group does one tile of every pass.
 *
 * An element of an intermediate lies with the work-group whose tile reads it next. So only stores cross to
 * other work-groups, and nothing waits for an answer from them. */
#include "kernels/cluster.h"

#include "kernels/index.h"

int64_t share_length(const pass_spec *reader, const storage *intermediate)
{
    return intermediate->size / slab_lines(reader) * reader->tile_lines;
}

/* Of the axes that number the lines, the innermost whose stride is at least `least`; or NO_AXIS. */
static int next_line_axis(const pass_spec *reader, int64_t least)
{
    int next = NO_AXIS;
    for (int axis = 0; axis < reader->outer_count - reader->slab_rank; axis++)
        if (reader->line_strides[axis] >= least &&
            (next == NO_AXIS || reader->line_strides[axis] < reader->line_strides[next]))
            next = axis;
    return next;
}

static value take_digit(graph *g, value *number, int64_t base)
{
    value digit = index_remainder(g, *number, base);
    *number = index_divide(g, *number, base);
    return digit;
}

/* The intermediate is dense, so an offset is a number with a digit for each axis. The digits that number the
 * lines are taken out, and the line's number within its tile goes where the first of them was. Neighbours
 * thus stay neighbours, as the stages expected when their loops were ordered. */
cluster_address share_out(graph *g, const pass_spec *reader, value offset, value tile_line)
{
    value index = integer(g, 0), line = index;
    int64_t taken = 1, weight = 1, tile_line_weight = 0;
    for (int axis; (axis = next_line_axis(reader, taken)) != NO_AXIS;) {
        int64_t between = reader->line_strides[axis] / taken, extent = outer_points(reader, axis, axis + 1);
        index = index_add(g, index, weight, take_digit(g, &offset, between));
        line = index_add(g, line, outer_points(reader, 0, axis), take_digit(g, &offset, extent));
        taken *= between * extent;
        weight *= between;
        if (axis == 0) {
            tile_line_weight = weight;
            weight *= reader->tile_lines;
        }
    }
    index = index_add(g, index, weight, offset);
    if (tile_line)
        return (cluster_address){NULL, index_add(g, index, tile_line_weight, tile_line)};
    index = index_add(g, index, tile_line_weight, take_digit(g, &line, reader->tile_lines));
    return (cluster_address){line, index};
}

static void append_half(graph *g, statement_kind kind)
{
    LIST_APPEND(g->memory, g->statements, (statement){.kind = kind});
}

static bool uses_region(const statement *first, const statement *end, int region)
{
    for (const statement *s = first; s < end; s++)
        if (touches(s, SPACE_LOCAL) && s->array->region == region)
            return true;
    return false;
}

/* The stores may begin once every work-group has offered the region: it has started, and is done with what
 * the region held before. One that does not use the region in this pass offers it at the start. Any other
 * waits until its own stores are ready, because NVIDIA's compiler spills when an offer stands between a
 * stage's loads and its arithmetic.
 *
 * A second barrier follows the stores. It also keeps a work-group from ending while others store to it, and
 * puts all the slab's loads from global memory before its stores, as a transform in place needs. */
void insert_cluster_barriers(graph *g)
{
    const statement *first = g->statements.items, *end = first + g->statements.count, *first_remote = first;
    while (first_remote < end && !first_remote->owner)
        first_remote++;
    if (first_remote == end)
        return;
    const statement *offering =
        uses_region(first, first_remote, first_remote->array->region) ? first_remote : first;

    g->statements.items = NULL;
    g->statements.count = g->statements.capacity = 0;
    for (const statement *s = first; s < end; s++) {
        if (s == offering)
            append_half(g, STATEMENT_OFFER);
        if (s == first_remote)
            append_half(g, STATEMENT_WAIT);
        LIST_APPEND(g->memory, g->statements, *s);
    }
    append_half(g, STATEMENT_ARRIVE);
    append_half(g, STATEMENT_WAIT);
}
