/* The disk cache of schedules. Each test has an empty folder of its own. */
#include "libfft/plan/steering.h"
#include "libfft/problem/notation.h"
#include "libfft/runtime/cache/schedules.h"
#include "libfft/runtime/tuning/wisdom_key.h"
#include "tests/support/folder.h"

#include <unistd.h>

/* A made-up H100, so that some of the schedules are pipelines. */
static const device_driver no_driver = {.backend = FFT_BACKEND_CUDA};
static const device_info hopper = {
    .driver = &no_driver,
    .name = "hopper",
    .limits = {.family = &hopper_family,
               .dialect = &cuda_dialect,
               .local_bytes = 232448,
               .max_items = 1024,
               .compute_units = 132,
               .has_fp64 = true},
};

/* Fails unless the cache gives exactly what the planner does. */
static void compare(const char *text, const device_limits *limits, schedule_options options)
{
    fft_problem request;
    request_parts parts;
    problem p;
    schedule made, cached;
    assert_int_equal(notation_parse(&request, &parts, text), FFT_OK);
    assert_int_equal(problem_from_request(&p, &request), FFT_OK);
    assert_int_equal(schedule_make(&made, &p, limits, &options), FFT_OK);
    assert_int_equal(schedule_load_or_make(&cached, &p, limits, &options, &hopper), FFT_OK);

    assert_int_equal(schedule_fingerprint(&cached), schedule_fingerprint(&made));
    assert_string_equal(cached.description, made.description);
    for (int i = 0; i < made.launch_count; i++) {
        const launch *ours = &cached.launches[i], *right = &made.launches[i];
        assert_memory_equal(ours->tables, right->tables, right->table_bytes);
        assert_int_equal(ours->shape.count, right->shape.count);
        assert_memory_equal(ours->shape.values, right->shape.values, right->shape.count * sizeof(int64_t));
    }
    schedule_free(&made);
    schedule_free(&cached);
}

TEST(whatever_changes_a_schedule_gives_it_its_own_file)
{
    static const char *const problems[] = {
        "1031",          "1033",           "f64 1031",         "r2c 1031",         "c2r 1031",
        "dct2 1031",     "dst2 1031",      "1031 backward",    "1031 scale=n",     "1031 scale=ortho",
        "1031 inplace",  "1031 batch=3",   "1031 batch=4",     "1031x3 axes=0",    "1031x3",
        "1031 in=split", "1031 out=split", "1031 in=blocked2", "1031 in=blocked3", "1031 ostrides=2",
        "9358 batch=6",
    };
    const schedule_options options[] = {{.may_destroy_input = true}, {.is_specialised = true}};
    device_limits limits[] = {hopper.limits, hopper.limits, hopper.limits};
    limits[0].local_bytes = 4096;
    limits[1].max_items = 32;
    limits[2].compute_units = 1;

    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < COUNT_OF(problems); i++)
            compare(problems[i], &hopper.limits, (schedule_options){0});
        for (int i = 0; i < COUNT_OF(options); i++)
            compare("1031", &hopper.limits, options[i]);
        for (int i = 0; i < COUNT_OF(limits); i++)
            compare("1031", &limits[i], (schedule_options){0});
        assert_int_equal(count_files("*", NULL), COUNT_OF(problems) + COUNT_OF(options) + COUNT_OF(limits));
    }
}

TEST(clusters_make_a_large_transform_slow_enough_to_keep)
{
    device_limits limits = hopper.limits;
    compare("256x256", &limits, (schedule_options){0});
    limits.max_cluster_groups = 16;
    compare("64x64", &limits, (schedule_options){0});
    assert_int_equal(count_files("*", NULL), 0);
    static const char *const problems[] = {"256x256", "256x256 store.scale=2", "256x256 store.scale=3",
                                           "256x256 load.order=centred", "256x256 store.type=f16"};
    for (int i = 0; i < 2 * COUNT_OF(problems); i++)
        compare(problems[i / 2], &limits, (schedule_options){0});
    assert_int_equal(count_files("*", NULL), COUNT_OF(problems));
}

TEST(quick_and_steered_schedules_are_not_kept)
{
    device_limits other_family = hopper.limits;
    other_family.family = &generic_family;
    compare("4096", &hopper.limits, (schedule_options){0});
    compare("1021", &hopper.limits, (schedule_options){0});
    compare("1031", &other_family, (schedule_options){0});
    compare("1031", &hopper.limits, (schedule_options){.steering = &(steering){.wide_indices = true}});
    assert_int_equal(count_files("*", NULL), 0);
}

/* True if the plan, which is checked, wrote the file anew. */
static bool planning_replaces(const char *path)
{
    struct stat before = facts_of(path);
    check("1031 | queue");
    return facts_of(path).st_ino != before.st_ino;
}

TEST(a_plan_uses_a_sound_file_and_replaces_a_damaged_one)
{
    char path[PATH_MAX];
    check("1031 | queue");
    assert_int_equal(count_files("*.schedule", path), 1);
    assert_false(planning_replaces(path));
    assert_int_equal(truncate(path, facts_of(path).st_size / 2), 0);
    assert_true(planning_replaces(path));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(whatever_changes_a_schedule_gives_it_its_own_file),
        IN_FOLDER(clusters_make_a_large_transform_slow_enough_to_keep),
        IN_FOLDER(quick_and_steered_schedules_are_not_kept),
        IN_FOLDER(a_plan_uses_a_sound_file_and_replaces_a_damaged_one),
    };
    return RUN_TESTS(tests, argc, argv);
}
