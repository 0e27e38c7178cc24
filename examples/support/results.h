/* The file that a program writes for --json FILE. Link $(json_libraries), under `if HAVE_JANSSON`. */
#ifndef EXAMPLES_SUPPORT_RESULTS_H
#define EXAMPLES_SUPPORT_RESULTS_H

#include "examples/support/device.h"

#include <jansson.h>

/* Ends the program now if the path, which may be NULL, would be refused after the run. */
void results_check(const char *path);

/* Writes format_version, program, device and driver, then the members of the object `results`, which it
 * releases. With no path it only releases. NULL results, from a failed json_pack, end the program. */
void results_write(const char *path, const char *program, const struct device *device, json_t *results);

/* Adds to an array, and ends the program if `entry` is NULL. */
void results_append(json_t *array, json_t *entry);

#endif
