/* The value of a tool's option, as each kind. What is accepted must be within its stated range. */
#include "measurements/tool.h"
#include "tests/fuzz/support.h"

#include <stdlib.h>
#include <strings.h>

static void read_number(void *text)
{
    int64_t number = option_number("--number", text, -5, INT32_MAX);
    MUST(number >= -5 && number <= INT32_MAX);
}

static void read_bytes(void *text)
{
    size_t bytes = option_bytes("--bytes", text);
    MUST(bytes >= 1 && bytes <= INT64_MAX);
}

static void read_choice(void *text)
{
    MUST(strcasecmp(text, option_choice("--choice", text, ALGORITHM_CHOICES) ? "contiguous" : "best") == 0);
}

void try_input(const uint8_t *data, size_t size)
{
    char *text = text_of(data, size);
    returns(read_number, text);
    returns(read_bytes, text);
    returns(read_choice, text);
    free(text);
}
