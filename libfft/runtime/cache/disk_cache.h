/* What is slow to make, kept between runs in a file each. Nothing here can fail: trouble is only a miss. */
#ifndef LIBFFT_RUNTIME_CACHE_DISK_CACHE_H
#define LIBFFT_RUNTIME_CACHE_DISK_CACHE_H

#include "libfft/runtime/driver.h"

enum { DISK_CACHE_BYTES = 256 << 20 };

typedef enum { CACHED_PROGRAM, CACHED_SCHEDULE, CACHED_VERDICT } cached_kind;

typedef struct {
    uint64_t high, low;
} cache_key;

/* One of the things that a file's contents depend on. */
typedef struct {
    const void *start;
    size_t bytes;
} key_part;

enum { MAX_KEY_PARTS = 5 };

cache_key cache_key_for(const key_part *parts, int count);
cache_key program_key_for(const char *source, const char *flags, const device_info *device);

static inline bool cache_key_equal(cache_key a, cache_key b)
{
    return a.high == b.high && a.low == b.low;
}

/* The caller frees the result. NULL on a miss. */
void *disk_cache_load(cached_kind kind, cache_key key, size_t *bytes);

/* Whether storing can work, which is worth knowing before a slow export. Creates the directory. */
bool disk_cache_is_writable(void);

/* Stores a binary, and then removes the files that were used longest ago until all fit in DISK_CACHE_BYTES.
 */
void disk_cache_store(cached_kind kind, cache_key key, const void *binary, size_t bytes);

#endif
