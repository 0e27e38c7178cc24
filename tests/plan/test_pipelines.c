/* Several passes in one launch. Its work-groups wait for each other, so a fault would be a race: these tests
 * repeat plans that run at the same time, and compare every bit. */
#include "tests/support/queue.h"

#include <string.h>

/* A lag of two slabs, so that even a small batch goes round the ring. */
#define STEERED "| queue family=hopper solver=pipeline lag=262144"

static bool is_pipelined(const trial *t, device_limits limits)
{
    schedule s;
    assert_true(trial_schedule(t, limits, &s));
    bool found = strstr(s.description, "pipeline") != NULL;
    schedule_free(&s);
    return found;
}

TEST(only_a_verified_family_under_its_own_compiler_gets_them)
{
    trial t = trial_of("2^16 batch=1024 | queue");
    device_limits h100 = made_up_h100(&nvidia_opencl_dialect), other = h100;
    assert_true(is_pipelined(&t, h100));
    other.dialect = &portable_opencl_dialect;
    assert_false(is_pipelined(&t, other));
    other = h100;
    other.family = &ampere_family;
    assert_false(is_pipelined(&t, other));
}

static const char compare_source[] = "__kernel void compare(__global const uint *a, __global const uint *b,\n"
                                     "                      __global uint *differences)\n"
                                     "{\n"
                                     "    if (a[get_global_id(0)] != b[get_global_id(0)])\n"
                                     "        atomic_inc(differences);\n"
                                     "}\n";

typedef struct {
    trial trial;
    cl_command_queue queue;
    fft_plan_t *plan;
    job job;
    cl_mem before, first; /* the output's buffer, before any run and after the first */
} runner;

static cl_mem copy_of_output(const runner *r)
{
    cl_mem copy = new_buffer(r->queue, CL_MEM_READ_WRITE, r->job.out_bytes, NULL);
    assert_int_equal(
        clEnqueueCopyBuffer(r->queue, r->job.buffers.out, copy, 0, 0, r->job.out_bytes, 0, NULL, NULL),
        CL_SUCCESS);
    return copy;
}

static void runner_open(runner *r, cl_context context, const char *line)
{
    r->trial = trial_of("%s", line);
    r->queue = new_queue(context, 0);
    device_limits limits = trial_limits(&r->trial, the_device()->limits);
    plan_overrides overrides = {.limits = &limits, .steering = &r->trial.steer};
    assert_int_equal(plan_transform(&r->plan, &r->trial.problem, NULL, OPENCL_TARGET(r->queue, &overrides)),
                     FFT_OK);
    assert_non_null(strstr(fft_plan_describe(r->plan), "pipeline"));
    job_open(&r->job, &r->trial, r->queue, 0, 0);
    r->before = copy_of_output(r);
    assert_int_equal(fft_enqueue(r->plan, r->queue, &r->job.buffers, 0, NULL, NULL), FFT_OK);
    r->first = copy_of_output(r);
}

static void runner_restore(const runner *r)
{
    assert_int_equal(
        clEnqueueCopyBuffer(r->queue, r->before, r->job.buffers.out, 0, 0, r->job.out_bytes, 0, NULL, NULL),
        CL_SUCCESS);
}

static void runner_compare(const runner *r, cl_kernel compare)
{
    size_t words = r->job.out_bytes / sizeof(cl_uint);
    assert_int_equal(clSetKernelArg(compare, 0, sizeof(cl_mem), &r->first), CL_SUCCESS);
    assert_int_equal(clSetKernelArg(compare, 1, sizeof(cl_mem), &r->job.buffers.out), CL_SUCCESS);
    assert_int_equal(clEnqueueNDRangeKernel(r->queue, compare, 1, NULL, &words, NULL, 0, NULL, NULL),
                     CL_SUCCESS);
    assert_int_equal(clFlush(r->queue), CL_SUCCESS);
}

/* Judges one more run against the reference. */
static void runner_close(runner *r)
{
    runner_restore(r);
    job_start(&r->job, r->plan, r->queue, NULL);
    job_finish(&r->job);
    fft_destroy(r->plan);
    clReleaseMemObject(r->before);
    clReleaseMemObject(r->first);
    clReleaseCommandQueue(r->queue);
}

static void repeat_at_once(const char *const *lines, int count, int64_t repeats)
{
    cl_command_queue queue = queue_in_new_context();
    cl_program program =
        clCreateProgramWithSource(context_of(queue), 1, (const char *[]){compare_source}, NULL, NULL);
    assert_int_equal(clBuildProgram(program, 0, NULL, "", NULL, NULL), CL_SUCCESS);
    cl_kernel compare = clCreateKernel(program, "compare", NULL);
    cl_uint differences = 0;
    cl_mem counted = new_buffer(queue, CL_MEM_COPY_HOST_PTR, sizeof differences, &differences);
    assert_int_equal(clSetKernelArg(compare, 2, sizeof(cl_mem), &counted), CL_SUCCESS);

    runner *runners = test_calloc((size_t)count, sizeof(runner));
    for (int i = 0; i < count; i++)
        runner_open(&runners[i], context_of(queue), lines[i]);
    for (int64_t repeat = 0; repeat < repeats; repeat++) {
        for (runner *r = runners; r < runners + count; r++) {
            runner_restore(r);
            assert_int_equal(fft_enqueue(r->plan, r->queue, &r->job.buffers, 0, NULL, NULL), FFT_OK);
            runner_compare(r, compare);
        }
    }
    for (int i = 0; i < count; i++)
        runner_close(&runners[i]);
    assert_int_equal(
        clEnqueueReadBuffer(queue, counted, CL_TRUE, 0, sizeof differences, &differences, 0, NULL, NULL),
        CL_SUCCESS);
    assert_int_equal(differences, 0);

    test_free(runners);
    clReleaseMemObject(counted);
    clReleaseKernel(compare);
    clReleaseProgram(program);
    release_queue_and_context(queue);
}

/* Powers of two only: PoCL miscompiles guarded stores between barriers that only some groups reach. */
TEST(small_pipelines_repeat_bit_for_bit)
{
    need_opencl();
    static const char *const lines[] = {"2^14 batch=11 " STEERED, "2^14 batch=11 inplace " STEERED,
                                        "128x128 batch=5 " STEERED};
    repeat_at_once(lines, COUNT_OF(lines), variable("FFT_TEST_REPEATS", 20));
}

TEST(the_devices_own_pipelines_repeat_bit_for_bit)
{
    need_opencl();
    static const char *const lines[] = {"2^16 batch=160 | queue",
                                        "f64 2^14 batch=300 inplace | queue",
                                        "65537 batch=80 | queue",
                                        "r2c 512x512 batch=90 | queue",
                                        "c2r 512x512 batch=90 | queue solver=pipeline",
                                        "44100 batch=250 | queue"};
    if (!the_device()->limits.family->pipeline_bytes)
        skip();
    repeat_at_once(lines, COUNT_OF(lines), variable("FFT_TEST_REPEATS", 1000));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_verified_family_under_its_own_compiler_gets_them),
        cmocka_unit_test(small_pipelines_repeat_bit_for_bit),
        cmocka_unit_test(the_devices_own_pipelines_repeat_bit_for_bit),
    };
    return RUN_TESTS(tests, argc, argv);
}
