/* An input whose transform is known in closed form, in long double. Any part of the input can be made, and
 * any part of the output judged, on its own: so every element is checked, at any size, with no second copy.
 */
#ifndef MEASUREMENTS_CLOSED_FORM_H
#define MEASUREMENTS_CLOSED_FORM_H

#include "libfft/problem/array.h"
#include "measurements/wave.h"
#include "measurements/workspace.h"

typedef struct {
    problem of;
    wave_axis axes[MAX_PLAIN_RANK];
} closed_form;

/* Plain C2C, R2C and C2R, with any scaling. */
bool closed_form_covers(const problem *p);

/* Close it even after a failure. */
fft_status closed_form_open(closed_form *f, const problem *p);
void closed_form_close(closed_form *f);

/* A box of one side of the problem, on the host. `data` is its first element, which has the indices `start`.
 */
typedef struct {
    array box;
    int64_t start[FFT_MAX_RANK];
    void *data;
} array_part;

/* Those of parts add up, but for `worst_square`, of which the greatest counts. All zero is an empty one. */
typedef struct {
    double elements, error_squares, value_squares, worst_square;
} deviation;

void closed_form_fill(const closed_form *f, const array_part *input);
void closed_form_compare(deviation *sum, const closed_form *f, const array_part *output);

/* The same for a job's whole arrays, in whatever space. */
fft_status closed_form_load(const closed_form *f, const job *j);
fft_status closed_form_judge(deviation *sum, const closed_form *f, const job *j);

/* The relative L2 error, and the worst element's error over the root mean square of the right values. */
double deviation_error(const deviation *d);
double deviation_worst(const deviation *d);

#endif
