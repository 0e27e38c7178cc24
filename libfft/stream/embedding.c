/* Any other long real axis lies within a complex FFT of its logical length N. For shifts a and b,
 *
 *     out[k] = sum over j of weight[j] in[j] exp(sign 2 pi i (j + a)(k + b) / N),
 *
 * whose real part is a DCT or a C2R, and the real part of i times it a DST. */
#include "libfft/stream/route.h"

#include "libfft/base/integer.h"

#include <math.h>

typedef struct {
    int twice_a, twice_b;
    bool is_sine;
} shifts;

static shifts shifts_of(fft_kind kind)
{
    static const shifts all[] = {
        [FFT_DCT2] = {1, 0, false}, [FFT_DCT3] = {0, 1, false}, [FFT_DCT4] = {1, 1, false},
        [FFT_DST1] = {2, 2, true},  [FFT_DST2] = {1, 2, true},  [FFT_DST3] = {2, 1, true},
        [FFT_DST4] = {1, 1, true}};
    return all[kind];
}

/* Of `count` points, those at 0 or N/2 after their shift are their own mirror images. */
static void weigh_ends(route *r, int64_t count, int twice_shift, int64_t period, long double factor,
                       bool are_real)
{
    for (int64_t twice_end = 0; twice_end <= period; twice_end += period) {
        int64_t twice = twice_end - twice_shift, j = twice / 2;
        if (twice < 0 || twice % 2 != 0 || j >= count)
            continue;
        route_add(r, (leg){.kind = LEG_MODULATE, .first = j, .count = 1, .spiral = {factor, .order = 1}});
        if (are_real)
            route_add(r, (leg){.kind = LEG_CLEAR, .first = 2 * j + 1, .count = 1});
    }
}

/* The work array's first elements, or their real parts. */
static array work_for(const array *side)
{
    array work = *side;
    work.format = (element_format){.is_real = side->format.is_real};
    work.strides[0] = side->format.is_real ? 2 : 1;
    return work;
}

fft_status route_by_embedding(route *r, const problem *p, size_t room)
{
    (void)room;
    if (p->rank > 1 || p->kind == FFT_C2C)
        return FFT_OK;
    r->name = "within a complex transform";
    r->is_for_each = true;
    problem single = single_transform(p);
    array in = problem_input(&single), out = problem_output(&single);
    int64_t period = kind_logical_length(p->kind, p->axes[0].n), inputs = in.extents[0],
            outputs = out.extents[0];
    shifts by = shifts_of(p->kind);
    bool is_orthogonal = p->scaling == FFT_SCALE_ORTHO && kind_is_trigonometric(p->kind);
    route_work_line(r, p->precision, period);

    route_add(r, (leg){.kind = LEG_CLEAR, .count = 2 * period});
    route_add_copy(r, STOP_IN, in, STOP_WORK, work_for(&in));
    if (p->kind != FFT_R2C) {
        /* Each input stands for its mirror image too. */
        weigh_ends(r, inputs, by.twice_a, period, is_orthogonal ? sqrtl(0.5L) : 0.5L, p->kind == FFT_C2R);
        route_add(r, (leg){.kind = LEG_MODULATE,
                           .count = inputs,
                           .spiral = {2, .order = 2 * period, .linear = -by.twice_b}});
    }
    route_add_transform(r, STOP_WORK, STOP_WORK, line_transform(p->precision, period, p->sign));
    route_add(r, (leg){.kind = LEG_MODULATE,
                       .count = outputs,
                       .spiral = {problem_scale(p), .order = 4 * period,
                                  .constant = (by.is_sine ? period : 0) - (int64_t)by.twice_a * by.twice_b,
                                  .linear = -2 * (int64_t)by.twice_a}});
    if (is_orthogonal)
        weigh_ends(r, outputs, by.twice_b, period, sqrtl(0.5L), false);
    route_add_copy(r, STOP_WORK, work_for(&out), STOP_OUT, out);
    return FFT_OK;
}
