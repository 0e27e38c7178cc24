/* Reads the numbers in command-line options, prints the help, and refuses anything else. */
#include "examples/support/options.h"

#include <ctype.h>
#include <err.h>
#include <getopt.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_GRID_LENGTH = 65536 };

int parse_count(const char *option, const char *text, int least, int most)
{
    char *end;
    long value = strtol(text, &end, 10);
    if (end == text || *end || value < least || value > most)
        errx(EXIT_USAGE, "%s takes a whole number from %d to %d, not '%s'", option, least, most, text);
    return (int)value;
}

double parse_positive(const char *option, const char *text)
{
    char *end;
    double value = strtod(text, &end);
    if (*end || !isfinite(value) || value <= 0)
        errx(EXIT_USAGE, "%s takes a positive number, not '%s'", option, text);
    return value;
}

void parse_grid(const char *option, const char *text, int rank, int64_t *lengths)
{
    bool is_lone = !strpbrk(text, "xX");
    const char *next = text;
    for (int axis = 0; axis < rank; axis++) {
        char *end;
        lengths[axis] = strtoll(next, &end, 10);
        int follower = is_lone || axis == rank - 1 ? '\0' : 'x';
        if (tolower((unsigned char)*end) != follower || lengths[axis] < 1 || lengths[axis] > MAX_GRID_LENGTH)
            errx(EXIT_USAGE, "%s takes one length from 1 to %d, or %d joined by x, not '%s'", option,
                 MAX_GRID_LENGTH, rank, text);
        next = is_lone ? text : end + 1;
    }
}

void help_or_refuse(int option, const char *usage)
{
    if (option != 'h')
        errx(EXIT_USAGE, "try --help");
    fputs(usage, stdout);
    exit(EXIT_SUCCESS);
}

void refuse_operands(int argc, char **argv)
{
    if (optind < argc)
        errx(EXIT_USAGE, "unexpected argument '%s'; try --help", argv[optind]);
}
