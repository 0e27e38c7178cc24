/* fft_enqueue_cuda with the caller's contexts, streams, pointers and graphs, on a GPU or on the mock. */
#include "tests/drivers/cuda_job.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* A plan, a stream, and data. */
typedef struct {
    fft_plan_t *plan;
    void *stream;
    cuda_job job;
    fft_cuda_buffers *buffers;
} fixture;

static void fixture_open(fixture *f, const char *line)
{
    trial t = trial_of("%s", line);
    *f = (fixture){.plan = plan_here(&t), .stream = new_stream(), .buffers = &f->job.copy.buffers};
    cuda_job_open(&f->job, &t);
}

static void fixture_close(fixture *f)
{
    fft_destroy(f->plan);
    cuda_job_close(&f->job);
    assert_cuda(cuStreamDestroy(f->stream));
}

static void finish_and_judge(cuda_job *j, void *stream)
{
    assert_cuda(cuStreamSynchronize(stream));
    cuda_job_judge(j);
}

static void *current_context(void)
{
    void *context;
    assert_cuda(cuCtxGetCurrent(&context));
    return context;
}

/* Returns the mode that the thread had, and leaves it with CUDA's default. */
static int take_capture_mode(void)
{
    int mode = CUDA_CAPTURE_MODE_GLOBAL;
    assert_cuda(cuThreadExchangeStreamCaptureMode(&mode));
    return mode;
}

TEST(every_stream_of_the_context_will_do)
{
    need_cuda();
    fixture f;
    fixture_open(&f, WITH_SCRATCH);
    assert_true(fft_plan_scratch_bytes(f.plan) > 0);
    void *const streams[] = {f.stream, NULL, CUDA_STREAM_LEGACY, CUDA_STREAM_PER_THREAD, f.stream};
    for (int i = 0; i < COUNT_OF(streams); i++)
        cuda_job_run(&f.job, f.plan, streams[i]);
    fixture_close(&f);
}

TEST(a_thread_with_no_context_gets_the_primary_one_and_keeps_none)
{
    void *primary = need_cuda();
    fixture f;
    fixture_open(&f, WITH_SCRATCH);
    void *const streams[] = {f.stream, NULL, CUDA_STREAM_PER_THREAD};
    for (int i = 0; i < COUNT_OF(streams); i++) {
        cuda_job_refill(&f.job);
        assert_cuda(cuCtxSetCurrent(NULL));
        fft_plan_t *plan = plan_here(&f.job.t);
        assert_null(current_context());
        assert_ok(fft_enqueue_cuda(plan, streams[i], f.buffers));
        assert_null(current_context());
        fft_destroy(plan);
        assert_null(current_context());
        assert_cuda(cuCtxSetCurrent(primary));
        finish_and_judge(&f.job, streams[i]);
    }
    fixture_close(&f);
}

TEST(a_plan_belongs_to_the_context_that_was_current)
{
    void *primary = need_cuda(), *own;
    int devices;
    assert_cuda(cuDeviceGetCount(&devices));
    fixture first, second;
    fixture_open(&first, WITH_SCRATCH);
    assert_cuda(cuCtxCreate(&own, 0, devices - 1));
    fixture_open(&second, WITH_SCRATCH);
    assert_non_null(strstr(fft_plan_describe(second.plan), fft_cuda_device_name(devices - 1)));
    cuda_job_run(&second.job, second.plan, NULL);

    assert_refused(fft_enqueue_cuda(first.plan, second.stream, first.buffers), FFT_ERROR_ARGUMENT,
                   "another context");
    assert_refused(fft_enqueue_cuda(second.plan, first.stream, second.buffers), FFT_ERROR_ARGUMENT,
                   "another context");
    assert_refused(fft_enqueue_cuda(first.plan, NULL, first.buffers), FFT_ERROR_ARGUMENT, "another context");
    if (cuda_mock) /* whose devices cannot reach each other */
        assert_refused(fft_enqueue_cuda(second.plan, NULL, first.buffers), FFT_ERROR_ARGUMENT,
                       "another device");

    /* None of these runs in the current context. */
    assert_ok(fft_enqueue_cuda(first.plan, first.stream, first.buffers));
    check("512 batch=5 inplace | cuda contiguous");
    assert_ptr_equal(current_context(), own);
    assert_int_equal(take_capture_mode(), CUDA_CAPTURE_MODE_GLOBAL);

    fixture_close(&second);
    assert_cuda(cuCtxDestroy(own));
    assert_ptr_equal(current_context(), primary);
    finish_and_judge(&first.job, first.stream);
    fixture_close(&first);
}

static void check_refused(const fixture *f, const void *in, void *out, const char *cause)
{
    fft_status status = fft_enqueue_cuda(f->plan, f->stream, &(fft_cuda_buffers){.in = in, .out = out});
    expect(is_refusal(status, FFT_ERROR_ARGUMENT, cause));
}

TEST(bad_pointers_are_refused_and_nothing_is_enqueued)
{
    need_cuda();
    enum { BYTES = 64 * 40 * 8, ROOM = 2 << 20 };
    fixture f;
    fixture_open(&f, ONE_KERNEL);
    char *memory = new_memory(ROOM), *freed = new_memory(ROOM), *on_host = malloc(BYTES);
    void *out = f.buffers->out;
    assert_cuda(cuMemFree(freed));
    int64_t launches = cuda_mock ? cuda_mock->launches : 0;

    check_refused(&f, NULL, out, "in is NULL");
    check_refused(&f, memory, NULL, "out is NULL");
    check_refused(&f, memory + 2, out, "in is misaligned");
    check_refused(&f, memory, memory, "not in place");
    check_refused(&f, memory, memory + BYTES - 8, "overlap");
    int reaches_any_memory;
    assert_cuda(cuDeviceGetAttribute(&reaches_any_memory, CUDA_DEVICE_PAGEABLE_MEMORY_ACCESS, 0));
    if (!reaches_any_memory) {
        check_refused(&f, on_host, out, "in is host memory");
        check_refused(&f, memory, freed, "was freed");
    }
    if (cuda_mock) /* a GPU may have another allocation there */
        check_refused(&f, memory + ROOM - BYTES + 8, out, "in is too small");
    assert_refused(fft_enqueue_cuda(f.plan, f.stream, NULL), FFT_ERROR_ARGUMENT, "buffers is NULL");
    assert_refused(fft_enqueue_cuda(NULL, f.stream, f.buffers), FFT_ERROR_ARGUMENT, "plan is NULL");
    assert_refused(fft_enqueue_cuda(f.plan, f.stream, &(fft_cuda_buffers){.reserved[6] = 1}),
                   FFT_ERROR_ARGUMENT, "reserved[6]");

    assert_true(!cuda_mock || cuda_mock->launches == launches);
    cuda_job_run(&f.job, f.plan, f.stream);
    free(on_host);
    assert_cuda(cuMemFree(memory));
    fixture_close(&f);
}

TEST(a_negative_stride_must_stay_in_the_allocation)
{
    need_mock();
    fixture f;
    fixture_open(&f, "2x64 axes=1 istrides=-64,1 | stream");
    char *memory = new_memory(4096);
    check_refused(&f, memory + 63 * 8, f.buffers->out, "negative strides reach 512 bytes");
    cuda_job_run(&f.job, f.plan, f.stream);
    assert_cuda(cuMemFree(memory));
    fixture_close(&f);
}

TEST(managed_and_mapped_memory_will_do)
{
    need_cuda();
    trial t = trial_of(ONE_KERNEL);
    fft_plan_t *plan = plan_here(&t);
    sample s;
    trial_open_sample(&t, &s);
    sample_fill(&s, 1);
    size_t bytes;
    void *managed, *mapped;
    assert_ok(fft_problem_bytes(&t.problem, &bytes, NULL));
    assert_cuda(cuMemAllocManaged(&managed, bytes, CUDA_ATTACH_GLOBAL));
    assert_cuda(cuMemHostAlloc(&mapped, bytes, 0));
    memcpy(managed, s.arrays[ARRAY_IN].origin, bytes);
    assert_ok(fft_enqueue_cuda(plan, NULL, &(fft_cuda_buffers){.in = managed, .out = mapped}));
    assert_cuda(cuStreamSynchronize(NULL));
    memcpy(s.arrays[ARRAY_OUT].origin, mapped, bytes);
    expect(sample_judge(&s) || trial_fault(&t, s.fault));
    assert_cuda(cuMemFree(managed));
    assert_cuda(cuMemFreeHost(mapped));
    sample_close(&s);
    fft_destroy(plan);
}

TEST(a_pointer_needs_only_a_scalars_alignment)
{
    need_cuda();
    check(ONE_KERNEL " skew=1,0,0,0");
    check("f64 r2c 64 batch=9 | stream skew=2,0,1,0");
    fixture f;
    fixture_open(&f, WITH_SCRATCH);
    char *scratch = new_memory(fft_plan_scratch_bytes(f.plan) + sizeof(float));
    f.buffers->scratch = scratch + sizeof(float);
    cuda_job_run(&f.job, f.plan, f.stream);
    assert_cuda(cuMemFree(scratch));
    fixture_close(&f);
}

/* Holds a stream back until it is opened. It gives way after a while, so that a call which waits fails its
 * test and does not hang. */
typedef struct {
    sem_t opened;
    _Atomic bool has_given_way;
} gate;

static void hold(void *data)
{
    gate *g = data;
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += 10;
    g->has_given_way = sem_timedwait(&g->opened, &limit) != 0;
}

/* A failed assertion may leave the stream held, so the gate is not on the stack. */
static gate *close_gate(void *stream)
{
    static gate gates[8];
    static int count;
    gate *g = &gates[count++];
    sem_init(&g->opened, 0, 0);
    assert_cuda(cuLaunchHostFunc(stream, hold, g));
    return g;
}

static void open_gate(gate *g)
{
    sem_post(&g->opened);
    if (!expect(!g->has_given_way))
        print_error("something waited for a stream that was held back\n");
}

static bool stays_busy(void *stream)
{
    for (int i = 0; i < 50; i++) {
        if (cu.cuStreamQuery(stream) != CUDA_NOT_READY)
            return false;
        usleep(1000);
    }
    return true;
}

/* The first call also has to allocate the plan's scratch. */
TEST(enqueueing_never_waits_and_streams_take_turns_with_the_scratch)
{
    need_cuda();
    fixture f, other;
    fixture_open(&f, WITH_SCRATCH);
    fixture_open(&other, WITH_SCRATCH);
    gate *g = close_gate(f.stream);
    assert_ok(fft_enqueue_cuda(f.plan, f.stream, f.buffers));
    assert_ok(fft_enqueue_cuda(f.plan, other.stream, other.buffers));
    expect(stays_busy(other.stream));
    open_gate(g);
    finish_and_judge(&other.job, other.stream);
    finish_and_judge(&f.job, f.stream);
    fixture_close(&other);
    fixture_close(&f);
}

TEST(a_call_with_its_own_scratch_waits_for_no_other_stream)
{
    need_cuda();
    fixture f, other;
    fixture_open(&f, WITH_SCRATCH);
    fixture_open(&other, WITH_SCRATCH);
    other.buffers->scratch = new_memory(fft_plan_scratch_bytes(f.plan));
    gate *g = close_gate(f.stream);
    assert_ok(fft_enqueue_cuda(f.plan, f.stream, f.buffers));
    assert_ok(fft_enqueue_cuda(f.plan, other.stream, other.buffers));
    assert_cuda(cuStreamSynchronize(other.stream));
    open_gate(g);
    cuda_job_judge(&other.job);
    finish_and_judge(&f.job, f.stream);
    assert_cuda(cuMemFree(other.buffers->scratch));
    fixture_close(&other);
    fixture_close(&f);
}

static void *open_gate_soon(void *g)
{
    usleep(200000);
    open_gate(g);
    return NULL;
}

/* One has scratch and tables; the other has only its kernel to lose. */
TEST(a_plan_may_be_destroyed_while_its_work_is_held_back)
{
    need_cuda();
    static const char *const lines[] = {WITH_SCRATCH, "2 batch=300 | stream"};
    for (int i = 0; i < COUNT_OF(lines); i++) {
        fixture f;
        fixture_open(&f, lines[i]);
        gate *g = close_gate(f.stream);
        assert_ok(fft_enqueue_cuda(f.plan, f.stream, f.buffers));
        pthread_t opener;
        assert_int_equal(pthread_create(&opener, NULL, open_gate_soon, g), 0);
        fft_destroy(f.plan);
        f.plan = NULL;
        pthread_join(opener, NULL);
        finish_and_judge(&f.job, f.stream);
        fixture_close(&f);
    }
}

typedef struct {
    void *context, *stream;
    fft_plan_t *plan;
    cuda_job job;
} worker;

static void *run_worker(void *data)
{
    worker *w = data;
    expect(cu.cuCtxSetCurrent(w->context) == CUDA_OK);
    for (int round = 0; round < 8; round++)
        cuda_job_run(&w->job, w->plan, round % 2 ? w->stream : CUDA_STREAM_PER_THREAD);
    return NULL;
}

TEST(threads_share_a_plan_and_its_scratch)
{
    void *context = need_cuda();
    trial t = trial_of(WITH_SCRATCH);
    fft_plan_t *plan = plan_here(&t);
    static worker workers[4];
    pthread_t threads[COUNT_OF(workers)];
    for (int i = 0; i < COUNT_OF(workers); i++) {
        workers[i] = (worker){.context = context, .stream = new_stream(), .plan = plan};
        cuda_job_open(&workers[i].job, &t);
        assert_int_equal(pthread_create(&threads[i], NULL, run_worker, &workers[i]), 0);
    }
    for (int i = 0; i < COUNT_OF(workers); i++) {
        pthread_join(threads[i], NULL);
        cuda_job_close(&workers[i].job);
        assert_cuda(cuStreamDestroy(workers[i].stream));
    }
    fft_destroy(plan);
}

/* Ends the capture, and replays it beside plain calls of the same plan. */
static void check_replays(fixture *f, size_t extra_nodes)
{
    size_t nodes;
    void *instance = end_capture(f->stream, &nodes), *other_stream = new_stream();
    assert_int_equal(nodes, (size_t)runtime_plan_schedule(f->plan)->launch_count + extra_nodes);
    cuda_job beside;
    cuda_job_open(&beside, &f->job.t);
    for (int round = 0; round < 3; round++) {
        cuda_job_refill(&f->job);
        cuda_job_refill(&beside);
        assert_cuda(cuGraphLaunch(instance, f->stream));
        assert_ok(fft_enqueue_cuda(f->plan, other_stream, &beside.copy.buffers));
        finish_and_judge(&f->job, f->stream);
        finish_and_judge(&beside, other_stream);
    }
    cuda_job_close(&beside);
    assert_cuda(cuGraphExecDestroy(instance));
    assert_cuda(cuStreamDestroy(other_stream));
}

TEST(a_graph_replays_a_call_with_any_scratch)
{
    need_cuda();
    fixture f;
    fixture_open(&f, WITH_SCRATCH);
    size_t bytes = fft_plan_scratch_bytes(f.plan);
    /* The second time, the plan's own scratch has been in use. */
    for (int round = 0; round < 2; round++) {
        begin_capture(f.stream);
        expect(is_ok(fft_enqueue_cuda(f.plan, f.stream, f.buffers)));
        check_replays(&f, 2);
    }

    f.buffers->scratch = new_memory(bytes);
    begin_capture(f.stream);
    expect(is_ok(fft_enqueue_cuda(f.plan, f.stream, f.buffers)));
    check_replays(&f, 0);
    assert_cuda(cuMemFree(f.buffers->scratch));

    begin_capture(f.stream);
    expect(cu.cuMemAllocAsync(&f.buffers->scratch, bytes, f.stream) == CUDA_OK &&
           is_ok(fft_enqueue_cuda(f.plan, f.stream, f.buffers)) &&
           cu.cuMemFreeAsync(f.buffers->scratch, f.stream) == CUDA_OK);
    check_replays(&f, 2);
    fixture_close(&f);
}

/* The odd pointer makes the call itself compile. */
TEST(planning_and_compiling_do_not_disturb_a_capture)
{
    need_cuda();
    trial t = trial_of("60 batch=20 | stream skew=1,0,0,0");
    fixture f = {.stream = new_stream(), .buffers = &f.job.copy.buffers};
    cuda_job_open(&f.job, &t);
    begin_capture(f.stream);
    expect(is_ok(fft_plan(&f.plan, &t.problem, &t.options)) &&
           is_ok(fft_enqueue_cuda(f.plan, f.stream, f.buffers)));
    fft_profile_t *profile;
    expect(is_refusal(fft_profile_enqueue_cuda(&profile, f.plan, f.stream, f.buffers), FFT_ERROR_ARGUMENT,
                      "capturing"));
    expect(take_capture_mode() == CUDA_CAPTURE_MODE_GLOBAL);
    check_replays(&f, 0);
    fixture_close(&f);
}

TEST(a_profile_has_each_kernel_in_order_and_waits_for_them)
{
    need_cuda();
    fixture f;
    fixture_open(&f, WITH_SCRATCH);
    fft_profile_t *profile;
    assert_ok(fft_profile_enqueue_cuda(&profile, f.plan, f.stream, f.buffers));
    cuda_job_judge(&f.job);
    int count = 0;
    uint64_t latest = 0;
    for (const fft_step *step; (step = fft_profile_step(profile, count)); count++) {
        assert_true(step->kind == FFT_STEP_KERNEL && step->start_ns < step->end_ns);
        assert_true(count ? step->start_ns >= latest : step->start_ns == 0);
        latest = step->end_ns;
    }
    assert_int_equal(count, runtime_plan_schedule(f.plan)->launch_count);
    fft_profile_destroy(profile);
    assert_refused(fft_profile_enqueue_cuda(&profile, f.plan, f.stream, NULL), FFT_ERROR_ARGUMENT, "buffers");
    assert_null(profile);
    assert_refused(fft_profile_enqueue_cuda(NULL, f.plan, f.stream, f.buffers), FFT_ERROR_ARGUMENT,
                   "profile");
    fixture_close(&f);
}

TEST(an_empty_batch_needs_no_arrays)
{
    need_cuda();
    trial t = trial_of("16 batch=0 | stream");
    fft_plan_t *plan = plan_here(&t);
    fft_profile_t *profile;
    assert_ok(fft_enqueue_cuda(plan, NULL, &(fft_cuda_buffers){0}));
    assert_ok(fft_profile_enqueue_cuda(&profile, plan, NULL, &(fft_cuda_buffers){0}));
    assert_null(fft_profile_step(profile, 0));
    fft_profile_destroy(profile);
    fft_destroy(plan);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_stream_of_the_context_will_do),
        cmocka_unit_test(a_thread_with_no_context_gets_the_primary_one_and_keeps_none),
        cmocka_unit_test(a_plan_belongs_to_the_context_that_was_current),
        cmocka_unit_test(bad_pointers_are_refused_and_nothing_is_enqueued),
        cmocka_unit_test(a_negative_stride_must_stay_in_the_allocation),
        cmocka_unit_test(managed_and_mapped_memory_will_do),
        cmocka_unit_test(a_pointer_needs_only_a_scalars_alignment),
        cmocka_unit_test(enqueueing_never_waits_and_streams_take_turns_with_the_scratch),
        cmocka_unit_test(a_call_with_its_own_scratch_waits_for_no_other_stream),
        cmocka_unit_test(a_plan_may_be_destroyed_while_its_work_is_held_back),
        cmocka_unit_test(threads_share_a_plan_and_its_scratch),
        cmocka_unit_test(a_graph_replays_a_call_with_any_scratch),
        cmocka_unit_test(planning_and_compiling_do_not_disturb_a_capture),
        cmocka_unit_test(a_profile_has_each_kernel_in_order_and_waits_for_them),
        cmocka_unit_test(an_empty_batch_needs_no_arrays),
    };
    return RUN_TESTS(tests, argc, argv);
}
