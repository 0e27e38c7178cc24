# Utilities that know nothing of devices.
libfft_libcore_la_SOURCES += \
    libfft/base/arena.c \
    libfft/base/arena.h \
    libfft/base/cache_directory.h \
    libfft/base/draft.c \
    libfft/base/draft.h \
    libfft/base/draft_steps.h \
    libfft/base/error.c \
    libfft/base/error.h \
    libfft/base/files.h \
    libfft/base/format.h \
    libfft/base/integer.c \
    libfft/base/integer.h \
    libfft/base/library.h \
    libfft/base/lines.c \
    libfft/base/lines.h \
    libfft/base/machine.h \
    libfft/base/module.h \
    libfft/base/parallel.c \
    libfft/base/parallel.h \
    libfft/base/precise.h \
    libfft/base/products.c \
    libfft/base/products.h \
    libfft/base/roots.c \
    libfft/base/roots.h \
    libfft/base/spellings.h \
    libfft/base/text.c \
    libfft/base/text.h

# What each system does in its own way, behind the headers above.
if ON_WINDOWS
libfft_libcore_la_SOURCES += \
    libfft/base/windows/cache_directory.c \
    libfft/base/windows/draft.c \
    libfft/base/windows/files.c \
    libfft/base/windows/loader.c \
    libfft/base/windows/machine.c \
    libfft/base/windows/windows.c \
    libfft/base/windows/windows.h
else
libfft_libcore_la_SOURCES += \
    libfft/base/unix/cache_directory.c \
    libfft/base/unix/draft.c \
    libfft/base/unix/files.c \
    libfft/base/unix/library.c \
    libfft/base/unix/machine.c \
    libfft/base/unix/unix.h
endif
if ON_LINUX
libfft_libcore_la_SOURCES += libfft/base/linux/loader.c
endif
if ON_MACOS
libfft_libcore_la_SOURCES += libfft/base/macos/loader.c
endif
