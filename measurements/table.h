/* fft-bench's output: a line for each problem, and the means of each group. */
#ifndef MEASUREMENTS_TABLE_H
#define MEASUREMENTS_TABLE_H

#include "measurements/measure.h"
#include "measurements/suite.h"

enum { MAX_VARIANTS = 16, PROBLEM_WIDTH = 36 };

/* The first contender is libfft: it runs the variants too, and copies are timed in its memory. */
typedef struct {
    int contender_count, variant_count;
    const contender *contenders[MAX_CONTENDERS];
    const char *variants[MAX_VARIANTS];
} lineup;

typedef struct {
    measurement copy, contenders[MAX_CONTENDERS], variants[MAX_VARIANTS];
} row_results;

/* If every element was judged, says so, with the plan. */
void table_print_details(const char *name, const measurement *m);

void table_print_header(const lineup *l);
void table_print_row(const lineup *l, const suite_row *row, const row_results *results);

/* `results` has an entry for each row. */
void table_print_summaries(const lineup *l, const suite *s, const row_results *results);

#endif
