/* A saved Buddhabrot, as it is and with its checksum made right. What loads must be saved bit for bit. */
#include "examples/buddhabrot/state.h"
#include "tests/fuzz/support.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* Those of tests/samples/buddhabrot-v1.state. */
static const struct settings settings = {
    0x0123456789abcdef, 5, 3, -1.75, 0.6, -0.9, 1.25, 3, {{0, 5}, {20, 100}, {50, 600}}};

static void load(void *render)
{
    state_load("render", render);
}

static void try_file(const uint8_t *data, size_t size)
{
    struct render render = {settings, .counts = malloc(counter_bytes(&settings))};
    put_file("render", data, size);
    if (returns(load, &render)) {
        state_save("saved", &render);
        MUST(file_holds("saved", data, size));
    }
    free(render.counts);
}

void try_input(const uint8_t *data, size_t size)
{
    uint64_t checksum;
    try_file(data, size);
    if (size < sizeof checksum)
        return;
    size_t summed = size - sizeof checksum;
    checksum = htole64(crc32_z(0, data, summed));
    uint8_t *repaired = memcpy(malloc(size), data, size);
    memcpy(repaired + summed, &checksum, sizeof checksum);
    try_file(repaired, size);
    free(repaired);
}
