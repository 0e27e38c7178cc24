/* In place with sides that differ, one chunk's output could land on another's input. So the input is copied
 * first. The other routers may then take it that sides in place coincide. */
#include "libfft/stream/route.h"

fft_status route_by_copy(route *r, const problem *p, size_t room)
{
    (void)room;
    if (!p->in_place || problem_sides_coincide(p))
        return FFT_OK;
    r->name = "from a copy";
    array in = problem_input(p), out = problem_output(p), work = route_work_like(r, &in);
    route_add_copy(r, STOP_IN, in, STOP_WORK, work);
    route_add_transform(r, STOP_WORK, STOP_OUT, problem_between(p, &work, &out, false));
    return FFT_OK;
}
