/* A batch of transforms that each take several passes, all in one launch. The batch is cut into slabs, and
 *
 *     in turn t, pass i works on slab t - i lag
 *
 * The slabs and the lag are small enough that each pass finds what the one before wrote still in the cache.
 * This changes only the order of the work: the passes themselves come from the other solvers.
 * kernels/print/pipeline.c explains how the work-groups keep to that order. */
#include "libfft/plan/solvers.h"

#include "libfft/base/integer.h"
#include "libfft/plan/slabs.h"

#include <math.h>

/* Slabs are often a little off a round size, as when real data has n / 2 + 1 bins. The first factor lets a
 * slab fit although it is just over the limit. The second keeps one that is just under a round size from
 * getting a longer lag. */
static const double fit_tolerance = 1.02, lag_tolerance = 0.98;

static bool slab_fits(const planner *p, double bytes)
{
    return bytes <= fit_tolerance * p->device.family->search->largest_slab * p->pipeline_bytes;
}

/* Solves one slab with work-groups of the level's shape. They may take an eighth more than the tile's bytes
 * of local memory, for padding. */
static solution *solve_slab(planner *p, const task *t, const slab_level *level)
{
    const device_limits device = p->device;
    p->device.local_bytes =
        (size_t)min64((int64_t)device.local_bytes, level->tile_bytes + level->tile_bytes / 8);
    p->slab = level;
    solution *whole = SEQUENCE(p, "pipeline", solve(p, t));
    p->slab = NULL;
    p->device = device;
    return whole;
}

static const joint_launch *pipeline_of(planner *p, const slab_level *level, pass_list passes)
{
    joint_launch *made = ARENA_NEW(p->memory, joint_launch, 1);
    const kernel_demand *first = &passes.items[0]->demand;
    double slab_bytes = first->sides[SINK].bytes * (double)first->groups / (double)level->slabs;
    made->slabs = level->slabs;
    made->lag = min64(level->slabs, (int64_t)ceil(lag_tolerance * p->pipeline_bytes / slab_bytes));
    made->demand = *first;
    for (size_t i = 1; i < passes.count; i++)
        demand_blend(&made->demand, &passes.items[i]->demand);
    made->demand.pipelined_passes = (int)passes.count;
    made->demand.slab_bytes = slab_bytes;
    choose_register_limit(p, &made->demand);
    return made;
}

static const solution *solve_in_shape(planner *p, const task *t, const slab_level *level)
{
    solution *whole = solve_slab(p, t, level);
    if (!whole)
        return NULL;
    pass_list passes = solution_passes(p->memory, whole);
    if (passes.count < 2 || passes.count > MAX_PASSES)
        return NULL;
    const joint_launch *made = pipeline_of(p, level, passes);
    /* With a ring, the cache must hold the slab that is being read as well as the one being written. */
    if (!slab_fits(p, made->demand.slab_bytes * (made->demand.uses_ring ? 2 : 1)))
        return NULL;
    whole->joint = made;
    /* The second term is the small launch that clears the pipeline's counters. */
    whole->cost =
        with_cost_noise(p, pass_seconds(&p->device, &made->demand) + least_pass_seconds(&p->device, 0));
    return whole;
}

const solution *solve_pipeline(planner *p, const task *t)
{
    if (p->tile || p->slab || !p->pipeline_bytes || t->overlap == TANGLED || t->factors == 1)
        return NULL;
    task slabbed = *t;
    slab_level level = cut_into_slabs(p, &slabbed, p->device.family->search->slab_column_bytes);
    if (level.slabs < 2 || level.slabs > MAX_SLABS || !slab_fits(p, level.slab_bytes))
        return NULL;

    ranking tried = begin_ranking(p);
    const struct pipeline_shape *shapes = p->device.family->search->pipeline_shapes;
    for (int i = 0; i < MAX_PIPELINE_SHAPES && shapes[i].items; i++) {
        level.items = (int)min64(shapes[i].items, p->device.max_items);
        level.tile_bytes = shapes[i].tile_bytes;
        rank_candidate(p, &tried, solve_in_shape(p, &slabbed, &level));
    }
    return tried.best;
}
