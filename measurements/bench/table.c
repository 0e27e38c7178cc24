/* Prints the rows of results. */
#include "measurements/bench/table.h"

#include <stdio.h>
#include <string.h>

enum { CELL_WIDTH = 33, RATIO_WIDTH = 7 };

const char *const outcome_names[] = {
    [OUTCOME_REFUSED] = "refused", [OUTCOME_FAILED] = "failed", [OUTCOME_WRONG] = "WRONG"};

void table_print_header(const lineup *l)
{
    printf("\n%*s", PROBLEM_WIDTH + 10, "copy");
    for (int i = 0; i < l->contender_count; i++)
        printf(" | %-*s", CELL_WIDTH + (i > 0 ? RATIO_WIDTH : 0), l->contenders[i]->name);
    printf("\n%-*s%10s", PROBLEM_WIDTH, "problem", "us");
    for (int i = 0; i < l->contender_count; i++)
        printf(" | %10s %6s %7s %7s%s", "us", "iqr", "copies", "error", i > 0 ? "  ratio" : "");
    printf("\n");
}

static void print_ratio(const measurement *m, const measurement *base, int width)
{
    if (m->outcome == OUTCOME_TIMED && base->outcome == OUTCOME_TIMED)
        printf(" %*.3f", width - 1, m->time.median / base->time.median);
    else
        printf(" %*s", width - 1, "-");
}

static void print_time(const measurement *m)
{
    if (m->outcome == OUTCOME_TIMED)
        printf("%10.2f", 1e6 * m->time.median);
    else
        printf("%10s", outcome_names[m->outcome]);
}

static void print_cell(const measurement *m, const measurement *copy)
{
    printf(" | ");
    print_time(m);
    if (m->outcome != OUTCOME_TIMED) {
        printf(" %6s %7s %7s", "-", "-", "-");
        return;
    }
    printf(" %5.1f%%", iqr_percent(m->time));
    print_ratio(m, copy, 8);
    printf(" %7.1e", m->error);
}

void table_print_details(const char *name, const measurement *m)
{
    if (m->worst_error == 0)
        return;
    printf("    %s: every element checked, the worst off by %.1e\n", name, m->worst_error);
    for (const char *line = m->plan; *line; line += strspn(line, "\n")) {
        int length = (int)strcspn(line, "\n");
        printf("      %.*s\n", length, line);
        line += length;
    }
}

static void print_reason(const char *name, const measurement *m)
{
    if (m->outcome != OUTCOME_TIMED)
        printf("    %s %s: %s\n", name, outcome_names[m->outcome], m->reason);
    table_print_details(name, m);
}

void table_print_row(const lineup *l, const suite_row *row, const row_results *results)
{
    const measurement *plain = &results->contenders[0];
    printf("%-*s", PROBLEM_WIDTH, row->words);
    print_time(&results->copy);
    for (int i = 0; i < l->contender_count; i++) {
        print_cell(&results->contenders[i], &results->copy);
        if (i > 0)
            print_ratio(plain, &results->contenders[i], RATIO_WIDTH);
    }
    printf("\n");
    print_reason("copy", &results->copy);
    for (int i = 0; i < l->contender_count; i++)
        print_reason(l->contenders[i]->name, &results->contenders[i]);

    for (int i = 0; i < l->variant_count; i++) {
        printf("  with %-*s", PROBLEM_WIDTH + 3, l->variants[i]);
        print_cell(&results->variants[i], &results->copy);
        printf(" | over plain");
        print_ratio(&results->variants[i], plain, RATIO_WIDTH);
        printf("\n");
        print_reason(l->contenders[0]->name, &results->variants[i]);
    }
    fflush(stdout);
}
