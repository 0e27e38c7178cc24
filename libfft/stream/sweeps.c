/* Arithmetic is in long double, so that a sweep rounds once. */
#include "libfft/stream/sweeps.h"

#include "libfft/base/integer.h"
#include "libfft/base/parallel.h"
#include "libfft/base/roots.h"

#include <string.h>

/* A spiral is followed by products for this many steps: their errors stay far below an ulp of a double. */
enum { STEPS_BETWEEN_ROOTS = 32 };

enum { JOB_ELEMENTS = 1 << 18 };

typedef struct {
    const spiral *spiral;
    int64_t j;
    int steps_left;
    precise_complex value, step, bend;
} spiral_walk;

static spiral_walk walk_from(const spiral *s, int64_t j)
{
    return (spiral_walk){.spiral = s, .j = j, .bend = root_of_unity(2 * s->quadratic, s->order)};
}

static precise_complex walk_on(spiral_walk *w)
{
    if (w->steps_left-- == 0) {
        const spiral *s = w->spiral;
        int64_t slope = floor_mod(s->linear + s->quadratic * w->j, s->order);
        w->value = root_of_unity(s->constant + multiply_mod(slope, w->j, s->order), s->order);
        w->step = root_of_unity(slope + s->quadratic * (w->j + 1), s->order);
        w->steps_left = STEPS_BETWEEN_ROOTS - 1;
    }
    precise_complex here = w->value;
    w->value = precise_product(w->value, w->step);
    w->step = precise_product(w->step, w->bend);
    w->j++;
    return here;
}

static precise_complex scaled(precise_complex z, long double factor)
{
    return (precise_complex){factor * z.re, factor * z.im};
}

typedef struct {
    const leg *leg;
    fft_precision precision;
    void *work;
    const void *spectrum;
    int64_t turns;
} sweeping;

/* Elements j and count - 1 - j become s + t and the conjugate of s - t, where s is the sum of the one and the
 * other's conjugate, and t their difference times the spiral. */
static void mirror(const sweeping *s, int64_t j, precise_complex turn)
{
    int64_t other = s->leg->count - 1 - j;
    precise_complex a = precise_load(s->work, s->precision, j),
                    b = precise_load(s->work, s->precision, other);
    precise_complex sum = {a.re + b.re, a.im - b.im};
    precise_complex t = precise_product((precise_complex){a.re - b.re, a.im + b.im}, turn);
    long double factor = s->leg->spiral.factor;
    precise_store(s->work, s->precision, j, scaled((precise_complex){sum.re + t.re, sum.im + t.im}, factor));
    precise_store(s->work, s->precision, other,
                  scaled((precise_complex){sum.re - t.re, t.im - sum.im}, factor));
}

static void multiply(const sweeping *s, int64_t j, precise_complex by)
{
    precise_store(s->work, s->precision, j, precise_product(precise_load(s->work, s->precision, j), by));
}

static fft_status sweep_part(void *context, int job)
{
    const sweeping *s = context;
    const leg *l = s->leg;
    int64_t done = (int64_t)job * JOB_ELEMENTS, first = l->first + done;
    int64_t end = first + min64(JOB_ELEMENTS, s->turns - done), size = scalar_bytes(s->precision);
    if (l->kind == LEG_CLEAR) {
        memset((char *)s->work + first * size, 0, (size_t)((end - first) * size));
    } else if (l->kind == LEG_FILTER) {
        for (int64_t j = first; j < end; j++)
            multiply(s, j, precise_load(s->spectrum, s->precision, j));
    } else {
        for (spiral_walk w = walk_from(&l->spiral, first); w.j < end;) {
            int64_t j = w.j;
            if (l->kind == LEG_MIRROR)
                mirror(s, j, walk_on(&w));
            else
                multiply(s, j, scaled(walk_on(&w), l->spiral.factor));
        }
    }
    return FFT_OK;
}

static void run_jobs(int64_t count, fft_status (*job)(void *context, int index), void *context)
{
    if (count == 1)
        job(context, 0);
    else
        parallel_for((int)count, job, context);
}

void sweep(const leg *l, fft_precision precision, void *work, const void *spectrum)
{
    sweeping s = {l, precision, work, spectrum, l->kind == LEG_MIRROR ? ceil_div(l->count, 2) : l->count};
    run_jobs(ceil_div(s.turns, JOB_ELEMENTS), sweep_part, &s);
}

typedef struct {
    const leg *leg;
    array_address from, to;
    int64_t from_first, to_first;
    int axis;      /* the target's outermost */
    int64_t lines; /* of it, in a job */
} copying;

static fft_status copy_part(void *context, int job)
{
    const copying *c = context;
    array source = c->leg->source, target = c->leg->target;
    int64_t line = job * c->lines;
    source.extents[c->axis] = target.extents[c->axis] = min64(c->lines, target.extents[c->axis] - line);
    array_copy_part(&target, c->to, c->to_first + line * target.strides[c->axis], &source, c->from,
                    c->from_first + line * source.strides[c->axis]);
    return FFT_OK;
}

void sweep_copy(const leg *l, array_address from, int64_t from_first, array_address to, int64_t to_first)
{
    int order[FFT_MAX_RANK];
    int count = array_axes_by_stride(&l->target, order), axis = count > 0 ? order[count - 1] : 0;
    int64_t all = l->target.extents[axis], lines = ceil_div(JOB_ELEMENTS, array_count(&l->target) / all);
    run_jobs(ceil_div(all, lines), copy_part,
             &(copying){l, from, to, from_first, to_first + l->first, axis, lines});
}

/* Places taps `tap` on, along the axes from `axis` on, from element `at` on. */
static void place_taps(const convolution *c, const array *signal, void *scalars, int axis, int64_t tap,
                       int64_t at)
{
    if (axis == signal->rank) {
        for (int64_t parts = signal->format.is_real ? 1 : 2, part = 0; part < parts; part++)
            if (signal->precision == FFT_F64)
                ((double *)scalars)[at * parts + part] = c->filter[2 * tap + part];
            else
                ((float *)scalars)[at * parts + part] = (float)c->filter[2 * tap + part];
        return;
    }
    const struct convolved_axis *along = &c->axes[axis];
    int64_t n = along->out_extent, length = signal->extents[axis];
    for (int64_t j = 0; j < along->filter_extent; j++) {
        int64_t lag = c->is_circular ? floor_mod(j - along->offset, n) : j - along->offset;
        /* Where a periodic input is padded, a tap stands for two lags. */
        for (int copies = c->is_circular && length != n ? 2 : 1; copies > 0; copies--, lag -= n)
            place_taps(c, signal, scalars, axis + 1, tap * along->filter_extent + j,
                       at + floor_mod(lag, length) * signal->strides[axis]);
    }
}

void place_filter(const convolution *c, const array *signal, void *scalars)
{
    place_taps(c, signal, scalars, 0, 0, 0);
}
