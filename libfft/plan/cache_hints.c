/* Memory is fastest when it is read in long stretches, and a tile of columns reads many short ones. Its
 * neighbours will soon want the bytes in between, so the cache is asked to fetch those too, in one of two
 * ways:
 *
 *     widened loads   each load that misses fetches the whole aligned block around it;
 *     reading ahead   where clusters' slabs follow each other in memory, each asks for a later one.
 *
 * The second also keeps memory busy while a cluster waits at its barriers. A pipeline gets neither, as it
 * needs the cache for its own slabs. */
#include "libfft/plan/cache_hints.h"

#include "libfft/base/integer.h"

/* Whether most of a widened load's bytes belong to other lines of the same pass. */
static bool has_neighbours(const planner *p, const pass_spec *spec, const stage *s)
{
    enum { LEAST_BLOCKS = 4 };
    const view *source = &s->nest.views[SOURCE];
    int64_t adjacent = 1;
    for (int axis = 0; axis < spec->outer_count; axis++)
        if (view_distance(source, axis) == adjacent)
            adjacent *= s->nest.extents[axis];
    return adjacent * element_bytes(&source->storage, p->precision) >=
           (int64_t)LEAST_BLOCKS * p->device.family->widened_load_bytes;
}

static bool only_ascends(const view *v, int axis_count)
{
    bool ascends = true;
    for (int axis = 0; axis < axis_count; axis++)
        ascends &= v->strides[axis].step >= 0;
    for (const view_operator *op = v->top; op; op = op->below)
        ascends &= op->moves[0].step >= 0 && op->moves[1].step >= 0;
    return ascends;
}

/* The bytes from one slab of the source to the next, if they follow each other with hardly a gap; else 0. */
static int64_t slab_pitch_bytes(const planner *p, const kernel_spec *kernel, const pass *first)
{
    const pass_spec *spec = &first->spec;
    const stage *s = main_stage(spec, SOURCE);
    const view *source = &s->nest.views[SOURCE];
    if (spec->slab_rank == 0 || source->storage.format.layout == FFT_SPLIT ||
        !only_ascends(source, s->nest.axis_count))
        return 0;
    int64_t pitch = view_distance(source, spec->outer_count - spec->slab_rank), span = pitch;
    for (int axis = spec->outer_count - spec->slab_rank; axis < spec->outer_count; axis++) {
        if (view_distance(source, axis) != span)
            return 0;
        span *= s->nest.extents[axis];
    }
    int64_t bytes = pitch * element_bytes(&source->storage, p->precision);
    double read_share = first->demand.sides[SOURCE].bytes * (double)kernel->slab_tiles[0] / (double)bytes;
    return read_share > 0.8 && read_share < 1.25 && span - pitch <= source->storage.size ? bytes : 0;
}

cache_hints choose_cache_hints(const planner *p, const kernel_spec *kernel, const pass *first)
{
    const device_family *family = p->device.family;
    const stage *s = main_stage(&first->spec, SOURCE);
    cache_hints hints = {0};
    if (s->nest.views[SOURCE].storage.callback || is_pipeline(kernel))
        return hints;
    bool has_short_runs = first->demand.sides[SOURCE].run_bytes < family->hardware->cache_line_bytes;

    if (p->device.dialect->has_bulk_prefetch && kernel->cluster_groups)
        hints.slab_pitch_bytes = slab_pitch_bytes(p, kernel, first);
    if (hints.slab_pitch_bytes)
        hints.read_ahead_bytes = family->read_ahead_bytes;
    else if (p->device.dialect->has_inline_ptx && has_short_runs && has_neighbours(p, &first->spec, s))
        hints.widened_load_bytes = family->widened_load_bytes;
    return hints;
}
