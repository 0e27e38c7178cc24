# The kernel generator.
libfft_libcore_la_SOURCES += \
    kernels/access.c \
    kernels/access.h \
    kernels/barriers.c \
    kernels/butterfly.c \
    kernels/butterfly.h \
    kernels/complex.h \
    kernels/convention.h \
    kernels/generate.c \
    kernels/generate.h \
    kernels/graph.c \
    kernels/graph.h \
    kernels/index.c \
    kernels/lanes.c \
    kernels/local_memory.h \
    kernels/operators.c \
    kernels/operators.h \
    kernels/padding.c \
    kernels/print.h \
    kernels/print_kernel.c \
    kernels/print_macros.c \
    kernels/print_pipeline.c \
    kernels/print_statements.c \
    kernels/print_values.c \
    kernels/ranges.c \
    kernels/ranges.h \
    kernels/real.c \
    kernels/spec.c \
    kernels/spec.h \
    kernels/stage.c \
    kernels/stage.h \
    kernels/style.c \
    kernels/style.h \
    kernels/tables.c \
    kernels/tables.h \
    kernels/twiddle.c \
    kernels/twiddle.h
