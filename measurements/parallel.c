/* Runs the ranges of a loop on threads of their own. The library's parallel_for would use only 8. */
#include "measurements/parallel.h"

#include "libfft/base/integer.h"
#include "libfft/base/machine.h"

#include <pthread.h>

typedef struct {
    range_work *work;
    void *context;
    int share;
    int64_t first, end;
    pthread_t thread;
    bool has_thread;
} range;

static void *run_range(void *argument)
{
    const range *r = argument;
    r->work(r->context, r->share, r->first, r->end);
    return NULL;
}

void parallel_ranges(int64_t count, range_work *work, void *context)
{
    range ranges[MAX_SHARES];
    int shares = (int)min64(min64(usable_processors(), MAX_SHARES), ceil_div(count, SMALLEST_RANGE));
    for (int share = 0; share < shares; share++) {
        range *r = &ranges[share];
        *r = (range){.work = work,
                     .context = context,
                     .share = share,
                     .first = count * share / shares,
                     .end = count * (share + 1) / shares};
        r->has_thread = share < shares - 1 && pthread_create(&r->thread, NULL, run_range, r) == 0;
        if (!r->has_thread)
            run_range(r);
    }
    for (int share = 0; share < shares; share++)
        if (ranges[share].has_thread)
            pthread_join(ranges[share].thread, NULL);
}
