/* Measures what can be measured by itself: the cost of a launch, the speeds of the memory, the cache and the
 * bus, and the cache's size. */
#ifndef MEASUREMENTS_CALIBRATE_FACTS_H
#define MEASUREMENTS_CALIBRATE_FACTS_H

#include "libfft/plan/families/calibration.h"
#include "measurements/calibrate/sample.h"

/* It also prints them, and sets on->largest_bytes. */
void measure_facts(calibration *c, subject *on);

#endif
