/* The seam between the runtime and a GPU API. A driver, in libfft/drivers/, fills in this table, and the
 * runtime reaches a device through nothing else. The runtime decides what to allocate, compile, move and
 * launch, and in which order; a driver only carries out each step.
 *
 * An operation that returns a status has also recorded a message if it fails. Any thread may call any
 * operation at any time, except that one kernel is launched by one thread at a time. */
#ifndef LIBFFT_RUNTIME_DRIVER_H
#define LIBFFT_RUNTIME_DRIVER_H

#include "kernels/convention.h"
#include "libfft/plan/device.h"

/* A driver's own objects, which the runtime never looks into. NULL is no object. */
typedef void *device_handle, *context_handle, *queue_handle, *buffer_handle, *pinned_handle, *program_handle,
    *kernel_handle, *event_handle;

typedef enum {
    OBJECT_CONTEXT,
    OBJECT_QUEUE,
    OBJECT_BUFFER,
    OBJECT_PINNED,
    OBJECT_PROGRAM,
    OBJECT_KERNEL,
    OBJECT_EVENT
} object_kind;

/* In order of preference. */
typedef enum { DEVICE_CPU, DEVICE_ACCELERATOR, DEVICE_GPU } device_kind;

typedef struct {
    const struct device_driver *driver;
    device_handle id;
    device_kind kind;
    bool is_available;
    bool has_own_memory; /* true for a card, and false for a GPU that is part of the processor */
    char name[256];
    char versions[768]; /* of the software that compiles and runs its kernels */
    uint64_t memory_bytes, largest_buffer_bytes;
    device_limits limits;

    /* What the API promises a work-group. limits.local_bytes is larger where the family is known to have
     * more. */
    size_t promised_local_bytes;
} device_info;

/* Plans for the device as for a member of that family, with only the local memory known for that. */
static inline void device_set_family(device_info *device, const device_family *family)
{
    if (!family->unreported_local_bytes && device->limits.local_bytes > device->promised_local_bytes)
        device->limits.local_bytes = device->promised_local_bytes;
    device->limits.family = family;
}

/* What a driver says of a kernel that it has built. Either field is 0 if it does not say. */
typedef struct {
    size_t spilled_bytes; /* of a work-item's values, which found no room in registers */
    size_t max_items;     /* in a work-group */
} kernel_report;

/* A device as it is reached through one context. Every other object belongs to such a pair. */
typedef struct {
    const struct device_driver *driver;
    device_handle device;
    context_handle handle;
} device_context;

/* The queue that a command joins, the events that it waits for, and the one that it signals. */
typedef struct {
    queue_handle queue;
    unsigned wait_count; /* it starts only when this many events, in `waits`, have completed */
    const event_handle *waits;
    event_handle *ended; /* unless NULL, receives an event that completes with the command */
    bool is_timed;       /* that event will be asked for the command's times */
} command_order;

/* Rows of bytes that move between the host and a buffer. A single row needs no pitches. */
typedef struct {
    bool is_upload;
    void *host;
    buffer_handle buffer;
    size_t offset; /* of the first row, in the buffer */
    size_t row_bytes, rows;
    size_t host_pitch, device_pitch; /* bytes from the start of one row to the start of the next */
} transfer_rows;

/* How a kernel is to be compiled. Each driver has its own compiler flags for these. */
typedef struct {
    bool is_unaligned;  /* an operand may start at an odd number of scalars; see kernels/convention.h */
    int register_limit; /* for one work-item; 0 leaves it to the compiler */
    bool is_plain;      /* the compiler must not optimise, as it has got the kernel wrong */
} build_options;

enum { COMPILER_FLAGS_BYTES = 128 };

/* One launch of a kernel, with the arguments that kernels/convention.h describes. */
typedef struct {
    size_t groups, items, local_bytes;
    int operand_count;
    struct {
        buffer_handle buffer;
        int64_t offset; /* in scalars */
    } operands[MAX_OPERANDS];
    buffer_handle tables;
    int integer_count;
    int64_t integers[MAX_INTEGERS];
    bool has_callbacks; /* the user wrote some of its loads or stores */
} kernel_call;

typedef enum { EVENT_PENDING, EVENT_COMPLETE, EVENT_FAILED } event_state;

/* What a driver finds out about a queue that the library's caller made. */
typedef struct {
    bool is_out_of_order;
    bool is_recording; /* its commands do not run now, but go into a graph that may be run many times later */
} queue_facts;

/* A buffer that the library's caller passes in, and what a plan will do with it. */
typedef struct {
    const char *name; /* of its field in fft_buffers, for messages */
    buffer_handle buffer;
    size_t offset;                    /* of element 0, in bytes */
    size_t bytes_before, bytes_after; /* that the plan touches on each side of that */
    size_t scalar_bytes;
    bool is_written;
    bool is_recording; /* as in queue_facts */
} buffer_use;

/* Where element 0 of such a buffer lies. Two buffers can overlap only if they are in the same space. */
typedef struct {
    const void *space;
    uint64_t position; /* in bytes */
    bool has_odd_base; /* the buffer itself starts at an odd number of scalars */
} buffer_place;

/* For queues that record a graph. The graph runs later, so it needs scratch of its own, which exists from the
 * allocation's place in the queue to the release's. `action` is as for `finish`. */
typedef struct {
    fft_status (*allocate)(const device_context *c, queue_handle queue, buffer_handle *made, size_t bytes);
    fft_status (*release)(const device_context *c, queue_handle queue, buffer_handle buffer,
                          const char *action);
} recording_operations;

/* For devices that can work on the host's memory where it lies. */
typedef struct {
    /* Whether this device does, however the memory is aligned. */
    bool (*is_possible)(const device_context *c);

    fft_status (*wrap)(const device_context *c, buffer_handle *made, void *start, size_t bytes,
                       bool is_written);

    /* Enqueues what makes the kernels' writes to a wrapped array visible to the host. */
    fft_status (*hand_back)(const device_context *c, queue_handle queue, buffer_handle wrapped, size_t bytes);
} zero_copy_operations;

typedef struct device_driver {
    const char *name; /* of the API, for messages */
    fft_backend backend;
    const char *advice_without_device; /* what a user should try if no device is listed */
    const char *enqueue_function;      /* the public one that takes this API's queues, for messages */

    /* Whether a retained queue stays alive. If not, its handle may come to mean another queue. */
    bool counts_queues;

    /* Devices. Listing gives at most `room` of them, and after a failure still those that it found. */
    fft_status (*list_devices)(device_handle *ids, int room, int *count);
    fft_status (*describe_device)(device_info *device, device_handle id);

    /* Makes ready the context that libfft shares on a device. `*opened` is NULL, or what an earlier call
     * gave. */
    fft_status (*open_context)(context_handle *opened, device_handle id);

    /* Objects are counted: making one gives the first reference. Releasing the last is safe while enqueued
     * commands still use the object. Only contexts, queues and events are ever retained. */
    fft_status (*retain)(const device_context *c, object_kind kind, void *handle);
    void (*release)(const device_context *c, object_kind kind, void *handle);

    /* Memory. Kernels may read and write a buffer, unless it is given `contents`: then it is a read-only copy
     * of those. Pinned memory is on the host, at `*start`; the device can transfer it without the host's
     * help. */
    fft_status (*allocate)(const device_context *c, buffer_handle *made, size_t bytes, const void *contents);
    fft_status (*pin)(const device_context *c, pinned_handle *made, void **start, size_t bytes);

    /* These three are NULL where the API has no such thing. The first is for memory that the host program
     * pinned itself. */
    bool (*knows_as_pinned)(const device_context *c, const void *start, size_t bytes);
    const zero_copy_operations *zero_copy;
    const recording_operations *recording;

    /* Programs. `*is_rejected` says that the compiler found fault with the source, and then the message has
     * its log. Loading and exporting serve the disk cache, so they just give NULL when they fail; the caller
     * frees an exported binary. A kernel keeps its program alive. */
    void (*write_flags)(char flags[COMPILER_FLAGS_BYTES], const build_options *options);
    fft_status (*compile)(const device_context *c, program_handle *made, const char *source,
                          const char *flags, bool *is_rejected);
    program_handle (*load)(const device_context *c, const void *binary, size_t bytes, const char *flags);
    void *(*export)(const device_context *c, program_handle program, size_t *bytes);
    fft_status (*make_kernel)(const device_context *c, kernel_handle *made, program_handle program);
    kernel_report (*report_kernel)(const device_context *c,
                                   kernel_handle kernel); /* NULL if it tells nothing */

    /* Queues. Those that we make run their commands in order. Flushing sends commands on their way, and
     * finishing also waits for them. Here and in `wait`, `action` completes the message "... could not"; if
     * it is NULL no message is recorded, so that of an earlier failure stays. */
    fft_status (*make_queue)(const device_context *c, queue_handle *made, bool can_profile);
    fft_status (*flush)(const device_context *c, queue_handle queue, const char *action);
    fft_status (*finish)(const device_context *c, queue_handle queue, const char *action);

    /* Commands, none of which waits for the device. A marker does nothing but keep its place in the order. */
    fft_status (*transfer)(const device_context *c, const command_order *order, const transfer_rows *rows);
    fft_status (*copy)(const device_context *c, const command_order *order, buffer_handle to,
                       size_t to_offset, buffer_handle from, size_t from_offset, size_t bytes);
    fft_status (*launch)(const device_context *c, const command_order *order, kernel_handle kernel,
                         const kernel_call *call);
    fft_status (*mark)(const device_context *c, const command_order *order);

    /* Events. Waiting fails if the command did; even then the command has ended, unless the device is lost.
     * Times are those of a timed command that has completed, on a queue that can profile. A driver that has
     * no clock counts them from the start of the command of `first`. */
    fft_status (*wait)(const device_context *c, event_handle event, const char *action);
    event_state (*state)(const device_context *c, event_handle event);
    fft_status (*time)(const device_context *c, event_handle event, event_handle first, uint64_t *start_ns,
                       uint64_t *end_ns);

    /* Handles that the library's caller passes in. The checks fail with FFT_ERROR_ARGUMENT for one that is
     * not valid, belongs to another context, or does not suit its use. `index` is an event's place in the
     * wait list; check_event is NULL if the API's entry points take no events. */
    fft_status (*find_context)(device_context *found, queue_handle queue);
    fft_status (*check_queue)(const device_context *c, queue_handle queue, bool must_profile,
                              queue_facts *facts);
    fft_status (*check_buffer)(const device_context *c, const buffer_use *use, buffer_place *place);
    fft_status (*check_event)(const device_context *c, event_handle event, unsigned index);
} device_driver;

#endif
