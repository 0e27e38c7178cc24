/* Fits the cost model's constants to a sample, and judges the result on problems that were kept out of the
 * fit. */
#ifndef MEASUREMENTS_CALIBRATE_FIT_H
#define MEASUREMENTS_CALIBRATE_FIT_H

#include "libfft/plan/families/calibration.h"
#include "measurements/calibrate/sample.h"

/* Starts from the values in `c`. Those that the sample says little about stay near `prior`'s. If the family
 * is the cautious one, this also searches for the counts that describe the hardware, until the deadline. */
void fit_constants(calibration *c, const calibration *prior, const sample *s, device_limits limits,
                   double deadline);

typedef struct {
    int problem_count, plan_count;
    double median_error, high_error; /* of the estimates, as shares; a tenth are above the second */

    /* The time of the plan that the model rates best, over that of the fastest that was timed. */
    double mean_regret, worst_regret;
} verdict;

/* For the family in `limits`. All zero if no problem was kept out. */
verdict judge_constants(const sample *s, const device_limits *limits);

#endif
