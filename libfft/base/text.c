#include "libfft/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void text_append(text *to, const char *format, ...)
{
    /* If the first try does not fit, it tells us how much room the second needs. */
    for (size_t needed = 1;;) {
        to->chars = arena_reserve(to->memory, to->chars, &to->capacity, to->length + needed, 1);
        size_t room = to->capacity - to->length;
        va_list arguments;
        va_start(arguments, format);
        needed = (size_t)vsnprintf(to->chars + to->length, room, format, arguments) + 1;
        va_end(arguments);
        if (needed <= room) {
            to->length += needed - 1;
            return;
        }
    }
}

real_text real_text_of(double value, int digits)
{
    char local[64];
    snprintf(local, sizeof local, "%.*g", digits, value);
    /* Whatever stands between the whole part and the next digit is the locale's decimal point. */
    size_t whole = strspn(local, "-0123456789");
    const char *fraction = local + whole + strcspn(local + whole, "0123456789e");
    bool has_digits = *fraction && *fraction != 'e';
    real_text made;
    snprintf(made.chars, sizeof made.chars, "%.*s.%s%s", (int)whole, local, has_digits ? "" : "0", fraction);
    return made;
}

/* strtod wants the locale's decimal point. So the digits are moved in front of it, and the exponent makes up
 * for that. */
bool real_from_text(double *value, const char *chars)
{
    enum { MAX_DIGITS = 40, MAX_EXPONENT = 1000 };
    static const char digits[] = "0123456789";
    int whole_count = (int)strspn(chars, digits);
    const char *fraction = chars + whole_count + (chars[whole_count] == '.');
    int fraction_count = (int)strspn(fraction, digits);
    char *end = (char *)fraction + fraction_count, pointless[2 * MAX_DIGITS];
    long exponent = small_letter(*end) == 'e' && end[1] ? strtol(end + 1, &end, 10) : 0;
    int count = whole_count + fraction_count;
    if (*end || count == 0 || count > MAX_DIGITS || exponent < -MAX_EXPONENT || exponent > MAX_EXPONENT)
        return false;
    snprintf(pointless, sizeof pointless, "%.*s%.*se%ld", whole_count, chars, fraction_count, fraction,
             exponent - fraction_count);
    *value = strtod(pointless, NULL);
    return true;
}

char *find_in_any_case(const char *within, const char *wanted)
{
    for (;; within++) {
        size_t matched = 0;
        while (wanted[matched] && small_letter(within[matched]) == small_letter(wanted[matched]))
            matched++;
        if (!wanted[matched])
            return (char *)within;
        if (!*within)
            return NULL;
    }
}

size_t c_token_length(const char *source)
{
    if (strncmp(source, "//", 2) == 0)
        return strcspn(source, "\n");
    if (strncmp(source, "/*", 2) == 0) {
        const char *end = strstr(source + 2, "*/");
        return end ? (size_t)(end + 2 - source) : strlen(source);
    }
    size_t letters = strspn(source, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    return letters > 0 ? letters : 1;
}
