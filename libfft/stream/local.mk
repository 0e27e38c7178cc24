# Routes for problems that a device has no room for, and the host's part in them.
libfft_libcore_la_SOURCES += \
    libfft/stream/axes.c \
    libfft/stream/chirp.c \
    libfft/stream/copy.c \
    libfft/stream/embedding.c \
    libfft/stream/factors.c \
    libfft/stream/pairs.c \
    libfft/stream/route.c libfft/stream/route.h \
    libfft/stream/spectra.c \
    libfft/stream/sweeps.c libfft/stream/sweeps.h
