/* The file of a saved render: little-endian 64-bit words, laid out as doc/buddhabrot.md says.
 * Every later release must read version 1 and continue it with the same counts; tests/samples/ has one. */
#include "examples/buddhabrot/state.h"

#include "examples/buddhabrot/request.h"
#include "examples/support/output.h"

#include <endian.h>
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <zlib.h>

enum { FORMAT_VERSION = 1, CHUNK_WORDS = 4096 };
static const uint64_t magic = 0x0a0d414844445542; /* "BUDDHA\r\n" */

/* The words of the header. The counts follow, and then the CRC-32 of all before it. */
enum {
    MAGIC,
    FORMAT,
    SAMPLES,
    SEED,
    WIDTH,
    HEIGHT,
    LEFT,
    RIGHT,
    BOTTOM,
    TOP,
    BAND_COUNT,
    BANDS,
    HEADER_WORDS = BANDS + 2 * 3
};
_Static_assert(HEADER_WORDS == BANDS + 2 * MAX_BANDS, "another number of bands needs another version");

union word {
    uint64_t bits;
    double real;
};

static void encode(const struct render *render, union word header[HEADER_WORDS])
{
    const struct settings *settings = &render->settings;
    header[MAGIC].bits = magic;
    header[FORMAT].bits = FORMAT_VERSION;
    header[SAMPLES].bits = render->samples;
    header[SEED].bits = settings->seed;
    header[WIDTH].bits = settings->width;
    header[HEIGHT].bits = settings->height;
    header[LEFT].real = settings->left;
    header[RIGHT].real = settings->right;
    header[BOTTOM].real = settings->bottom;
    header[TOP].real = settings->top;
    header[BAND_COUNT].bits = settings->band_count;
    for (int band = 0; band < MAX_BANDS; band++) {
        header[BANDS + 2 * band].bits = settings->bands[band].min;
        header[BANDS + 2 * band + 1].bits = settings->bands[band].max;
    }
}

static struct settings decode(const union word header[HEADER_WORDS])
{
    struct settings settings = {.seed = header[SEED].bits,
                                .width = header[WIDTH].bits,
                                .height = header[HEIGHT].bits,
                                .left = header[LEFT].real,
                                .right = header[RIGHT].real,
                                .bottom = header[BOTTOM].real,
                                .top = header[TOP].real,
                                .band_count = MIN(header[BAND_COUNT].bits, MAX_BANDS)};
    for (int band = 0; band < MAX_BANDS; band++)
        settings.bands[band] =
            (struct band){header[BANDS + 2 * band].bits, header[BANDS + 2 * band + 1].bits};
    return settings;
}

struct stream {
    const char *path;
    FILE *file;
    uLong checksum; /* of the bytes so far */
};

/* False if the file ends first. */
static bool read_words(struct stream *stream, uint64_t *words, size_t count)
{
    size_t found = fread(words, sizeof *words, count, stream->file);
    if (ferror(stream->file))
        err(EXIT_FAILURE, "cannot read %s", stream->path);
    stream->checksum = crc32_z(stream->checksum, (const Bytef *)words, found * sizeof *words);
    for (size_t i = 0; i < found; i++)
        words[i] = le64toh(words[i]);
    return found == count;
}

/* Keeps the counts only if `counts` is given. */
static void read_body(struct stream *stream, uint64_t *counts, size_t count)
{
    uint64_t chunk[CHUNK_WORDS], saved_checksum;
    bool is_whole = true;
    for (size_t done = 0; done < count && is_whole; done += CHUNK_WORDS)
        is_whole = read_words(stream, counts ? counts + done : chunk, MIN(count - done, CHUNK_WORDS));
    uint64_t checksum = stream->checksum;
    if (!is_whole || !read_words(stream, &saved_checksum, 1) || fgetc(stream->file) != EOF)
        errx(EXIT_FAILURE, "%s is damaged: its length does not fit its header", stream->path);
    if (checksum != saved_checksum)
        errx(EXIT_FAILURE, "%s is damaged: its checksum is wrong", stream->path);
}

void state_load(const char *path, struct render *render)
{
    struct stream stream = {.path = path, .file = fopen(path, "rb")};
    if (!stream.file && errno == ENOENT)
        return;
    if (!stream.file)
        err(EXIT_FAILURE, "cannot read %s", path);

    union word saved[HEADER_WORDS] = {0}, wanted[HEADER_WORDS];
    read_words(&stream, (uint64_t *)saved, HEADER_WORDS);
    if (saved[MAGIC].bits != magic)
        errx(EXIT_FAILURE, "%s is not a saved render", path);
    if (saved[FORMAT].bits != FORMAT_VERSION)
        errx(EXIT_FAILURE, "%s has format version %" PRIu64 ", and this release reads only version %d", path,
             saved[FORMAT].bits, FORMAT_VERSION);

    /* Even a file of other settings is read through, so that damage is never blamed on the options. */
    encode(render, wanted);
    bool fits = true;
    for (int word = SEED; word < HEADER_WORDS; word++)
        fits &= saved[word].bits == wanted[word].bits;
    struct settings settings = decode(saved);
    read_body(&stream, fits ? render->counts : NULL, counter_count(&settings));
    fclose(stream.file);
    if (!fits) {
        warnx("%s was saved with other settings; to resume it, give", path);
        print_settings(stderr, &settings);
        exit(EXIT_FAILURE);
    }
    render->samples = saved[SAMPLES].bits;
}

/* A failure shows in ferror. */
static void write_words(struct stream *stream, const uint64_t *words, size_t count)
{
    uint64_t chunk[CHUNK_WORDS];
    for (size_t done = 0; done < count; done += CHUNK_WORDS) {
        size_t length = MIN(count - done, CHUNK_WORDS);
        for (size_t i = 0; i < length; i++)
            chunk[i] = htole64(words[done + i]);
        stream->checksum = crc32_z(stream->checksum, (const Bytef *)chunk, length * sizeof *chunk);
        fwrite(chunk, sizeof *chunk, length, stream->file);
    }
}

void state_save(const char *path, const struct render *render)
{
    struct stream stream = {.path = path, .file = output_open(path)};
    union word header[HEADER_WORDS];
    encode(render, header);
    write_words(&stream, (const uint64_t *)header, HEADER_WORDS);
    write_words(&stream, render->counts, counter_count(&render->settings));
    write_words(&stream, &(uint64_t){stream.checksum}, 1);
    output_close();
}
