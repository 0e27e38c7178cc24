# fft-gen, fft-calibrate, fft-bench, fft-mpi-bench and fft-report. What the last three share is an archive of its own.
EXTRA_DIST += measurements/everyday.tsv measurements/suite.tsv measurements/report/draw.sh measurements/report/tables.jq \
    measurements/report/bars.gp measurements/report/copies.gp measurements/report/curves.gp \
    measurements/report/errors.gp measurements/report/shares.gp measurements/report/style.gp
EXTRA_DIST += measurements/scaling/model.jq measurements/scaling/projection.gp measurements/scaling/refresh.sh \
    tests/measurements/mpi_bench.sh

bin_PROGRAMS += measurements/fft-gen
measurements_fft_gen_SOURCES = measurements/gen.c measurements/tool.c measurements/tool.h
measurements_fft_gen_LDADD = examples/liboutput.la libfft/libcore.la

if HAVE_GSL
AM_CPPFLAGS += $(GSL_CFLAGS)
bin_PROGRAMS += measurements/fft-calibrate
measurements_fft_calibrate_SOURCES = \
    measurements/calibrate/facts.c measurements/calibrate/facts.h \
    measurements/calibrate/fit.c measurements/calibrate/fit.h \
    measurements/calibrate/main.c \
    measurements/calibrate/problems.c measurements/calibrate/problems.h \
    measurements/calibrate/sample.c measurements/calibrate/sample.h \
    measurements/tool.c measurements/tool.h
measurements_fft_calibrate_LDADD = examples/liboutput.la libfft/libcore.la $(GSL_LIBS)
endif

# FFTW is the reference, so there is no benchmark without it.
if HAVE_FFTW
if HAVE_FFTWL
if HAVE_JANSSON
AM_CPPFLAGS += $(JANSSON_CFLAGS)
bin_PROGRAMS += measurements/fft-bench
measurements_fft_bench_SOURCES = \
    measurements/bench/compare.c measurements/bench/compare.h \
    measurements/bench/convolution_error.c \
    measurements/bench/convolutions.c measurements/bench/convolutions.h \
    measurements/bench/host_times.c measurements/bench/host_times.h \
    measurements/bench/lineup.c measurements/bench/lineup.h \
    measurements/bench/main.c \
    measurements/bench/plan_times.c measurements/bench/plan_times.h \
    measurements/bench/run_times.c measurements/bench/run_times.h \
    measurements/bench/settings.c measurements/bench/settings.h \
    measurements/bench/summary.c \
    measurements/bench/table.c measurements/bench/table.h \
    measurements/bench/unfused.c \
    measurements/tool.c measurements/tool.h
measurements_fft_bench_LDADD = measurements/libmeasure.la libfft/libcore.la

if ON_LINUX
report_programs = measurements/fft-report
noinst_PROGRAMS += $(report_programs)
measurements_fft_report_SOURCES = \
    measurements/report/agenda.c measurements/report/agenda.h \
    measurements/report/builders.c measurements/report/builders.h \
    measurements/report/events.c measurements/report/events.h \
    measurements/report/laboratory.c measurements/report/laboratory.h \
    measurements/report/main.c \
    measurements/report/record.c measurements/report/record.h \
    measurements/report/text.c measurements/report/text.h \
    measurements/tool.c measurements/tool.h \
    measurements/variants.c measurements/variants.h
measurements_fft_report_LDADD = measurements/libmeasure.la libfft/libcore.la
endif

noinst_LTLIBRARIES += measurements/libmeasure.la
measurements_libmeasure_la_SOURCES = \
    measurements/closed_form.c measurements/closed_form.h \
    measurements/contenders/contender.c measurements/contenders/contender.h \
    measurements/contenders/fftw.c \
    measurements/contenders/libfft.c \
    measurements/data.c measurements/data.h \
    measurements/extended.h \
    measurements/guru.c measurements/guru.h \
    measurements/measure.c measurements/measure.h \
    measurements/parallel.c measurements/parallel.h \
    measurements/plain.c measurements/plain.h \
    measurements/reference.c measurements/reference.h \
    measurements/results.c measurements/results.h \
    measurements/space.c measurements/space.h \
    measurements/space_cuda.c \
    measurements/space_opencl.c \
    measurements/suite.c measurements/suite.h \
    measurements/suite_file.c \
    measurements/timing.c measurements/timing.h \
    measurements/wave.c measurements/wave.h \
    measurements/workspace.c measurements/workspace.h \
    $(json_files)
measurements_libmeasure_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUFFT_CFLAGS) $(VKFFT_CFLAGS) $(CLFFT_CFLAGS)
measurements_libmeasure_la_LIBADD = examples/liboutput.la \
    $(FFTW_LIBS) -lfftw3l_threads $(FFTWL_LIBS) $(JANSSON_LIBS) $(CUFFT_LIBS) $(CLFFT_LIBS)

if HAVE_MPI
noinst_PROGRAMS += measurements/fft-mpi-bench
measurements_fft_mpi_bench_SOURCES = \
    measurements/mpi/entrants.c \
    measurements/mpi/main.c \
    measurements/mpi/trial.c measurements/mpi/trial.h \
    measurements/tool.c measurements/tool.h
measurements_fft_mpi_bench_LDADD = measurements/layer.o measurements/libmeasure.la libfft/libcore.la \
    $(FFTW_MPI_LIBS) $(MPI_LIBS)
if HAVE_FFTW_MPI
measurements_fft_mpi_bench_SOURCES += measurements/mpi/entrant_fftw.c
endif
TESTS += tests/measurements/mpi_bench.sh

# libfft-mpi, with its internal names kept from the core's, and its local transforms sent through a timer.
measurements/layer.o: libfft/mpi/liblayer.la libfft/mpi/exports.txt measurements/$(am__dirstamp)
	$(AM_V_GEN)$(LD) -r -o $@.all --whole-archive libfft/mpi/.libs/liblayer.a
	$(AM_V_at)$(OBJCOPY) --keep-global-symbols=$(srcdir)/libfft/mpi/exports.txt \
	    --redefine-sym fft_execute=timed_execute $@.all $@ && rm $@.all
endif

if HAVE_CUFFT
measurements_libmeasure_la_SOURCES += measurements/contenders/cufft.c
endif
if HAVE_VKFFT
measurements_libmeasure_la_SOURCES += measurements/contenders/vkfft.c
endif
if HAVE_CLFFT
measurements_libmeasure_la_SOURCES += measurements/contenders/clfft.c
endif
endif
endif
endif

# The report. Its results go into the sources, in a folder that is named after the device unless MACHINE is set.
# That name reaches the shell through the environment, unexpanded, so it may hold any character.
unexport MACHINE
report-data report-examples report-figures: export machine := $(value MACHINE)
report_folder = "$(srcdir)/measurements/results/$${machine:-$$(measurements/fft-report $(REPORT_FLAGS) --machine)}"
report_commit = "$$(git -C $(srcdir) describe --always --dirty 2>/dev/null || echo unknown)"

report: report-data
	@$(MAKE) --no-print-directory report-figures
	@$(MAKE) --no-print-directory report-examples

report-data: $(report_programs)
	@test -n "$(report_programs)" || $(SHELL) $(srcdir)/build-aux/require.sh libfftw3-dev libjansson-dev
	measurements/fft-report --suite $(srcdir)/measurements/suite.tsv --commit $(report_commit) \
	    $(REPORT_FLAGS) $(report_folder)

report-figures: $(if $(value MACHINE),,$(report_programs))
	$(srcdir)/measurements/report/draw.sh $(report_folder)

report-examples: all
	$(srcdir)/measurements/report/examples.sh $(report_folder)
EXTRA_DIST += measurements/report/examples.sh measurements/replace.sh

# What new-device.sh runs.
new-device-programs: packages-for-check
	@$(MAKE) --no-print-directory all
	@$(MAKE) --no-print-directory tests/api/test_convolution tests/api/test_random tests/stream/test_streaming
EXTRA_DIST += measurements/new-device.sh build-aux/new-device.sh

phony += new-device-programs report report-data report-examples report-figures
