/* Reads and writes wisdom: a heading, a line with a checksum for each entry, and a line that counts them.
 * All numbers are whole, so no locale changes them. */
#include "libfft/runtime/tuning/wisdom_file.h"

#include "libfft/base/error.h"
#include "libfft/base/lines.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define HEADING "libfft wisdom "
#define ENDING "end "
enum { FORMAT_VERSION = 1, MAX_LINE_BYTES = WISDOM_KEY_BYTES + 256, PATIENCE_MS = 3000 };

fft_status wisdom_append(wisdom_entry ***end, const char *key, recipe winner)
{
    size_t key_bytes = strlen(key) + 1;
    wisdom_entry *entry = malloc(sizeof *entry + key_bytes);
    if (!entry)
        return FAIL(FFT_ERROR_MEMORY, "out of host memory for wisdom");
    *entry = (wisdom_entry){.winner = winner};
    memcpy(entry->key, key, key_bytes);
    **end = entry;
    *end = &entry->next;
    return FFT_OK;
}

void wisdom_free(wisdom_entry *list)
{
    for (wisdom_entry *next; list; list = next) {
        next = list->next;
        free(list);
    }
}

/* Cuts the last field off a line. False unless it is a number. */
static bool take_number(char *line, int base, uint64_t *value)
{
    char *tab = strrchr(line, '\t'), *end;
    if (!tab)
        return false;
    *tab = '\0';
    *value = strtoull(tab + 1, &end, base);
    return end > tab + 1 && !*end;
}

/* Leaves the key in `line`. */
static bool parse_entry(char *line, recipe *r)
{
    uint64_t checksum;
    return take_number(line, 16, &checksum) && checksum == XXH64(line, strlen(line), 0) &&
           take_number(line, 10, &r->nanoseconds) && take_number(line, 16, &r->fingerprint) &&
           take_number(line, 10, &r->seed) && take_number(line, 10, &r->noise_percent) &&
           strlen(line) < WISDOM_KEY_BYTES;
}

typedef struct {
    line_reader lines;
    bool has_begun, is_inside; /* there has been a heading; the latest has had no ending yet */
    long count;                /* of the entries since that heading */
    wisdom_entry **end;
} reader;

static fft_status read_heading(reader *r, const char *line)
{
    long version = number_after(HEADING, line);
    if (version < 1)
        return refuse_line(&r->lines, "expected \"" HEADING "1\", in ASCII, ended by LF or CRLF");
    if (version > FORMAT_VERSION)
        return FAIL(FFT_ERROR_UNSUPPORTED, "%s is wisdom of version %ld, and this libfft reads up to %d",
                    r->lines.path, version, FORMAT_VERSION);
    r->has_begun = r->is_inside = true;
    r->count = 0;
    return FFT_OK;
}

static fft_status read_line(void *context, char *line)
{
    reader *r = context;
    if (!r->is_inside)
        return read_heading(r, line);
    long stated = number_after(ENDING, line);
    if (stated >= 0) {
        r->is_inside = false;
        return stated == r->count ? FFT_OK
                                  : refuse_line(&r->lines, "this count is not that of the entries above");
    }
    recipe winner;
    if (!parse_entry(line, &winner))
        return refuse_line(&r->lines, "the entry does not match its checksum; it is damaged or cut short");
    r->count++;
    return wisdom_append(&r->end, line, winner);
}

fft_status wisdom_read(wisdom_entry **list, const char *path)
{
    *list = NULL;
    char room[MAX_LINE_BYTES];
    reader r = {.lines = {.path = path, .room = room, .room_bytes = sizeof room}, .end = list};
    fft_status status = lines_read(&r.lines, read_line, &r);
    if (status == FFT_OK && (r.is_inside || !r.has_begun))
        status = FAIL(FFT_ERROR_IO, "%s is %s", path, r.has_begun ? "cut short: it has no end" : "empty");
    if (status != FFT_OK) {
        wisdom_free(*list);
        *list = NULL;
    }
    return status;
}

static fft_status refuse_writing(const char *path)
{
    return FAIL(FFT_ERROR_IO, "cannot write %s: %s", path,
                errno == EBUSY ? "another process is writing it" : strerror(errno));
}

fft_status wisdom_begin_writing(draft *d, const char *path)
{
    file_facts old;
    bool exists = file_facts_at(&old, USER_PATH, path);
    if (!exists && errno != ENOENT)
        return refuse_writing(path);
    /* Renaming a draft would succeed in both of these cases, and destroy what the user meant to keep. */
    if (exists && !old.is_regular)
        return FAIL(FFT_ERROR_IO, "cannot write %s: it is not a regular file", path);
    if (exists && !file_is_writable(USER_PATH, path))
        return FAIL(FFT_ERROR_IO, "cannot write %s: it is read-only", path);
    return draft_open(d, USER_PATH, path, PATIENCE_MS) ? FFT_OK : refuse_writing(path);
}

fft_status wisdom_finish_writing(draft *d, const wisdom_entry *list)
{
    char line[MAX_LINE_BYTES];
    long count = 0;
    draft_write(d, line, snprintf(line, sizeof line, HEADING "%d\n", FORMAT_VERSION));
    for (; list; list = list->next, count++) {
        const recipe *r = &list->winner;
        int length = snprintf(line, sizeof line, "%s\t%" PRIu64 "\t%" PRIu64 "\t%016" PRIx64 "\t%" PRIu64,
                              list->key, r->noise_percent, r->seed, r->fingerprint, r->nanoseconds);
        uint64_t checksum = XXH64(line, length, 0);
        length += snprintf(line + length, sizeof line - length, "\t%016" PRIx64 "\n", checksum);
        draft_write(d, line, length);
    }
    draft_write(d, line, snprintf(line, sizeof line, ENDING "%ld\n", count));
    return draft_commit(d, true) ? FFT_OK : refuse_writing(d->target);
}

fft_status wisdom_write(const wisdom_entry *list, const char *path)
{
    draft d;
    fft_status status = wisdom_begin_writing(&d, path);
    if (status != FFT_OK)
        return status;
    wisdom_entry *old = NULL;
    file_facts facts;
    if (file_facts_at(&facts, USER_PATH, path))
        status = wisdom_read(&old, path);
    wisdom_free(old);
    if (status != FFT_ERROR_UNSUPPORTED)
        return wisdom_finish_writing(&d, list);
    draft_discard(&d);
    return FAIL(status, "%s, so it will not replace it", error_message());
}
