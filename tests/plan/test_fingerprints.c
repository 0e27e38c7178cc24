/* Wisdom names a tuned plan by its cost noise, its seed and its fingerprint. It stays valid only while the
 * planner and the generator make the same schedule of these as the release that wrote it did. */
#include "libfft/runtime/tuning/wisdom_key.h"
#include "tests/support/queue.h"
#include "tests/support/support.h"

#include <inttypes.h>
#include <libfft/wisdom.h>

/* Each is drawn with its index as the seed. */
static const double cost_noises[] = {0, 0.3, 0.7};

/* These came from the first release, for a made-up H100. Between them they use every solver but buffered and
 * filtering. Never update one: a change here means that users lose their tuned plans. */
static const struct {
    const char *problem;
    uint64_t fingerprints[COUNT_OF(cost_noises)];
} released[] = {
    {"f32 c2c 4096 batch=1000", {0xe175b16cb0ad7203, 0xe175b16cb0ad7203, 0x67aea8abf957eabb}},
    {"f32 c2c 2^16 batch=256 inplace", {0xf3ed1ccac665598c, 0xf3ed1ccac665598c, 0xb740e32b383098fd}},
    {"f64 c2c 2^22", {0xd7e8e15b7d4774cc, 0xcd8fe8cfcc7c04b7, 0xbe47007fb3173e55}},
    {"f32 c2c 160x160x160 batch=3", {0x3a0d9fa69ec2bb1e, 0x69e37fdee00e2335, 0x69e37fdee00e2335}},
    {"f32 c2c 1009 batch=500", {0xa571a30c9ac14532, 0xea0a9172fdd10a43, 0x0ec4338dd8954e33}},
    {"f32 c2c 10007 batch=50 in=split", {0x8105700a2c9e6b88, 0x659ffa8c111e8df7, 0xfca630cb0a020e71}},
    {"f32 r2c 2^20", {0x3fb90da647b1ff83, 0x960007d015b33919, 0x45efcbf737860501}},
    {"f64 c2r 480x640 batch=2", {0x7d27e86e62090d93, 0x90e8958cbbd3ac14, 0xe0153bd08da8e721}},
    {"f32 r2c 375 batch=2000", {0x57d3a02289f2bbd8, 0x6c1022893a15bfed, 0xde3bdbac909c5389}},
    {"f32 dct2 256x256 batch=8", {0x00f2767215637d54, 0x5e6282593fc69559, 0xe704c31872bade04}},
};

static uint64_t specialised_fingerprint(const trial *t, device_limits limits)
{
    trial measured = *t;
    measured.options.effort = FFT_EFFORT_MEASURE;
    schedule s;
    assert_true(trial_schedule(&measured, limits, &s));
    uint64_t fingerprint = schedule_fingerprint(&s);
    schedule_free(&s);
    return fingerprint;
}

static int next_number(void)
{
    static int count;
    return count++;
}

static bool is_descending(int first, int second)
{
    return first > second;
}

TEST(tuning_draws_the_plans_that_the_first_release_drew)
{
    /* A kernel's values are numbered as they are made, and C lets a compiler evaluate a call's arguments in
     * any order. The fingerprints are from GCC on x86-64, which starts with the last. */
    if (!is_descending(next_number(), next_number()))
        skip();
    device_limits h100 = made_up_h100(&nvidia_opencl_dialect);
    h100.family = hopper_family.earlier;
    for (int i = 0; i < COUNT_OF(released); i++) {
        for (int draw = 0; draw < COUNT_OF(cost_noises); draw++) {
            trial t = trial_of("%s | queue", released[i].problem);
            t.steer = (steering){.cost_noise = cost_noises[draw], .seed = (uint64_t)draw};
            uint64_t found = specialised_fingerprint(&t, h100);
            if (!expect(found == released[i].fingerprints[draw]))
                print_error("%s, draw %d: the fingerprint is now %016" PRIx64 "\n", t.line, draw, found);
        }
    }
}

/* The first release wrote every stride into its kernels, so a measured plan must still do that. */
TEST(a_measured_plan_has_its_strides_in_its_text)
{
    trial t = trial_of("f32 c2c 8x50 axes=0 | queue");
    schedule estimated;
    assert_true(trial_schedule(&t, the_device()->limits, &estimated));
    assert_true(estimated.launches[0].shape.count > 0);
    schedule_free(&estimated);

    /* With no wisdom and no time to try a candidate, the plan is the one that the cost model chose. */
    fft_wisdom_forget();
    t.options.effort = FFT_EFFORT_MEASURE;
    t.options.measure_seconds = 1e-9;
    fft_plan_t *plan = plan_of(&t);
    const schedule *measured = runtime_plan_schedule(plan);
    assert_int_equal(measured->launches[0].shape.count, 0);
    assert_int_equal(schedule_fingerprint(measured), specialised_fingerprint(&t, the_device()->limits));
    fft_destroy(plan);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tuning_draws_the_plans_that_the_first_release_drew),
        cmocka_unit_test(a_measured_plan_has_its_strides_in_its_text),
    };
    return RUN_TESTS(tests, argc, argv);
}
