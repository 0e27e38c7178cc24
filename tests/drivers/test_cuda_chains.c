/* Chains of transforms that each take the output of the one before, on a GPU or on the mock. They keep the
 * norm, so any slip lasts to the end. */
#include "tests/drivers/cuda_job.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    trial t;
    fft_plan_t *plan;
    void *stream, *start, *arrays[2];
    size_t bytes;
    float *expected, *found;
} chain;

static void chain_restart(const chain *c)
{
    assert_cuda(cuMemcpyDtoDAsync(c->arrays[0], c->start, c->bytes, c->stream));
}

static fft_cuda_buffers link_of(const chain *c, int link)
{
    int turn = c->t.problem.in_place ? 0 : 1;
    return (fft_cuda_buffers){.in = c->arrays[link & turn], .out = c->arrays[(link + 1) & turn]};
}

static void chain_enqueue(const chain *c, int link)
{
    fft_cuda_buffers buffers = link_of(c, link);
    assert_ok(fft_enqueue_cuda(c->plan, c->stream, &buffers));
}

/* Profiled kernels run strictly one after the other, so they give the expected bits. */
static void chain_open(chain *c, const char *line, int links)
{
    *c = (chain){.t = trial_of("scale=ortho %s", line), .stream = new_stream()};
    c->plan = plan_of(&c->t);
    assert_true(!c->t.steer.solver || strstr(fft_plan_describe(c->plan), c->t.steer.solver));
    assert_ok(fft_problem_bytes(&c->t.problem, &c->bytes, NULL));
    c->expected = allocate((int64_t)c->bytes, 1);
    c->found = allocate((int64_t)c->bytes, 1);
    for (size_t i = 0; i < c->bytes / sizeof(float); i++)
        c->found[i] = (float)(random_next(&c->t.seed) % 1000);
    c->start = new_memory(c->bytes);
    c->arrays[0] = new_memory(c->bytes);
    c->arrays[1] = new_memory(c->bytes);
    assert_int_equal(copy_to_device(c->start, c->found, c->bytes), CUDA_OK);
    chain_restart(c);
    for (int link = 0; link < links; link++) {
        fft_profile_t *profile;
        fft_cuda_buffers buffers = link_of(c, link);
        assert_ok(fft_profile_enqueue_cuda(&profile, c->plan, c->stream, &buffers));
        fft_profile_destroy(profile);
    }
    assert_int_equal(copy_to_host(c->expected, c->arrays[0], c->bytes), CUDA_OK);

    /* Four transforms bring the data back, and `links` is a multiple of four. */
    int64_t wrong = 0;
    for (size_t i = 0; i < c->bytes / sizeof(float); i++)
        wrong += !(c->expected[i] > c->found[i] - 0.25f && c->expected[i] < c->found[i] + 0.25f);
    expect(wrong == 0 || trial_fault(&c->t, "a chain does not bring the data back"));
}

static void chain_compare(const chain *c)
{
    assert_cuda(cuStreamSynchronize(c->stream));
    assert_int_equal(copy_to_host(c->found, c->arrays[0], c->bytes), CUDA_OK);
    expect(memcmp(c->found, c->expected, c->bytes) == 0 || trial_fault(&c->t, "a chain gave other bits"));
}

static void chain_check_as_graph(const chain *c, int links)
{
    size_t nodes;
    begin_capture(c->stream);
    chain_restart(c);
    for (int link = 0; link < links; link++)
        chain_enqueue(c, link);
    void *instance = end_capture(c->stream, &nodes);
    assert_cuda(cuGraphLaunch(instance, c->stream));
    chain_compare(c);
    assert_cuda(cuGraphExecDestroy(instance));
}

static void chain_close(chain *c)
{
    fft_destroy(c->plan);
    assert_cuda(cuMemFree(c->start));
    assert_cuda(cuMemFree(c->arrays[0]));
    assert_cuda(cuMemFree(c->arrays[1]));
    assert_cuda(cuStreamDestroy(c->stream));
    free(c->expected);
    free(c->found);
}

/* Each chain has a stream, and all run at once. */
static void check_chains(const char *const *lines, int count, int links, int repeats)
{
    chain *chains = test_calloc((size_t)count, sizeof *chains), *end = chains + count;
    for (int i = 0; i < count; i++)
        chain_open(&chains[i], lines[i], links);
    for (int64_t repeat = variable("FFT_TEST_REPEATS", cuda_mock ? 1 : repeats); repeat > 0; repeat--) {
        for (chain *c = chains; c < end; c++) {
            chain_restart(c);
            for (int link = 0; link < links; link++)
                chain_enqueue(c, link);
        }
        for (chain *c = chains; c < end; c++)
            chain_compare(c);
    }
    for (chain *c = chains; c < end; c++) {
        chain_check_as_graph(c, links);
        chain_close(c);
    }
    test_free(chains);
}

/* With programmatic dependent launch a kernel starts before the last has ended, so faults are races. */
TEST(chains_of_dependent_transforms_repeat_bit_for_bit)
{
    need_cuda();
    static const char *const lines[] = {ONE_KERNEL, WITH_SCRATCH,
                                        "2^14 batch=3 | stream family=hopper solver=pipeline lag=262144"};
    check_chains(lines, COUNT_OF(lines), cuda_mock ? 4 : 40, 20);
}

/* These last long enough for the next kernel to be waiting on the device. */
TEST(large_chains_and_pipelines_repeat_bit_for_bit)
{
    need_cuda();
    static const char *const lines[] = {
        "4096 batch=1000 | stream", "2^20 | stream", "2^16 batch=160 | stream",
        "65537 batch=80 inplace | stream",
        "2^14 batch=11 inplace | stream family=hopper solver=pipeline lag=262144"};
    if (cuda_mock)
        skip();
    check_chains(lines, COUNT_OF(lines), 40, 20);
}

/* The plans compete for the device, so each cluster's work-groups drift apart in ever new ways. */
TEST(clusters_repeat_bit_for_bit_under_load)
{
    need_cuda();
    static const char *const lines[] = {"2^15 batch=70 | stream solver=cluster",
                                        "2^16 batch=40 inplace | stream solver=cluster",
                                        "256x256 batch=40 | stream solver=cluster",
                                        "44100 batch=50 | stream solver=cluster",
                                        "32x32x32 batch=70 inplace | stream solver=cluster",
                                        "4096x500 axes=0 | stream solver=cluster"};
    const device_info *device = device_at(&cuda_driver, 0);
    if (!device->limits.family->uses_clusters)
        skip();
    check_chains(lines, COUNT_OF(lines), 4, 1000);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chains_of_dependent_transforms_repeat_bit_for_bit),
        cmocka_unit_test(large_chains_and_pipelines_repeat_bit_for_bit),
        cmocka_unit_test(clusters_repeat_bit_for_bit_under_load),
    };
    return RUN_TESTS(tests, argc, argv);
}
