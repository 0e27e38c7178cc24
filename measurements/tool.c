/* Error exits and option values for the command-line tools. */
#include "measurements/tool.h"

#include "libfft/problem/convolution.h"

#include "libfft/base/spellings.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void quit(int exit_status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fprintf(stderr, "%s: ", PROGRAM_NAME);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(exit_status);
}

void require(fft_status status)
{
    if (status != FFT_OK)
        quit(status == FFT_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILURE, "%s", error_message());
}

void quit_with_hint(void)
{
    quit(EXIT_USAGE, "--help lists the options");
}

int finish_output(int exit_status)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        quit(EXIT_FAILURE, "cannot write the standard output");
    return exit_status;
}

int64_t option_number(const char *option, const char *value, int64_t least, int64_t most)
{
    char *end;
    long long number = strtoll(value, &end, 10);
    if (end == value || *end || number < least || number > most)
        quit(EXIT_USAGE, "%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'", option, least,
             most, value);
    return number;
}

size_t option_bytes(const char *option, const char *value)
{
    static const char units[] = "KMGT";
    char *end;
    double bytes = strtod(value, &end);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit) {
        bytes *= (double)(INT64_C(1024) << 10 * (unit - units));
        end += strcasecmp(end + 1, "iB") == 0 ? 3 : 1;
    }
    if (*end || !(bytes >= 1 && bytes < 0x1p62))
        quit(EXIT_USAGE, "%s takes a number of bytes, such as 65536, 512M or 1.5G, not '%s'", option, value);
    return (size_t)bytes;
}

int option_choice(const char *option, const char *value, const char *choices)
{
    const char *choice = choices;
    for (int position = 0; *choice; position++) {
        size_t length = strcspn(choice, "|");
        if (length == strlen(value) && strncasecmp(choice, value, length) == 0)
            return position;
        choice += length + (choice[length] == '|');
    }
    quit(EXIT_USAGE, "%s takes %s, not '%s'", option, choices, value);
}

static fft_status read_transform(problem *p, notation *wording, const char *words)
{
    fft_problem request;
    request_parts parts;
    fft_status status = notation_parse(&request, &parts, words);
    if (status == FFT_OK)
        status = problem_from_request(p, &request);
    if (status == FFT_OK)
        *wording = notation_of(&request);
    return status;
}

static fft_status read_convolution(problem *p, notation *wording, const char *words)
{
    fft_convolution request;
    request_parts parts;
    fft_status status = notation_parse_convolution(&request, &parts, words);
    if (status == FFT_OK)
        status = problem_from_convolution(p, &request, NULL);
    if (status == FFT_OK)
        *wording = notation_of_convolution(&request);
    return status;
}

fft_status problem_from_words(problem *p, notation *wording, const char *words)
{
    return (notation_is_convolution(words) ? read_convolution : read_transform)(p, wording, words);
}
