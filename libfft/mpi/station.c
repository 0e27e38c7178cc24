/* Lays a piece out in a buffer, and states its transform as an ordinary problem. */
#include "libfft/mpi/station.h"

station station_make(const request *r, const pass *p, const stage *s, int rank, const view *source)
{
    return (station){
        .request = r, .pass = p, .stage = s, .whole = layout_box(r, s->layout, rank), .source = source};
}

static view buffer_view(const station *s, char *buffer, box piece)
{
    view v = pass_buffer(s->request, s->pass, s->stage->layout, piece);
    v.data = buffer;
    return v;
}

int64_t station_buffer_bytes(const station *s)
{
    view largest = buffer_view(s, NULL, pass_piece(s->pass, s->whole, 0));
    return view_bytes(&largest);
}

static unsigned shape_of(const station *s, box piece)
{
    unsigned shape = 0;
    for (int i = 0; i < AXES; i++)
        if (piece.extent[i] < s->pass->pieces.step[i])
            shape |= FFT_AXIS(i);
    return shape;
}

/* Empty if this rank transforms no piece of that shape. */
static box piece_with_shape(const station *s, unsigned shape)
{
    box piece = {0};
    for (int i = 0; i < AXES && s->stage->axes; i++) {
        int64_t all = s->whole.extent[i], step = s->pass->pieces.step[i];
        piece.extent[i] = shape & FFT_AXIS(i) ? all % step : all >= step ? step : 0;
    }
    return piece;
}

int station_plan_count(const station *s)
{
    int count = 0;
    for (unsigned shape = 0; shape < PIECE_SHAPES; shape++)
        count += box_count(piece_with_shape(s, shape)) > 0;
    return count;
}

/* A padded real row takes the room of its complex one. */
static fft_array side_of(const view *v, bool is_real)
{
    int scale = is_real ? 2 : 1;
    return (fft_array){.strides = {scale * v->strides[0], scale * v->strides[1], v->strides[2]}};
}

static fft_problem problem_for(const station *s, box piece)
{
    const request *r = s->request;
    bool has_rows = s->stage->axes & FFT_AXIS(2);
    fft_kind kind = has_rows ? r->kind : FFT_C2C;
    view buffer = buffer_view(s, NULL, piece);
    return (fft_problem){
        .rank = AXES,
        .shape = {piece.extent[0], piece.extent[1], has_rows ? r->row_length : piece.extent[2]},
        .axes = s->stage->axes,
        .kind = kind,
        .precision = r->precision,
        .direction = r->direction,
        .scaling = r->scaling,
        .in = side_of(s->source ? s->source : &buffer, kind == FFT_R2C),
        .out = side_of(&buffer, kind == FFT_C2R)};
}

fft_status station_plan(station *s, fft_options options)
{
    options.may_destroy_input |= !s->source || s->pass->source.array != ARRAY_IN;
    fft_status status = FFT_OK;
    for (unsigned shape = 0; shape < PIECE_SHAPES && status == FFT_OK; shape++) {
        box piece = piece_with_shape(s, shape);
        fft_problem problem = problem_for(s, piece);
        if (box_count(piece) > 0)
            status = fft_plan(&s->plans[shape], &problem, &options);
    }
    return status;
}

void station_free(station *s)
{
    for (int i = 0; i < PIECE_SHAPES; i++)
        fft_destroy(s->plans[i]);
}

view station_input(const station *s, int64_t piece)
{
    return s->source ? *s->source
                     : buffer_view(s, s->arrivals[piece % 2], pass_piece(s->pass, s->whole, piece));
}

view station_output(const station *s, int64_t piece)
{
    if (!s->stage->axes)
        return station_input(s, piece);
    return buffer_view(s, s->results[piece % 2], pass_piece(s->pass, s->whole, piece));
}

fft_status station_transform(const station *s, int64_t piece)
{
    view in = station_input(s, piece), out = station_output(s, piece);
    if (!s->stage->axes || box_count(out.holds) == 0)
        return FFT_OK;
    return fft_execute(s->plans[shape_of(s, out.holds)], view_at(&in, out.holds.start), out.data);
}
