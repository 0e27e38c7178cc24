/* Emits a stage. In each round a work-item loads its points and does a butterfly; in a stage that convolves,
 * it then multiplies by the filter and does the inverse butterfly. The stores of all rounds come last. So one
 * barrier can stand between a stage's loads and its stores, and the stage can write over the array that it
 * has read. */
#include "kernels/stage.h"

#include "kernels/access.h"
#include "kernels/butterfly.h"
#include "kernels/cluster.h"
#include "kernels/lanes.h"
#include "kernels/rounds.h"
#include "libfft/base/integer.h"

/* What a work-item holds from the loads of one round until its stores. */
typedef struct {
    assignment where;
    complex_value points[MAX_RADIX];
    /* The new value of the CARRY view's element. Its parts are NULL if there is no such view. */
    complex_value carry;
    /* The condition that this butterfly has bin 0, and so is the one to store that element. */
    value owns_carry;
} round_work;

/* The coordinates of one point of the butterfly. They last until the next call. */
static const value *at_point(const pass_graph *pass, const stage *s, round_work *work, int point)
{
    if (s->along != NO_AXIS)
        work->where.coordinates[s->along] = integer(pass->graph, point);
    return work->where.coordinates;
}

static memory_array *local_array(const pass_graph *pass, const storage *s)
{
    int local = 0;
    while (pass->spec->locals[local].id != s->id)
        local++;
    return &pass->locals[local];
}

/* In local memory the lines of a tile lie one after the other. But lines that share vectors are interleaved,
 * element by element, and their complex numbers are blocked: the real parts of all lanes, and then the
 * imaginary parts. One access then moves a whole vector. */
static void access_local(pass_graph *pass, accessor *a, const round_work *work)
{
    const storage *s = &a->view->storage;
    int lanes = pass->spec->tile_lines % pass->spec->lanes == 0 ? pass->spec->lanes : 1;
    a->array = local_array(pass, s);
    a->array->length = s->size * pass->spec->tile_lines;
    a->origin = index_add(pass->graph, index_remainder(pass->graph, work->where.tile_line, lanes),
                          s->size * lanes, index_divide(pass->graph, work->where.tile_line, lanes));
    a->pitch = lanes;
    if (lanes > 1 && !s->format.is_real) {
        a->format = (element_format){.layout = FFT_BLOCKED, .planar_level = floor_log2(lanes)};
        a->array->length *= 2;
    }
}

static void access_cluster(const pass_graph *pass, accessor *a, view_role role, const round_work *work)
{
    a->reader = role == SOURCE ? pass->spec : pass->next_spec;
    a->tile_line = role == SOURCE ? work->where.tile_line : NULL;
    a->array = local_array(pass, &a->view->storage);
    a->array->length = share_length(a->reader, &a->view->storage);
    a->origin = integer(pass->graph, 0);
}

static accessor access_to(pass_graph *pass, const stage *s, view_role role, const round_work *work)
{
    const view *v = &s->nest.views[role];
    accessor a = {
        .tables = pass->tables, .style = pass->style, .view = v, .format = v->storage.format, .pitch = 1};
    if (s->along != NO_AXIS)
        a.point_stride = v->strides[s->along];
    if (is_global(v)) {
        a.array = &pass->globals[role == SOURCE ? ARRAY_IN : ARRAY_OUT];
        a.imaginaries = a.array + 1;
        a.origin = index_affine(pass->graph, 0, v->storage.is_ring ? v->storage.size : 0, pass->ring_index);
    } else if (v->storage.place == PLACE_CLUSTER) {
        access_cluster(pass, &a, role, work);
    } else {
        access_local(pass, &a, work);
    }
    return a;
}

/* The filter's view. A table is laid out anew, so that neighbouring work-items read neighbouring entries. */
typedef struct {
    view view;
    table_order order;
} ordered_filter;

static const ordered_filter *order_filter(const pass_graph *pass, const stage *s)
{
    int axes[MAX_AXES + 1], count = 0;
    for (int loop = 0; loop < s->loop_count; loop++)
        if (s->loops[loop] != LINE_AXIS)
            axes[count++] = s->loops[loop];
    axes[count++] = s->along;
    for (int axis = 0; axis < pass->spec->outer_count; axis++)
        axes[count++] = axis;

    ordered_filter *filter = ARENA_NEW(pass->graph->memory, ordered_filter, 1);
    filter->view = s->nest.views[FILTER];
    int64_t dense = 1;
    for (int i = 0; i < count && filter->view.storage.table; i++) {
        stride *by = &filter->view.strides[axes[i]];
        if (by->step == 0)
            continue;
        filter->order.extents[filter->order.loop_count] = s->nest.extents[axes[i]];
        filter->order.steps[filter->order.loop_count++] = by->step;
        by->step = dense;
        dense *= s->nest.extents[axes[i]];
    }
    return filter;
}

/* Multiplies the spectrum in work->points by the filter's, and transforms it back. */
static void convolve(pass_graph *pass, const stage *s, const ordered_filter *filter, round_work *work)
{
    graph *g = pass->graph;
    const storage *spectrum = &filter->view.storage;
    complex_value lowest_bin = work->points[0];

    /* Point 0 comes last, so owns_carry is left saying whether that point is bin 0 of the whole spectrum. */
    for (int point = stage_radix(s) - 1; point >= 0; point--) {
        value position = view_offset(g, &filter->view, s->nest.axis_count, at_point(pass, s, work, point));
        complex_value gain = spectrum->table
                                 ? look_up_complex(pass->tables, spectrum->table, &filter->order, position)
                                 : look_up_coefficient(pass->tables, spectrum, position);
        work->points[point] = complex_multiply(g, work->points[point], gain);
        work->owns_carry = is_less(g, position, integer(g, 1));
    }

    /* Bin 0 was the sum of all inputs, which the carried element gains. And whatever is added to bin 0 before
     * the inverse transform is added to every output. */
    if (s->nest.views[CARRY].storage.place != PLACE_NONE) {
        accessor carry = access_to(pass, s, CARRY, work);
        complex_value carried = view_load(&carry, s->nest.axis_count, work->where.coordinates);
        work->carry = complex_add(g, carried, lowest_bin);
        work->points[0] =
            complex_choose(g, work->owns_carry, complex_add(g, work->points[0], carried), work->points[0]);
    }
    pass->style->butterfly(pass->style, g, work->points, stage_radix(s), -s->sign);
}

static void store_round(pass_graph *pass, const stage *s, round_work *work)
{
    graph *g = pass->graph;
    accessor sink = access_to(pass, s, SINK, work);

    /* Local memory has room for a whole tile, so there a repeated line does no harm. */
    value guard = is_beyond_tile(sink.view) ? both(g, work->where.has_butterfly, work->where.has_line)
                                            : work->where.has_butterfly;
    for (int point = 0; point < stage_radix(s); point++)
        view_store(&sink, s->nest.axis_count, at_point(pass, s, work, point), work->points[point], guard);
    if (work->carry.re) {
        accessor carry = access_to(pass, s, CARRY, work);
        view_store(&carry, s->nest.axis_count, work->where.coordinates, work->carry,
                   both(g, work->where.has_butterfly, work->owns_carry));
    }
}

/* Guards the loads from statement `first` on, so that a work-item with nothing to do skips them. It is enough
 * to ask about lane 0. If that has work, an idle lane repeats another lane of the same work-item, and that is
 * no race. */
static void guard_loads(graph *g, size_t first, const round_work *work)
{
    value guard = at_lane(g, both(g, work->where.has_butterfly, work->where.has_line), 0);
    for (size_t i = first; i < g->statements.count && guard->low == 0; i++)
        if (g->statements.items[i].kind == STATEMENT_LOAD)
            g->statements.items[i].guard = guard;
}

void emit_stage(pass_graph *pass, const stage *s)
{
    const generator_style *style = pass->style;
    int64_t rounds = count_rounds(pass, s);
    round_work *works = ARENA_NEW(pass->graph->memory, round_work, rounds);
    const ordered_filter *filter = stage_convolves(s) ? order_filter(pass, s) : NULL;

    for (int64_t round = 0; round < rounds; round++) {
        round_work *work = &works[round];
        assign_round(pass, s, round, &work->where);
        accessor source = access_to(pass, s, SOURCE, work);
        size_t first_load = pass->graph->statements.count;
        for (int point = 0; point < stage_radix(s); point++)
            work->points[point] = style->arrive(
                pass->graph, view_load(&source, s->nest.axis_count, at_point(pass, s, work, point)));
        if (pass->guards_loads)
            guard_loads(pass->graph, first_load, work);
        style->butterfly(style, pass->graph, work->points, stage_radix(s), s->sign);
        if (filter)
            convolve(pass, s, filter, work);
    }
    for (int64_t round = 0; round < rounds; round++)
        store_round(pass, s, &works[round]);
}
