# libFuzzer targets. They need Clang and its flags, so only tests/fuzz/run.sh builds them.
EXTRA_DIST += tests/fuzz/run.sh tests/fuzz/seeds.txt tests/fuzz/words.dict
fuzz_support = tests/fuzz/support.c tests/fuzz/support.h
fuzz_flags = -fsanitize=fuzzer -Wl,--wrap=exit,--wrap=err,--wrap=errx,--wrap=fopen,--wrap=fclose,--wrap=fsync

EXTRA_PROGRAMS += tests/fuzz/problem
tests_fuzz_problem_SOURCES = tests/fuzz/problem.c $(fuzz_support)
tests_fuzz_problem_LDADD = libfft/libcore.la
tests_fuzz_problem_LDFLAGS = $(fuzz_flags)

EXTRA_PROGRAMS += tests/fuzz/wisdom
tests_fuzz_wisdom_SOURCES = tests/fuzz/wisdom.c $(fuzz_support)
tests_fuzz_wisdom_LDADD = libfft/libcore.la
tests_fuzz_wisdom_LDFLAGS = $(fuzz_flags)

EXTRA_PROGRAMS += tests/fuzz/calibration
tests_fuzz_calibration_SOURCES = tests/fuzz/calibration.c $(fuzz_support)
tests_fuzz_calibration_LDADD = libfft/libcore.la
tests_fuzz_calibration_LDFLAGS = $(fuzz_flags)

EXTRA_PROGRAMS += tests/fuzz/cache
tests_fuzz_cache_SOURCES = tests/fuzz/cache.c $(fuzz_support)
tests_fuzz_cache_LDADD = libfft/libcore.la
tests_fuzz_cache_LDFLAGS = $(fuzz_flags)

EXTRA_PROGRAMS += tests/fuzz/suite
tests_fuzz_suite_SOURCES = tests/fuzz/suite.c $(fuzz_support)
tests_fuzz_suite_LDADD = measurements/libmeasure.la libfft/libcore.la
tests_fuzz_suite_LDFLAGS = $(fuzz_flags)

EXTRA_PROGRAMS += tests/fuzz/results
tests_fuzz_results_SOURCES = tests/fuzz/results.c measurements/bench/compare.c measurements/tool.c $(fuzz_support)
tests_fuzz_results_LDADD = measurements/libmeasure.la libfft/libcore.la
tests_fuzz_results_LDFLAGS = $(fuzz_flags)

EXTRA_PROGRAMS += tests/fuzz/tool_options
tests_fuzz_tool_options_SOURCES = tests/fuzz/tool_options.c measurements/tool.c $(fuzz_support)
tests_fuzz_tool_options_LDADD = examples/liboutput.la libfft/libcore.la
tests_fuzz_tool_options_LDFLAGS = $(fuzz_flags)

fuzzed_buddhabrot = examples/buddhabrot/picture.c examples/buddhabrot/replay.c examples/buddhabrot/request.c \
    examples/buddhabrot/state.c $(png_writer) $(fuzz_support)

EXTRA_PROGRAMS += tests/fuzz/render
tests_fuzz_render_SOURCES = tests/fuzz/render.c $(fuzzed_buddhabrot)
tests_fuzz_render_LDADD = $(examples_buddhabrot_buddhabrot_LDADD)
tests_fuzz_render_LDFLAGS = $(fuzz_flags) -no-install

EXTRA_PROGRAMS += tests/fuzz/example_options
tests_fuzz_example_options_SOURCES = tests/fuzz/example_options.c $(fuzzed_buddhabrot)
tests_fuzz_example_options_LDADD = $(examples_buddhabrot_buddhabrot_LDADD)
tests_fuzz_example_options_LDFLAGS = $(fuzz_flags) -no-install
