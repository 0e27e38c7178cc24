/* A route takes a problem that the device has no room for through legs: smaller problems, each a trip through
 * the device or a route in turn, and sweeps over a work array on the host. Routes need no device. */
#ifndef LIBFFT_STREAM_ROUTE_H
#define LIBFFT_STREAM_ROUTE_H

#include "libfft/problem/convolution.h"

typedef enum { STOP_IN, STOP_OUT, STOP_WORK, STOP_COUNT } stop;

/* At j, factor exp(2 pi i (constant + linear j + quadratic j^2) / order). */
typedef struct {
    long double factor;
    int64_t order, constant, linear, quadratic;
} spiral;

/* All but the first two work on complex elements `first` to `first + count - 1` of the work array. */
typedef enum {
    LEG_TRANSFORM, /* `problem`, between two stops */
    LEG_COPY,      /* `source`, to `target` placed at element `first` */
    LEG_CLEAR,     /* zeros; `first` and `count` are in scalars */
    LEG_MODULATE,  /* times `spiral` */
    LEG_MIRROR,    /* between the spectra of real numbers and of their pairs, by `spiral` */
    LEG_FILTER     /* times what the leg before makes of the route's filter */
} leg_kind;

typedef struct {
    leg_kind kind;
    stop from, to;
    problem problem;
    array source, target;
    int64_t first, count;
    spiral spiral;
} leg;

enum { MAX_LEGS = 12 };

/* A length with no larger prime factor needs no convolution. */
enum { ROUTE_SMOOTH_FACTOR = 13 };

/* All zero is an empty one. */
typedef struct {
    const char *name;
    int leg_count;
    leg legs[MAX_LEGS];
    size_t work_bytes;
    bool is_for_each;   /* the legs do one transform of the batch, and are repeated */
    convolution *owned; /* what a leg's problem points to; the route's holder frees it */
} route;

/* A router adds no leg if its way does not suit the problem. A trip will have `room` bytes on the device, or
 * at least half of that. It can fail only for lack of host memory. */
typedef fft_status router(route *r, const problem *p, size_t room);

router route_by_copy, route_by_axes, route_by_factors, route_by_pairs, route_by_embedding, route_by_chirp,
    route_by_spectra;

/* In the order in which to try them; NULL past the last. */
router *router_at(int index);

/* What routers share. */

void route_add(route *r, leg added);
void route_add_transform(route *r, stop from, stop to, problem part);
void route_add_copy(route *r, stop from, array source, stop to, array target);

/* Makes room in the work array for one like `side`, packed and interleaved, and returns that. */
array route_work_like(route *r, const array *side);

/* The same for a single complex line. */
array route_work_line(route *r, fft_precision precision, int64_t length);

/* The first transform of the batch. */
problem single_transform(const problem *p);

/* An unscaled complex transform of a packed line. */
problem line_transform(fft_precision precision, int64_t length, int sign);

/* Keeps the batches in order, and returns the new one's place, or -1 for an extent of 1. */
int problem_add_batch(problem *p, axis added);

#endif
