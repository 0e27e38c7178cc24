/* fft-bench's table of convolutions. */
#ifndef MEASUREMENTS_BENCH_CONVOLUTIONS_H
#define MEASUREMENTS_BENCH_CONVOLUTIONS_H

#include "measurements/measure.h"

/* Each line is a convolution's notation; with none, it times two standard ones. False if any failed. */
bool print_convolution_times(const rig *on, const timing_method *method, char *const *lines, int count);

/* Two of libfft's transforms, with a kernel that multiplies between them. Circular convolutions only. */
extern const contender unfused_contender;

/* Compares a sample of the job's outputs with direct sums. */
fft_status convolution_error(double *error, const job *j);

#endif
