/* A long real axis of even length is a complex one of half that, whose spectrum the host untangles. */
#include "libfft/stream/route.h"

fft_status route_by_pairs(route *r, const problem *p, size_t room)
{
    (void)room;
    bool is_forward = p->kind == FFT_R2C;
    axis whole = p->axes[0];
    if (p->rank > 1 || (!is_forward && p->kind != FFT_C2R) || whole.n % 2 != 0 ||
        (is_forward ? whole.in_stride : whole.out_stride) != 1)
        return FFT_OK;
    r->name = "by pairs";
    r->is_for_each = true;
    int64_t half = whole.n / 2;
    problem single = single_transform(p), pairs = line_transform(p->precision, half, p->sign);
    array bins = route_work_line(r, p->precision, half + 1);
    leg mirror = {.kind = LEG_MIRROR,
                  .count = half + 1,
                  .spiral = {.factor = problem_scale(p) / (is_forward ? 2 : 1),
                             .order = 4 * whole.n,
                             .constant = p->sign * whole.n,
                             .linear = 4 * (int64_t)p->sign}};
    if (is_forward) {
        array one = route_work_line(r, p->precision, 1);
        route_add_transform(r, STOP_IN, STOP_WORK, pairs);
        route_add(r, (leg){LEG_COPY, STOP_WORK, STOP_WORK, .source = one, .target = one, .first = half});
        route_add(r, mirror);
        route_add_copy(r, STOP_WORK, bins, STOP_OUT, problem_output(&single));
    } else {
        route_add_copy(r, STOP_IN, problem_input(&single), STOP_WORK, bins);
        route_add(r, (leg){.kind = LEG_CLEAR, .first = 1, .count = 1});
        route_add(r, (leg){.kind = LEG_CLEAR, .first = 2 * half + 1, .count = 1});
        route_add(r, mirror);
        route_add_transform(r, STOP_WORK, STOP_OUT, pairs);
    }
    return FFT_OK;
}
