/* The options of buddhabrot, which has the most of any example, and a grid. Settings that are accepted must
 * be within their limits, and print as options that give the same. */
#include "examples/buddhabrot/request.h"
#include "examples/support/options.h"
#include "tests/fuzz/support.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS = 32, PRINTED_BYTES = 512 };

typedef struct {
    char *line; /* which reading cuts up */
    char printed[PRINTED_BYTES];
} command;

static void read_grid(void *text)
{
    int64_t lengths[3];
    parse_grid("--grid", text, 3, lengths);
    MUST(lengths[0] > 0 && lengths[1] > 0 && lengths[2] > 0);
}

static void read_command(void *context)
{
    command *c = context;
    char *words[MAX_WORDS + 1] = {"buddhabrot"};
    int count = 1;
    for (char *word = strtok(c->line, " \n"); word && count < MAX_WORDS; word = strtok(NULL, " \n"))
        words[count++] = word;
    optind = 0;
    struct settings s = parse_arguments(count, words).settings;
    MUST(s.width > 0 && s.width <= MAX_SIDE && s.height > 0 && s.height <= MAX_SIDE && s.left < s.right &&
         s.bottom < s.top && (s.band_count == 1 || s.band_count == MAX_BANDS) && most_steps(&s) <= MAX_STEPS);
    FILE *file = fmemopen(c->printed, sizeof c->printed, "w");
    print_settings(file, &s);
    fclose(file);
}

void try_input(const uint8_t *data, size_t size)
{
    command given = {.line = text_of(data, size)};
    returns(read_grid, given.line);
    if (returns(read_command, &given)) {
        command copy = given, again = {.line = copy.printed};
        MUST(returns(read_command, &again) && strcmp(again.printed, given.printed) == 0);
    }
    free(given.line);
}
