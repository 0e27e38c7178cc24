/* A user's convolution, which may be real, padded, cropped and along several axes. By the convolution
 * theorem,
 *
 *     y = crop(inverse(H transform(pad(x))))
 *
 * where H is the filter's spectrum, as in SciPy's fftconvolve. The transforms separate by axis. So this
 * solver transforms the innermost axis, convolves along the others, and transforms the innermost back, until
 * only a cyclic convolution of complex data along one axis is left. Each axis is padded as it is transformed
 * and cropped as it returns, so the zeros are never stored, and no line of them is transformed. */
#include "libfft/plan/solvers.h"

#include "libfft/base/integer.h"

/* The transform along t->along from the source of `t` to `middle`, or its inverse from there to the sink. */
static task transform_of(planner *p, const task *t, view_role side, const view *middle)
{
    task fft = task_copying(t, side, &t->nest.views[SOURCE], &t->nest.views[SINK]);
    if (t->has_real_ends)
        fft.kind = side == SOURCE ? FFT_R2C : FFT_C2R;
    fft.sign = side == SOURCE ? t->sign : -t->sign;
    fft.along = t->along;
    fft.nest.extents[t->along] = task_length(t);
    fft.nest.views[side == SOURCE ? SINK : SOURCE] = *middle;
    fft.excerpts[side][t->along] = t->excerpts[side][t->along];
    task_apply_excerpt(p->memory, &fft, side);
    return fft;
}

/* Of the other transformed axes, the one whose elements lie nearest together in `v`. */
static int next_innermost_axis(const task *t, const view *v)
{
    int axes[MAX_AXES], count = 0;
    for (int axis = 0; axis < t->nest.axis_count; axis++)
        if (t->more_axes >> axis & 1)
            axes[count++] = axis;
    sort_by_distance(v, axes, count);
    return axes[0];
}

static void multiply_by_spectrum(planner *p, const task *t, view *v, int64_t bins)
{
    const view *filter = &t->nest.views[FILTER];
    if (filter->storage.table)
        view_wrap(
            p->memory, v, t->along,
            (view_operator){
                .kind = OPERATOR_MULTIPLY, .extent = bins, .reach = bins, .table = filter->storage.table});
    else
        view_multiply(p->memory, v, filter);
}

const solution *solve_filtering(planner *p, const task *t)
{
    if (!task_convolves(t) || task_is_cyclic(t))
        return NULL;
    task inner = *t;
    inner.has_real_ends = false;
    if (!t->more_axes && !t->has_real_ends && is_smooth(task_length(t))) {
        /* Only the padding and the cropping keep this from being cyclic. */
        for (view_role side = SOURCE; side <= SINK; side++)
            task_apply_excerpt(p->memory, &inner, side);
        return SEQUENCE(p, "filtering", solve(p, &inner));
    }

    int64_t bins = t->has_real_ends ? task_length(t) / 2 + 1 : task_length(t);
    inner.nest.extents[t->along] = bins;
    inner.excerpts[SOURCE][t->along] = inner.excerpts[SINK][t->along] = NULL;
    /* The intermediate must hold both the input and the output of the convolution along the other axes. */
    task largest = task_copying(&inner, SOURCE, &t->nest.views[SOURCE], &t->nest.views[SINK]);
    bool is_dense = true;
    for (int axis = 0; axis < t->nest.axis_count; axis++) {
        is_dense &= largest.nest.extents[axis] == task_extent(&inner, SINK, axis);
        largest.nest.extents[axis] = max64(largest.nest.extents[axis], task_extent(&inner, SINK, axis));
    }
    /* A cluster can share out only an intermediate that has no gaps. */
    if (!is_dense && is_in_cluster(p) && !p->tile)
        return NULL;
    view before = new_intermediate(p, &largest, SINK, &t->nest.views[SOURCE]), after = before;
    task forward = transform_of(p, t, SOURCE, &before);
    if (!t->more_axes) {
        /* No axis is left, so the inverse transform multiplies by the spectrum as it loads. */
        multiply_by_spectrum(p, t, &after, bins);
        task backward = transform_of(p, t, SINK, &after);
        return SEQUENCE(p, "filtering", solve(p, &forward), solve(p, &backward));
    }

    /* In local memory each of the two gets the padding that suits its accesses. */
    if (is_on_chip(p))
        after = new_intermediate(p, &largest, SINK, &before);
    task backward = transform_of(p, t, SINK, &after);
    inner.along = next_innermost_axis(t, &before);
    inner.more_axes &= ~(1U << inner.along);
    inner.overlap = SAME_LINES;
    inner.nest.views[SOURCE] = before;
    inner.nest.views[SINK] = after;
    return SEQUENCE(p, "filtering", solve(p, &forward), solve(p, &inner), solve(p, &backward));
}
