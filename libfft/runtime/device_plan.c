/* Makes, runs and frees a device plan. Making one has three nested steps, each of which may be repeated: host
 * arrays are cut into smaller chunks until the memory suffices; the device's limits are lowered until the
 * kernels build, launch and pass their self-check; and each attempt makes a schedule and builds it. */
#include "libfft/runtime/device_plan.h"

#include "libfft/base/integer.h"
#include "libfft/base/machine.h"
#include "libfft/problem/check.h"
#include "libfft/runtime/cache/schedules.h"
#include "libfft/runtime/check/self_check.h"
#include "libfft/runtime/commands.h"
#include "libfft/runtime/devices.h"
#include "libfft/runtime/fork_guard.h"
#include "libfft/runtime/tuning/tuning.h"
#include "libfft/runtime/user_code.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_ATTEMPTS = 7 };

/* What the host needs, for each point of a large prime factor, to compute that factor's tables. */
enum { HOST_BYTES_PER_PRIME_POINT = 192 };

static void destroy(fft_plan_t *base)
{
    device_plan *plan = (device_plan *)base;
    const device_context *c = &plan->executable.context;
    host_arrays_release(&plan->host, c);
    executable_release(&plan->executable);
    shared_scratch_release(&plan->scratch, c);
    for (buffer_role role = 0; role < BUFFER_COUNT; role++)
        release_object(c, OBJECT_BUFFER, plan->held[role].buffer);
    /* A forked child may have inherited either lock in the locked state. */
    if (!is_forked_child()) {
        program_cache_close(plan->executable.programs);
        pthread_mutex_destroy(&plan->lock);
    }
    schedule_free(&plan->schedule);
    free(plan->description);
    free(plan);
}

static fft_status transform(fft_plan_t *base, const call_arrays *arrays, fft_profile_t *profile)
{
    device_plan *plan = (device_plan *)base;
    fft_status status = enter_driver(plan->device.driver);
    if (status != FFT_OK)
        return status;
    pthread_mutex_lock(&plan->lock);
    status = host_arrays_transform(&plan->host, &plan->executable, &plan->footprint, plan->writes_input,
                                   arrays, profile);
    pthread_mutex_unlock(&plan->lock);
    return status;
}

static fft_status execute(fft_plan_t *base, const call_arrays *arrays)
{
    return transform(base, arrays, NULL);
}

static fft_status refuse_to_execute(fft_plan_t *base, const call_arrays *arrays)
{
    (void)arrays;
    return REFUSE("this plan runs with %s; for host arrays, make one with fft_plan and FFT_ON_HOST",
                  ((device_plan *)base)->device.driver->enqueue_function);
}

static const plan_methods host_methods = {.execute = execute, .profile = transform, .destroy = destroy};
static const plan_methods queue_methods = {.execute = refuse_to_execute, .destroy = destroy};

const device_plan *as_device_plan(const fft_plan_t *plan)
{
    bool is_ours = plan && (plan->methods == &host_methods || plan->methods == &queue_methods);
    return is_ours ? (const device_plan *)plan : NULL;
}

device_plan *device_plan_for_queues(fft_plan_t *plan)
{
    return plan->methods == &queue_methods ? (device_plan *)plan : NULL;
}

static fft_status open_device_of_queue(device_plan *plan, const device_driver *driver, queue_handle queue)
{
    device_context *c = &plan->executable.context;
    fft_status status = enter_driver(driver);
    if (status == FFT_OK)
        status = driver->find_context(c, queue);
    if (status == FFT_OK)
        status = device_describe(&plan->device, driver, c->device);
    return status == FFT_OK ? program_cache_open(&plan->executable.programs, c, &plan->device) : status;
}

static fft_status open_listed_device(device_plan *plan, const device_driver *driver, const char *wanted)
{
    const device_info *listed;
    fft_status status = device_find(&listed, driver, wanted, plan->base.problem.precision);
    if (status == FFT_OK)
        status = device_shared_context(&plan->executable.context, listed);
    if (status == FFT_OK)
        status = program_cache_open(&plan->executable.programs, &plan->executable.context, listed);
    if (status != FFT_OK)
        return status;
    program_cache_keep(plan->executable.programs);
    plan->device = *listed;
    return FFT_OK;
}

/* The state of the steps that make a plan. */
typedef struct {
    device_plan *plan;
    schedule_terms terms;
    bool lacks_room; /* the latest attempt failed because the budget is too small for it */

    bool checks_itself;
    host_planner *plan_reference;
    check_outcome check; /* of the latest attempt */
    bool was_wrong;      /* an earlier one failed its check */
} plan_builder;

static fft_status check_room(plan_builder *b)
{
    device_plan *plan = b->plan;
    plan->footprint = footprint_with_scratch(&b->terms.problem, &plan->schedule);
    fft_status status = footprint_check(&plan->footprint, &plan->schedule, &b->terms.budget);
    b->lacks_room = status != FFT_OK;
    return status;
}

/* Refuses what it can before there is a schedule. Compiling takes time, and the tables of a large prime take
 * both time and host memory. */
static fft_status check_prospects(plan_builder *b)
{
    fft_status status = check_room(b);
    if (status != FFT_OK)
        return status;
    status = footprint_foresee(&b->terms.problem, &b->terms.budget);
    b->lacks_room = status != FFT_OK;
    int64_t prime = status == FFT_OK ? problem_largest_prime(&b->terms.problem) : 0;
    if ((double)prime * HOST_BYTES_PER_PRIME_POINT > host_memory_bytes())
        return FAIL(FFT_ERROR_MEMORY,
                    "the host has too little memory to make the tables of the prime factor %" PRId64, prime);
    return status;
}

static fft_status attempt(plan_builder *b)
{
    device_plan *plan = b->plan;
    executable_release(&plan->executable);
    schedule_free(&plan->schedule);
    fft_status status = check_prospects(b);
    if (status == FFT_OK && plan->base.problem.callbacks)
        status = user_code_check(&plan->base.problem, b->terms.limits.dialect, plan->executable.programs);
    if (status == FFT_OK)
        status = schedule_load_or_make(&plan->schedule, &b->terms.problem, &b->terms.limits,
                                       &b->terms.options, &plan->device);
    if (status == FFT_OK)
        status = check_room(b);
    if (status != FFT_OK)
        return status;
    if (!b->checks_itself)
        return executable_build(&plan->executable);
    b->was_wrong |= b->check.is_wrong;
    return build_and_check(&plan->executable, &b->terms, b->plan_reference, &b->check);
}

/* The device would not run the latest attempt, so this lowers the limit that is most likely to be at fault.
 * That is the size of its clusters, if it has any. Or it is local memory, if the attempt used more than the
 * API promises, or so nearly all of it that the driver may have had no room for its own needs. Otherwise it
 * is the size of the work-groups. False if there is nothing left to give up. */
static bool ask_for_less(device_limits *limits, const device_plan *plan)
{
    int64_t items = 0;
    int64_t local_bytes = 0;
    int64_t cluster_groups = 0;
    for (int i = 0; i < plan->schedule.launch_count; i++) {
        items = max64(items, (int64_t)plan->schedule.launches[i].items);
        local_bytes = max64(local_bytes, (int64_t)plan->schedule.launches[i].local_bytes);
        cluster_groups = max64(cluster_groups, plan->schedule.launches[i].demand.cluster_groups);
    }
    int64_t promised = (int64_t)plan->device.promised_local_bytes;
    int64_t spare = promised - local_bytes;
    if (cluster_groups > 0) {
        limits->max_cluster_groups = (int)(cluster_groups / 2);
    } else if (spare < 0) {
        limits->local_bytes = (size_t)promised;
    } else if (spare < promised / 32) {
        /* Most drivers need only a few bytes, and giving up no more than that may keep the plan's shape. */
        limits->local_bytes = (size_t)(promised - 4 * spare - 64);
    } else {
        size_t stated = executable_report(&plan->executable).max_items;
        limits->local_bytes = (size_t)min64((int64_t)limits->local_bytes, promised);
        limits->max_items = stated > 0 ? (int)stated : (int)(items / 2);
    }
    return limits->max_items > 0;
}

static fft_status build_within_limits(plan_builder *b)
{
    device_limits *limits = &b->terms.limits;
    fft_status status = attempt(b);
    for (int attempts = 1; status == FFT_ERROR_DEVICE && attempts < MAX_ATTEMPTS; attempts++) {
        if (!ask_for_less(limits, b->plan))
            break;
        trace("planning again for %d work-items and %zu bytes of local memory, because %s", limits->max_items,
              limits->local_bytes, error_message());
        status = attempt(b);
    }
    return status;
}

/* No model foresees all of a compiler's spills. After a costly one, this tries once for a plan that needs
 * fewer registers, and keeps whichever spills less. */
static fft_status build_what_the_device_runs(plan_builder *b)
{
    device_limits *limits = &b->terms.limits;
    fft_status status = build_within_limits(b);
    if (status != FFT_OK || !executable_has_costly_spill(&b->plan->executable, limits->family))
        return status;

    size_t spilled = executable_report(&b->plan->executable).spilled_bytes;
    limits->has_spilled = true;
    trace("planning again for fewer registers, because %zu bytes were spilled", spilled);
    if (attempt(b) == FFT_OK && executable_report(&b->plan->executable).spilled_bytes < spilled)
        return FFT_OK;
    limits->has_spilled = false;
    return attempt(b);
}

/* Host arrays go to the device whole, or in chunks that are halved until they fit. */
static fft_status build_for_host_arrays(plan_builder *b, size_t piece_bytes)
{
    device_plan *plan = b->plan;
    const problem *p = &plan->base.problem;
    fft_status status;
    do {
        b->lacks_room = false;
        host_arrays_arrange(&plan->host, &b->terms.problem, p, &b->terms.budget, &plan->executable.context,
                            piece_bytes);
        /* The device's copy of a host array is ours to destroy. */
        b->terms.options.may_destroy_input |= plan->host.are_copied;
        status = build_what_the_device_runs(b);
    } while (b->lacks_room && host_arrays_shrink(&plan->host, p));
    return status;
}

/* Copies a host array to the device, unless it is NULL. */
static fft_status hold(device_plan *plan, buffer_role role, const void *element_0)
{
    const device_context *c = &plan->executable.context;
    byte_span span = plan->footprint.spans[role];
    if (!element_0 || span_bytes(span) == 0)
        return FFT_OK;
    plan->held[role].offset = span.before;
    plan->base.info.device_bytes += span_bytes(span);
    return c->driver->allocate(c, &plan->held[role].buffer, span_bytes(span),
                               (const char *)element_0 - span.before);
}

/* The coefficients of a plan for host arrays travel with each call's chunks instead. */
static fft_status hold_given_arrays(device_plan *plan, bool is_for_host)
{
    const problem *p = &plan->base.problem;
    plan->has_callbacks = p->callbacks != NULL;
    fft_status status = p->callbacks ? hold(plan, BUFFER_USER, p->callbacks->user_data) : FFT_OK;
    plan->host.user_data = plan->held[BUFFER_USER].buffer;
    for (coefficient_role role = 0; status == FFT_OK && !is_for_host && role < COEFFICIENT_ROLE_COUNT; role++)
        status = hold(plan, buffer_of_coefficients(role), p->fusion.coefficients[role].values);
    return status;
}

static void count_memory(device_plan *plan)
{
    const schedule *s = &plan->schedule;
    fft_info *info = &plan->base.info;
    info->host_bytes += sizeof *plan + arena_bytes(&s->memory);
    info->device_bytes += s->scratch_bytes;
    for (int i = 0; i < s->launch_count; i++)
        info->device_bytes += s->launches[i].table_bytes;
    transfer_ring_count_memory(&plan->host.ring, info);
}

static fft_status describe(const plan_builder *b)
{
    device_plan *plan = b->plan;
    char check[200];
    const char *obstacle = b->check.not_checked;
    snprintf(check, sizeof check, "%s%s%s%s%s",
             b->was_wrong ? "a second choice, as the first gave wrong results\n" : "",
             plan->executable.is_plain ? "built without optimising, as the optimised kernels were wrong\n"
                                       : "",
             obstacle ? "not checked: " : "", obstacle ? obstacle : "", obstacle ? "\n" : "");
    const chunking *c = &plan->host.ring.chunks;
    char chunks[80] = "";
    if (c->count > 1)
        snprintf(chunks, sizeof chunks, "%" PRId64 " chunks of %" PRId64 " bytes, each:\n", c->count,
                 c->bytes);
    if (asprintf(&plan->description, "%s\n%s%s%s", plan->device.name, check, chunks,
                 plan->schedule.description) < 0) {
        plan->description = NULL;
        return FAIL(FFT_ERROR_MEMORY, "out of host memory while planning");
    }
    plan->base.description = plan->description;
    return FFT_OK;
}

static schedule_terms first_terms(const device_plan *plan, const fft_options *options,
                                  const plan_overrides *overrides)
{
    return (schedule_terms){
        .problem = plan->base.problem,
        .limits = overrides->limits ? *overrides->limits : plan->device.limits,
        .options = {.algorithm = options->algorithm,
                    .may_destroy_input = options->may_destroy_input,
                    .steering = overrides->steering,
                    .style = overrides->style,
                    .is_specialised = options->effort == FFT_EFFORT_MEASURE},
        .budget = {.device = &plan->device, .limit = options->device_memory_limit},
    };
}

/* A style is never checked, since some leave the arithmetic out in order to time the rest. */
static bool wants_self_check(const device_plan *plan, const fft_options *options,
                             const plan_overrides *overrides)
{
    if (overrides->style || options->self_check == FFT_SELF_CHECK_OFF)
        return false;
    return options->self_check == FFT_SELF_CHECK_ON || !plan->device.limits.dialect->is_trusted;
}

/* Everything that follows the opening of the device. */
static fft_status complete(plan_builder *b, const fft_options *options, const plan_overrides *overrides)
{
    device_plan *plan = b->plan;
    const problem *p = &plan->base.problem;
    b->terms = first_terms(plan, options, overrides);
    if (p->precision == FFT_F64 && !b->terms.limits.has_fp64)
        return FAIL(FFT_ERROR_UNSUPPORTED,
                    "%s has no double precision; use FFT_F32, or another device or backend",
                    plan->device.name);
    /* This must come before any failure for lack of room. That would lead to streaming, whose smaller
     * problems might each suit the algorithm although the whole does not. */
    fft_status status = schedule_check_algorithm(p, options->algorithm);
    if (status != FFT_OK)
        return status;

    b->checks_itself = wants_self_check(plan, options, overrides);
    bool is_for_host = plan->base.methods == &host_methods;
    b->terms.budget.held_bytes = is_for_host ? 0 : p->fusion.held_bytes;
    plan->executable.schedule = &plan->schedule;
    status = is_for_host ? build_for_host_arrays(b, overrides->piece_bytes) : build_what_the_device_runs(b);
    if (status != FFT_OK)
        return status;
    plan->writes_input = b->terms.options.may_destroy_input;

    /* A plan with callbacks is never tuned, because they may need data that only the caller can supply.
     * Nor is one with twiddles, which the keys of wisdom do not describe. */
    if (options->effort == FFT_EFFORT_MEASURE && !p->callbacks && p->twiddles.order == 0) {
        tune(&plan->schedule, &plan->executable, &b->terms, options->measure_seconds, overrides->rig);
        plan->footprint = footprint_with_scratch(&b->terms.problem, &plan->schedule);
    }
    status = hold_given_arrays(plan, is_for_host);
    plan->base.problem.callbacks = NULL; /* they are the caller's, and last only while planning */
    if (status == FFT_OK && is_for_host)
        status = host_arrays_allocate(&plan->host, &plan->executable, &plan->footprint, &b->terms.budget);
    count_memory(plan);
    return status == FFT_OK ? describe(b) : status;
}

fft_status device_plan_make(fft_plan_t **made, const problem *p, const fft_options *options,
                            const plan_target *target, bool *lacks_room)
{
    static const plan_overrides no_overrides;
    *made = NULL;
    *lacks_room = false;
    device_plan *plan = malloc(sizeof *plan);
    if (!plan)
        return FAIL(FFT_ERROR_MEMORY, "out of host memory while planning");
    *plan = (device_plan){
        .base = {.methods = target->is_for_queues ? &queue_methods : &host_methods,
                 .backend = target->driver->backend,
                 .problem = *p},
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };

    plan_builder builder = {.plan = plan, .plan_reference = target->plan_reference};
    fft_status status = target->is_for_queues ? open_device_of_queue(plan, target->driver, target->queue)
                                              : open_listed_device(plan, target->driver, options->device);
    if (status == FFT_OK)
        status = complete(&builder, options, target->overrides ? target->overrides : &no_overrides);
    *lacks_room = builder.lacks_room;
    if (status == FFT_OK)
        *made = &plan->base;
    else
        destroy(&plan->base);
    return status;
}
