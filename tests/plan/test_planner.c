/* What the planner promises of its schedules. These need no device and compile nothing. */
#include "kernels/generate.h"
#include "tests/support/draw.h"
#include "tests/support/support.h"

#include <string.h>

static const char *const devices[] = {HOPPER, "family=gpu items=256 local=32768 units=16",
                                      "family=cpu items=4096 local=524288 units=2",
                                      "family=gpu items=1 local=1024 units=1"};

static device_limits roomiest_for(const trial *t)
{
    device_limits limits = made_up_h100(&nvidia_opencl_dialect);
    if (t->device.family && t->device.family != limits.family)
        limits.local_bytes = SIZE_MAX, limits.max_items = 4096, limits.dialect = &portable_opencl_dialect;
    return limits;
}

static const char *launch_fault(const launch *l, device_limits limits, size_t scratch_bytes)
{
    if (l->items < 1 || l->items > (size_t)limits.max_items || l->groups < 1)
        return "a launch is empty, or its work-groups are too large";
    if (l->local_bytes > limits.local_bytes)
        return "a launch needs more local memory than there is";
    if (!strstr(l->source, KERNEL_NAME))
        return "a source lacks its kernel";
    for (int i = 0; i < l->operand_count; i++)
        if (l->operands[i].buffer == BUFFER_SCRATCH && l->operands[i].offset >= scratch_bytes)
            return "an operand lies past the scratch";
    return NULL;
}

/* Plans, and checks that the schedule fits its device. One that fails comes back empty. */
static schedule schedule_of(const trial *t)
{
    schedule s;
    if (!expect(trial_schedule(t, roomiest_for(t), &s)))
        return (schedule){.description = ""};
    expect((s.launch_count == 0) <= (side_count(&t->problem, SIDE_OUT) == 0 || t->problem.in_place) ||
           trial_fault(t, "nothing is launched"));
    for (int i = 0; i < s.launch_count; i++) {
        const char *fault = launch_fault(&s.launches[i], trial_limits(t, roomiest_for(t)), s.scratch_bytes);
        expect(!fault || trial_fault(t, fault));
        expect(needs_fp64(s.launches[i].source) == (t->problem.precision == FFT_F64) ||
               trial_fault(t, "a kernel has the wrong precision in it"));
    }
    return s;
}

/* Such a launch has only one operand, which is a pipeline's counters. */
static bool clears_counters(const launch *l)
{
    return l->operand_count == 1;
}

/* Counts the trips through the device's memory. A pipeline makes one, though it has several passes. */
static void check_trips(const char *words, int bits, int most)
{
    trial t = trial_of("%s 2^%d batch=%d", words, bits, 1 << (26 - bits));
    schedule s = schedule_of(&t);
    int trips = 0;
    for (int i = 0; i < s.launch_count; i++)
        trips += !clears_counters(&s.launches[i]);
    expect(trips <= most || trial_fault(&t, s.description));
    schedule_free(&s);
}

TEST(an_h100_makes_one_trip_to_16384_points_and_two_to_4_million)
{
    static const char *const variants[] = {"f32", "f32 backward inplace scale=n",
                                           "f32 in=split out=blocked5"};
    for (int i = 0; i < COUNT_OF(variants); i++) {
        for (int bits = 1; bits <= 14; bits++)
            check_trips(variants[i], bits, 1);
        for (int bits = 16; bits <= 22; bits++)
            check_trips(variants[i], bits, 2);
    }
}

TEST(the_contiguous_algorithm_is_radix_16_with_the_remainder_last)
{
    for (int bits = 1; bits <= 30; bits++) {
        trial t = trial_of("f32 2^%d batch=2 | contiguous", bits);
        schedule s = schedule_of(&t);
        assert_int_equal(s.launch_count, (bits + 3) / 4);
        for (int i = 0; i < s.launch_count; i++) {
            assert_float_equal(s.launches[i].bits, min64(bits - 4 * i, 4), 1e-6);
            assert_int_equal(s.launches[i].local_bytes, 0);
            assert_null(strstr(s.launches[i].source, "barrier"));
        }
        schedule_free(&s);
    }
}

static size_t counter_bytes(const schedule *s)
{
    int64_t most = 0;
    for (int i = 0; i < s->launch_count; i++)
        if (clears_counters(&s->launches[i]))
            most = max64(most, s->launches[i].lines * COUNTER_BYTES);
    return (size_t)most;
}

/* Only a pipeline's counters may take the scratch beyond the size of the data, and they must be small. */
static void check_scratch(const trial *t)
{
    const fft_problem *p = &t->problem;
    size_t data_bytes = (size_t)side_count(p, SIDE_OUT) * (p->precision == FFT_F32 ? 8 : 16);
    schedule s = schedule_of(t);
    expect(counter_bytes(&s) <= data_bytes / 100 || trial_fault(t, "the counters are over 1% of the data"));
    expect(s.scratch_bytes <= data_bytes + counter_bytes(&s) ||
           trial_fault(t, "the scratch is larger than the data and the counters"));
    if (s.launch_count == 1)
        expect(s.scratch_bytes == 0 || trial_fault(t, "one pass needs no scratch"));
    schedule_free(&s);
}

TEST(every_power_of_two_plans_with_no_more_scratch_than_data)
{
    static const char *const variants[] = {"f32 |", "f64 inplace batch=3 |",
                                           "f32 inplace in=split out=blocked3 |", "f64 out=split | destroy",
                                           "f32 inplace batch=5 | contiguous"};
    for (int device = 0; device < COUNT_OF(devices); device++)
        for (int variant = 0; variant < COUNT_OF(variants); variant++)
            for (int bits = 0; bits <= 30; bits++) {
                trial t = trial_of("2^%d %s %s", bits, variants[variant], devices[device]);
                check_scratch(&t);
            }
}

TEST(indices_are_wide_where_needed_and_only_there)
{
    static const struct {
        const char *line;
        bool is_wide;
    } cases[] = {
        {"c2c 2x16 axes=1 istrides=2^32,1 ostrides=2^32,1", true},
        {"c2c 2x16 axes=1 istrides=-2^32,1", true},
        {"c2c 2x16 axes=1 ostrides=2^31,1", true}, /* 2^32 scalars */
        {"c2c 16 istrides=2^29", true},
        {"r2c 1024 batch=2^23", true},
        {"c2c 2^20 batch=2^12", true},
        {"c2c 2x16 axes=1 istrides=2^28,1 ostrides=2^28,1", false},
        {"c2c 1x16 axes=1 istrides=2^40,1", false},
        {"c2c 1024 batch=2^18", false},
        {"c2c 2^28", false},
        {"r2c 512x512x512", false},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        trial t = trial_of("%s", cases[i].line);
        schedule s = schedule_of(&t);
        for (int pass = 0; pass < s.launch_count; pass++)
            expect(s.launches[pass].wide_indices == cases[i].is_wide || clears_counters(&s.launches[pass]) ||
                   trial_fault(&t, "wrong index width"));
        schedule_free(&s);
    }
}

/* The largest index into either array, in the units that kernels count in. */
static int64_t largest_index(const fft_problem *p)
{
    int64_t largest = 0;
    for (side which = SIDE_IN; which <= SIDE_OUT; which++) {
        const fft_array *a = which == SIDE_IN ? &p->in : &p->out;
        int64_t above = 0, below = 0;
        for (int axis = 0; axis < p->rank; axis++)
            *(a->strides[axis] < 0 ? &below : &above) +=
                abs64(a->strides[axis]) * (side_extent(p, which, axis) - 1);
        largest = max64(largest, max64(above, below) * (a->layout == FFT_BLOCKED ? 2 : 1));
    }
    return largest;
}

/* The generator takes 64 bits unless it can show that 32 are enough. Both answers are checked here, against
 * the arrays' sizes. */
static void check_width(const trial *t, int64_t largest)
{
    schedule s = schedule_of(t);
    bool is_wide = false;
    for (int i = 0; i < s.launch_count; i++)
        is_wide |= s.launches[i].wide_indices;
    if (largest > INT32_MAX + INT64_C(256))
        expect(is_wide || trial_fault(t, "32 bits cannot reach the whole array"));
    if (largest < 1 << 28 && !t->steer.wide_indices)
        expect(!is_wide || trial_fault(t, "an index may overflow 32 bits, in a small problem"));
    schedule_free(&s);
}

TEST(indices_near_their_limit_do_not_overflow)
{
    static const char *const layouts[] = {"", "in=blocked5", "in=split out=blocked3"};
    static const int64_t lengths[] = {16, 60, 1009, 1 << 16};
    for (uint64_t state = 1, i = 0; i < 240; i++) {
        int64_t n = lengths[i % 4], elements = INT64_C(1) << (27 + random_next(&state) % 6);
        int64_t lines = elements / n + (int64_t)(random_next(&state) % 5) - 2;
        uint64_t choices = random_next(&state);
        int64_t in = choices & 1 ? -1 : 1, out = choices & 2 ? -1 : 1;
        int64_t across = choices & 4 ? n : 1, along = choices & 4 ? 1 : lines;
        trial t =
            trial_of("%s %ldx%ld axes=1 istrides=%ld,%ld ostrides=%ld,%ld %s | %s",
                     choices & 24 ? "c2c" : "f64 c2c", lines, n, in * across, choices & 32 ? -along : along,
                     out * across, out * along, layouts[i / 4 % 3], devices[i / 12 % 3]);
        check_width(&t, largest_index(&t.problem));
    }
    trial t = trial_of("f64 c2c 512x2x2 axes=0 in=blocked5 istrides=-4,-2,1 | family=cpu units=2");
    check_width(&t, 0);
}

static bool launches_are_equal(const launch *a, const launch *b)
{
    return strcmp(a->source, b->source) == 0 && a->groups == b->groups && a->items == b->items &&
           a->table_bytes == b->table_bytes &&
           (!a->table_bytes || memcmp(a->tables, b->tables, a->table_bytes) == 0);
}

TEST(the_same_problem_gives_the_same_text)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        char line[LINE_BYTES];
        draw_trial(line, seed, 16, FFT_BACKEND_OPENCL);
        trial t = trial_of("%s", line);
        schedule first = schedule_of(&t), second = schedule_of(&t);
        assert_string_equal(first.description, second.description);
        assert_int_equal(first.launch_count, second.launch_count);
        for (int i = 0; i < first.launch_count; i++)
            expect(launches_are_equal(&first.launches[i], &second.launches[i]) ||
                   trial_fault(&t, "it varies"));
        schedule_free(&first);
        schedule_free(&second);
    }
}

TEST(one_program_serves_any_large_batch)
{
    trial few = trial_of("f32 1024 batch=10000"), many = trial_of("f32 1024 batch=54321");
    schedule first = schedule_of(&few), second = schedule_of(&many);
    assert_true(first.launch_count == 1 && second.launch_count == 1 &&
                strcmp(first.launches[0].source, second.launches[0].source) == 0);
    schedule_free(&first);
    schedule_free(&second);
}

TEST(every_short_length_plans)
{
    static const char *const kinds[] = {"c2c", "r2c", "c2c", "c2r", "c2c", "dct2", "dst1"};
    for (int n = 1; n <= (is_thorough() ? 1100 : 300); n++) {
        trial t = trial_of("%s %d batch=100 | %s", kinds[n % COUNT_OF(kinds)], n, devices[n % 3]);
        schedule s = schedule_of(&t);
        schedule_free(&s);
    }
}

TEST(random_problems_plan)
{
    int64_t count = variable("FFT_TEST_COUNT", is_thorough() ? 1500 : 300),
            seed = variable("FFT_TEST_SEED", 1);
    for (int64_t i = 0; i < count; i++) {
        if (!is_in_shard(i))
            continue;
        char line[LINE_BYTES];
        draw_trial(line, ((uint64_t)seed << 32) + (uint64_t)i, i % 10 ? 13 : 20, FFT_BACKEND_OPENCL);
        trial t = trial_of("%s", line);
        check_width(&t, largest_index(&t.problem));
    }
}

static double highest_pressure(const char *words, device_limits limits)
{
    trial t = trial_of("%s", words);
    schedule s;
    assert_true(trial_schedule(&t, limits, &s));
    double highest = 0;
    for (const launch *l = s.launches; l < s.launches + s.launch_count; l++)
        if (!clears_counters(l) && l->demand.peak_registers > highest * l->register_limit)
            highest = (double)l->demand.peak_registers / l->register_limit;
    schedule_free(&s);
    return highest;
}

TEST(after_a_spill_it_leaves_more_registers_to_spare)
{
    static const char *const problems[] = {"2039 batch=30000", "10007 batch=5000", "44100 batch=1000",
                                           "r2c 2^16 batch=2000"};
    device_limits usual = made_up_h100(&cuda_dialect), wary = usual;
    wary.has_spilled = true;
    int changed = 0;
    for (int i = 0; i < COUNT_OF(problems); i++) {
        double pressure = highest_pressure(problems[i], wary);
        expect(pressure < 1.1);
        changed += pressure < highest_pressure(problems[i], usual);
    }
    expect(changed > 0);
}

TEST(double_precision_needs_a_device_that_has_it)
{
    trial t = trial_of("f64 64");
    problem p;
    schedule s;
    device_limits limits = made_up_h100(&nvidia_opencl_dialect);
    limits.has_fp64 = false;
    assert_int_equal(problem_from_request(&p, &t.problem), FFT_OK);
    assert_refused(schedule_make(&s, &p, &limits, &(schedule_options){0}), FFT_ERROR_UNSUPPORTED, "double");
}

static void check_family(const device_family *family)
{
    assert_ptr_equal(device_family_named(family->name), family);
    int row_bytes = family->hardware->bank_row_bytes;
    assert_true(is_power_of_two(row_bytes) && row_bytes <= MAX_BANK_ROW_BYTES);
}

TEST(every_family_is_found_and_suits_the_generator)
{
    check_family(&cpu_family);
    for (int i = 0; gpu_family_at(i); i++)
        check_family(gpu_family_at(i));
    const struct {
        gpu_traits traits;
        const char *family;
    } gpus[] = {
        {{MAKER_NVIDIA, 61, false}, "cautious"}, {{MAKER_NVIDIA, 70, false}, "volta"},
        {{MAKER_NVIDIA, 75, false}, "turing"},   {{MAKER_NVIDIA, 80, false}, "ampere"},
        {{MAKER_NVIDIA, 87, true}, "cautious"},  {{MAKER_NVIDIA, 89, false}, "rtx"},
        {{MAKER_NVIDIA, 90, false}, "hopper"},   {{MAKER_NVIDIA, 103, false}, "blackwell"},
        {{MAKER_NVIDIA, 120, false}, "rtx"},     {{MAKER_AMD, 64, false}, "cdna"},
        {{MAKER_AMD, 32, false}, "rdna"},        {{MAKER_AMD, 32, true}, "cautious"},
        {{MAKER_AMD, 0, false}, "cautious"},     {{MAKER_INTEL, 0, true}, "intel-integrated"},
        {{MAKER_INTEL, 16, false}, "intel-arc"}, {{MAKER_INTEL, 8, false}, "intel-max"},
        {{MAKER_APPLE, 0, true}, "apple"},       {{MAKER_OTHER, 0, true}, "cautious"},
    };
    for (int i = 0; i < COUNT_OF(gpus); i++)
        assert_string_equal(gpu_family_for(gpus[i].traits)->name, gpus[i].family);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_h100_makes_one_trip_to_16384_points_and_two_to_4_million),
        cmocka_unit_test(the_contiguous_algorithm_is_radix_16_with_the_remainder_last),
        cmocka_unit_test(every_power_of_two_plans_with_no_more_scratch_than_data),
        cmocka_unit_test(indices_are_wide_where_needed_and_only_there),
        cmocka_unit_test(indices_near_their_limit_do_not_overflow),
        cmocka_unit_test(the_same_problem_gives_the_same_text),
        cmocka_unit_test(one_program_serves_any_large_batch),
        cmocka_unit_test(every_short_length_plans),
        cmocka_unit_test(random_problems_plan),
        cmocka_unit_test(after_a_spill_it_leaves_more_registers_to_spare),
        cmocka_unit_test(double_precision_needs_a_device_that_has_it),
        cmocka_unit_test(every_family_is_found_and_suits_the_generator),
    };
    return RUN_TESTS(tests, argc, argv);
}
