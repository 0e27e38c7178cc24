/* libFuzzer's entry point, files, and a way back from exit. The linker sends calls of NAME to __wrap_NAME. */
#include "tests/fuzz/support.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_input(data, size);
    return 0;
}

void fail_claim(const char *file, int line, const char *claim)
{
    /* Standard error is closed, to be rid of the readers' refusals. This goes where the sanitizers write. */
    void __sanitizer_report_error_summary(const char *summary);
    char summary[512];
    snprintf(summary, sizeof summary, "%s:%d: it is not so that %s", file, line, claim);
    __sanitizer_report_error_summary(summary);
    abort();
}

char *text_of(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    MUST(text);
    return text;
}

void put_file(const char *path, const void *data, size_t size)
{
    /* Truncating a file to nothing would make ext4 flush it. */
    FILE *file = fopen(path, access(path, F_OK) == 0 ? "r+b" : "wb");
    MUST(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    MUST(truncate(path, (off_t)size) == 0);
}

uint8_t *get_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    MUST(file && fseek(file, 0, SEEK_END) == 0);
    *size = (size_t)ftell(file);
    rewind(file);
    uint8_t *data = malloc(*size + 1);
    MUST(data && fread(data, 1, *size, file) == *size && fclose(file) == 0);
    return data;
}

bool file_holds(const char *path, const void *data, size_t size)
{
    size_t found_size;
    uint8_t *found = get_file(path, &found_size);
    bool is_equal = found_size == size && memcmp(found, data, size) == 0;
    free(found);
    return is_equal;
}

static jmp_buf way_back;
static _Thread_local bool is_reading;
static _Thread_local FILE *left_open; /* which a real exit would close */

bool returns(void (*read)(void *context), void *context)
{
    left_open = NULL;
    if (setjmp(way_back)) {
        is_reading = false;
        if (left_open)
            fclose(left_open);
        return false;
    }
    is_reading = true;
    read(context);
    is_reading = false;
    return true;
}

_Noreturn void __real_exit(int status);
FILE *__real_fopen(const char *path, const char *mode);
int __real_fclose(FILE *file);

_Noreturn void __wrap_exit(int status)
{
    if (is_reading)
        longjmp(way_back, 1);
    __real_exit(status);
}

/* The C library's own call of exit is out of the linker's reach. */
_Noreturn void __wrap_errx(int status, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    MUST(vsnprintf(message, sizeof message, format, arguments) > 0);
    va_end(arguments);
    __wrap_exit(status);
}
_Noreturn void __wrap_err(int status, const char *format, ...) __attribute__((alias("__wrap_errx")));

FILE *__wrap_fopen(const char *path, const char *mode)
{
    return left_open = __real_fopen(path, mode);
}

int __wrap_fclose(FILE *file)
{
    if (file == left_open)
        left_open = NULL;
    return __real_fclose(file);
}

/* Waiting for the disk would take most of the time. */
int __wrap_fsync(int descriptor)
{
    (void)descriptor;
    return 0;
}
