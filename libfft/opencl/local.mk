# Devices, compiling, caches, launches and transfers.
libfft_libcore_la_SOURCES += \
    libfft/opencl/cache_directory.c \
    libfft/opencl/cache_directory.h \
    libfft/opencl/chunks.c libfft/opencl/chunks.h \
    libfft/opencl/conveyor.c libfft/opencl/conveyor.h \
    libfft/opencl/device_plan.c libfft/opencl/device_plan.h \
    libfft/opencl/devices.c libfft/opencl/devices.h \
    libfft/opencl/disk_cache.c libfft/opencl/disk_cache.h \
    libfft/opencl/driver.c libfft/opencl/driver.h \
    libfft/opencl/enqueue.c \
    libfft/opencl/executable.c libfft/opencl/executable.h \
    libfft/opencl/footprint.c libfft/opencl/footprint.h \
    libfft/opencl/host_arrays.c libfft/opencl/host_arrays.h \
    libfft/opencl/host_call.c libfft/opencl/host_call.h \
    libfft/opencl/in_situ.c libfft/opencl/in_situ.h \
    libfft/opencl/pieces.c libfft/opencl/pieces.h \
    libfft/opencl/pinned.c libfft/opencl/pinned.h \
    libfft/opencl/plan.c libfft/opencl/plan.h \
    libfft/opencl/profile.c libfft/opencl/profile.h \
    libfft/opencl/programs.c libfft/opencl/programs.h \
    libfft/opencl/shared_scratch.c libfft/opencl/shared_scratch.h \
    libfft/opencl/streamed_plan.c libfft/opencl/streamed_plan.h \
    libfft/opencl/testbed.c libfft/opencl/testbed.h \
    libfft/opencl/tuning.c libfft/opencl/tuning.h \
    libfft/opencl/twiddles.c libfft/opencl/twiddles.h \
    libfft/opencl/user_code.c libfft/opencl/user_code.h \
    libfft/opencl/wisdom.c libfft/opencl/wisdom.h \
    libfft/opencl/wisdom_file.c libfft/opencl/wisdom_file.h
