# What a device plan does, whichever driver runs it: building, launching, caching, transferring and tuning.
libfft_libcore_la_SOURCES += \
    libfft/runtime/cache/disk_cache.c libfft/runtime/cache/disk_cache.h \
    libfft/runtime/cache/programs.c libfft/runtime/cache/programs.h \
    libfft/runtime/cache/schedules.c libfft/runtime/cache/schedules.h \
    libfft/runtime/cache/verdicts.c libfft/runtime/cache/verdicts.h \
    libfft/runtime/calibration_file.c \
    libfft/runtime/calibration_file.h \
    libfft/runtime/check/checksum.c libfft/runtime/check/checksum.h \
    libfft/runtime/check/comparison.c libfft/runtime/check/comparison.h \
    libfft/runtime/check/head.c \
    libfft/runtime/check/head.h \
    libfft/runtime/check/rehearsal.c libfft/runtime/check/rehearsal.h \
    libfft/runtime/check/self_check.c libfft/runtime/check/self_check.h \
    libfft/runtime/commands.c libfft/runtime/commands.h \
    libfft/runtime/device_plan.c libfft/runtime/device_plan.h \
    libfft/runtime/devices.c libfft/runtime/devices.h \
    libfft/runtime/driver.h \
    libfft/runtime/enqueue.c libfft/runtime/enqueue.h \
    libfft/runtime/executable.c libfft/runtime/executable.h \
    libfft/runtime/footprint.c libfft/runtime/footprint.h \
    libfft/runtime/fork_guard.c libfft/runtime/fork_guard.h \
    libfft/runtime/plan.c libfft/runtime/plan.h \
    libfft/runtime/profile.c libfft/runtime/profile.h \
    libfft/runtime/schedule_terms.h \
    libfft/runtime/shared_scratch.c libfft/runtime/shared_scratch.h \
    libfft/runtime/streamed_plan.c libfft/runtime/streamed_plan.h \
    libfft/runtime/target.h \
    libfft/runtime/transfer/chunks.c libfft/runtime/transfer/chunks.h \
    libfft/runtime/transfer/claims.c libfft/runtime/transfer/claims.h \
    libfft/runtime/transfer/host_arrays.c libfft/runtime/transfer/host_arrays.h \
    libfft/runtime/transfer/host_call.c libfft/runtime/transfer/host_call.h \
    libfft/runtime/transfer/pieces.c libfft/runtime/transfer/pieces.h \
    libfft/runtime/transfer/pinned.c libfft/runtime/transfer/pinned.h \
    libfft/runtime/transfer/ring.c libfft/runtime/transfer/ring.h \
    libfft/runtime/transfer/ring_workers.c \
    libfft/runtime/transfer/zero_copy.c libfft/runtime/transfer/zero_copy.h \
    libfft/runtime/tuning/timing_buffers.c libfft/runtime/tuning/timing_buffers.h \
    libfft/runtime/tuning/tuning.c libfft/runtime/tuning/tuning.h \
    libfft/runtime/tuning/wisdom.c libfft/runtime/tuning/wisdom.h \
    libfft/runtime/tuning/wisdom_file.c libfft/runtime/tuning/wisdom_file.h \
    libfft/runtime/tuning/wisdom_key.c libfft/runtime/tuning/wisdom_key.h \
    libfft/runtime/user_code.c libfft/runtime/user_code.h
