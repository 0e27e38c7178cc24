/* What the command-line tools share. These functions end the program on a mistake. */
#ifndef MEASUREMENTS_TOOL_H
#define MEASUREMENTS_TOOL_H

#include "libfft/base/error.h"
#include "libfft/problem/notation.h"
#include "libfft/problem/problem.h"

#include <stdio.h>

enum { EXIT_USAGE = 2 };

_Noreturn void quit(int exit_status, const char *format, ...) PRINTF_LIKE(2);

/* Quits with the latest error's message unless `status` is FFT_OK. */
void require(fft_status status);

/* For when getopt_long has already named the mistake. */
_Noreturn void quit_with_hint(void);

/* Returns `exit_status`, once it is sure that the standard output was written. */
int finish_output(int exit_status);

int64_t option_number(const char *option, const char *value, int64_t least, int64_t most);

/* A positive number of bytes, such as 4096, 1.5G or 64MiB. K, M, G and T are powers of 1024. */
size_t option_bytes(const char *option, const char *value);

/* The position of `value` in `choices`, which are separated by '|'. */
int option_choice(const char *option, const char *value, const char *choices);

/* A transform, or a convolution whose filter comes with each call. `wording` receives the notation's usual
 * form. Free p->convolution afterwards. */
fft_status problem_from_words(problem *p, notation *wording, const char *words);

/* In the order of fft_algorithm. */
#define ALGORITHM_CHOICES "best|contiguous"

#endif
