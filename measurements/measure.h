/* Timing a contender on a problem, and verifying what it timed. */
#ifndef MEASUREMENTS_MEASURE_H
#define MEASUREMENTS_MEASURE_H

#include "measurements/closed_form.h"
#include "measurements/contenders/contender.h"
#include "measurements/reference.h"
#include "measurements/timing.h"

typedef enum { OUTCOME_REFUSED, OUTCOME_FAILED, OUTCOME_WRONG, OUTCOME_TIMED } outcome;

typedef struct {
    outcome outcome;
    timing time;           /* only if timed */
    timing with_transfers; /* if the bench asks for it: upload, transform and download */
    double plan_seconds;
    double error;       /* relative L2, if timed or wrong */
    double worst_error; /* of any element, if all were judged; else 0 */
    fft_precision precision;
    char reason[320]; /* unless timed */
    char plan[1024];  /* its description, if it has one */
} measurement;

/* Whether planning that ends so has declined the problem, rather than broken down. */
static inline bool is_refusal(fft_status status)
{
    return status == FFT_ERROR_UNSUPPORTED || status == FFT_ERROR_ARGUMENT;
}

static inline bool is_fault(const measurement *m)
{
    return m->outcome == OUTCOME_WRONG || m->outcome == OUTCOME_FAILED;
}

/* One that has no time, with the latest error's message as its reason. */
measurement untimed(outcome what, double error);

/* Makes a timed one wrong if either of its errors is too large. */
void measurement_judge(measurement *m);

/* Start with {.on, .method}. */
typedef struct {
    const rig *on;
    timing_method method;
    bool times_transfers;    /* too; for plain problems only */
    int64_t checks_all_from; /* unless 0: from this many points on, by the closed form if that covers them */
    workspace workspaces[MAX_CONTENDERS]; /* one for each space in use */
} bench;

/* `right` is computed here unless it covers the problem already. */
measurement measure(bench *b, const contender *who, const fft_problem *request, reference *right);

/* `who` has a judge of its own. */
measurement measure_convolution(bench *b, const contender *who, const fft_convolution *request,
                                const problem *p);

/* A copy within that space, which reads and writes as many bytes as the problem's elements have. */
measurement measure_copy(bench *b, const space *memory, const fft_problem *request);
measurement measure_copy_of(bench *b, const space *memory, const problem *p);

/* The mean of the input's and the output's, without gaps or padding. */
size_t data_bytes(const problem *p);

/* Leaves it ready for use. */
void bench_free(bench *b);

#endif
