/* Reads a suite from a table, as editors and spreadsheets save one. */
#include "measurements/suite.h"

#include "libfft/base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define VERSION_LINE "libfft suite "
enum { FORMAT_VERSION = 1, MAX_FILE_BYTES = 1 << 20, MAX_CELLS = 64 };
enum { GROUP, PRECISION, KIND, SHAPE, BATCH, COLUMN_COUNT };
static const char *const column_names[COLUMN_COUNT] = {"group", "precision", "kind", "shape", "batch"};

typedef struct {
    suite *to;
    FILE *file;
    char separator; /* 0 until the header is found */
    int header_cells;
    int positions[COLUMN_COUNT];
} reader;

/* Cuts `line` up in place, dropping quotes and the blanks around cells. Counts up to the last that is filled.
 */
static int split_cells(char *line, char separator, char *cells[MAX_CELLS])
{
    int filled = 0;
    for (int count = 0; count < MAX_CELLS; count++) {
        char *end = cells[count] = line;
        for (bool quoted = false; *line && (quoted || *line != separator); line++) {
            if (*line == '"')
                quoted = !quoted;
            else if (end > cells[count] || *line != ' ')
                *end++ = *line;
        }
        line += *line != '\0';
        while (end > cells[count] && end[-1] == ' ')
            end--;
        *end = '\0';
        filled = *cells[count] ? count + 1 : filled;
    }
    return filled;
}

/* The header is the first line that names every column; whatever is above it is a title. */
static void try_header(reader *r, arena *memory, const char *line)
{
    for (const char *separator = "\t,;"; *separator && !r->separator; separator++) {
        text copy = {.memory = memory};
        text_append(&copy, "%s", line);
        char *cells[MAX_CELLS];
        r->header_cells = split_cells(copy.chars, *separator, cells);
        int found = 0;
        for (int column = 0; column < COLUMN_COUNT; column++) {
            int at = 0;
            while (at < r->header_cells && strcasecmp(cells[at], column_names[column]) != 0)
                at++;
            r->positions[column] = at;
            found += at < r->header_cells;
        }
        if (found == COLUMN_COUNT)
            r->separator = *separator;
    }
}

static fft_status read_row(reader *r, arena *memory, char *line)
{
    char *cells[MAX_CELLS];
    const char *values[COLUMN_COUNT];
    int count = split_cells(line, r->separator, cells);
    if (count == 0 || *cells[0] == '#')
        return FFT_OK;
    if (count > r->header_cells)
        return FAIL(FFT_ERROR_ARGUMENT, "it has %d cells, and the header %d", count, r->header_cells);
    for (int column = 0; column < COLUMN_COUNT; column++) {
        values[column] = cells[r->positions[column]];
        if (!*values[column])
            return FAIL(FFT_ERROR_ARGUMENT, "its %s is missing", column_names[column]);
    }
    if (strchr(values[BATCH], ' '))
        return FAIL(FFT_ERROR_ARGUMENT, "write the batch '%s' without blanks", values[BATCH]);

    text words = {.memory = memory};
    text_append(&words, "%s %s %s batch=%s", values[PRECISION], values[KIND], values[SHAPE], values[BATCH]);
    return suite_add(r->to, values[GROUP], words.chars);
}

static fft_status read_table(arena *memory, void *context)
{
    reader *r = context;
    char *rest = ARENA_NEW(memory, char, MAX_FILE_BYTES + 2);
    size_t bytes = fread(rest, 1, MAX_FILE_BYTES + 1, r->file);
    if (ferror(r->file))
        return FAIL(FFT_ERROR_IO, "%s", strerror(errno));
    if (bytes > MAX_FILE_BYTES)
        return FAIL(FFT_ERROR_ARGUMENT, "a suite may have at most %d bytes", MAX_FILE_BYTES);
    if (strlen(rest) < bytes)
        return FAIL(FFT_ERROR_ARGUMENT, "it is UTF-16 or binary: save it as UTF-8 text");
    if (strncmp(rest, "\xEF\xBB\xBF", 3) == 0)
        rest += 3;

    const char *title = rest + (*rest == '"');
    long version = strncasecmp(title, VERSION_LINE, strlen(VERSION_LINE)) == 0
                       ? strtol(title + strlen(VERSION_LINE), NULL, 10)
                       : 1;
    if (version > FORMAT_VERSION)
        return FAIL(FFT_ERROR_ARGUMENT, "it has version %ld of the format, and this release reads version %d",
                    version, FORMAT_VERSION);

    size_t rows_before = r->to->rows.count;
    for (int number = 1; *rest; number++) {
        char *line = rest, *end = rest + strcspn(rest, "\r\n");
        rest = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
        *end = '\0';
        if (!r->separator)
            try_header(r, memory, line);
        else if (read_row(r, memory, line) != FFT_OK)
            return FAIL(FFT_ERROR_ARGUMENT, "line %d: %s", number, error_message());
    }
    if (!r->separator)
        return FAIL(FFT_ERROR_ARGUMENT, "no line names the columns group, precision, kind, shape and batch, "
                                        "with tabs, commas or semicolons between them");
    return r->to->rows.count > rows_before ? FFT_OK
                                           : FAIL(FFT_ERROR_ARGUMENT, "it has a header, but no rows");
}

fft_status suite_read(suite *s, const char *path)
{
    reader r = {.to = s, .file = fopen(path, "rb")};
    if (!r.file)
        return FAIL(FFT_ERROR_IO, "cannot open %s: %s", path, strerror(errno));
    fft_status status = arena_run(&s->memory, read_table, &r);
    fclose(r.file);
    return status == FFT_OK ? FFT_OK : FAIL(status, "%s: %s", path, error_message());
}
