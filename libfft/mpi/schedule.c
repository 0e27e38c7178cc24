/* Chooses the layouts that the data goes through, and cuts the work into pieces and messages. */
#include "libfft/mpi/schedule.h"

#include <sys/param.h>

static const layout natural = {{0, 1}, {0, 1, 2}};
static const layout whole_axis_1 = {{0, 2}, {0, 1, 2}};
static const layout transposed_3d = {{1, 2}, {1, 0, 2}};
static const layout transposed_2d = {{2, 1}, {1, 2, 0}};
/* These have axis 0 whole, like the transposed layouts, and are one exchange away from the natural one. */
static const layout slab_columns = {{1, 2}, {0, 1, 2}};
static const layout pencil_columns = {{2, 1}, {0, 1, 2}};

enum { CACHE_LINE_BYTES = 64, LEAST_PADDED_LINES = 4 };

enum {
    /* Under this, an exchange costs mostly latency. */
    LEAST_PIECE_BYTES = 128 << 10,
    LEAST_MESSAGE_BYTES = 32 << 10,
    /* For each direction of the grid a pass has buffers for up to 8 pieces: half a rank's share at most. */
    LEAST_PIECES = 16,
    /* Far from 2^31, which MPI's counts cannot pass, and near which its own sums have overflowed. */
    MOST_EXCHANGE_BYTES = 256 << 20
};

static int direction_between(const request *r, layout a, layout b)
{
    for (int g = 0; g < 2; g++)
        if (r->grid[g] > 1 && a.cut[g] != b.cut[g])
            return g;
    return NO_DIRECTION;
}

/* Stages with no exchange between them are one. */
static void add_stage(const request *r, pass *p, layout l, unsigned axes)
{
    if (p->stage_count == 0 || direction_between(r, p->stages[p->stage_count - 1].layout, l) != NO_DIRECTION)
        p->stages[p->stage_count++].layout = l;
    p->stages[p->stage_count - 1].axes |= axes;
    p->axes |= axes;
}

static void add_moves(const request *r, pass *p)
{
    for (int s = 0; s <= p->stage_count; s++) {
        move *m = &p->moves[s];
        m->from = s == 0 ? p->source.layout : p->stages[s - 1].layout;
        m->to = s == p->stage_count ? p->target.layout : p->stages[s].layout;
        m->direction = direction_between(r, m->from, m->to);
        m->peers = m->direction == NO_DIRECTION ? 1 : r->grid[m->direction];
    }
}

schedule schedule_make(const request *r)
{
    layout transposed = r->dimensions == 3 ? transposed_3d : transposed_2d;
    layout in = r->transposed_in ? transposed : natural, out = r->transposed_out ? transposed : natural;
    bool slabs_have_rows = r->grid[1] == 1 && r->shape[1] >= r->grid[0];
    layout columns = r->transposed_in || r->transposed_out ? transposed
                     : slabs_have_rows                     ? slab_columns
                                                           : pencil_columns;

    schedule s = {.request = *r};
    pass *first = &s.passes[0], *second = &s.passes[1];
    /* A pass can overwrite its source only if each piece goes back to where it came from. */
    store between = {r->in_place && r->transposed_in != r->transposed_out ? ARRAY_SPARE : ARRAY_OUT, out};
    if (r->kind == FFT_C2R || (r->transposed_in && !r->transposed_out)) {
        between.layout = r->transposed_in ? whole_axis_1 : natural;
        add_stage(r, first, columns, FFT_AXIS(0));
        add_stage(r, second, whole_axis_1, FFT_AXIS(1));
        add_stage(r, second, natural, FFT_AXIS(2));
    } else {
        if (r->transposed_in)
            add_stage(r, first, whole_axis_1, 0);
        add_stage(r, first, natural, FFT_AXIS(2));
        add_stage(r, first, whole_axis_1, FFT_AXIS(1));
        add_stage(r, second, columns, FFT_AXIS(0));
    }
    first->source = (store){ARRAY_IN, in};
    first->target = second->source = between;
    second->target = (store){ARRAY_OUT, out};
    add_moves(r, first);
    add_moves(r, second);
    return s;
}

size_limits schedule_limits(const request *r, int64_t wanted_bytes)
{
    int directions = r->grid[1] > 1 ? 2 : 1;
    int64_t most = MAX(request_share_bytes(r) / LEAST_PIECES / directions, LEAST_PIECE_BYTES);
    int64_t for_messages = (int64_t)LEAST_MESSAGE_BYTES * MAX(r->grid[0], r->grid[1]);
    int64_t exchange = MIN(2 * most, MOST_EXCHANGE_BYTES);
    return (size_limits){MIN(MAX(wanted_bytes, for_messages), exchange / 2), exchange};
}

/* Whether cutting a stage's piece along an axis leaves each part in one run of its buffer. */
static bool cuts_into_runs(const pass *p, layout l, int axis)
{
    for (const int *slower = l.order; *slower != axis; slower++)
        if (p->pieces.step[*slower] > 1 || p->axes & FFT_AXIS(*slower))
            return false;
    return true;
}

static void cut_move(const request *r, pass *p, int index, int64_t exchange_bytes)
{
    move *m = &p->moves[index];
    int64_t room = exchange_bytes / m->peers;
    m->rounds = tiling_within(move_part(r, p, m, 0, 0, 0).extent, room / request_element_bytes(r));
    if (m->peers == 1 || tiling_count(&m->rounds) > 1)
        return;
    if (index < p->stage_count && cuts_into_runs(p, m->to, m->from.cut[m->direction]))
        m->is_direct[INCOMING] = true;
    else if (index > 0 && p->stages[index - 1].axes && cuts_into_runs(p, m->from, m->to.cut[m->direction]))
        m->is_direct[OUTGOING] = true;
    if (move_message_bytes(r, p, m) > room) /* with the buffer's padding */
        m->is_direct[INCOMING] = m->is_direct[OUTGOING] = false;
}

/* Rank 0's box is the largest on every axis, so what covers it covers them all. */
static void cut_pass(const request *r, pass *p, size_limits limits)
{
    box lines = layout_box(r, p->stages[0].layout, 0);
    int64_t limit = limits.piece_bytes / request_element_bytes(r);
    for (int i = 0; i < AXES; i++)
        if (p->axes & FFT_AXIS(i)) {
            limit /= lines.extent[i];
            lines.extent[i] = 1;
        }
    p->pieces = tiling_within(lines.extent, limit);
    for (int i = 0; i < AXES; i++)
        if (p->axes & FFT_AXIS(i))
            p->pieces.extent[i] = p->pieces.step[i] = r->shape[i];

    for (int i = 0; i <= p->stage_count; i++)
        cut_move(r, p, i, limits.exchange_bytes);
}

void schedule_cut(schedule *s, size_limits limits, bool pads)
{
    for (pass *p = s->passes; p < s->passes + PASSES; p++) {
        p->pads = pads;
        cut_pass(&s->request, p, limits);
    }
}

box layout_box(const request *r, layout l, int rank)
{
    box b = {.extent = {r->shape[0], r->shape[1], r->shape[2]}};
    int position[2] = {rank / r->grid[1], rank % r->grid[1]};
    for (int g = 0; g < 2; g++) {
        int axis = l.cut[g];
        int64_t block = howmany(r->shape[axis], r->grid[g]), start = position[g] * block;
        b.extent[axis] = MAX(MIN(block, r->shape[axis] - start), 0);
        b.start[axis] = b.extent[axis] > 0 ? start : 0; /* as FFTW-MPI has it */
    }
    return b;
}

/* A stride of an odd number of cache lines spreads a column over all of the cache's sets. */
static view view_of(const request *r, layout l, box b, unsigned padded_axes)
{
    view v = {.element_bytes = request_element_bytes(r), .holds = b};
    int64_t stride = 1, line = CACHE_LINE_BYTES / v.element_bytes;
    for (int i = AXES - 1; i >= 0; i--) {
        int axis = l.order[i];
        if (padded_axes & FFT_AXIS(axis) && stride >= LEAST_PADDED_LINES * line)
            stride = (howmany(stride, line) | 1) * line;
        v.strides[axis] = stride;
        stride *= b.extent[axis];
    }
    return v;
}

static view packed_view(const request *r, layout l, int rank)
{
    return view_of(r, l, layout_box(r, l, rank), 0);
}

view store_view(const schedule *s, const store *st, int rank)
{
    view v = packed_view(&s->request, st->layout, rank);
    /* Pencils turn from this layout to the natural one within the output, a plane at a time. So a plane
     * starts no earlier than the one that will replace it. */
    if (st->array == ARRAY_OUT && st->layout.cut[0] == 0) {
        int64_t natural_plane = packed_view(&s->request, natural, rank).strides[0];
        v.strides[0] = MAX(v.strides[0], natural_plane);
    }
    return v;
}

int64_t schedule_array_bytes(const schedule *s, array_name array, int rank)
{
    const store *stores[] = {&s->passes[0].source, &s->passes[1].source, &s->passes[1].target};
    int64_t most = 0;
    for (int i = 0; i <= PASSES; i++) {
        bool is_alias = s->request.in_place && array != ARRAY_SPARE && stores[i]->array != ARRAY_SPARE;
        view v = store_view(s, stores[i], rank);
        if (stores[i]->array == array || is_alias)
            most = MAX(most, view_bytes(&v));
    }
    return most;
}

box pass_piece(const pass *p, box whole, int64_t piece)
{
    int64_t origin[AXES];
    for (int i = 0; i < AXES; i++)
        origin[i] = whole.start[i] - whole.start[i] % p->pieces.extent[i];
    return box_overlap(whole, tiling_tile(&p->pieces, piece, origin));
}

view pass_buffer(const request *r, const pass *p, layout l, box piece)
{
    return view_of(r, l, piece, p->pads ? p->axes : 0);
}

int move_peer(const request *r, const move *m, int rank, int peer)
{
    int column = rank % r->grid[1];
    return m->direction == 0 ? peer * r->grid[1] + column : m->direction == 1 ? rank - column + peer : rank;
}

box move_part(const request *r, const pass *p, const move *m, int sender, int receiver, int64_t piece)
{
    return pass_piece(p, box_overlap(layout_box(r, m->from, sender), layout_box(r, m->to, receiver)), piece);
}

box move_message(const move *m, box part, int64_t round)
{
    return box_overlap(part, tiling_tile(&m->rounds, round, part.start));
}

view move_packing(const request *r, const pass *p, const move *m, box message)
{
    if (m->is_direct[INCOMING] || m->is_direct[OUTGOING])
        return pass_buffer(r, p, m->is_direct[INCOMING] ? m->to : m->from, message);
    return view_of(r, natural, message, 0);
}

int64_t move_message_bytes(const request *r, const pass *p, const move *m)
{
    view largest = move_packing(r, p, m, move_message(m, move_part(r, p, m, 0, 0, 0), 0));
    return view_bytes(&largest);
}
