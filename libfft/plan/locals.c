#include "libfft/plan/locals.h"

#include "kernels/local_memory.h"
#include "libfft/base/integer.h"
#include "libfft/plan/live_ranges.h"

static void note_use(live_ranges *locals, const pass_spec *spec, storage used, int moment)
{
    if (used.place != PLACE_LOCAL && used.place != PLACE_CLUSTER)
        return;
    if (used.place == PLACE_CLUSTER)
        used.size = ceil_div(used.size, slab_lines(spec));
    used.size = saturating_mul(used.size, spec->tile_lines);
    live_ranges_note_use(locals, &used, spec->precision, moment);
}

int64_t place_locals(const planner *p, pass_spec *specs, int count)
{
    /* A stage loads all its points before it stores any, so with a barrier between the two it can overwrite
     * its own source. On a CPU that barrier would send all the points to the stack, so there the loads and
     * the stores count as one moment. */
    int store_delay = p->vector_bytes ? 0 : 1, moment = 0;
    live_ranges locals = {.memory = p->memory};
    for (const pass_spec *spec = specs; spec < specs + count; spec++) {
        for (int i = 0; i < spec->stage_count; i++, moment += 2) {
            const view *views = spec->stages[i]->nest.views;
            note_use(&locals, spec, views[SOURCE].storage, moment);
            note_use(&locals, spec, views[CARRY].storage, moment);
            note_use(&locals, spec, views[SINK].storage, moment + store_delay);
        }
    }
    int64_t bytes = live_ranges_assign(&locals);
    struct local_placement *placements = ARENA_NEW(p->memory, struct local_placement, locals.ranges.count);
    for (size_t i = 0; i < locals.ranges.count; i++)
        placements[i] = (struct local_placement){locals.ranges.items[i].id, locals.ranges.items[i].region};
    for (pass_spec *spec = specs; spec < specs + count; spec++) {
        spec->locals = placements;
        spec->local_count = (int)locals.ranges.count;
    }
    return locals.region_bytes.count > MAX_REGIONS ? SATURATED : bytes;
}

int64_t place_cluster_locals(const planner *p, pass_list passes, pass_spec **specs)
{
    *specs = ARENA_NEW(p->memory, pass_spec, passes.count);
    for (size_t i = 0; i < passes.count; i++)
        (*specs)[i] = passes.items[i]->spec;
    return place_locals(p, *specs, (int)passes.count);
}
