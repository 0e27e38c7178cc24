/* Passes that hand a slab on through a cluster's local memory. They run on CUDA: on a GPU that has clusters,
 * or on the mock. */
#include "tests/support/draw.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEERED "stream family=hopper solver=cluster"

/* The work-groups of the schedule's largest cluster, or 0. */
static int largest_cluster(const trial *t, device_limits limits)
{
    schedule s;
    assert_true(trial_schedule(t, limits, &s));
    int largest = 0;
    for (int i = 0; i < s.launch_count; i++)
        largest = (int)max64(largest, s.launches[i].demand.cluster_groups);
    schedule_free(&s);
    return largest;
}

static double estimated_seconds(const trial *t, device_limits limits)
{
    schedule s;
    assert_true(trial_schedule(t, limits, &s));
    double seconds = s.seconds;
    schedule_free(&s);
    return seconds;
}

static void need_clusters(void)
{
    const device_info *device = device_at(&cuda_driver, 0);
    if (!device || !device->limits.max_cluster_groups)
        skip();
}

TEST(only_a_measured_family_gets_them_and_only_through_cuda)
{
    trial t = trial_of("2^15 batch=2048 | stream");
    assert_true(largest_cluster(&t, made_up_h100(&cuda_dialect)) > 0);
    device_limits other = made_up_h100(&cuda_dialect);
    other.dialect = &nvidia_opencl_dialect;
    assert_int_equal(largest_cluster(&t, other), 0);
    other = made_up_h100(&cuda_dialect);
    other.family = &blackwell_family;
    assert_int_equal(largest_cluster(&t, other), 0);
}

/* The search skips solvers that cannot win, and must not take the pipeline for one of those. */
TEST(allowing_them_never_raises_the_estimate)
{
    static const char *const problems[] = {"c2r 512x512 batch=512", "r2c 256x256x256 batch=8",
                                           "r2c 2^16 batch=2048",   "48000 batch=1398",
                                           "2^17 batch=512",        "f64 2^16 batch=512"};
    device_limits without = made_up_h100(&cuda_dialect);
    without.max_cluster_groups = 0;
    for (int i = 0; i < COUNT_OF(problems); i++) {
        trial t = trial_of("%s | stream", problems[i]);
        expect(estimated_seconds(&t, made_up_h100(&cuda_dialect)) <= estimated_seconds(&t, without));
    }
}

TEST(they_keep_to_the_size_that_the_device_allows)
{
    trial t = trial_of("2^14 batch=2048 | " STEERED);
    device_limits limits = made_up_h100(&cuda_dialect);
    for (limits.max_cluster_groups = 16; limits.max_cluster_groups > 1; limits.max_cluster_groups /= 2)
        assert_in_range(largest_cluster(&t, limits), 2, limits.max_cluster_groups);
    assert_int_equal(largest_cluster(&t, limits), 0);
}

TEST(every_kind_of_slab_gives_the_right_result)
{
    need_clusters();
    static const char *const problems[] = {
        "2^13 batch=3",
        "f64 6000 backward inplace",
        "64x64 batch=2 in=split out=blocked3",
        "20x18x14 inplace",
        "r2c 2^13 batch=2",
        "f64 c2r 6000",
        "r2c 100x90 inplace",
        "c2r 100x90",
        "dct2 60x70",
        "20011",
        "1024x37 axes=0 inplace", /* its last strip is short */
        "128x64 load.type=f16 load.order=centred store.type=f16 store.multiplier=real",
        "real causal 2x3x4096 axes=2 filter=1x3x4096",
        "circular 64x96 filter=5x5",
    };
    for (int i = 0; i < COUNT_OF(problems); i += is_thorough() ? 1 : 2) {
        trial t = trial_of("%s | " STEERED " units=132", problems[i]);
        expect(largest_cluster(&t, made_up_h100(&cuda_dialect)) > 0 || trial_fault(&t, "it has no cluster"));
        check("%s", t.line);
    }
}

/* The batch is long, so the check runs only its head. */
TEST(the_self_check_passes_a_right_cluster_and_finds_a_wrong_one)
{
    need_clusters();
    bool is_on_mock = strstr(device_at(&cuda_driver, 0)->name, "Mock");
    for (int is_wrong = 0; is_wrong <= is_on_mock; is_wrong++) {
        trial t = trial_of("2^12 batch=140 %s | " STEERED, is_wrong ? "backward" : "");
        t.options.self_check = FFT_SELF_CHECK_ON;
        if (is_wrong)
            setenv("MOCK_NVRTC_MISCOMPILES", "1", 1);
        fft_plan_t *plan;
        assert_int_equal(trial_try_plan(&t, &plan), FFT_OK);
        unsetenv("MOCK_NVRTC_MISCOMPILES");
        assert_non_null(strstr(fft_plan_describe(plan), "cluster"));
        assert_int_equal(strstr(fft_plan_describe(plan), "without optimising") != NULL, is_wrong);
        expect(trial_judge(&t, plan, NULL));
        fft_destroy(plan);
    }
}

/* Draws problems until one can have a cluster. */
static void draw_clustered(char line[LINE_BYTES], uint64_t seed, int bits, fft_backend backend)
{
    (void)backend;
    for (uint64_t state = random_next(&seed);;) {
        request_parts parts;
        notation words;
        if (one_in(&state, 5)) {
            fft_convolution c = draw_fused_convolution(&state, bits, &parts);
            words = notation_of_convolution(&c);
        } else {
            fft_problem p =
                one_in(&state, 3) ? draw_fused_problem(&state, bits, &parts) : draw_problem(&state, bits);
            words = notation_of(&p);
        }
        snprintf(line, LINE_BYTES, "%s | " STEERED " units=132%s", words.chars,
                 one_in(&state, 6) ? " wide" : "");
        trial t = trial_of("%s", line);
        if (largest_cluster(&t, made_up_h100(&cuda_dialect)) > 0)
            return;
    }
}

TEST(random_problems_in_clusters)
{
    need_clusters();
    check_drawn_trials(draw_clustered, FFT_BACKEND_CUDA, is_thorough() ? 60 : 6, 15);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_measured_family_gets_them_and_only_through_cuda),
        cmocka_unit_test(allowing_them_never_raises_the_estimate),
        cmocka_unit_test(they_keep_to_the_size_that_the_device_allows),
        cmocka_unit_test(every_kind_of_slab_gives_the_right_result),
        cmocka_unit_test(the_self_check_passes_a_right_cluster_and_finds_a_wrong_one),
        cmocka_unit_test(random_problems_in_clusters),
    };
    return RUN_TESTS(tests, argc, argv);
}
