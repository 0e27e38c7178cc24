/* How long fft_execute takes on host arrays, beside what the link and the peers allow. */
#ifndef MEASUREMENTS_BENCH_HOST_TIMES_H
#define MEASUREMENTS_BENCH_HOST_TIMES_H

#include "measurements/bench/table.h"
#include "measurements/results.h"

/* Prints a few lines for each row, and adds them to the section. The lineup's peers are open. False if libfft
 * failed or was wrong. */
bool print_host_times(json_t *section, bench *b, const lineup *l, const suite *s);

#endif
