/* Problems that differ only in axes that are not transformed share their kernels, and those are right. */
#include "libfft/runtime/transfer/chunks.h"
#include "libfft/runtime/tuning/wisdom.h"
#include "tests/support/support.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHAPES = 40 };

static device_limits h100(void)
{
    return made_up_h100(&nvidia_opencl_dialect);
}

/* Its choices never change. */
static device_limits h100_as_released(void)
{
    device_limits limits = h100();
    limits.family = &first_hopper_family;
    return limits;
}

static device_limits cpu(void)
{
    return (device_limits){device_family_named("cpu"),         512 << 10, 4096, 16, true,
                           .dialect = &portable_opencl_dialect};
}

typedef enum { ON_QUEUE, ON_HOST_ARRAYS } route;

/* A plan on host arrays builds the kernels of its first chunk. */
static schedule schedule_by(route by, const trial *t, device_limits device)
{
    schedule s;
    if (by == ON_QUEUE || t->convolution.rank) {
        assert_true(trial_schedule(t, device, &s));
        return s;
    }
    problem p;
    assert_int_equal(problem_from_request(&p, &t->problem), FFT_OK);
    chunking chunks = chunking_of(&p, chunk_sizes_for(&p, 1 << 30));
    assert_int_equal(schedule_make(&s, &chunks.full, &device, &(schedule_options){.may_destroy_input = true}),
                     FFT_OK);
    return s;
}

/* Problems that differ in one extent, which stands between the two halves of their line. */
typedef struct {
    const char *before, *after;
    int least, most;
} series;

static int compare_programs(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* Every fourth extent is a multiple of 16, and the others are whatever comes. */
static int count_programs(series problems, route by, device_limits device)
{
    void *seen = NULL;
    int count = 0;
    for (uint64_t state = 1, i = 0; i < SHAPES; i++) {
        int extent = problems.least + (int)(random_next(&state) % (uint64_t)(problems.most - problems.least));
        trial t = trial_of("%s%d%s", problems.before, i % 4 ? extent : extent / 16 * 16, problems.after);
        schedule s = schedule_by(by, &t, device);
        for (const launch *l = s.launches; l < s.launches + s.launch_count; l++) {
            char *program;
            assert_true(asprintf(&program, "%d\n%s", l->register_limit, l->source) > 0);
            if (*(char **)tsearch(program, &seen, compare_programs) == program)
                count++;
            else
                free(program);
        }
        schedule_free(&s);
    }
    tdestroy(seen, free);
    return count;
}

TEST(forty_shapes_need_six_programs_at_most)
{
    static const series cases[] = {{"1024x", " axes=0", 500, 5000},
                                   {"f64 1000x", " axes=0 inplace", 500, 5000},
                                   {"r2c 1024x", " axes=0", 500, 5000},
                                   {"dct2 512x", " axes=0", 2000, 5000},
                                   {"7x256x", " axes=1", 500, 5000},
                                   {"256x", "x64 axes=0,2", 500, 5000},
                                   {"65536x", " axes=0", 100, 300},
                                   {"c2r 512x512 batch=", "", 100, 300},
                                   {"real 4096x", " axes=0 same filter=33", 500, 5000}};
    for (const series *s = cases; s < cases + COUNT_OF(cases); s++) {
        for (route by = ON_QUEUE; by <= ON_HOST_ARRAYS; by++) {
            int on_gpu = count_programs(*s, by, h100()), on_cpu = count_programs(*s, by, cpu());
            if (!expect(on_gpu <= 6 && on_cpu <= 6))
                print_error("%sN%s: %d programs on a GPU, %d on a CPU\n", s->before, s->after, on_gpu,
                            on_cpu);
        }
    }
}

TEST(pipelines_of_columns_and_of_few_slabs_share_a_program)
{
    static const char *const pairs[][2] = {{"32768x1600 axes=0", "32768x4816 axes=0"},
                                           {"2^16 batch=20 inplace", "2^16 batch=29 inplace"}};
    for (int i = 0; i < COUNT_OF(pairs); i++) {
        schedule s[2];
        for (int k = 0; k < 2; k++) {
            trial t = trial_of("%s | solver=pipeline", pairs[i][k]);
            s[k] = schedule_by(ON_QUEUE, &t, h100_as_released());
            assert_non_null(strstr(s[k].description, "pipeline"));
        }
        expect(strcmp(s[0].launches[1].source, s[1].launches[1].source) == 0);
        schedule_free(&s[0]);
        schedule_free(&s[1]);
    }
}

static int shape_arguments(const trial *t, device_limits device)
{
    schedule s = schedule_by(ON_QUEUE, t, device);
    int count = 0;
    for (int i = 0; i < s.launch_count; i++)
        count += s.launches[i].shape.count;
    schedule_free(&s);
    return count;
}

TEST(strides_that_follow_from_lengths_stay_in_the_text)
{
    static const char *const lines[] = {"1024x1024 batch=64", "r2c 96x96x96 batch=151", "2^22 batch=16"};
    for (int i = 0; i < COUNT_OF(lines); i++) {
        trial t = trial_of("%s", lines[i]);
        assert_int_equal(shape_arguments(&t, h100()), 0);
    }
}

/* Users' wisdom holds such fingerprints. These are release 0.1.0's. */
TEST(measured_plans_keep_their_fingerprints)
{
    static const struct {
        const char *line;
        uint64_t fingerprint;
    } cases[] = {
        {"1024x1001 axes=0", 0x534f3f8bb1bdbf3f},
        {"r2c 7x256x100 axes=1", 0xcc067c34728f233f},
        {"2^16 batch=1024 inplace", 0x72f963cd48dd1b76},
        {"c2r 512x512 batch=20", 0x4dac53d870536c5e},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        trial t = trial_of("%s | measure", cases[i].line);
        schedule s = schedule_by(ON_QUEUE, &t, h100_as_released());
        expect(schedule_fingerprint(&s) == cases[i].fingerprint || trial_fault(&t, "its wisdom is lost"));
        schedule_free(&s);
    }
}

TEST(a_cpu_keeps_whole_vectors_of_columns)
{
    static const char *const lines[] = {"1024x1024 axes=0", "16x256x200 axes=1",
                                        "256x512 axes=0 in=blocked3"};
    for (int i = 0; i < COUNT_OF(lines); i++) {
        trial t = trial_of("%s", lines[i]);
        schedule s = schedule_by(ON_QUEUE, &t, cpu());
        expect(s.launches[0].shape.count > 0 && strstr(s.launches[0].source, "S((in + "));
        schedule_free(&s);
    }
}

TEST(kernels_with_shape_arguments_are_right)
{
    static const char *const lines[] = {
        "64x37 axes=0 | queue family=gpu",
        "64x45 axes=0 inplace | queue family=gpu",
        "f64 3x60x7 axes=1 istrides=-500,-8,1 ostrides=1,3,-180 | queue family=gpu wide",
        "r2c 5x30x3 axes=1 | queue family=gpu",
        "dct2 12x9 axes=0 ostrides=-9,1 | queue family=gpu",
        "4x16x24 axes=1 in=blocked3 out=split | queue family=cpu",
        "300x5 axes=0 inplace | queue family=gpu items=64 local=1024",
        "2x2048x32 axes=1 | queue family=hopper solver=pipeline lag=262144"};
    const device_info *device;
    assert_int_equal(device_find(&device, tested_driver(), NULL, FFT_F32), FFT_OK);
    for (int i = 0; i < COUNT_OF(lines); i++) {
        trial t = trial_of("%s", lines[i]);
        expect(shape_arguments(&t, device->limits) > 0 || trial_fault(&t, "no kernel takes its shape"));
        check("%s", t.line);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forty_shapes_need_six_programs_at_most),
        cmocka_unit_test(pipelines_of_columns_and_of_few_slabs_share_a_program),
        cmocka_unit_test(strides_that_follow_from_lengths_stay_in_the_text),
        cmocka_unit_test(measured_plans_keep_their_fingerprints),
        cmocka_unit_test(a_cpu_keeps_whole_vectors_of_columns),
        cmocka_unit_test(kernels_with_shape_arguments_are_right),
    };
    return RUN_TESTS(tests, argc, argv);
}
