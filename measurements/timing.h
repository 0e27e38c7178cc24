/* The one way in which anything is timed: rounds of back-to-back calls under the host's clock. */
#ifndef MEASUREMENTS_TIMING_H
#define MEASUREMENTS_TIMING_H

#include <libfft/fft.h>

typedef struct {
    void *context;
    fft_status (*call)(void *context); /* may return before the work is done */
    fft_status (*finish)(void *context);

    /* For work that overwrites its input, else NULL: puts the input back. Its time is not counted. */
    fft_status (*refresh)(void *context);
    int64_t calls_per_refresh;
} timed_work;

enum { MAX_ROUNDS = 1000 };

typedef struct {
    int rounds;
    double round_seconds; /* a round has enough calls to last this long */
    double total_seconds; /* unless 0, long calls get fewer rounds: none after the third starts later than
                             this */
} timing_method;

/* Seconds a call, over the rounds. */
typedef struct {
    double median, lower_quartile, upper_quartile;
    int64_t runs; /* the calls in all of them */
} timing;

/* The distance between the quartiles, over the median. */
static inline double iqr_percent(timing t)
{
    return 100 * (t.upper_quartile - t.lower_quartile) / t.median;
}

fft_status time_work(timing *measured, const timed_work *work, const timing_method *method);

/* Sorts the times, of which there is at least one. */
timing timing_of(double *seconds, int count);

double clock_seconds(void);

#endif
