/* fft-calibrate's fit, on made-up times that come from the cost model itself with other constants. */
#include "libfft/plan/cost.h"
#include "libfft/plan/steering.h"
#include "libfft/problem/convolution.h"
#include "measurements/calibrate/fit.h"
#include "measurements/calibrate/problems.h"
#include "measurements/tool.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { PROBLEMS = 100, PLANS = 5 };

static device_limits limits = {.local_bytes = 48 << 10,
                               .max_items = 1024,
                               .compute_units = 100,
                               .has_fp64 = true,
                               .dialect = &portable_opencl_dialect};

static sample made_up_sample(const device_family *truth)
{
    static observation observations[PROBLEMS * PLANS];
    sample s = {.observations = observations};
    limits.family = truth;
    for (int number = 0; number < PROBLEMS; number++) {
        problem p;
        notation words = draw_problem_words((uint64_t)number + 1, 1 << 24, true);
        assert_int_equal(problem_from_words(&p, &words, words.chars), FFT_OK);
        for (uint64_t seed = 0; seed < PLANS; seed++) {
            schedule plan;
            schedule_options options = {.steering = &(steering){.cost_noise = 0.5, .seed = seed}};
            assert_int_equal(schedule_make(&plan, &p, &limits, &options), FFT_OK);
            observation *o = &observations[s.count++];
            *o = (observation){.problem = number, .is_whole_plan = true};
            for (; o->launch_count < plan.launch_count && o->launch_count < MAX_TIMED_LAUNCHES;
                 o->launch_count++) {
                o->demands[o->launch_count] = plan.launches[o->launch_count].demand;
                o->seconds += pass_seconds(&limits, &o->demands[o->launch_count]);
            }
            schedule_free(&plan);
        }
        convolution_free(p.convolution);
    }
    return s;
}

static void the_fit_finds_an_unknown_gpu(void **state)
{
    (void)state;
    calibration truth, prior, found;
    calibration_begin(&truth, &cautious_family);
    truth.speeds.memory_rate *= 20;
    truth.speeds.cache_rate *= 25;
    truth.speeds.launch_seconds /= 3;
    truth.costs.stage_cycles *= 4;
    truth.hardware.file_registers *= 2;
    truth.family.spill_free_registers = 0;
    sample s = made_up_sample(&truth.family);

    limits.family = &cautious_family;
    assert_true(judge_constants(&s, &limits).median_error > 1);
    calibration_begin(&prior, &cautious_family);
    calibration_begin(&found, &cautious_family);
    found.family.spill_free_registers = 0;
    fit_constants(&found, &prior, &s, limits, INFINITY);
    limits.family = &found.family;
    verdict after = judge_constants(&s, &limits);
    assert_int_equal(after.problem_count, PROBLEMS / 5);
    assert_true(after.high_error < 0.03 && after.mean_regret < 1.005);
    assert_int_equal(found.hardware.file_registers, truth.hardware.file_registers);

    /* What is kept out has no say. */
    calibration again;
    for (size_t i = 0; i < s.count; i++)
        s.observations[i].seconds *= s.observations[i].problem % 5 == 4 ? 2 : 1;
    calibration_begin(&again, &cautious_family);
    again.family.spill_free_registers = 0;
    fit_constants(&again, &prior, &s, limits, INFINITY);
    assert_true(again.speeds.memory_rate == found.speeds.memory_rate);
    assert_true(fabs(judge_constants(&s, &limits).median_error - 0.5) < 0.02);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_fit_finds_an_unknown_gpu)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
