/* A JSON file of results, which fft-bench --compare must refuse, or find no slower than itself. */
#include "libfft/base/arena.h"
#include "measurements/bench/compare.h"
#include "tests/fuzz/support.h"

#include <jansson.h>

/* A refusal leaves the JSON to the end of the program. */
static arena json_memory;

static void *allocate_json(size_t bytes)
{
    return arena_alloc(&json_memory, bytes, 1);
}

static void keep_json(void *memory)
{
    (void)memory;
}

static void compare(void *unused)
{
    (void)unused;
    MUST(compare_results("results", "results", 0.1) == 0);
}

void try_input(const uint8_t *data, size_t size)
{
    json_set_alloc_funcs(allocate_json, keep_json);
    put_file("results", data, size);
    returns(compare, NULL);
    arena_free(&json_memory);
}
