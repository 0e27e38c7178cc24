/* Several axes go in two trips: slabs that hold the inner axes, and bundles of columns along the outer. */
#include "libfft/stream/route.h"

#include "libfft/base/integer.h"

/* A bundle is about this wide, if its rows are to travel well. */
enum { BUNDLE_COLUMNS = 512 };

/* The axes that make the larger of a slab and a bundle least, as bits; 0 if there is no choice. */
static unsigned inner_axes(const problem *p)
{
    int order[FFT_MAX_RANK];
    int64_t all = 1;
    for (int i = p->rank - 1, count = 0; i >= 0; all *= p->axes[i--].n) {
        int at = count++;
        for (; at > 0 && abs64(p->axes[order[at - 1]].out_stride) > abs64(p->axes[i].out_stride); at--)
            order[at] = order[at - 1];
        order[at] = i;
    }
    unsigned best = 0, inner = 0;
    int64_t least = SATURATED, slab = 1;
    for (int k = 0; k < p->rank - 1; k++) {
        inner |= FFT_AXIS(order[k]);
        slab *= p->axes[order[k]].n;
        int64_t larger = max64(slab, all / slab * min64(slab, BUNDLE_COLUMNS));
        if (larger <= least)
            least = larger, best = inner;
    }
    return best;
}

/* Transforms only those axes. Without the halved axis it is a complex transform of the bins. */
static problem along(const problem *p, unsigned axes, const array *in, const array *out)
{
    problem whole = problem_between(p, in, out, p->in_place), part = whole;
    part.rank = 0;
    for (int i = 0; i < p->rank; i++) {
        if (axes & FFT_AXIS(i)) {
            part.axes[part.rank++] = whole.axes[i];
            continue;
        }
        whole.axes[i].n = in->extents[p->batch_rank + i];
        problem_add_batch(&part, whole.axes[i]);
    }
    part.kind = in->format.is_real || out->format.is_real ? p->kind : FFT_C2C;
    return part;
}

/* An FFT of length 1 would take a trip and change nothing. */
static problem without_idle_axes(const problem *p)
{
    problem busy = *p;
    busy.rank = 0;
    for (int i = 0; i < p->rank; i++) {
        bool is_needed = i == p->rank - 1 && (p->kind != FFT_C2C || busy.rank == 0);
        if (p->axes[i].n > 1 || kind_is_trigonometric(p->kind) || is_needed)
            busy.axes[busy.rank++] = p->axes[i];
    }
    return busy;
}

fft_status route_by_axes(route *r, const problem *p, size_t room)
{
    (void)room;
    if (p->rank == 1 || p->convolution)
        return FFT_OK;
    r->name = "by axes";
    problem busy = without_idle_axes(p);
    if (busy.rank < p->rank) {
        route_add_transform(r, STOP_IN, STOP_OUT, busy);
        return FFT_OK;
    }

    array in = problem_input(p), out = problem_output(p);
    unsigned first = inner_axes(p), halved = FFT_AXIS(p->rank - 1);
    if ((p->kind == FFT_R2C && !(first & halved)) || (p->kind == FFT_C2R && first & halved))
        first = ~first;
    /* Half-done bins do not fit in a real output. */
    stop between = p->kind != FFT_C2R ? STOP_OUT : p->in_place ? STOP_IN : STOP_WORK;
    array middle = between == STOP_OUT ? out : between == STOP_IN ? in : route_work_like(r, &in);
    route_add_transform(r, STOP_IN, between, along(p, first, &in, &middle));
    route_add_transform(r, between, STOP_OUT, along(p, ~first, &middle, &out));
    return FFT_OK;
}
