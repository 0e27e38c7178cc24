/* The list of routers, and what they share. */
#include "libfft/stream/route.h"

#include "libfft/base/integer.h"

router *router_at(int index)
{
    static router *const routers[] = {route_by_copy,      route_by_axes,  route_by_factors, route_by_pairs,
                                      route_by_embedding, route_by_chirp, route_by_spectra};
    return index < COUNT_OF(routers) ? routers[index] : NULL;
}

void route_add(route *r, leg added)
{
    r->legs[r->leg_count++] = added;
}

void route_add_transform(route *r, stop from, stop to, problem part)
{
    part.in_place = from == to || (part.in_place && from == STOP_IN && to == STOP_OUT);
    route_add(r, (leg){.kind = LEG_TRANSFORM, .from = from, .to = to, .problem = part});
}

void route_add_copy(route *r, stop from, array source, stop to, array target)
{
    route_add(r, (leg){.kind = LEG_COPY, .from = from, .to = to, .source = source, .target = target});
}

array route_work_like(route *r, const array *side)
{
    array work = array_packed(side);
    work.format = (element_format){.is_real = side->format.is_real};
    r->work_bytes = (size_t)max64((int64_t)r->work_bytes, array_bytes(&work));
    return work;
}

array route_work_line(route *r, fft_precision precision, int64_t length)
{
    return route_work_like(r,
                           &(array){.precision = precision, .rank = 1, .extents = {length}, .strides = {1}});
}

problem single_transform(const problem *p)
{
    problem single = *p;
    single.batch_rank = 0;
    return single;
}

problem line_transform(fft_precision precision, int64_t length, int sign)
{
    return (problem){.precision = precision, .sign = sign, .rank = 1, .axes = {{length, 1, 1}}};
}

int problem_add_batch(problem *p, axis added)
{
    if (added.n == 1)
        return -1;
    int at = p->batch_rank++;
    for (; at > 0 && abs64(p->batches[at - 1].out_stride) > abs64(added.out_stride); at--)
        p->batches[at] = p->batches[at - 1];
    p->batches[at] = added;
    return at;
}
