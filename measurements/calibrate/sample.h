/* Times a sample of plans on a device. For each random problem it holds the cost model's own choice, and some
 * that the model rates nearly as well, since those are the ones that it must tell apart. */
#ifndef MEASUREMENTS_CALIBRATE_SAMPLE_H
#define MEASUREMENTS_CALIBRATE_SAMPLE_H

#include "libfft/runtime/tuning/timing_buffers.h"

#include <stdio.h>

/* The device, opened. */
typedef struct {
    device_info device;
    device_context context;
    program_cache *programs;
    double largest_bytes; /* of a problem's input */
} subject;

enum { MAX_CANDIDATES = 10, MAX_TIMED_LAUNCHES = 12 }; /* for one problem, and in one plan */

/* Some launches in a row, and the time that they took together. */
typedef struct {
    int problem;        /* its number; the observations of one problem follow each other */
    bool is_whole_plan; /* or else it is one part of a plan that has an observation of its own */
    double seconds;
    int launch_count;
    kernel_demand demands[MAX_TIMED_LAUNCHES];
} observation;

typedef struct {
    observation *observations;
    size_t count, capacity;
    int problem_count, plan_count;
    int dropped_count; /* of plans that failed, or whose output no other plan confirmed */
    FILE *record;      /* unless NULL, receives a line for each plan */
} sample;

/* Adds one cohort of problems, as many as the host can compile side by side. It stops early at the deadline,
 * which is a time of monotonic_seconds. */
void sample_more(sample *s, const subject *on, uint64_t seed, double deadline);

/* The seconds of the model's choice for that problem. Ends the program if it fails. */
double time_problem(const subject *on, const char *words);

#endif
