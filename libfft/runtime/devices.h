/* The devices that each driver offers, and choosing among them. */
#ifndef LIBFFT_RUNTIME_DEVICES_H
#define LIBFFT_RUNTIME_DEVICES_H

#include "libfft/runtime/driver.h"

enum { MAX_DRIVERS = 6 };

/* Each driver numbers its devices from 0. The list lasts as long as the process. NULL past its end. */
const device_info *device_at(const device_driver *driver, int index);

/* `wanted` if that is not NULL or empty, else $LIBFFT_DEVICE, else an empty text. */
const char *device_named(const char *wanted);

/* One or two digits are an index. A longer number is part of a name, such as 4090. */
bool is_device_index(const char *wanted);

/* `wanted` is an index, or part of a name in any letter case. NULL or empty means $LIBFFT_DEVICE, or else the
 * best device that has the precision. Fails with FFT_ERROR_NO_DEVICE, also in a forked child. */
fft_status device_find(const device_info **found, const device_driver *driver, const char *wanted,
                       fft_precision precision);

/* The context that all plans for host arrays share on a listed device. It is opened at first need, and never
 * released. */
fft_status device_shared_context(device_context *context, const device_info *listed);

/* What the driver says of any of its devices, listed or not, and its calibration if it has one. */
fft_status device_describe(device_info *device, const device_driver *driver, device_handle id);

#endif
