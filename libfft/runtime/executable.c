/* Builds a schedule's kernels, and launches them. */
#include "libfft/runtime/executable.h"

#include "libfft/base/parallel.h"
#include "libfft/plan/cost.h"
#include "libfft/runtime/commands.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef enum { ALIGNED_KERNEL, UNALIGNED_KERNEL, ALIGNMENT_COUNT } alignment;

struct built_launch {
    _Atomic(kernel_handle) kernels[ALIGNMENT_COUNT]; /* each is built at first need */
    buffer_handle tables;
    kernel_report report; /* of the kernel that was tried */
};

static const binding no_bindings[BUFFER_COUNT];

static int64_t scalar_offset(operand o, const binding *bindings)
{
    return (int64_t)((bindings[o.buffer].offset + o.offset) / o.scalar_bytes);
}

static alignment alignment_of(const launch *l, const binding *bindings)
{
    for (int i = 0; i < l->operand_count; i++)
        if (scalar_offset(l->operands[i], bindings) % 2 != 0 || bindings[l->operands[i].buffer].has_odd_base)
            return UNALIGNED_KERNEL;
    return ALIGNED_KERNEL;
}

static void fill_call(kernel_call *call, const executable *e, int index, const binding *bindings,
                      int64_t lines, int64_t chunk_start)
{
    const launch *l = &e->schedule->launches[index];
    call->groups = l->groups;
    call->items = l->items;
    call->local_bytes = l->local_bytes;
    call->operand_count = l->operand_count;
    call->has_callbacks = false;
    for (int i = 0; i < l->operand_count; i++) {
        call->operands[i].buffer = bindings[l->operands[i].buffer].buffer;
        call->operands[i].offset = scalar_offset(l->operands[i], bindings);
        call->has_callbacks |= l->operands[i].buffer == BUFFER_USER;
    }
    call->tables = e->launches[index].tables;
    call->integer_count = 0;
    call->integers[call->integer_count++] = lines;
    for (int i = 0; i < l->shape.count; i++)
        call->integers[call->integer_count++] = l->shape.values[i];
    if (l->takes_chunk_start)
        call->integers[call->integer_count++] = chunk_start;
}

/* Launches the kernel on no lines, so that it touches no memory. Only a launch shows whether a kernel fits:
 * NVIDIA's OpenCL states a limit of 256 work-items for kernels that run with 1024. It also makes PoCL finish
 * compiling now, and not in the caller's first transform. */
static fft_status try_kernel(const executable *e, int index, kernel_handle kernel)
{
    /* Each trial has a queue of its own, because PoCL's basic device deadlocks when threads share one. */
    const device_context *c = &e->context;
    event_handle ended = NULL;
    command_order order = {.ended = &ended};
    fft_status status = c->driver->make_queue(c, &order.queue, false);
    if (status != FFT_OK)
        return status;
    kernel_call call;
    fill_call(&call, e, index, no_bindings, 0, 0);
    status = c->driver->launch(c, &order, kernel, &call);
    if (status == FFT_OK) {
        status = c->driver->wait(c, ended, "run a kernel on trial");
        release_object(c, OBJECT_EVENT, ended);
    }
    release_object(c, OBJECT_QUEUE, order.queue);
    return status;
}

/* Without a trial this does not wait for the device, so enqueueing may call it. */
static fft_status build_kernel(executable *e, int index, alignment wanted, bool with_trial)
{
    const launch *l = &e->schedule->launches[index];
    build_options options = {.is_unaligned = wanted == UNALIGNED_KERNEL,
                             .register_limit = l->register_limit,
                             .is_plain = e->is_plain};
    kernel_handle kernel = NULL;
    borrowed_program program;
    fft_status status = program_borrow(&program, e->programs, l->source, &options);
    if (status == FFT_OK)
        status = e->context.driver->make_kernel(&e->context, &kernel, program.handle);
    if (status == FFT_OK && with_trial && e->context.driver->report_kernel)
        e->launches[index].report = e->context.driver->report_kernel(&e->context, kernel);
    if (status == FFT_OK && with_trial)
        status = try_kernel(e, index, kernel);
    program_return(&program);

    /* Another thread may have built the same kernel meanwhile. */
    kernel_handle none = NULL;
    if (status != FFT_OK ||
        !atomic_compare_exchange_strong(&e->launches[index].kernels[wanted], &none, kernel))
        release_object(&e->context, OBJECT_KERNEL, kernel);
    return status;
}

static fft_status build_launch(void *context, int index)
{
    executable *e = context;
    const launch *l = &e->schedule->launches[index];
    fft_status status = FFT_OK;
    if (l->table_bytes > 0)
        status =
            e->context.driver->allocate(&e->context, &e->launches[index].tables, l->table_bytes, l->tables);
    if (status == FFT_OK)
        status = build_kernel(e, index, alignment_of(l, no_bindings), true);
    return status;
}

fft_status executable_build(executable *e)
{
    int count = e->schedule->launch_count;
    if (count == 0)
        return FFT_OK;
    e->launches = calloc((size_t)count, sizeof *e->launches);
    if (!e->launches)
        return FAIL(FFT_ERROR_MEMORY, "out of host memory while planning");
    return parallel_for(count, build_launch, e);
}

kernel_report executable_report(const executable *e)
{
    kernel_report all = {0};
    for (int i = 0; e->launches && i < e->schedule->launch_count; i++) {
        kernel_report one = e->launches[i].report;
        all.spilled_bytes += one.spilled_bytes;
        bool is_exceeded = one.max_items > 0 && one.max_items < e->schedule->launches[i].items;
        if (is_exceeded && (all.max_items == 0 || one.max_items < all.max_items))
            all.max_items = one.max_items;
    }
    return all;
}

bool executable_has_costly_spill(const executable *e, const device_family *family)
{
    for (int i = 0; e->launches && i < e->schedule->launch_count; i++)
        if (spill_is_costly(family, &e->schedule->launches[i].demand, e->launches[i].report.spilled_bytes))
            return true;
    return false;
}

void executable_release(executable *e)
{
    for (int i = 0; e->launches && i < e->schedule->launch_count; i++) {
        for (alignment a = 0; a < ALIGNMENT_COUNT; a++)
            release_object(&e->context, OBJECT_KERNEL, e->launches[i].kernels[a]);
        release_object(&e->context, OBJECT_BUFFER, e->launches[i].tables);
    }
    free(e->launches);
    e->launches = NULL;
}

fft_status executable_prepare(executable *e, const binding bindings[BUFFER_COUNT])
{
    fft_status status = FFT_OK;
    for (int i = 0; status == FFT_OK && i < e->schedule->launch_count; i++) {
        alignment wanted = alignment_of(&e->schedule->launches[i], bindings);
        if (!e->launches[i].kernels[wanted])
            status = build_kernel(e, i, wanted, false);
    }
    return status;
}

/* `previous` is the event of the launch before, if that has one. An event adds to a small launch's time, so
 * `*ended` gets one only if something will use it. */
static fft_status submit_launch(executable *e, const submission *run, int index, event_handle previous,
                                event_handle *ended)
{
    const launch *l = &e->schedule->launches[index];
    command_order order = run->order;
    if (index > 0) {
        order.wait_count = run->is_out_of_order ? 1 : 0;
        order.waits = &previous;
    }
    bool is_last = index == e->schedule->launch_count - 1;
    bool is_awaited = is_last ? run->order.ended != NULL : run->is_out_of_order;
    order.ended = is_awaited || run->launch_events ? ended : NULL;

    kernel_call call;
    fill_call(&call, e, index, run->bindings, l->lines, run->chunk_start);
    kernel_handle kernel = e->launches[index].kernels[alignment_of(l, run->bindings)];
    return e->context.driver->launch(&e->context, &order, kernel, &call);
}

fft_status executable_submit(executable *e, const submission *run)
{
    event_handle previous = NULL;
    fft_status status = FFT_OK;
    for (int i = 0; status == FFT_OK && i < e->schedule->launch_count; i++) {
        event_handle ended = NULL;
        status = submit_launch(e, run, i, previous, &ended);
        if (!run->launch_events)
            release_object(&e->context, OBJECT_EVENT, previous);
        previous = status == FFT_OK ? ended : NULL;
        if (run->launch_events)
            run->launch_events[i] = previous;
    }
    if (status != FFT_OK || !run->order.ended)
        return status;

    /* The caller may get the last event twice, and then releases it twice. */
    if (run->launch_events)
        status = e->context.driver->retain(&e->context, OBJECT_EVENT, previous);
    if (status == FFT_OK)
        *run->order.ended = previous;
    return status;
}
