/* What the libFuzzer targets share. tests/fuzz/run.sh builds and runs them. */
#ifndef LIBFFT_TESTS_FUZZ_SUPPORT_H
#define LIBFFT_TESTS_FUZZ_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each target defines this. */
void try_input(const uint8_t *data, size_t size);

/* Aborts unless the claim holds, so that libFuzzer keeps the input. */
#define MUST(claim) ((claim) ? (void)0 : fail_claim(__FILE__, __LINE__, #claim))
_Noreturn void fail_claim(const char *file, int line, const char *claim);

/* With a zero byte after it, and no room beyond. The caller frees it. */
char *text_of(const uint8_t *data, size_t size);

/* Files are named relative to the working folder, which the targets litter. */
void put_file(const char *path, const void *data, size_t size);
bool file_holds(const char *path, const void *data, size_t size);
uint8_t *get_file(const char *path, size_t *size); /* the caller frees it */

/* For the readers of the tools and examples, which refuse by ending the program: false if `read` tried to. */
bool returns(void (*read)(void *context), void *context);

#endif
