/* Warms up, sizes a round, and takes the quartiles over rounds. */
#include "measurements/timing.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

enum { FEWEST_ROUNDS = 3 };

/* `spare_calls` counts those that the input can still take, since putting a huge one back takes seconds. */
static fft_status time_round(double *seconds, const timed_work *work, int64_t calls, int64_t *spare_calls)
{
    bool refreshes = work->refresh && calls > *spare_calls;
    *spare_calls = (refreshes ? work->calls_per_refresh : *spare_calls) - calls;
    fft_status status = refreshes ? work->refresh(work->context) : FFT_OK;
    if (status == FFT_OK)
        status = work->finish(work->context);

    double start = clock_seconds();
    for (int64_t done = 0; done < calls && status == FFT_OK; done++) {
        if (work->refresh && done > 0 && done % work->calls_per_refresh == 0)
            status = work->refresh(work->context);
        if (status == FFT_OK)
            status = work->call(work->context);
    }
    if (status == FFT_OK)
        status = work->finish(work->context);
    *seconds = clock_seconds() - start;
    return status;
}

/* Also the warm-up. The very first call may compile or allocate, so it says nothing about the others. */
static fft_status size_round(int64_t *calls, const timed_work *work, double round_seconds,
                             int64_t *spare_calls)
{
    double seconds;
    *calls = 1;
    fft_status status = time_round(&seconds, work, *calls, spare_calls);
    while (status == FFT_OK) {
        status = time_round(&seconds, work, *calls, spare_calls);
        if (seconds >= round_seconds)
            break;
        *calls = (int64_t)ceil((double)*calls * fmin(100, 1.1 * round_seconds / seconds));
    }
    return status;
}

/* What the refreshes inside a round cost. The least of a few tries, so that noise flatters nobody. */
static fft_status time_refreshes(double *least, const timed_work *work, int64_t calls)
{
    int64_t refreshes = work->refresh ? (calls - 1) / work->calls_per_refresh : 0;
    timed_work alone = {.context = work->context, .call = work->refresh, .finish = work->finish};
    fft_status status = FFT_OK;
    *least = refreshes > 0 ? INFINITY : 0;
    for (int try = 0; try < 3 && refreshes > 0 && status == FFT_OK; try++) {
        double seconds;
        status = time_round(&seconds, &alone, refreshes, &(int64_t){0});
        *least = fmin(*least, seconds);
    }
    return status;
}

static int compare_doubles(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static double quantile(const double *sorted, int count, double fraction)
{
    double position = fraction * (count - 1);
    double below = sorted[(int)floor(position)], above = sorted[(int)ceil(position)];
    return below + (above - below) * (position - floor(position));
}

timing timing_of(double *seconds, int count)
{
    qsort(seconds, (size_t)count, sizeof seconds[0], compare_doubles);
    return (timing){.median = quantile(seconds, count, 0.5),
                    .lower_quartile = quantile(seconds, count, 0.25),
                    .upper_quartile = quantile(seconds, count, 0.75),
                    .runs = count};
}

fft_status time_work(timing *measured, const timed_work *work, const timing_method *method)
{
    double seconds[MAX_ROUNDS], refreshing = 0, spent = 0;
    int64_t calls, spare_calls = 0;
    int round = 0;
    fft_status status = size_round(&calls, work, method->round_seconds, &spare_calls);
    if (status == FFT_OK)
        status = time_refreshes(&refreshing, work, calls);
    for (; round < method->rounds && status == FFT_OK; round++) {
        if (round >= FEWEST_ROUNDS && method->total_seconds > 0 && spent > method->total_seconds)
            break;
        status = time_round(&seconds[round], work, calls, &spare_calls);
        spent += seconds[round];
        seconds[round] = (seconds[round] - refreshing) / (double)calls;
    }
    if (status != FFT_OK)
        return status;

    *measured = timing_of(seconds, round);
    measured->runs *= calls;
    return FFT_OK;
}
