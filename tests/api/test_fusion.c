/* What libfft/fusion.h and filters as operands promise apart from accuracy: conventions, rounding, refusals
 * and scratch. test_random combines the fields, against the reference. */
#include "libfft/plan/schedule.h"
#include "tests/support/support.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_SCALARS = 32 };

typedef struct {
    const char *problem;
    double in[MAX_SCALARS], coefficients[MAX_SCALARS];
    int out_count;
    double out[MAX_SCALARS];
} answer;

#define SIGNAL             \
    {                      \
        1, 2, 4, 8, 16, 32 \
    }
#define WINDOW     \
    {              \
        1, 2, 3, 1 \
    }
#define STFT "r2c 4x4 axes=1 load.multiplier=real load.frames=2,6,-2 "
#define INNER_FRAMES 25, 0, -11, 4, 1, 0, 100, 0, -44, 16, 4, 0
#define ZERO_EDGED_FRAMES                                       \
    {                                                           \
        5, 0, -3, 2, 1, 0, INNER_FRAMES, 80, 0, 16, -64, -48, 0 \
    }

/* The results are SciPy 1.17's: of fft with fftshift, and of stft before it divides by the window's sum. */
static const answer answers[] = {
    {"5 load.order=centred store.order=centred",
     {1, 0, 2, 0, 4, 0, 8, 0, 16, 0},
     {0},
     10,
     {1.1631189606, -10.7391362307, -6.6631189606, 14.5231178822, 31, 0, -6.6631189606, -14.5231178822,
      1.1631189606, 10.7391362307}},
    {"8 load.extents=6 store.extents=4 store.order=wrapped",
     {1, 0, 2, 0, 4, 0, 8, 0, 16, 0, 32, 0},
     {0},
     8,
     {63, 0, -41.8700576851, 11.5563491861, 13, 26, -41.8700576851, -11.5563491861}},
    {"r2c 8 load.extents=6 store.extents=1 store.starts=2 store.scale=-2", SIGNAL, {0}, 2, {-26, 52}},
    {STFT, SIGNAL, WINDOW, 24, ZERO_EDGED_FRAMES},
    {STFT "load.edge=reflect",
     SIGNAL,
     WINDOW,
     24,
     {13, 0, 1, -2, 1, 0, INNER_FRAMES, 136, 0, -32, -56, -8, 0}},
    {STFT "load.edge=nearest",
     SIGNAL,
     WINDOW,
     24,
     {8, 0, -2, 0, 0, 0, INNER_FRAMES, 208, 0, -80, -32, 16, 0}},
    {STFT "load.edge=wrap",
     SIGNAL,
     WINDOW,
     24,
     {85, 0, 13, -62, -47, 0, INNER_FRAMES, 85, 0, 13, -62, -47, 0}},
    {"c2r 4x4 axes=1 scale=n store.multiplier=real store.frames=2,6,-2 store.normalise", ZERO_EDGED_FRAMES,
     WINDOW, 6, SIGNAL},
    {"r2c 2x4 axes=1 load.multiplier=real load.frames=2,6,0 store.result=power store.averaged=0",
     SIGNAL,
     WINDOW,
     3,
     {5312.5, 1164.5, 8.5}},
    {"2 store.result=magnitude", {4, 8, 1, 4}, {0}, 2, {13, 5}},
    {"real 1x4 axes=1 valid filter=2x2", {1, 2, 3, 4}, {1, 1, 1, -1}, 6, {3, 5, 7, 1, 1, 1}},
    {"real 2x3 axes=1 causal filter=2x2", {1, 2, 3, 4, 5, 6}, {1, 10, 2, 0}, 6, {1, 12, 23, 8, 10, 12}},
    /* The spectrum is that of the taps 1 and 10. */
    {"real 3 full filter=2 spectrum=4", {1, 2, 3}, {11, 0, 1, -10, -9, 0}, 4, {1, 12, 23, 30}},
};

/* Gives `coefficients` to the one multiplier or filter that the trial has, if any. */
static fft_status execute(const trial *t, fft_plan_t *plan, const void *in, const void *coefficients,
                          void *out)
{
    return fft_execute_arrays(plan,
                              &(fft_arrays){.in = in,
                                            .out = out,
                                            .in_multiplier = t->parts.load.multiplier ? coefficients : NULL,
                                            .out_multiplier = t->parts.store.multiplier ? coefficients : NULL,
                                            .filter = t->convolution.rank ? coefficients : NULL});
}

TEST(the_conventions_are_scipys)
{
    for (const char *const *backend = backends; *backend; backend++)
        for (const answer *a = answers; a < answers + COUNT_OF(answers); a++) {
            trial t = trial_of("f64 %s | %s given", a->problem, *backend);
            fft_plan_t *plan = plan_of(&t);
            double out[MAX_SCALARS] = {0};
            assert_int_equal(execute(&t, plan, a->in, a->coefficients, out), FFT_OK);
            for (int i = 0; i < MAX_SCALARS; i++)
                expect(fabs(out[i] - a->out[i]) <= (i < a->out_count ? 1e-9 : 0) ||
                       trial_fault(&t, "a wrong answer"));
            fft_destroy(plan);
        }
}

/* A real transform of length 1 copies its input, so that only the conversion shows. */
static void check_rounding(const char *type, int count, const double *in, const uint16_t *right)
{
    for (const char *const *backend = backends; *backend; backend++) {
        trial t = trial_of("f64 r2c 1 batch=%d store.type=%s | %s", count, type, *backend);
        fft_plan_t *plan = plan_of(&t);
        uint16_t out[MAX_SCALARS][2];
        assert_int_equal(fft_execute(plan, in, out), FFT_OK);
        for (int i = 0; i < count; i++)
            if (!expect(out[i][0] == right[i]))
                print_error("%s: %a became 0x%04x\n", t.line, in[i], out[i][0]);
        fft_destroy(plan);
    }
}

/* The first two are ties, which go to the even neighbour. Rounding the next two to floats would make them
 * ties. Then come the largest number, the start of infinity, and the smallest numbers. */
TEST(a_narrow_output_is_rounded_once)
{
    const double halves[] = {
        1 + 0x1p-11, 1 + 0x3p-11, 1 + 0x1p-11 + 0x1p-40, 1 + 0x3p-11 - 0x1p-40, 65519.999, 65520, -1e300,
        0x1p-24,     0x1p-25,     0x1.000000001p-25};
    check_rounding("f16", COUNT_OF(halves), halves,
                   (uint16_t[]){0x3c00, 0x3c02, 0x3c01, 0x3c01, 0x7bff, 0x7c00, 0xfc00, 1, 0, 1});
    const double brains[] = {1 + 0x1p-8, 1 + 0x3p-8, 1 + 0x1p-8 + 0x1p-40, 1 + 0x3p-8 - 0x1p-40, 0x1.fefp127,
                             0x1.ffp127, -1e300};
    check_rounding("bf16", COUNT_OF(brains), brains,
                   (uint16_t[]){0x3f80, 0x3f82, 0x3f81, 0x3f81, 0x7f7f, 0x7f80, 0xff80});
}

TEST(a_narrow_output_keeps_a_nan)
{
    static const struct {
        const char *type;
        uint16_t infinity;
    } cases[] = {{"f16", 0x7c00}, {"bf16", 0x7f80}};
    for (const char *const *backend = backends; *backend; backend++)
        for (int i = 0; i < COUNT_OF(cases); i++) {
            trial t = trial_of("r2c 1 store.type=%s | %s", cases[i].type, *backend);
            fft_plan_t *plan = plan_of(&t);
            uint32_t full_payload = 0x7fffffff;
            uint16_t out[2];
            assert_int_equal(fft_execute(plan, &full_payload, out), FFT_OK);
            assert_true((out[0] & 0x7fff) > cases[i].infinity);
            fft_destroy(plan);
        }
}

/* Each of these needs several passes, whose intermediates would overflow a half or lose its accuracy. */
TEST(a_narrow_array_holds_no_intermediate)
{
    check_both("queue local=1024", "2048 load.scale=1e6 store.scale=1e-7 store.type=f16 |");
    check_both("queue local=1024", "32x32 inplace load.type=bf16 store.type=bf16 |");
    check_both("queue local=1024", "f64 c2r 16x64 load.type=f32 store.type=f32 | destroy");
}

TEST(a_narrow_array_needs_only_its_scalars_alignment)
{
    check_both("queue", "64 batch=3 load.type=i8 store.type=f16 | skew=1,0,3,0");
    check_both("queue", "r2c 64 batch=3 load.type=i16 store.type=bf16 | skew=1,0,1,0");
    trial t = trial_of("4 load.type=i16");
    fft_plan_t *plan = plan_of(&t);
    float in[8] = {0}, out[8];
    assert_refused(fft_execute(plan, (char *)in + 1, out), FFT_ERROR_ARGUMENT, "multiple of 2 bytes");
    fft_destroy(plan);
}

static schedule h100_schedule(const char *line)
{
    trial t = trial_of("%s | " HOPPER, line);
    device_limits h100 = made_up_h100(&cuda_dialect);
    h100.max_cluster_groups = 0;
    schedule s;
    assert_true(trial_schedule(&t, h100, &s));
    return s;
}

TEST(whole_jobs_take_one_pass_and_little_scratch)
{
    static const struct {
        const char *problem;
        int launches; /* 0 for any number */
        double padded_bytes;
    } jobs[] = {
        {"r2c 128x3001x400 axes=2 load.multiplier=real load.frames=160,480000,-200 load.edge=reflect "
         "store.result=power",
         1, 0},
        {"4096 batch=999 load.type=f16 store.type=f16", 1, 0},
        {"64x64 batch=999 load.order=centred store.order=centred scale=ortho", 1, 0},
        {"real 64x256x1024 axes=2 causal filter=1x256x1024 spectrum=2048 load.type=bf16 store.type=bf16", 1,
         0},
        {"real 4x256x65536 axes=2 causal filter=1x256x65536", 0, 4. * 256 * 131072 * 4},
        {"r2c 256x256x256 batch=8 load.extents=128x128x128", 0, 8. * 256 * 256 * 256 * 4},
        {"2^20 batch=128 load.type=f16 store.type=f16", 0, 128. * (1 << 20) * 8},
    };
    for (int i = 0; i < COUNT_OF(jobs); i++) {
        schedule s = h100_schedule(jobs[i].problem);
        if (!expect((!jobs[i].launches || s.launch_count == jobs[i].launches) &&
                    (double)s.scratch_bytes <= jobs[i].padded_bytes))
            print_error("%s has %zu bytes of scratch:\n%s", jobs[i].problem, s.scratch_bytes, s.description);
        schedule_free(&s);
    }
}

TEST(lines_of_zeros_and_dropped_lines_are_not_transformed)
{
    schedule padded = h100_schedule("256x512 load.extents=100x512");
    schedule cropped = h100_schedule("256x512 store.extents=256x100");
    assert_int_equal(padded.launches[0].lines, 100);
    assert_int_equal(cropped.launches[cropped.launch_count - 1].lines, 100);
    schedule_free(&padded);
    schedule_free(&cropped);
}

TEST(a_call_must_bring_what_the_plan_lacks)
{
    float in[16] = {0}, out[16], window[8] = {0};
    trial windowed = trial_of("8 load.multiplier=real | given"), filtered = trial_of("8 filter=2 | given");
    fft_plan_t *plan = plan_of(&windowed);
    assert_refused(fft_execute(plan, in, out), FFT_ERROR_ARGUMENT, "needs `in_multiplier`");
    assert_refused(execute(&windowed, plan, in, (char *)window + 2, out), FFT_ERROR_ARGUMENT, "misaligned");
    assert_refused(execute(&windowed, plan, in, out, out), FFT_ERROR_ARGUMENT, "same array");
    assert_refused(
        fft_execute_arrays(plan, &(fft_arrays){in, .out = out, .in_multiplier = window, .filter = in}),
        FFT_ERROR_ARGUMENT, "`filter` must be NULL");
    assert_refused(fft_execute_arrays(plan, &(fft_arrays){.reserved[8] = 1}), FFT_ERROR_ARGUMENT,
                   "reserved[8]");
    assert_refused(fft_execute_arrays(plan, NULL), FFT_ERROR_ARGUMENT, "`arrays` is NULL");
    fft_destroy(plan);
    plan = plan_of(&filtered);
    assert_refused(fft_execute(plan, in, out), FFT_ERROR_ARGUMENT, "needs `filter`");
    fft_destroy(plan);
}

TEST(senseless_combinations_are_refused)
{
    static const struct {
        const char *line, *cause;
    } cases[] = {
        {"8 store.type=i16", "only an input"},
        {"8 load.result=power", "for an output"},
        {"8 load.extents=9", "give no more"},
        {"r2c 8 store.extents=6", "has 5 elements"},
        {"8 load.starts=8", "only 8 elements"},
        {"r2c 8 store.starts=-1 store.extents=2", "does not wrap"},
        {"dct2 8 store.order=centred", "no negative positions"},
        {"8 load.scale=1e60", "not a normal number"},
        {"8 load.mstrides=1", "no multiplier"},
        {"r2c 8 load.multiplier=complex", "real data"},
        {"8 load.frames=2,20,0", "exactly one axis"},
        {"4x8 load.frames=2,20,0", "exactly one axis"},
        {"4x8 axes=1 load.frames=-2,20,0", "frames.hop is -2"},
        {"4x8 axes=1 load.frames=2,0,0", "frames.length is 0"},
        {"4x8 axes=1 load.frames=2^62,20,0", "too large"},
        {"4x8 axes=1 load.frames=2,4,0 load.edge=reflect", "by only 3"},
        {"4x8 axes=1 store.frames=2,20,0 store.edge=wrap", "leave it 0"},
        {"r2c 4x8 axes=1 store.frames=2,20,0", "is a spectrum"},
        {"4x8 axes=1 load.frames=2,20,0 store.frames=2,20,0", "both load and store"},
        {"4x8 axes=1 store.frames=2,20,0 store.result=power", "added up"},
        {"4x8 axes=1 store.frames=2,20,0 store.normalise", "needs the window"},
        {"4x8 axes=1 store.averaged=1", "not transformed"},
        {"0x8 axes=1 store.averaged=0", "at least 1"},
        {"3x4x8 axes=2 load.frames=2,20,0 store.averaged=0", "only name theirs"},
        {"8 out=split store.result=power", "real data"},
        {"8 filter=2 load.extents=4", "does not take"},
        {"3x8 axes=1 filter=2x2", "is a batch of 3"},
        {"8 filter=2 spectrum=16", "own length"},
        {"8 full filter=5 spectrum=4", "from the 5 taps"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        fft_problem p;
        fft_convolution c;
        request_parts parts;
        const char *line = cases[i].line;
        bool convolves = notation_is_convolution(line);
        assert_int_equal(convolves ? notation_parse_convolution(&c, &parts, line)
                                   : notation_parse(&p, &parts, line),
                         FFT_OK);
        fft_plan_t *plan;
        expect(is_refusal(convolves ? fft_plan_convolution(&plan, &c, NULL, NULL) : fft_plan(&plan, &p, NULL),
                          FFT_ERROR_ARGUMENT, cases[i].cause));
    }
}

static fft_status plan_line(const fft_fusion *load, const fft_options *options)
{
    fft_plan_t *plan;
    return fft_plan(&plan, &(fft_problem){.rank = 1, .shape = {16}, .load = load}, options);
}

TEST(what_the_notation_cannot_say_is_refused_too)
{
    assert_refused(plan_line(&(fft_fusion){.type = (fft_type)7}, NULL), FFT_ERROR_ARGUMENT, "load.type is 7");
    assert_refused(plan_line(&(fft_fusion){.reserved[15] = 1}, NULL), FFT_ERROR_ARGUMENT, "reserved[15]");
    assert_refused(plan_line(&(fft_fusion){.extents[1] = 4}, NULL), FFT_ERROR_ARGUMENT, "not transformed");
    assert_refused(plan_line(&(fft_fusion){.scale = NAN}, NULL), FFT_ERROR_ARGUMENT, "not a normal number");
    assert_refused(
        plan_line(&(fft_fusion){.scale = 2}, &(fft_options){.algorithm = FFT_ALGORITHM_CONTIGUOUS}),
        FFT_ERROR_UNSUPPORTED, "CONTIGUOUS");
}

/* With so few work-items no stage has idle ones, whose guards PoCL would miscompile in a pipeline. */
static void check_pipelined(const char *problem)
{
    trial t =
        trial_of("%s | queue given solver=pipeline family=hopper items=32 local=4096 lag=32768", problem);
    fft_plan_t *plan = plan_of(&t);
    expect(strstr(fft_plan_describe(plan), "pipeline") || trial_fault(&t, "there is no pipeline"));
    expect(trial_judge(&t, plan, NULL));
    fft_destroy(plan);
}

TEST(fusions_run_in_pipelines)
{
    check_pipelined("real 3x4x1024 axes=2 causal filter=1x4x1024 load.type=bf16 store.type=bf16");
    check_pipelined("32x32 batch=9 load.order=centred load.multiplier=complex store.result=power");
}

TEST(tuning_keeps_a_fusion_right)
{
    check("r2c 9x32 axes=1 load.type=i16 load.multiplier=real load.frames=8,70,-16 | queue measure given");
    check("real 2x3x20 axes=2 causal filter=1x3x20 | opencl measure given");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_conventions_are_scipys),
        cmocka_unit_test(a_narrow_output_is_rounded_once),
        cmocka_unit_test(a_narrow_output_keeps_a_nan),
        cmocka_unit_test(a_narrow_array_holds_no_intermediate),
        cmocka_unit_test(a_narrow_array_needs_only_its_scalars_alignment),
        cmocka_unit_test(whole_jobs_take_one_pass_and_little_scratch),
        cmocka_unit_test(lines_of_zeros_and_dropped_lines_are_not_transformed),
        cmocka_unit_test(a_call_must_bring_what_the_plan_lacks),
        cmocka_unit_test(senseless_combinations_are_refused),
        cmocka_unit_test(what_the_notation_cannot_say_is_refused_too),
        cmocka_unit_test(fusions_run_in_pipelines),
        cmocka_unit_test(tuning_keeps_a_fusion_right),
    };
    return RUN_TESTS(tests, argc, argv);
}
