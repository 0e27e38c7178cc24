# The whole build. Each folder lists its own files in its local.mk.

AM_CPPFLAGS = -include config.h $(FFTW_CFLAGS) $(MPI_CFLAGS)
# Without fused multiplications, every compiler and processor makes the same plans and the same constants.
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra $(WERROR) -ffp-contract=off $(SYSTEM_CFLAGS)

bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
check_LTLIBRARIES =
TESTS =
CLEANFILES =
phony =
EXTRA_DIST = LICENSE README.md doc

# Of the user's LIBFFT_* variables only LIBFFT_DEVICE reaches a test, and the disk cache and calibrations are off.
AM_TESTS_ENVIRONMENT = \
    for name in $$(env | sed -n 's/^\(LIBFFT_[A-Z0-9_]*\)=.*/\1/p'); do \
        test $$name = LIBFFT_DEVICE || unset $$name; \
    done; \
    export LIBFFT_CACHE_DIR= LIBFFT_CALIBRATION_DIR=;
TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = bash

# Everything, with its internal symbols in reach of the tests and the tools.
noinst_LTLIBRARIES = libfft/libcore.la
libfft_libcore_la_SOURCES =
libfft_libcore_la_LIBADD = $(OPENCL_LIBS) -lm

# The installed libraries offer only the symbols on this list.
exports = $(srcdir)/libfft/api/exports.txt
EXTRA_DIST += libfft/api/exports.txt
pkginclude_HEADERS = libfft/callbacks.h libfft/convolve.h libfft/cuda.h libfft/fft.h libfft/fusion.h \
    libfft/memory.h libfft/opencl.h libfft/wisdom.h
pkgconfig_DATA = libfft.pc

lib_LTLIBRARIES = libfft.la
libfft_la_SOURCES =
libfft_la_LIBADD = libfft/libcore.la
libfft_la_LDFLAGS = -shared -no-undefined -version-info 1:0:1 -export-symbols $(exports) $(FFTW_ARCHIVE_FLAGS)
# A Libtool library records its prefix, which a later run of configure may change.
EXTRA_libfft_la_DEPENDENCIES = $(exports) Makefile

# An archive has no export list. So join its objects into one, and make every other symbol local.
if ON_LINUX
lib_LIBRARIES = libfft.a
libfft_a_SOURCES =
libfft_a_LIBADD = libfft/sealed.o
CLEANFILES += libfft/sealed.o
libfft/sealed.o: libfft/libcore.la $(exports)
	$(AM_V_GEN)$(LD) -r -o $@.all --whole-archive libfft/.libs/libcore.a
	$(AM_V_at)$(OBJCOPY) --keep-global-symbols=$(exports) $@.all $@ && rm $@.all
endif

include libfft/api/local.mk
include libfft/base/local.mk
include libfft/problem/local.mk
include libfft/plan/local.mk
include libfft/stream/local.mk
include libfft/unfused/local.mk
include libfft/runtime/local.mk
include libfft/drivers/opencl/local.mk
include libfft/drivers/cuda/local.mk
include kernels/local.mk
include cpu/local.mk
include bindings/fortran/local.mk
include bindings/python/local.mk
include bindings/cmake/local.mk
include doc/local.mk
include tests/systems/local.mk

if !ON_WINDOWS
include examples/support/local.mk
include measurements/local.mk
endif

# These rely on GNU's linker and loader, or on glibc's own functions.
if ON_GLIBC
# For the libraries on top of libfft, so that an installation can be moved.
find_libfft_beside = -Wl,-rpath,'$$ORIGIN'
include libfft/mpi/local.mk
include examples/local.mk
include tests/local.mk
include tests/support/watch.mk
include tests/support/cuda/local.mk
include tests/mpi/local.mk
include tests/fuzz/local.mk
include bindings/fftw3/local.mk
include bindings/cufft/local.mk
include bindings/clfft/local.mk
endif

# Automake makes BUILT_SOURCES first, so a missing package is named before a compiler trips over it.
BUILT_SOURCES = $(if $(filter check,$(MAKECMDGOALS)),packages-for-check)
packages-for-check:
	@$(SHELL) $(srcdir)/build-aux/require.sh $(MISSING_FOR_CHECK)
EXTRA_DIST += build-aux/check.sh build-aux/demo.sh build-aux/packages.sh build-aux/require.sh

# A tarball holds the real configure script in place of the stub.
dist-hook:
	if test -f $(srcdir)/configure.gen; then cp -pf $(srcdir)/configure.gen $(distdir)/configure; fi

# What clang-tidy needs to parse any of the sources.
print-lint-flags:
	@echo -std=c11 -Wall -Wextra $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(CPPFLAGS) \
	    $(CUFFT_CFLAGS) $(VKFFT_CFLAGS)

.PHONY: $(phony) packages-for-check print-lint-flags
