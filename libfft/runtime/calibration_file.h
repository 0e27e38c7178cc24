/* The file in which a device's calibration is kept. doc/calibration.md describes it. */
#ifndef LIBFFT_RUNTIME_CALIBRATION_FILE_H
#define LIBFFT_RUNTIME_CALIBRATION_FILE_H

#include "libfft/base/files.h"
#include "libfft/base/text.h"
#include "libfft/plan/families/calibration.h"
#include "libfft/runtime/driver.h"

/* Returns false if the environment names no folder, or an empty one. */
bool calibration_folder(char folder[PATH_BYTES]);

/* Returns false if the path is too long. */
bool calibration_path(char path[PATH_BYTES], const char *folder, const device_info *device);

/* The whole file. */
void calibration_print(text *to, const calibration *c, const device_info *device);

/* Fails, and says why, unless the file is a whole and sensible calibration of this device. */
fft_status calibration_read(calibration *c, const char *path, const device_info *device);

/* Gives a device that has just been described its calibration, if it has one. A process reads each file once.
 * Trouble is only traced. */
void calibration_apply(device_info *device);

#endif
