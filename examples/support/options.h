/* What the programs' getopt_long loops share. A mistake ends the program with a message and EXIT_USAGE. */
#ifndef EXAMPLES_SUPPORT_OPTIONS_H
#define EXAMPLES_SUPPORT_OPTIONS_H

#include <stdint.h>

enum { EXIT_USAGE = 2 };

int parse_count(const char *option, const char *text, int least, int most);
double parse_positive(const char *option, const char *text);

/* Reads `rank` lengths, as in 64x48x40, or one that stands for all. */
void parse_grid(const char *option, const char *text, int rank, int64_t *lengths);

/* For the loop's `default`: prints the usage for 'h', or else fails. getopt_long has named the mistake. */
_Noreturn void help_or_refuse(int option, const char *usage);

/* After the loop, in a program that takes only options. */
void refuse_operands(int argc, char **argv);

#endif
