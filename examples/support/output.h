/* How the examples and the tools write a file. Any failure ends the program with a message. */
#ifndef EXAMPLES_SUPPORT_OUTPUT_H
#define EXAMPLES_SUPPORT_OUTPUT_H

#include <stdio.h>

/* One file at a time. It changes all at once, at the close: a failure, an exit or a kill before then leaves
 * the old one. Failed writes show at the close. A pipe or a device is simply written to. */
FILE *output_open(const char *path);
void output_close(void);

/* Finds out before a long run whether that can work. */
void output_check(const char *path, int exit_status);

#endif
