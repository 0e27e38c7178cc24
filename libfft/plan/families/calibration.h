/* A calibration is a family whose constants were measured on one device, by fft-calibrate. It holds only
 * numbers that the cost model reads. What a device can do stays with its family, so no calibration can make a
 * result wrong. */
#ifndef LIBFFT_PLAN_FAMILIES_CALIBRATION_H
#define LIBFFT_PLAN_FAMILIES_CALIBRATION_H

#include "libfft/plan/families/family.h"

/* The family points to the other fields, so use calibration_begin to copy one. */
typedef struct {
    device_family family;
    hardware_facts hardware;
    device_speeds speeds;
    cost_model costs;
} calibration;

/* Starts with the values of `base`, which becomes the earlier family. */
void calibration_begin(calibration *c, const device_family *base);

typedef enum {
    CONSTANT_COUNTED, /* a whole number that describes the hardware */
    CONSTANT_TIMED,   /* measured by itself */
    CONSTANT_FITTED   /* found together with the others, from the times of many kernels */
} constant_kind;

typedef struct {
    const char *name; /* in the file; it must never change */
    size_t offset;    /* in a calibration: of an int if it is counted, and otherwise of a double */
    constant_kind kind;
    double least, most; /* no device has a value beyond these */
} family_constant;

enum { MAX_FAMILY_CONSTANTS = 96 };

/* The constants in turn; NULL past the last. */
const family_constant *family_constant_at(int index);

/* NULL if there is none of that name. */
const family_constant *family_constant_named(const char *name);

double calibration_value(const calibration *c, const family_constant *constant);

/* Returns false, and changes nothing, if the value is absurd. */
bool calibration_set(calibration *c, const family_constant *constant, double value);

/* Whether the values make sense together. */
bool calibration_is_consistent(const calibration *c);

#endif
