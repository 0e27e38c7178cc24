#include "libfft/base/lines.h"

#include "libfft/base/error.h"
#include "libfft/base/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Opens only a regular file, because another kind, such as a FIFO, could keep planning waiting for ever. */
static fft_status open_regular(FILE **file, const char *path)
{
    file_facts facts;
    int descriptor = file_open(USER_PATH, path);
    if (descriptor < 0)
        return FAIL(FFT_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
    bool is_regular = file_facts_of(&facts, descriptor) && facts.is_regular;
    if (is_regular && (*file = fdopen(descriptor, "rb")))
        return FFT_OK;
    error_record("cannot read %s: %s", path, is_regular ? strerror(errno) : "it is not a regular file");
    close(descriptor);
    return FFT_ERROR_IO;
}

fft_status refuse_line(const line_reader *r, const char *fault)
{
    return FAIL(FFT_ERROR_IO, "%s, line %ld: %s", r->path, r->number, fault);
}

/* Files that were joined with cat can have a mark on any line. */
static char *trimmed(char *line)
{
    for (size_t length = strlen(line); length > 0 && strchr(" \t\r\n", line[length - 1]);)
        line[--length] = '\0';
    return line +
           (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? strlen(BYTE_ORDER_MARK) : 0);
}

fft_status lines_read(line_reader *r, fft_status (*take)(void *context, char *line), void *context)
{
    FILE *file = NULL;
    fft_status status = open_regular(&file, r->path);
    if (status != FFT_OK)
        return status;
    while (status == FFT_OK && fgets(r->room, r->room_bytes, file)) {
        r->number++;
        if (!*r->room)
            status = refuse_line(r, "a zero byte; this is damaged, or not text");
        char *line = trimmed(r->room);
        if (*line)
            status = take(context, line);
    }
    if (ferror(file))
        status = FAIL(FFT_ERROR_IO, "cannot read %s: %s", r->path, strerror(errno));
    fclose(file);
    return status;
}

long number_after(const char *prefix, const char *line)
{
    size_t length = strlen(prefix);
    if (strncmp(line, prefix, length) != 0 || !line[length])
        return -1;
    char *end;
    long number = strtol(line + length, &end, 10);
    return *end ? -1 : number;
}
