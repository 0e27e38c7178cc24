/* Most schedules take a few milliseconds to make. A long transform with a large prime factor can take a
 * hundred times that, because the search has many more candidates and the host must transform a filter. On a
 * device with clusters, any transform that is large enough to fill one takes several times as long.
 *
 * A file holds the structs as they lie in memory, each followed by what it points to. That is safe because
 * the key includes the build: no other version of the structs, or of the planner, ever finds the file. */
#include "libfft/runtime/cache/schedules.h"

#include "kernels/spec.h"
#include "libfft/base/error.h"
#include "libfft/base/integer.h"
#include "libfft/base/module.h"
#include "libfft/plan/families/calibration.h"
#include "libfft/runtime/cache/disk_cache.h"
#include "libfft/runtime/tuning/wisdom_key.h"

#include <stdlib.h>
#include <string.h>

enum { SHORTEST_SLOW_LENGTH = 1024, FEWEST_SLOW_POINTS = 8192 };

/* A larger file would push too many programs out of the cache. */
enum { LARGEST_FILE_BYTES = DISK_CACHE_BYTES / 8 };

static bool is_slow_to_schedule(const problem *p, const device_limits *limits)
{
    int64_t longest = 0, points = 1;
    for (int i = 0; i < p->rank; i++) {
        longest = max64(longest, p->axes[i].n);
        points = saturating_mul(points, p->axes[i].n);
    }
    return (longest >= SHORTEST_SLOW_LENGTH && problem_largest_prime(p) > MAX_RADIX) ||
           (points >= FEWEST_SLOW_POINTS && limits->max_cluster_groups > 0);
}

/* The key names the problem and the device as wisdom does. Returns false for a plan that depends on more than
 * that name says, such as a filter's values. */
static bool make_key(cache_key *key, const problem *p, const device_limits *limits,
                     const schedule_options *options, const device_info *device)
{
    if (p->convolution || p->callbacks || p->twiddles.order != 0 || options->steering || options->style ||
        limits->family != device->limits.family || limits->dialect != device->limits.dialect)
        return false;
    size_t build_id_bytes;
    const void *build_id = module_build_id(&build_id_bytes);
    if (!build_id)
        return false;
    wisdom_key name;
    wisdom_key_make(&name, device, p, options);
    const int64_t numbers[] = {device->driver->backend, (int64_t)limits->local_bytes,
                               limits->max_items,       limits->compute_units,
                               limits->has_fp64,        options->is_specialised,
                               limits->has_spilled,     limits->max_cluster_groups};
    double constants[MAX_FAMILY_CONSTANTS] = {0};
    calibration values;
    calibration_begin(&values, limits->family);
    for (int i = 0; family_constant_at(i); i++)
        constants[i] = calibration_value(&values, family_constant_at(i));
    const key_part parts[] = {{build_id, build_id_bytes},
                              {name.chars, name.length},
                              {numbers, sizeof numbers},
                              {limits->family->name, strlen(limits->family->name)},
                              {constants, sizeof constants}};
    _Static_assert(COUNT_OF(parts) <= MAX_KEY_PARTS, "raise MAX_KEY_PARTS");
    *key = cache_key_for(parts, COUNT_OF(parts));
    return true;
}

static size_t stored_bytes(const schedule *s)
{
    size_t bytes = sizeof *s + strlen(s->description) + 1;
    for (const launch *l = s->launches; l < s->launches + s->launch_count; l++)
        bytes += sizeof *l + strlen(l->source) + 1 + l->table_bytes;
    return bytes;
}

static char *append(char *end, const void *data, size_t bytes)
{
    return (char *)memcpy(end, data, bytes) + bytes;
}

static void store(cache_key key, const schedule *s)
{
    size_t bytes = stored_bytes(s);
    char *file = bytes <= LARGEST_FILE_BYTES && disk_cache_is_writable() ? malloc(bytes) : NULL;
    if (!file)
        return;
    char *at = append(file, s, sizeof *s);
    at = append(at, s->launches, (size_t)s->launch_count * sizeof *s->launches);
    at = append(at, s->description, strlen(s->description) + 1);
    for (const launch *l = s->launches; l < s->launches + s->launch_count; l++) {
        at = append(at, l->source, strlen(l->source) + 1);
        at = append(at, l->tables, l->table_bytes);
    }
    disk_cache_store(CACHED_SCHEDULE, key, file, bytes);
    free(file);
}

/* Points the file's structs at their places in it, in the order in which `store` wrote them. */
static const schedule *schedule_in(void *file)
{
    schedule *s = file;
    s->launches = (launch *)(s + 1);
    s->description = (const char *)(s->launches + s->launch_count);
    const char *at = strchr(s->description, '\0') + 1;
    for (launch *l = s->launches; l < s->launches + s->launch_count; l++) {
        l->source = at;
        at = strchr(at, '\0') + 1;
        l->tables = at;
        at += l->table_bytes;
    }
    return s;
}

fft_status schedule_load_or_make(schedule *made, const problem *p, const device_limits *limits,
                                 const schedule_options *options, const device_info *device)
{
    cache_key key;
    if (!is_slow_to_schedule(p, limits) || !make_key(&key, p, limits, options, device))
        return schedule_make(made, p, limits, options);

    size_t bytes;
    void *file = disk_cache_load(CACHED_SCHEDULE, key, &bytes);
    if (file) {
        trace("loaded a schedule from the disk cache");
        fft_status status = schedule_copy(made, schedule_in(file));
        free(file);
        return status;
    }
    fft_status status = schedule_make(made, p, limits, options);
    if (status == FFT_OK)
        store(key, made);
    return status;
}
