# A mock of CUDA, for machines with no GPU: see mock.h. A program gets it with
#     LD_LIBRARY_PATH=tests/support/cuda/.libs LIBFFT_NVRTC=tests/support/cuda/.libs/mock_nvrtc.so
# -rpath makes Libtool build shared objects, which are never installed.
mock_cuda = tests/support/cuda/libcuda.la tests/support/cuda/mock_nvrtc.la
check_LTLIBRARIES += $(mock_cuda)

tests_support_cuda_libcuda_la_SOURCES = \
    tests/support/cuda/api.h tests/support/cuda/image.h tests/support/cuda/mock.h \
    tests/support/cuda/blocks.c tests/support/cuda/blocks.h \
    tests/support/cuda/contexts.c \
    tests/support/cuda/graphs.c \
    tests/support/cuda/kernels.c \
    tests/support/cuda/memory.c \
    tests/support/cuda/streams.c
tests_support_cuda_libcuda_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
tests_support_cuda_libcuda_la_LDFLAGS = -shared -version-info 1 -rpath $(libdir)
tests_support_cuda_libcuda_la_LIBADD = -ldl

tests_support_cuda_mock_nvrtc_la_SOURCES = tests/support/cuda/compiler.c
tests_support_cuda_mock_nvrtc_la_CPPFLAGS = $(AM_CPPFLAGS) \
    -DDEVICE_HEADER='"$(abs_srcdir)/tests/support/cuda/device.hpp"'
tests_support_cuda_mock_nvrtc_la_LDFLAGS = -module -shared -avoid-version -rpath $(libdir)
EXTRA_DIST += tests/support/cuda/device.hpp

tests_libsupport_la_SOURCES += tests/support/cuda/client.c tests/support/cuda/client.h
