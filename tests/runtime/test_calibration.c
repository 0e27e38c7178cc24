/* A device's calibration: its file, and what the library makes of it. */
#include "libfft/runtime/calibration_file.h"
#include "libfft/runtime/devices.h"
#include "tests/support/folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME "opencl-nvidia-h100-80gb-hbm3"
#define START "libfft calibration 1\ndevice " NAME "\nfamily hopper\n"

static device_info h100(void)
{
    return (device_info){.driver = &opencl_driver,
                         .kind = DEVICE_GPU,
                         .name = "NVIDIA H100 80GB HBM3",
                         .promised_local_bytes = 48 << 10,
                         .limits = {.family = &hopper_family, .local_bytes = 226 << 10}};
}

static const char *put(const char *name, const char *chars)
{
    FILE *file = fopen(in_folder(name), "w");
    assert_true(file && fputs(chars, file) >= 0 && fclose(file) == 0);
    return in_folder(name);
}

static fft_status read_text(calibration *c, const char *chars)
{
    device_info device = h100();
    return calibration_read(c, put("file", chars), &device);
}

TEST(the_first_versions_sample_opens_whole)
{
    device_info device = h100();
    device.driver = &cuda_driver;
    calibration c;
    assert_int_equal(calibration_read(&c, sample_path("calibration-v1.txt"), &device), FFT_OK);

    char whole[TEXT_BYTES];
    snprintf(whole, sizeof whole, "%s", contents(sample_path("calibration-v1.txt")));
    int count = 0;
    for (char *rest, *line = strtok_r(strstr(whole, "unit_waves"), "\n", &rest); strcmp(line, "end") != 0;
         line = strtok_r(NULL, "\n", &rest), count++) {
        const family_constant *constant = family_constant_named(strsep(&line, " "));
        assert_true(constant && calibration_value(&c, constant) == strtod(line, NULL));
    }
    assert_true(count > 40);
}

TEST(what_is_printed_reads_back)
{
    device_info device = h100();
    calibration written, read;
    calibration_begin(&written, &hopper_family);
    written.costs.stage_cycles = 0.000123456;
    written.hardware.unit_groups = 7;
    arena memory = {0};
    text whole = {.memory = &memory};
    calibration_print(&whole, &written, &device);
    assert_int_equal(read_text(&read, whole.chars), FFT_OK);
    for (int i = 0; family_constant_at(i); i++)
        assert_true(calibration_value(&read, family_constant_at(i)) ==
                    calibration_value(&written, family_constant_at(i)));
    arena_free(&memory);
}

TEST(a_file_may_be_saved_in_any_usual_way)
{
    static const char *const texts[] = {
        START "memory_rate 1.5e12\nend",
        "\xef\xbb\xbflibfft calibration 1\r\n\r\ndevice " NAME
        "\r\nfamily hopper  \r\nmemory_rate 1500000000000\r\nend\r\n\r\n",
        "# mine\nLIBFFT CALIBRATION 1\nDevice\t" NAME
        "\nFamily Hopper\n  Memory_Rate \t 15.E+11\nof_a_later_release 3\nEND\n"};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        calibration c;
        assert_int_equal(read_text(&c, texts[i]), FFT_OK);
        assert_true(c.family.speeds->memory_rate == 1.5e12);
        assert_true(c.family.speeds->cache_rate == hopper_family.speeds->cache_rate);
    }
}

TEST(a_damaged_foreign_or_absurd_file_is_refused)
{
    static const char *const cases[][2] = {
        {"", "empty"},
        {"libfft wisdom 1\nend 0\n", "line 1"},
        {START "memory_rate 1.5e1", "from 1e+07"},
        {START "memory_rate 1.5e12\n", "cut short"},
        {START "end\nend\n", "after the end"},
        {START "memory_rate 1,5e12\nend\n", "line 4: expected a name and a number"},
        {START "memory_rate nan\nend\n", "line 4"},
        {START "memory_rate\nend\n", "line 4"},
        {START "stage_cycles -1\nend\n", "line 4"},
        {START "stage_cycles 1e999\nend\n", "stage_cycles must be"},
        {START "unit_groups 2.5\nend\n", "whole number"},
        {START "unit_storage_bytes 4096\nend\n", "contradict"},
        {START "handover_rate 0\nend\n", "contradict"},
        {"libfft calibration 1\ndevice cuda-nvidia-h100-80gb-hbm3\nfamily hopper\nend\n",
         "is for the device cuda"},
        {"libfft calibration 1\ndevice " NAME "\nfamily ampere\nend\n", "is for the family ampere"},
        {"libfft calibration 1\nfamily hopper\nend\n", "expected the device"},
    };
    calibration c;
    for (int i = 0; i < COUNT_OF(cases); i++)
        expect(is_refusal(read_text(&c, cases[i][0]), FFT_ERROR_IO, cases[i][1]));
    assert_refused(read_text(&c, "libfft calibration 2\n"), FFT_ERROR_UNSUPPORTED, "version 2");
}

/* A process reads each device's file once, so each of these has another name. */
static device_info applied_to(const char *name, const char *lines)
{
    device_info device = h100();
    snprintf(device.name, sizeof device.name, "../%s (R)", name);
    char file[64], whole[256];
    snprintf(file, sizeof file, "opencl-%s-r.txt", name);
    snprintf(whole, sizeof whole, "libfft calibration 1\ndevice opencl-%s-r\n%s", name, lines);
    put(file, whole);
    setenv("LIBFFT_CALIBRATION_DIR", folder, 1);
    calibration_apply(&device);
    setenv("LIBFFT_CALIBRATION_DIR", "", 1);
    return device;
}

TEST(a_device_gets_its_own_file_and_gains_no_ability)
{
    const device_family *family = applied_to("a", "family hopper\nstage_cycles 77\nend\n").limits.family;
    assert_true(family->costs->stage_cycles == 77 && family->earlier == &hopper_family &&
                family->uses_clusters);
    assert_ptr_equal(applied_to("b", "family hopper\nstage_cycles 77\n").limits.family, &hopper_family);

    device_limits limits = applied_to("c", "family cautious\npipeline_bytes 1e7\nend\n").limits;
    assert_true(!limits.family->pipeline_bytes && !limits.family->uses_clusters &&
                limits.local_bytes == 48 << 10);
}

TEST(the_folder_is_the_first_that_the_environment_names)
{
    if (!in_new_process("unset LIBFFT_CALIBRATION_DIR APPDATA; export HOME=/home/a XDG_CONFIG_HOME="))
        return;
    char found[PATH_BYTES];
    assert_true(calibration_folder(found) && strcmp(found, "/home/a/.config/libfft") == 0);
    setenv("XDG_CONFIG_HOME", "/b", 1);
    assert_true(calibration_folder(found) && strcmp(found, "/b/libfft") == 0);
    setenv("LIBFFT_CALIBRATION_DIR", "c", 1);
    assert_true(calibration_folder(found) && strcmp(found, "c") == 0);
    setenv("LIBFFT_CALIBRATION_DIR", "", 1);
    assert_false(calibration_folder(found));
}

/* Each constant is at one of its limits. */
static void draw_extremes(calibration *c, const device_family *base, uint64_t *state)
{
    do {
        calibration_begin(c, base);
        const family_constant *constant;
        for (int i = 0; (constant = family_constant_at(i)); i++)
            assert_true(
                calibration_set(c, constant, random_next(state) % 2 ? constant->least : constant->most));
    } while (!calibration_is_consistent(c));
}

TEST(no_values_leave_a_problem_without_a_plan)
{
    static const char *const problems[] = {"2^16 batch=100", "f64 r2c 96x100x50", "10007 batch=3",
                                           "dct2 300x7"};
    device_limits limits = made_up_h100(&cuda_dialect);
    for (uint64_t state = 1, i = 0; i < 40; i++) {
        calibration c;
        draw_extremes(&c, i % 3 ? &hopper_family : &cautious_family, &state);
        limits.family = &c.family;
        trial t = trial_of("%s | stream", problems[i % COUNT_OF(problems)]);
        schedule s;
        if (expect(trial_schedule(&t, limits, &s)))
            schedule_free(&s);
    }
}

TEST(no_values_make_a_result_wrong)
{
    const device_info *device;
    assert_int_equal(device_find(&device, tested_driver(), NULL, FFT_F32), FFT_OK);
    for (uint64_t state = 1, i = 0; i < (is_thorough() ? 8 : 2); i++) {
        calibration c;
        draw_extremes(&c, device->limits.family, &state);
        trial t = trial_of("%s | queue", i % 2 ? "r2c 30x36" : "360 batch=9");
        t.device.family = &c.family;
        fft_plan_t *plan = plan_of(&t);
        expect(trial_judge(&t, plan, NULL));
        fft_destroy(plan);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_versions_sample_opens_whole),
        IN_FOLDER(what_is_printed_reads_back),
        IN_FOLDER(a_file_may_be_saved_in_any_usual_way),
        IN_FOLDER(a_damaged_foreign_or_absurd_file_is_refused),
        IN_FOLDER(a_device_gets_its_own_file_and_gains_no_ability),
        cmocka_unit_test(the_folder_is_the_first_that_the_environment_names),
        cmocka_unit_test(no_values_leave_a_problem_without_a_plan),
        cmocka_unit_test(no_values_make_a_result_wrong),
    };
    return RUN_TESTS(tests, argc, argv);
}
