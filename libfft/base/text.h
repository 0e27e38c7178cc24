/* A string that grows in an arena. */
#ifndef LIBFFT_BASE_TEXT_H
#define LIBFFT_BASE_TEXT_H

#include "libfft/base/arena.h"
#include "libfft/base/error.h"

/* Start with {.memory = an arena}; `chars` is NULL until something is appended. */
typedef struct {
    arena *memory;
    char *chars;
    size_t length, capacity;
} text;

void text_append(text *to, const char *format, ...) PRINTF_LIKE(2);

/* A finite `value` with that many significant digits, and always with a '.', whatever the locale. */
typedef struct {
    char chars[68];
} real_text;
real_text real_text_of(double value, int digits);

/* The reverse, for digits with an optional '.' and exponent. Returns false for any other text. */
bool real_from_text(double *value, const char *chars);

/* Unlike tolower, this does not depend on the locale. */
static inline char small_letter(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* strstr, for which the capitals of ASCII equal their small letters. */
char *find_in_any_case(const char *within, const char *wanted);

/* The length of the comment, word or other character that some C source starts with. */
size_t c_token_length(const char *source);

#endif
