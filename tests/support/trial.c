/* Reads a trial's line, and runs it. */
#include "tests/support/trial.h"

#include "libfft/api/planning.h"
#include "libfft/base/integer.h"
#include "libfft/problem/convolution.h"
#include "tests/support/cuda/client.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const device_driver *tested_driver(void)
{
    const char *name = getenv("FFT_TEST_DRIVER");
    if (!name || !*name || strcmp(name, "opencl") == 0)
        return &opencl_driver;
    if (strcmp(name, "cuda") == 0)
        return &cuda_driver;
    fprintf(stderr, "FFT_TEST_DRIVER must be opencl or cuda, not \"%s\"\n", name);
    exit(2);
}

const device_driver *trial_driver(const trial *t)
{
    return t->options.backend == FFT_BACKEND_CUDA ? &cuda_driver : tested_driver();
}

bool trial_fault(const trial *t, const char *fault)
{
    fprintf(stderr, "FAULT: %s\n    %stests/replay '%s'\n", fault,
            tested_driver() == &cuda_driver ? "FFT_TEST_DRIVER=cuda " : "", t->line);
    return false;
}

static const char *value_of(const char *word, const char *key)
{
    size_t length = strlen(key);
    return strncmp(word, key, length) == 0 && word[length] == '=' ? word + length + 1 : NULL;
}

/* True if `text` is exactly `count` numbers between commas. */
static bool read_numbers(const char *text, int64_t *numbers, int count)
{
    for (int i = 0; text && i < count; i++) {
        char *end;
        numbers[i] = strtoll(text, &end, 10);
        text = end != text && numbers[i] >= 0 && *end == (i + 1 < count ? ',' : '\0') ? end + 1 : NULL;
    }
    return text != NULL;
}

static bool read_flag(trial *t, const char *word)
{
    if (strcmp(word, "fftw") == 0)
        t->options.backend = FFT_BACKEND_FFTW;
    else if (strcmp(word, "opencl") == 0)
        t->options.backend = tested_driver()->backend;
    else if (strcmp(word, "queue") == 0)
        t->options.backend = tested_driver()->backend, t->on_queue = true;
    else if (strcmp(word, "cuda") == 0)
        t->options.backend = FFT_BACKEND_CUDA;
    else if (strcmp(word, "stream") == 0)
        t->options.backend = FFT_BACKEND_CUDA, t->on_queue = true;
    else if (strcmp(word, "contiguous") == 0)
        t->options.algorithm = FFT_ALGORITHM_CONTIGUOUS;
    else if (strcmp(word, "measure") == 0)
        t->options.effort = FFT_EFFORT_MEASURE, t->options.measure_seconds = 0.5;
    else if (strcmp(word, "destroy") == 0)
        t->options.may_destroy_input = true;
    else if (strcmp(word, "given") == 0)
        t->timing = AT_EACH_CALL;
    else if (strcmp(word, "replaced") == 0)
        t->timing = AT_BOTH;
    else if (strcmp(word, "wide") == 0)
        t->steer.wide_indices = true;
    else if (strcmp(word, "flush") == 0)
        t->where.flush = true;
    else if (strcmp(word, "reversed") == 0)
        t->where.reversed = true;
    else
        return false;
    return true;
}

static bool read_solver(trial *t, const char *name)
{
    /* A convolution has the error of an awkward length, whatever length it is forced on. */
    if (!t->convolution.rank && (strstr(name, "bluestein") || strstr(name, "rader")))
        t->bound = any_length_error_bound(&t->problem);
    for (int i = 0; solver_name(i); i++)
        if (strcmp(solver_name(i), name) == 0)
            t->steer.solver = solver_name(i);
    return t->steer.solver != NULL;
}

static bool read_setting(trial *t, const char *word)
{
    int64_t number;
    if (read_numbers(value_of(word, "threads"), &number, 1))
        t->options.threads = (int)number;
    else if (read_numbers(value_of(word, "runs"), &number, 1))
        t->options.expected_runs = number;
    else if (read_numbers(value_of(word, "items"), &number, 1))
        t->device.max_items = (int)number;
    else if (read_numbers(value_of(word, "local"), &number, 1))
        t->device.local_bytes = (size_t)number;
    else if (read_numbers(value_of(word, "units"), &number, 1))
        t->device.compute_units = (int)number;
    else if (read_numbers(value_of(word, "piece"), &number, 1))
        t->piece_bytes = (size_t)round_up(number, 16);
    else if (read_numbers(value_of(word, "limit"), &number, 1))
        t->options.device_memory_limit = (size_t)number;
    else if (read_numbers(value_of(word, "seed"), &number, 1))
        t->seed = (uint64_t)number;
    else if (read_numbers(value_of(word, "lag"), &number, 1))
        t->steer.pipeline_bytes = (double)number;
    else if (value_of(word, "solver"))
        return read_solver(t, value_of(word, "solver"));
    else if (value_of(word, "family"))
        return (t->device.family = device_family_named(value_of(word, "family"))) != NULL;
    else
        return read_numbers(value_of(word, "skew"), t->where.skew, ARRAY_COUNT);
    return true;
}

/* NULL for a part that says nothing. */
static const void *unless_zero(const void *part, size_t bytes)
{
    static const request_parts zeros;
    return memcmp(part, &zeros, bytes) == 0 ? NULL : part;
}

static fft_problem problem_with(fft_problem p, const request_parts *parts)
{
    p.load = unless_zero(&parts->load, sizeof parts->load);
    p.store = unless_zero(&parts->store, sizeof parts->store);
    return p;
}

static fft_convolution convolution_with(fft_convolution c, const request_parts *parts)
{
    c.load = unless_zero(&parts->load, sizeof parts->load);
    c.store = unless_zero(&parts->store, sizeof parts->store);
    c.filter_form = unless_zero(&parts->filter_form, sizeof parts->filter_form);
    return c;
}

fft_problem trial_problem(const trial *t)
{
    return problem_with(t->problem, &t->parts);
}

fft_convolution trial_convolution(const trial *t)
{
    return convolution_with(t->convolution, &t->parts);
}

static bool read_problem(trial *t, const char *words)
{
    if (notation_is_convolution(words)) {
        if (notation_parse_convolution(&t->convolution, &t->parts, words) ||
            fft_convolution_bytes(&t->convolution, NULL, NULL))
            return false;
        t->bound = convolution_error_bound(&t->convolution);
    } else {
        if (notation_parse(&t->problem, &t->parts, words) || fft_problem_bytes(&t->problem, NULL, NULL))
            return false;
        t->bound = error_bound(&t->problem);
    }
    t->problem = problem_with(t->problem, &(request_parts){0});
    t->convolution = convolution_with(t->convolution, &(request_parts){0});
    return true;
}

bool trial_parse(trial *t, const char *line)
{
    *t = (trial){0};
    if (snprintf(t->line, sizeof t->line, "%s", line) >= LINE_BYTES)
        return trial_fault(t, "the line is too long");
    char copy[LINE_BYTES], *rest = memcpy(copy, t->line, sizeof copy);
    if (!read_problem(t, strsep(&rest, "|")))
        return trial_fault(t, fft_last_error());

    for (const char *word; (word = strsep(&rest, " "));)
        if (*word && !read_flag(t, word) && !read_setting(t, word))
            return trial_fault(t, "a word after the bar is not a setting");
    if (t->on_queue && t->options.backend == FFT_BACKEND_CUDA)
        t->options.location = FFT_ON_CUDA;
    return true;
}

/* NULL if the driver has no device. */
static const device_context *context_of_driver(const device_driver *driver)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static device_context of_opencl, of_cuda;
    device_context *context = driver == &cuda_driver ? &of_cuda : &of_opencl;
    const device_info *device;
    pthread_mutex_lock(&lock);
    bool is_open = context->handle || (device_find(&device, driver, NULL, FFT_F32) == FFT_OK &&
                                       device_shared_context(context, device) == FFT_OK);
    pthread_mutex_unlock(&lock);
    return is_open ? context : NULL;
}

const device_context *shared_context(void)
{
    return context_of_driver(tested_driver());
}

cl_command_queue shared_queue(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static cl_command_queue queue;
    const device_context *context = context_of_driver(&opencl_driver);
    pthread_mutex_lock(&lock);
    if (!queue && context)
        queue = clCreateCommandQueue(context->handle, context->device, 0, NULL);
    pthread_mutex_unlock(&lock);
    return queue;
}

static bool enter_cuda(void)
{
    const device_context *context = context_of_driver(&cuda_driver);
    return context && has_cuda() && cu.cuCtxSetCurrent(context->handle) == CUDA_OK;
}

plan_target trial_target(const trial *t, const plan_overrides *overrides)
{
    plan_target target = {.driver = trial_driver(t), .is_for_queues = t->on_queue, .overrides = overrides};
    if (t->on_queue && target.driver == &cuda_driver)
        enter_cuda();
    else if (t->on_queue)
        target.queue = shared_queue();
    return target;
}

device_limits made_up_h100(const kernel_dialect *dialect)
{
    return (device_limits){.family = &hopper_family,
                           .local_bytes = hopper_family.unreported_local_bytes,
                           .max_items = 1024,
                           .compute_units = 132,
                           .has_fp64 = true,
                           .dialect = dialect,
                           .max_cluster_groups = dialect->has_clusters ? MAX_CLUSTER_GROUPS : 0};
}

device_limits trial_limits(const trial *t, device_limits real)
{
    const device_limits *made_up = &t->device;
    if (made_up->family)
        real.family = made_up->family;
    if (made_up->dialect)
        real.dialect = made_up->dialect;
    if (made_up->compute_units)
        real.compute_units = made_up->compute_units;
    if (made_up->max_items)
        real.max_items = (int)min64(real.max_items, made_up->max_items);
    if (made_up->local_bytes && made_up->local_bytes < real.local_bytes)
        real.local_bytes = made_up->local_bytes;
    return real;
}

/* A trial's request, with the coefficients that it gives when planning. */
typedef struct {
    request_parts parts;
    fft_problem problem;
    fft_convolution convolution;
    coefficient_array coefficients[COEFFICIENT_ARRAY_COUNT];
} planning_request;

static void planning_request_open(planning_request *r, const trial *t)
{
    *r = (planning_request){.parts = t->parts};
    r->problem = problem_with(t->problem, &r->parts);
    r->convolution = convolution_with(t->convolution, &r->parts);
    const fft_convolution *c = &r->convolution;
    for (side which = SIDE_IN; which <= SIDE_OUT && t->timing != AT_EACH_CALL; which++) {
        fft_problem p = c->rank ? convolution_side(c, which) : r->problem;
        r->coefficients[which] = random_multiplier(&p, which, t->seed + (t->timing == AT_BOTH));
    }
    r->parts.load.multiplier_values = r->coefficients[ARRAY_IN_MULTIPLIER].origin;
    r->parts.store.multiplier_values = r->coefficients[ARRAY_OUT_MULTIPLIER].origin;
    if (c->rank && t->timing == WHEN_PLANNING) {
        void *taps = random_filter(c, t->seed);
        r->coefficients[ARRAY_FILTER] = stored_filter(c, taps);
        free(taps);
    }
}

static void planning_request_close(planning_request *r)
{
    for (int array = 0; array < COEFFICIENT_ARRAY_COUNT; array++)
        free(r->coefficients[array].start);
}

static fft_status canonical_problem(const planning_request *r, problem *p)
{
    return r->convolution.rank
               ? problem_from_convolution(p, &r->convolution, r->coefficients[ARRAY_FILTER].origin)
               : problem_from_request(p, &r->problem);
}

bool trial_schedule(const trial *t, device_limits real, schedule *made)
{
    problem p = {0};
    device_limits limits = trial_limits(t, real);
    schedule_options options = {t->options.algorithm, t->options.may_destroy_input, &t->steer,
                                .is_specialised = t->options.effort == FFT_EFFORT_MEASURE};
    planning_request r;
    planning_request_open(&r, t);
    bool has_failed = canonical_problem(&r, &p) || schedule_make(made, &p, &limits, &options);
    planning_request_close(&r);
    convolution_free(p.convolution);
    return !has_failed || trial_fault(t, fft_last_error());
}

static fft_status plan_publicly(const planning_request *r, fft_plan_t **plan, const fft_options *options,
                                cl_command_queue queue)
{
    const fft_convolution *c = &r->convolution;
    const void *filter = r->coefficients[ARRAY_FILTER].origin;
    if (queue)
        return c->rank ? fft_plan_convolution_opencl(plan, c, filter, options, queue)
                       : fft_plan_opencl(plan, &r->problem, options, queue);
    return c->rank ? fft_plan_convolution(plan, c, filter, options) : fft_plan(plan, &r->problem, options);
}

/* Through the public calls, unless there are overrides. */
static fft_status plan_with(const trial *t, fft_plan_t **plan, const plan_overrides *overrides)
{
    plan_target target = trial_target(t, overrides);
    planning_request r;
    planning_request_open(&r, t);
    fft_status status;
    if (!overrides)
        status = plan_publicly(&r, plan, &t->options, target.queue);
    else if (r.convolution.rank)
        status =
            plan_convolution(plan, &r.convolution, r.coefficients[ARRAY_FILTER].origin, &t->options, &target);
    else
        status = plan_transform(plan, &r.problem, &t->options, &target);
    planning_request_close(&r);
    return status;
}

static fft_status plan_on_device(const trial *t, fft_plan_t **plan)
{
    const device_info *device;
    fft_status status = device_find(&device, trial_driver(t), NULL, FFT_F32);
    if (status != FFT_OK)
        return status;
    device_limits limits = trial_limits(t, device->limits);
    bool is_made_up =
        t->device.family || t->device.compute_units || t->device.max_items || t->device.local_bytes;
    const steering *s = &t->steer;
    bool is_steered = s->solver || s->wide_indices || s->pipeline_bytes;

    plan_overrides overrides = {.limits = &limits, .steering = s, .piece_bytes = t->piece_bytes};
    return plan_with(t, plan, is_made_up || is_steered || t->piece_bytes ? &overrides : NULL);
}

fft_status trial_try_plan(const trial *t, fft_plan_t **plan)
{
    *plan = NULL;
    return t->options.backend == trial_driver(t)->backend ? plan_on_device(t, plan)
                                                          : plan_with(t, plan, NULL);
}

fft_plan_t *trial_plan(const trial *t)
{
    fft_plan_t *plan;
    fft_backend wanted = t->options.backend;
    if (trial_try_plan(t, &plan) != FFT_OK)
        trial_fault(t, fft_last_error());
    else if (wanted != FFT_BACKEND_AUTO && fft_plan_backend(plan) != wanted)
        trial_fault(t, "the plan is on another backend");
    /* If only an optimised build is wrong, the compiler is to blame. Otherwise the generator may be. */
    else if (strstr(fft_plan_describe(plan), "second choice"))
        trial_fault(t, "the first plan failed its self-check, however it was built");
    else
        return plan;
    fft_destroy(plan);
    return NULL;
}

/* Returns all zero if the trial's calls do not bring that array. */
static coefficient_array brought_array(const trial *t, const sample *s, int array)
{
    return t->timing == WHEN_PLANNING ? (coefficient_array){0} : s->coefficients[array];
}

/* A CPU device works on the regions themselves, so a stray access meets their inaccessible neighbours. */
static bool execute_on_queue(const trial *t, fft_plan_t *plan, const sample *s)
{
    cl_command_queue queue = shared_queue();
    cl_context context;
    cl_mem memory[ARRAY_COUNT] = {0};
    size_t offsets[ARRAY_COUNT] = {0};
    cl_int error = clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    for (int array = 0; array < ARRAY_COUNT && !error; array++) {
        const region *r = &s->arrays[array];
        if (!r->start)
            continue;
        offsets[array] = (size_t)((char *)r->origin - r->start);
        if (array >= ARRAY_OUT && r->start == s->arrays[array - ARRAY_OUT].start)
            error = clRetainMemObject(memory[array] = memory[array - ARRAY_OUT]);
        else
            memory[array] = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, r->bytes, r->start, &error);
    }

    cl_mem brought[COEFFICIENT_ARRAY_COUNT] = {0};
    size_t brought_offsets[COEFFICIENT_ARRAY_COUNT] = {0};
    for (int array = 0; array < COEFFICIENT_ARRAY_COUNT && !error; array++) {
        coefficient_array a = brought_array(t, s, array);
        if (!a.start)
            continue;
        brought[array] =
            clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, a.bytes, a.start, &error);
        brought_offsets[array] = (size_t)((char *)a.origin - a.start);
    }

    fft_buffers buffers = {.in = memory[ARRAY_IN],
                           .in_imag = memory[ARRAY_IN_IMAG],
                           .out = memory[ARRAY_OUT],
                           .out_imag = memory[ARRAY_OUT_IMAG],
                           .in_offset = offsets[ARRAY_IN],
                           .in_imag_offset = offsets[ARRAY_IN_IMAG],
                           .out_offset = offsets[ARRAY_OUT],
                           .out_imag_offset = offsets[ARRAY_OUT_IMAG],
                           .in_multiplier = brought[ARRAY_IN_MULTIPLIER],
                           .out_multiplier = brought[ARRAY_OUT_MULTIPLIER],
                           .filter = brought[ARRAY_FILTER],
                           .in_multiplier_offset = brought_offsets[ARRAY_IN_MULTIPLIER],
                           .out_multiplier_offset = brought_offsets[ARRAY_OUT_MULTIPLIER],
                           .filter_offset = brought_offsets[ARRAY_FILTER]};
    fft_status status = error ? FFT_OK : fft_enqueue(plan, queue, &buffers, 0, NULL, NULL);

    for (int array = 0; array < ARRAY_COUNT; array++) {
        if (!memory[array])
            continue;
        const region *r = &s->arrays[array];
        if (!error)
            error = clEnqueueReadBuffer(queue, memory[array], CL_TRUE, 0, r->bytes, r->start, 0, NULL, NULL);
        clReleaseMemObject(memory[array]);
    }
    for (int array = 0; array < COEFFICIENT_ARRAY_COUNT; array++)
        if (brought[array])
            clReleaseMemObject(brought[array]);
    if (status != FFT_OK)
        return trial_fault(t, fft_last_error());
    return !error || trial_fault(t, "OpenCL failed to make or read a buffer");
}

static bool execute_on_stream(const trial *t, fft_plan_t *plan, const sample *s)
{
    void *stream;
    if (!enter_cuda() || cu.cuStreamCreate(&stream, CUDA_STREAM_NON_BLOCKING) != CUDA_OK)
        return trial_fault(t, "CUDA failed to make a stream");
    device_sample copy;
    cuda_result result = device_sample_open(&copy, s);
    if (result == CUDA_OK)
        result = device_sample_upload(&copy);
    if (result == CUDA_OK && t->timing != WHEN_PLANNING)
        result = device_sample_add_coefficients(&copy);
    fft_status status = result == CUDA_OK ? fft_enqueue_cuda(plan, stream, &copy.buffers) : FFT_OK;
    if (result == CUDA_OK)
        result = cu.cuStreamSynchronize(stream);
    if (result == CUDA_OK)
        result = device_sample_download(&copy);
    device_sample_close(&copy);
    cu.cuStreamDestroy(stream);
    if (status == FFT_OK)
        status = cuda_status(result, "run the trial");
    return status == FFT_OK || trial_fault(t, fft_last_error());
}

bool trial_execute(const trial *t, fft_plan_t *plan, sample *s)
{
    if (t->on_queue)
        return (trial_driver(t) == &cuda_driver ? execute_on_stream : execute_on_queue)(t, plan, s);
    void *in = s->arrays[ARRAY_IN].origin, *in_imag = s->arrays[ARRAY_IN_IMAG].origin;
    void *out = s->arrays[ARRAY_OUT].origin, *out_imag = s->arrays[ARRAY_OUT_IMAG].origin;
    fft_status status;
    if (t->timing != WHEN_PLANNING)
        status = fft_execute_arrays(
            plan, &(fft_arrays){in, in_imag, out, out_imag,
                                .in_multiplier = s->coefficients[ARRAY_IN_MULTIPLIER].origin,
                                .out_multiplier = s->coefficients[ARRAY_OUT_MULTIPLIER].origin,
                                .filter = s->coefficients[ARRAY_FILTER].origin});
    else if (in_imag || out_imag)
        status = fft_execute_split(plan, in, in_imag, out, out_imag);
    else
        status = fft_execute(plan, in, out);
    return status == FFT_OK || trial_fault(t, fft_last_error());
}

void trial_open_sample(const trial *t, sample *s)
{
    fft_problem p = trial_problem(t);
    fft_convolution c = trial_convolution(t);
    if (c.rank)
        sample_open_convolution(s, &c, t->seed, &t->where);
    else
        sample_open_seeded(s, &p, t->seed, &t->where);
    s->bound = t->bound;
    s->may_destroy_input = t->options.may_destroy_input;
}

bool trial_judge(const trial *t, fft_plan_t *plan, double *error)
{
    sample s;
    trial_open_sample(t, &s);
    uint64_t seeds = t->seed;
    bool is_right;
    do {
        sample_fill(&s, random_next(&seeds));
        is_right = trial_execute(t, plan, &s) && (sample_judge(&s) || trial_fault(t, s.fault));
    } while (is_right && !sample_is_conclusive(&s));
    if (error)
        *error = sample_error(&s);
    sample_close(&s);
    return is_right;
}

bool trial_passes(const char *line)
{
    trial t;
    fft_plan_t *plan = trial_parse(&t, line) ? trial_plan(&t) : NULL;
    bool is_right = plan && trial_judge(&t, plan, NULL);
    fft_destroy(plan);
    return is_right;
}
