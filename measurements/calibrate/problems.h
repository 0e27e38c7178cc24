/* Random problems, of the kinds and sizes that people transform. */
#ifndef MEASUREMENTS_CALIBRATE_PROBLEMS_H
#define MEASUREMENTS_CALIBRATE_PROBLEMS_H

#include "libfft/problem/notation.h"

/* The same seed always gives the same problem. Its arrays are packed, and its input has about `largest_bytes`
 * at most. */
notation draw_problem_words(uint64_t seed, double largest_bytes, bool has_fp64);

#endif
