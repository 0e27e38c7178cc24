/* A schedule that is ready to run on a device: its kernels are built and tried, and its tables uploaded. */
#ifndef LIBFFT_RUNTIME_EXECUTABLE_H
#define LIBFFT_RUNTIME_EXECUTABLE_H

#include "libfft/plan/schedule.h"
#include "libfft/runtime/cache/programs.h"

/* The owner fills in all but the last field. One that is all zero may be released. */
typedef struct {
    device_context context;
    program_cache *programs;
    const schedule *schedule;
    bool is_plain; /* as in build_options */
    struct built_launch *launches;
} executable;

/* Where the array of one role lies. */
typedef struct {
    buffer_handle buffer;
    size_t offset; /* of element 0, in bytes */
    /* The buffer itself starts at an odd number of scalars, as a pointer or a wrapped array can. */
    bool has_odd_base;
} binding;

/* One run of the whole schedule. */
typedef struct {
    binding bindings[BUFFER_COUNT];

    /* For a problem with twiddles: the line of their batch at which this chunk starts. */
    int64_t chunk_start;

    /* Orders the run as if it were one command. Its event is that of the last launch, and is set only on
     * success. */
    command_order order;
    bool is_out_of_order; /* of the queue; if so, each launch waits for the event of the one before */

    /* Unless NULL, receives an event for each launch that was enqueued. The caller releases all events. */
    event_handle *launch_events;
} submission;

/* Fails with FFT_ERROR_DEVICE if a kernel does not build or launch. Release it after a failure too. */
fft_status executable_build(executable *e);
void executable_release(executable *e);

/* Sums up the reports of its kernels, even after a failure to build: all the spills, and the lowest limit on
 * work-items that some launch exceeds. */
kernel_report executable_report(const executable *e);

/* Whether spill_is_costly holds for any launch. */
bool executable_has_costly_spill(const executable *e, const device_family *family);

/* The kernels that executable_build makes need every operand to start at an even number of scalars. This
 * builds others if these bindings need them. Any number of threads may call it at once. */
fft_status executable_prepare(executable *e, const binding bindings[BUFFER_COUNT]);

/* Enqueues the launches, of which there must be at least one, with bindings that start at even numbers of
 * scalars or have been through executable_prepare. Only one thread at a time may submit, because a kernel
 * remembers its arguments. */
fft_status executable_submit(executable *e, const submission *run);

#endif
