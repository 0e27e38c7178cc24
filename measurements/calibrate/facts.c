/* Transforms of two points do next to no arithmetic, so they serve as copies. Their batch doubles until a run
 * takes long: the rate rises while the launch matters, is highest in the cache, and then falls to the
 * memory's. */
#include "measurements/calibrate/facts.h"

#include "libfft/base/integer.h"
#include "libfft/runtime/commands.h"
#include "measurements/tool.h"

#include <math.h>

enum { FIRST_BYTES = 1 << 17, LAST_BYTES = 1 << 28, SIZE_COUNT = 12, TRANSFER_BYTES = 32 << 20 };

/* A copy that takes this long is large enough, and the problems that follow take several times as long. */
static const double long_seconds = 1e-3;

static void set_within_reason(calibration *c, const char *name, double value)
{
    const family_constant *constant = family_constant_named(name);
    calibration_set(c, constant, fmin(fmax(value, constant->least), constant->most));
}

static double copy_seconds(const subject *on, size_t bytes)
{
    char words[64];
    snprintf(words, sizeof words, "f32 c2c 2x%zu axes=0", bytes / (4 * sizeof(float)));
    return time_problem(on, words);
}

static void measure_memory(calibration *c, subject *on)
{
    double launch = copy_seconds(on, 1 << 10), rates[SIZE_COUNT] = {0}, seconds = 0;
    size_t most_bytes = (size_t)min64(min64((int64_t)on->device.memory_bytes / 32, LAST_BYTES),
                                      (int64_t)on->device.largest_buffer_bytes / 8);
    int count = 0, fastest = 0;
    for (size_t bytes = FIRST_BYTES; count == 0 || (bytes <= most_bytes && seconds < long_seconds);
         bytes *= 2) {
        seconds = copy_seconds(on, bytes);
        /* Half of a launch is taken to overlap with the kernel. */
        rates[count] = 2 * (double)bytes / fmax(seconds - launch / 2, seconds / 2);
        fastest = rates[count] > rates[fastest] ? count : fastest;
        on->largest_bytes = (double)bytes;
        count++;
    }
    double memory_rate = rates[count - 1];
    int outgrown = fastest;
    while (outgrown + 1 < count && rates[outgrown] > (rates[fastest] + memory_rate) / 2)
        outgrown++;

    set_within_reason(c, "enqueue_seconds", launch);
    set_within_reason(c, on->device.limits.dialect->starts_early ? "early_launch_seconds" : "launch_seconds",
                      launch / 2);
    set_within_reason(c, "memory_rate", memory_rate);
    set_within_reason(c, "cache_rate", rates[fastest]);
    /* Without a clear fall, the family's value is the better guess. */
    if (rates[fastest] > 1.15 * memory_rate)
        set_within_reason(c, "cache_bytes", 1.5 * FIRST_BYTES * exp2(outgrown));
    printf("launch %.1f us, memory %.0f GB/s, cache %.0f GB/s and about %.0f MB\n", 1e6 * launch,
           memory_rate / 1e9, rates[fastest] / 1e9, c->hardware.cache_bytes / 1e6);
}

static double transfer_rate(const device_context *context, queue_handle queue, const transfer_rows *rows)
{
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        double start = monotonic_seconds();
        require(transfer_and_wait(context, queue, rows, "time a transfer"));
        least = fmin(least, monotonic_seconds() - start);
    }
    return (double)rows->row_bytes / least;
}

static void measure_bus(calibration *c, const subject *on)
{
    const device_context *context = &on->context;
    transfer_rows rows = {.is_upload = true, .row_bytes = TRANSFER_BYTES, .rows = 1};
    pinned_handle pinned;
    queue_handle queue;
    require(context->driver->make_queue(context, &queue, false));
    require(context->driver->pin(context, &pinned, &rows.host, rows.row_bytes));
    require(context->driver->allocate(context, &rows.buffer, rows.row_bytes, NULL));
    set_within_reason(c, "upload_rate", transfer_rate(context, queue, &rows));
    rows.is_upload = false;
    set_within_reason(c, "download_rate", transfer_rate(context, queue, &rows));
    printf("upload %.1f GB/s, download %.1f GB/s\n", c->family.upload_rate / 1e9,
           c->family.download_rate / 1e9);
    release_object(context, OBJECT_BUFFER, rows.buffer);
    release_object(context, OBJECT_PINNED, pinned);
    release_object(context, OBJECT_QUEUE, queue);
}

void measure_facts(calibration *c, subject *on)
{
    measure_memory(c, on);
    measure_bus(c, on);
}
