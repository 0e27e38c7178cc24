/* fft-bench's output: a line for each problem, and the means of each group. */
#ifndef MEASUREMENTS_BENCH_TABLE_H
#define MEASUREMENTS_BENCH_TABLE_H

#include "measurements/bench/lineup.h"
#include "measurements/measure.h"
#include "measurements/suite.h"

enum { PROBLEM_WIDTH = 36 };

typedef struct {
    measurement copy, contenders[MAX_CONTENDERS], variants[MAX_VARIANTS];
} row_results;

/* What stands in place of a time. */
extern const char *const outcome_names[];

/* If every element was judged, says so, with the plan. */
void table_print_details(const char *name, const measurement *m);

void table_print_header(const lineup *l);
void table_print_row(const lineup *l, const suite_row *row, const row_results *results);

/* `results` has an entry for each row. */
void table_print_summaries(const lineup *l, const suite *s, const row_results *results);

#endif
