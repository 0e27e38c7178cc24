/* The functions behind the CUDA driver's table, by file. libfft/runtime/driver.h says what each must do. */
#ifndef LIBFFT_DRIVERS_CUDA_OPERATIONS_H
#define LIBFFT_DRIVERS_CUDA_OPERATIONS_H

#include "libfft/base/error.h"
#include "libfft/drivers/cuda/driver.h"
#include "libfft/drivers/cuda/libcuda.h"

/* What a device_handle points to. */
typedef struct {
    int number;       /* its CUdevice */
    int capability;   /* 10 * major + minor */
    int shared_bytes; /* the most that a block can ask for */
    bool reaches_any_host_memory;
    bool has_clusters;
} cuda_device;

/* devices.c */
fft_status cuda_list_devices(device_handle *ids, int room, int *count);
fft_status cuda_describe_device(device_info *device, device_handle id);
fft_status cuda_open_context(context_handle *opened, device_handle id);
fft_status cuda_find_context(device_context *found, queue_handle queue);

/* memory.c */
fft_status cuda_allocate(const device_context *c, buffer_handle *made, size_t bytes, const void *contents);
fft_status cuda_pin(const device_context *c, pinned_handle *made, void **start, size_t bytes);
fft_status cuda_transfer(const device_context *c, const command_order *order, const transfer_rows *rows);
fft_status cuda_copy(const device_context *c, const command_order *order, buffer_handle to, size_t to_offset,
                     buffer_handle from, size_t from_offset, size_t bytes);
extern const recording_operations cuda_recording;

/* programs.c */
void cuda_write_flags(char flags[COMPILER_FLAGS_BYTES], const build_options *options);
fft_status cuda_compile(const device_context *c, program_handle *made, const char *source, const char *flags,
                        bool *is_rejected);
program_handle cuda_load(const device_context *c, const void *binary, size_t bytes, const char *flags);
void *cuda_export(const device_context *c, program_handle program, size_t *bytes);
void cuda_release_program(const device_context *c, program_handle program);
fft_status cuda_make_kernel(const device_context *c, kernel_handle *made, program_handle program);
kernel_report cuda_report_kernel(const device_context *c, kernel_handle kernel);
void cuda_release_kernel(const device_context *c, kernel_handle kernel);
fft_status cuda_launch(const device_context *c, const command_order *order, kernel_handle kernel,
                       const kernel_call *call);

/* streams.c */
fft_status cuda_make_queue(const device_context *c, queue_handle *made, bool can_profile);
fft_status cuda_flush(const device_context *c, queue_handle queue, const char *action);
fft_status cuda_finish(const device_context *c, queue_handle queue, const char *action);
fft_status cuda_mark(const device_context *c, const command_order *order);
fft_status cuda_wait(const device_context *c, event_handle event, const char *action);
event_state cuda_state(const device_context *c, event_handle event);
fft_status cuda_time(const device_context *c, event_handle event, event_handle first, uint64_t *start_ns,
                     uint64_t *end_ns);
void cuda_retain_event(event_handle event);
void cuda_release_event(const device_context *c, event_handle event);

/* Every command is enqueued between these two, which make it wait for the order's events, and give it its
 * own. */
typedef struct {
    cuda_scope scope;
    const device_context *context;
    const command_order *order;
    struct cuda_event *event;
} cuda_command;

cuda_command cuda_begin_command(const device_context *c, const command_order *order);
fft_status cuda_end_command(cuda_command command, const char *action);

/* inspection.c */
fft_status cuda_check_queue(const device_context *c, queue_handle queue, bool must_profile,
                            queue_facts *facts);
fft_status cuda_check_buffer(const device_context *c, const buffer_use *use, buffer_place *place);
bool cuda_knows_as_pinned(const device_context *c, const void *start, size_t bytes);

#endif
