/* Reads a text file line by line, however it was saved: with LF or CRLF, blank lines, blanks at the ends of
 * lines, and byte order marks. */
#ifndef LIBFFT_BASE_LINES_H
#define LIBFFT_BASE_LINES_H

#include <libfft/fft.h>

typedef struct {
    const char *path;
    char *room; /* for one line; a longer one comes in pieces */
    int room_bytes;
    long number; /* of the line that is being taken, from 1 */
} line_reader;

/* Calls `take` with each line that is not blank, until it fails. Fails with FFT_ERROR_IO if the file cannot
 * be read, or is not a regular one. */
fft_status lines_read(line_reader *r, fft_status (*take)(void *context, char *line), void *context);

/* Fails with FFT_ERROR_IO, and a message that names the file and the line. */
fft_status refuse_line(const line_reader *r, const char *fault);

/* The number in a line that is `prefix` and a whole number; else -1. */
long number_after(const char *prefix, const char *line);

#endif
