/* What got faster or slower between two files of results. */
#ifndef MEASUREMENTS_BENCH_COMPARE_H
#define MEASUREMENTS_BENCH_COMPARE_H

/* `tolerance` is a share of the shorter time. Prints the changes, and returns the program's exit status. */
int compare_results(const char *old_path, const char *new_path, double tolerance);

#endif
