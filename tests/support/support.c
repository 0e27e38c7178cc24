/* Joins trials to cmocka. */
#include "tests/support/support.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef HAVE_FFTW
const char *const backends[] = {"fftw", "opencl", NULL};
#else
const char *const backends[] = {"opencl", NULL};
#endif

#define FORMAT_LINE(line, format)                         \
    do {                                                  \
        va_list arguments;                                \
        va_start(arguments, format);                      \
        vsnprintf(line, sizeof(line), format, arguments); \
        va_end(arguments);                                \
    } while (0)

static atomic_int faults;
static const char *current_test;

#define CHILD_MARK "FFT_TEST_IS_CHILD"

void prepare_tests(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (getenv(CHILD_MARK)) {
        alarm(SECONDS_TO_HANG);
    } else {
        setenv("LIBFFT_CACHE_DIR", "", 1);
        setenv("LIBFFT_CALIBRATION_DIR", "", 1);
        unsetenv("LIBFFT_BACKEND");
    }
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
}

void run_checks(const char *name, void (*body)(void))
{
    current_test = name;
    faults = 0;
    body();
    if (faults)
        fail_msg("%d of this test's checks failed", (int)faults);
}

bool expect(bool holds)
{
    faults += !holds;
    return holds;
}

/* The line goes to the log first, in case the trial crashes or hangs. */
void check(const char *format, ...)
{
    char line[2 * LINE_BYTES];
    FORMAT_LINE(line, format);
    puts(line);
    expect(trial_passes(line));
}

void check_both(const char *opencl_settings, const char *format, ...)
{
    char line[LINE_BYTES];
    FORMAT_LINE(line, format);
    for (const char *const *backend = backends; *backend; backend++)
        check("%s%s %s", line, strchr(line, '|') ? "" : " |",
              strcmp(*backend, "opencl") == 0 ? opencl_settings : *backend);
}

static bool is_same_scalar(long double a, long double b)
{
    return a == b && !signbit(a) == !signbit(b);
}

void check_repeatable(const trial *t, fft_plan_t *plan)
{
    sample runs[2];
    bool is_same = true;
    for (sample *s = runs; s < runs + 2; s++) {
        trial_open_sample(t, s);
        sample_fill(s, t->seed);
        is_same &= trial_execute(t, plan, s) && sample_read(s);
    }
    for (int64_t i = 0; is_same && i < side_count(&runs[0].out_problem, SIDE_OUT); i++)
        is_same = is_same_scalar(runs[0].output[i].re, runs[1].output[i].re) &&
                  is_same_scalar(runs[0].output[i].im, runs[1].output[i].im);
    expect(is_same || trial_fault(t, "two runs on the same input differ"));
    sample_close(&runs[0]);
    sample_close(&runs[1]);
}

void check_drawn_trials(trial_drawer *draw, fft_backend backend, int64_t default_count, int default_bits)
{
    int64_t count = variable("FFT_TEST_COUNT", default_count), seed = variable("FFT_TEST_SEED", 1);
    int bits = (int)variable("FFT_TEST_BITS", default_bits);
    assert_in_range(bits, 0, 30);
    for (int64_t i = 0; i < count; i++) {
        if (!is_in_shard(i))
            continue;
        char line[LINE_BYTES];
        draw(line, ((uint64_t)seed << 32) + (uint64_t)i, bits, backend);
        puts(line);
        trial t = trial_of("%s", line);
        fft_plan_t *plan = trial_plan(&t);
        if (expect(plan && trial_judge(&t, plan, NULL)))
            check_repeatable(&t, plan);
        fft_destroy(plan);
    }
}

bool is_refusal(fft_status status, fft_status expected, const char *cause)
{
    bool is_right = status == expected && strcasestr(fft_last_error(), cause);
    if (!is_right)
        print_error("expected %s, about \"%s\"; got %s, \"%s\"\n", fft_status_name(expected), cause,
                    fft_status_name(status), fft_last_error());
    /* Or a later call could pass on this message. */
    error_record("no message");
    return is_right;
}

trial trial_of(const char *format, ...)
{
    char line[2 * LINE_BYTES];
    FORMAT_LINE(line, format);
    trial t;
    assert_true(trial_parse(&t, line));
    return t;
}

fft_plan_t *plan_of(const trial *t)
{
    fft_plan_t *plan = trial_plan(t);
    assert_non_null(plan);
    return plan;
}

bool in_new_process(const char *prelude)
{
    if (getenv(CHILD_MARK))
        return true;
    char program[PATH_MAX], script[LINE_BYTES];
    assert_non_null(realpath("/proc/self/exe", program));
    snprintf(script, sizeof script, "%s && " CHILD_MARK "=1 \"$0\" \"$1\"", prelude);
    const char *arguments[] = {"sh", "-c", script, program, current_test, NULL};
    pid_t child;
    int status;
    assert_int_equal(posix_spawnp(&child, "sh", NULL, NULL, (char **)arguments, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SKIP)
        skip();
    assert_int_equal(status, 0);
    return false;
}

bool needs_fp64(const char *source)
{
    for (const char *at = source; *at;) {
        size_t word = 0;
        while (isalnum(at[word]) || at[word] == '_')
            word++;
        if (isdigit(*at) || (*at == '.' && isdigit(at[1]))) {
            word = strspn(at, "0123456789");
            bool is_real = at[word] && strchr(".eE", at[word]);
            word += is_real ? strspn(at + word, "0123456789.eE+-") : 0;
            if (is_real && at[word] != 'f')
                return true;
        }
        at += word ? word : 1;
    }
    return strstr(source, "double") || strstr(source, "fp64");
}

void need_fftw(void)
{
#ifndef HAVE_FFTW
    skip();
#endif
}

void need_opencl(void)
{
    if (tested_driver() != &opencl_driver)
        skip();
}

int64_t variable(const char *name, int64_t fallback)
{
    const char *text = getenv(name);
    if (!text || !*text)
        return fallback;
    char *end;
    int64_t number = strtoll(text, &end, 10);
    if (*end || number < 0)
        fail_msg("%s must be a whole number, not \"%s\"", name, text);
    return number;
}

bool is_thorough(void)
{
    return variable("FFT_TEST_THOROUGH", 0) != 0;
}

void need_thorough(void)
{
    if (!is_thorough())
        skip();
}

bool is_in_shard(int64_t index)
{
    int64_t shard = variable("FFT_TEST_SHARD", 0), shards = variable("FFT_TEST_SHARDS", 1);
    if (shard >= shards)
        fail_msg("FFT_TEST_SHARD counts from 0, so it must be less than FFT_TEST_SHARDS");
    return index % max64(shards, 1) == shard;
}
