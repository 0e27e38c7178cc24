/* What the report measures, section by section. Making the list needs no device. */
#ifndef MEASUREMENTS_REPORT_AGENDA_H
#define MEASUREMENTS_REPORT_AGENDA_H

#include "measurements/contenders/contender.h"
#include "measurements/suite.h"

enum { LARGEST_M = 30 };

/* Bit m stands for the length 2^m. */
typedef uint32_t m_set;

/* How much to measure. */
typedef struct {
    const char *sections; /* beginnings of their ids, separated by commas; NULL for all */
    m_set main_m, few_m, peer_m, error_m;
    int sweep_step;    /* between planar levels */
    int error_lengths; /* how many that are not powers of two */
    suite suite;
    int suite_step;      /* between its rows */
    int64_t suite_bytes; /* of a row's data at most; 0 for as listed */
} scope;

typedef enum { SECTION_SPEEDS, SECTION_SUITE, SECTION_ERRORS } section_kind;

/* How libfft and FFTW are set up. All zero is the default. */
typedef struct {
    bool on_cpu_device;
    bool one_thread;
    fft_algorithm algorithm;
    const struct generator_style *style;
} setup;

typedef struct {
    const contender *who;
    setup setup;
    fft_problem request;
    const char *group; /* in the suite */
} entry;

typedef struct {
    const char *id, *title;
    const char *note; /* how it is timed, or what was left out; may be NULL */
    section_kind kind;
    size_t first, end; /* its entries; for each problem in turn, the same contenders */
} section;

/* All zero is an empty one. */
typedef struct {
    arena memory;
    LIST(section) sections;
    LIST(entry) entries;
} agenda;

fft_status agenda_make(agenda *a, const scope *wanted);

#endif
