/* Turns an access to an element of a view into loads or stores. It descends through the view's operators,
 * following each of their links, and at the bottom finds the scalars by the storage's layout. */
#include "kernels/access.h"

#include "kernels/cluster.h"
#include "kernels/emit.h"
#include "kernels/operators.h"
#include "libfft/base/integer.h"

/* The indices that name one element of a view; see `stride` in view.h. */
typedef struct {
    value of[MAX_INDICES];
    value multiplier_offset;
} indices;

/* Takes `steps` steps of the stride `by`. An open stride becomes an argument of the kernel, which no other
 * view shares. If the source and the sink shared one, the compiler would keep the addresses of the loads in
 * registers until the stores. */
static void advance(graph *g, const view *v, indices *at, stride by, value steps)
{
    if (by.multiplier_step != 0)
        at->multiplier_offset = index_add(g, at->multiplier_offset, by.multiplier_step, steps);
    if (by.is_open && g->arguments && by.step != 0 && steps->high > 0) {
        /* In a blocked layout, the factor that the stride shares with the block's length stays in the text.
         * That spares each point a division by the block's length. */
        int64_t known = gcd(abs64(by.step), INT64_C(1) << v->storage.format.planar_level);
        steps = index_multiply(g, steps, index_argument(g, v, abs64(by.step) / known));
        by.step = by.step < 0 ? -known : known;
    }
    at->of[by.index] = index_add(g, at->of[by.index], by.step, steps);
}

static indices indices_at(graph *g, const view *v, int axis_count, const value *coordinates)
{
    indices at = {.multiplier_offset = integer(g, 0)};
    for (int i = 0; i < MAX_INDICES; i++)
        at.of[i] = integer(g, 0);
    for (int axis = 0; axis < axis_count; axis++)
        advance(g, v, &at, v->strides[axis], coordinates[axis]);
    return at;
}

value view_offset(graph *g, const view *v, int axis_count, const value *coordinates)
{
    return indices_at(g, v, axis_count, coordinates).of[0];
}

/* Where an element's real and imaginary parts lie. If `second_array` is NULL, one access at the first index
 * moves the whole element. Otherwise the imaginary part is at the second index of that array. */
typedef struct {
    value_type type;
    value indices[2];
    memory_array *second_array;
    value owner; /* as in a statement */
} location;

static location locate(const accessor *a, value offset)
{
    graph *g = a->tables->graph;
    element_format format = a->format;
    offset = index_add(g, a->origin, a->pitch, offset);
    value_type whole = format.is_real ? TYPE_REAL : TYPE_PAIR;
    if (a->reader) {
        cluster_address at = share_out(g, a->reader, offset, a->tile_line);
        return (location){whole, {at.index}, .owner = at.owner};
    }
    if (format.layout == FFT_SPLIT)
        return (location){TYPE_REAL, {offset, offset}, .second_array = a->imaginaries};
    if (format.layout == FFT_BLOCKED) {
        int64_t block = INT64_C(1) << format.planar_level;
        value re = index_add(g, index_remainder(g, offset, block), 2 * block, index_divide(g, offset, block));
        return (location){TYPE_REAL, {re, index_affine(g, block, 1, re)}, .second_array = a->array};
    }
    return (location){whole, .indices = {offset}};
}

static complex_value load_element(const accessor *a, value offset)
{
    graph *g = a->tables->graph;
    location at = locate(a, offset);
    value first = emit_load(g, a->array, at.indices[0], at.type);
    if (at.type == TYPE_PAIR)
        return complex_of_pair(g, first);
    return (complex_value){first, at.second_array ? emit_load(g, at.second_array, at.indices[1], TYPE_REAL)
                                                  : literal(g, 0)};
}

static void store_element(const accessor *a, value offset, complex_value x, value guard)
{
    graph *g = a->tables->graph;
    location at = locate(a, offset);
    emit_store(g, a->array, at.indices[0], x.re, at.type == TYPE_PAIR ? x.im : NULL, guard);
    g->statements.items[g->statements.count - 1].owner = at.owner;
    if (at.second_array)
        emit_store(g, at.second_array, at.indices[1], x.im, NULL, guard);
}

/* Asks the operator for its links, and returns their number. All the links have the same position on the
 * operator's second axis, so `at` is advanced by that here. */
static int find_links(const accessor *a, const view_operator *op, indices *at, operator_link *links)
{
    graph *g = a->tables->graph;
    operator_call asked = {.tables = a->tables,
                           .graph = g,
                           .style = a->style,
                           .op = op,
                           .j = op->index ? at->of[op->index] : integer(g, 0),
                           .k = op->second_extent ? at->of[op->index + 1] : integer(g, 0),
                           .multiplier_offset = at->multiplier_offset,
                           .spacing = a->point_stride.index == op->index ? a->point_stride.step : 0};
    const operator_definition *definition = operator_defined(op->kind);
    definition->make_links(&asked, links);
    advance(g, a->view, at, op->moves[1], links[0].second_position ? links[0].second_position : asked.k);
    return definition->link_count;
}

/* The indices of the element at the other end of a link. A position outside the reach is clamped into it, so
 * the loads and look-ups below are always safe and need no branch. The caller then discards their result. */
static indices follow(const accessor *a, const view_operator *op, indices at, const operator_link *t)
{
    graph *g = a->tables->graph;
    advance(g, a->view, &at, op->moves[0], index_clamp(g, t->position, op->reach));
    return at;
}

static complex_value apply(graph *g, const operator_link *t, complex_value x)
{
    if (t->function)
        return t->function(g, x);
    return (complex_value){add(g, multiply(g, t->matrix[0][0], x.re), multiply(g, t->matrix[0][1], x.im)),
                           add(g, multiply(g, t->matrix[1][0], x.re), multiply(g, t->matrix[1][1], x.im))};
}

static complex_value load_through(const accessor *a, const view_operator *op, indices at)
{
    if (!op)
        return load_element(a, at.of[0]);
    graph *g = a->tables->graph;
    complex_value zero = complex_literal(g, 0, 0), sum = zero;
    operator_link links[MAX_LINKS];
    for (int i = 0, count = find_links(a, op, &at, links); i < count; i++) {
        value is_live = is_within(g, links[i].position, 0, op->reach);
        if (is_live->high == 0)
            continue;
        complex_value x = apply(g, &links[i], load_through(a, op->below, follow(a, op, at, &links[i])));
        sum = complex_add(g, sum, complex_choose(g, is_live, x, zero));
    }
    return sum;
}

static void store_through(const accessor *a, const view_operator *op, indices at, complex_value x,
                          value guard)
{
    if (guard->high == 0)
        return;
    if (!op) {
        store_element(a, at.of[0], x, guard);
        return;
    }
    graph *g = a->tables->graph;
    operator_link links[MAX_LINKS];
    for (int i = 0, count = find_links(a, op, &at, links); i < count; i++)
        store_through(a, op->below, follow(a, op, at, &links[i]), apply(g, &links[i], x),
                      both(g, guard, is_within(g, links[i].position, 0, op->reach)));
}

complex_value view_load(const accessor *a, int axis_count, const value *coordinates)
{
    return load_through(a, a->view->top, indices_at(a->tables->graph, a->view, axis_count, coordinates));
}

void view_store(const accessor *a, int axis_count, const value *coordinates, complex_value x, value guard)
{
    store_through(a, a->view->top, indices_at(a->tables->graph, a->view, axis_count, coordinates), x, guard);
}
