/* What the examples' and the tools' files of JSON share. Any failure ends the program with a message. */
#ifndef EXAMPLES_SUPPORT_JSON_FILE_H
#define EXAMPLES_SUPPORT_JSON_FILE_H

#include <jansson.h>

/* Stored results must open in every later release. Adding a member keeps the version; anything else raises
 * it, and the readers then convert older files. */
enum { TOOL_RESULTS_VERSION = 1, EXAMPLE_RESULTS_VERSION = 1 };
#define TOOL_RESULTS_FORMAT "libfft results"

/* A string for any bytes: each that is not UTF-8 becomes U+FFFD. */
json_t *json_text(const char *bytes);

/* Neither accepts a path that holds results of a later version. The first is for before a long run. */
void json_file_check(const char *path, int exit_status);
void json_file_save(const char *path, const json_t *results, int digits);

#endif
