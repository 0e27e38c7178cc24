/* Searches for the fastest tiling. The number of lines in a tile is a power of two. For each such number, the
 * candidate numbers of work-items are those among which some stage's butterflies divide evenly. The cost
 * model ranks them all. */
#include "libfft/plan/tiling.h"

#include "libfft/base/integer.h"
#include "libfft/plan/locals.h"

#include <math.h>

/* Beyond this, a work-item's points cannot stay in registers on any device. */
enum { MAX_ITEM_POINTS = 48 };
enum { MAX_TILE_LINES = 2048 };

/* A copied point has a line, a position in it, and a place in local memory. */
enum { COPY_INDICES = 3 };

/* Once a tile is this small and fills the device, no smaller one is tried. */
enum { SMALL_TILE_POINTS = 1024 };

/* The sizes of a pass, in complex points, from which vectors repay the time to compile them. */
enum { SIMPLE_VECTOR_POINTS = 1024, ANY_VECTOR_POINTS = 1 << 16 };

typedef LIST(const stage *) stage_list;

/* The counts for one stage that do not depend on the tiling. */
typedef struct {
    int64_t butterflies; /* in a line */
    int radix;
    double points, words, registers, peak_registers, instructions, lookups; /* of one butterfly */
} stage_work;

typedef struct {
    planner *planner;
    stage_work *works;
    int64_t line_points; /* the complex numbers in one line, at its widest stage */
    int64_t line_bytes;  /* the local memory that one line needs */
    pass trial, best;
    double best_seconds;
} tiling_search;

static void list_stages(arena *memory, const solution *inside, stage_list *stages)
{
    if (inside->stage)
        LIST_APPEND(memory, *stages, inside->stage);
    for (int i = 0; i < inside->part_count; i++)
        list_stages(memory, inside->parts[i], stages);
}

/* The butterflies of stage i in the whole tile. Those that share a vector count as one. */
static int64_t tile_butterflies(const tiling_search *search, int i)
{
    const pass_spec *spec = &search->trial.spec;
    return search->works[i].butterflies * spec->tile_lines /
           (lane_loop(spec, spec->stages[i]) < 0 ? 1 : spec->lanes);
}

/* The generator spells out guards and most operators lane by lane, which takes seconds to compile. So a pass
 * that has any must be larger to get vectors. */
static bool vectors_pay(const tiling_search *search, int lines)
{
    const pass_spec *spec = &search->trial.spec;
    bool is_simple = search->trial.lines % lines == 0;
    for (int i = 0; i < spec->stage_count; i++)
        for (view_role side = SOURCE; side <= SINK; side++)
            for (const view_operator *op = spec->stages[i]->nest.views[side].top; op; op = op->below)
                is_simple &= op->kind == OPERATOR_TWIDDLE || op->kind == OPERATOR_SCALE;
    return search->trial.lines * search->line_points >=
           (is_simple ? SIMPLE_VECTOR_POINTS : ANY_VECTOR_POINTS);
}

/* Counts what each work-item does if that many share the tile. They do the butterflies of a stage in rounds,
 * and hold those of all rounds at once. Returns false if that is too much to hold. */
static bool share_among(tiling_search *search, int64_t items)
{
    pass_spec *spec = &search->trial.spec;
    kernel_demand *demand = &search->trial.demand;
    const compiler_model *compiler = search->planner->device.family->compiler;
    spec->items = demand->items = (int)items;
    demand->instructions = demand->lookups = 0;
    demand->item_points = demand->registers = demand->peak_registers = demand->held_words = 0;
    for (int i = 0; i < spec->stage_count; i++) {
        const stage_work *work = &search->works[i];
        double rounds = (double)ceil_div(tile_butterflies(search, i), items);
        double gathers = stage_lane_instructions(compiler, spec, spec->stages[i]);
        demand->instructions += rounds * (work->instructions + gathers * (spec->lanes - 1));
        demand->lookups += rounds * work->lookups;
        demand->item_points = (int)fmax(demand->item_points, rounds * work->points);
        /* No barrier stands before a store to global memory, so those rounds can be done one by one. */
        double held_rounds = is_global(&spec->stages[i]->nest.views[SINK]) ? 1 : rounds;
        demand->held_words = (int)fmax(demand->held_words, held_rounds * work->words);
        demand->registers = (int)fmax(demand->registers, compiler->base_registers + rounds * work->registers);
        demand->peak_registers =
            (int)fmax(demand->peak_registers, compiler->base_registers + rounds * work->peak_registers);
    }
    bool is_copied_both_ways = spec->stage_count > 1 && search->works[0].radix == 1 &&
                               search->works[spec->stage_count - 1].radix == 1;
    demand->lasting_registers =
        is_copied_both_ways ? COPY_INDICES * (int)ceil_div(tile_butterflies(search, 0), items) : 0;
    /* Spills on an H100 are best explained if one index of each copied point counts. */
    demand->peak_registers += demand->lasting_registers / COPY_INDICES;
    return demand->item_points <= MAX_ITEM_POINTS;
}

static void try_items(tiling_search *search, int64_t items)
{
    planner *p = search->planner;
    const pass_spec *spec = &search->trial.spec;
    kernel_demand *demand = &search->trial.demand;
    if (items > p->device.max_items || !share_among(search, items))
        return;
    /* Counting traffic is the slowest part of the search, so it is done once for each size of tile, and only
     * when some number of work-items fits. */
    for (view_role side = SOURCE; side <= SINK; side++)
        if (demand->sides[side].run_bytes == 0)
            demand_count_traffic(demand, p->device.family->hardware, spec, side);
    choose_register_limit(p, demand);
    double seconds = with_cost_noise(p, pass_seconds(&p->device, demand));
    if (seconds < search->best_seconds) {
        search->best_seconds = seconds;
        search->best = search->trial;
    }
}

/* The pipeline sets the size of the work-groups and their local memory. It is not yet known how many passes
 * it will have, so two are assumed. */
static void place_in_pipeline(tiling_search *search, const slab_level *level)
{
    kernel_demand *demand = &search->trial.demand;
    demand->groups *= level->slabs;
    demand->local_bytes = max64(demand->local_bytes, level->tile_bytes);
    demand->pipelined_passes = 2;
    demand->slab_bytes = level->slab_bytes;
    demand->uses_ring =
        pass_storage(&search->trial, SOURCE)->is_ring || pass_storage(&search->trial, SINK)->is_ring;
}

static void try_lines(tiling_search *search, int lines)
{
    pass_spec *spec = &search->trial.spec;
    spec->tile_lines = lines;
    const planner *p = search->planner;
    int lanes = p->vector_bytes / scalar_bytes(spec->precision);
    spec->lanes = lanes > 1 && vectors_pay(search, lines) ? lanes : 1;
    search->trial.demand = (kernel_demand){.precision = spec->precision,
                                           .groups = ceil_div(search->trial.lines, lines),
                                           .stage_count = spec->stage_count,
                                           .local_bytes = search->line_bytes * lines};
    if (is_in_cluster(p)) {
        search->trial.demand.cluster_groups = p->slab->cluster_groups;
        search->trial.demand.groups = p->slab->cluster_groups * p->slab->slabs;
    } else if (p->slab) {
        place_in_pipeline(search, p->slab);
    }
    if (p->slab && p->slab->items) {
        try_items(search, p->slab->items);
        return;
    }

    /* Each candidate keeps every work-item busy in every round of at least one stage. */
    for (int i = 0; i < spec->stage_count; i++) {
        const stage_work *work = &search->works[i];
        bool is_new = i == 0 || work->butterflies != search->works[i - 1].butterflies;
        for (int rounds = 1; is_new && rounds * work->radix <= MAX_RADIX; rounds *= 2)
            try_items(search, ceil_div(tile_butterflies(search, i), rounds));
    }
}

/* A little local memory is kept back for the padding against bank conflicts. */
static bool tile_fits(const tiling_search *search, int64_t lines)
{
    size_t bytes = search->planner->device.local_bytes;
    return search->line_bytes <= (int64_t)(bytes - bytes / 32) / lines;
}

/* Goes from the largest tile that fits down to a size below which there is nothing to gain. */
static void try_tiles(tiling_search *search)
{
    const planner *p = search->planner;
    for (int lines = MAX_TILE_LINES; lines > 0; lines /= 2) {
        int64_t points = lines * search->line_points;
        if (lines >= 2 * search->trial.lines || !tile_fits(search, lines))
            continue;
        try_lines(search, lines);
        bool fills_device = search->trial.demand.groups >=
                            (int64_t)p->device.family->search->filling_groups * p->device.compute_units;
        if (search->best_seconds < INFINITY && fills_device && points <= SMALL_TILE_POINTS)
            return;
    }
}

/* Each of a cluster's work-groups does one tile. A pass after the first needs its lines whole and apart in
 * its source, since that is shared out by lines. */
static void try_share_of_slab(tiling_search *search, int groups)
{
    pass_spec *spec = &search->trial.spec;
    const view *source = &main_stage(spec, SOURCE)->nest.views[SOURCE];
    int line_rank = spec->outer_count - spec->slab_rank;
    int64_t *line_strides = ARENA_NEW(search->planner->memory, int64_t, line_rank);
    spec->line_strides = line_strides;
    for (int axis = 0; axis < line_rank && !is_global(source); axis++) {
        if (view_moves_along(source, axis))
            return;
        line_strides[axis] = view_distance(source, axis);
    }
    int64_t lines = ceil_div(search->trial.lines, groups);
    if (search->trial.lines >= groups && tile_fits(search, lines))
        try_lines(search, (int)lines);
}

static void count_stage_work(tiling_search *search)
{
    const planner *p = search->planner;
    const compiler_model *compiler = p->device.family->compiler;
    const pass_spec *spec = &search->trial.spec;
    search->works = ARENA_NEW(p->memory, stage_work, spec->stage_count);
    for (int i = 0; i < spec->stage_count; i++) {
        const stage *s = spec->stages[i];
        stage_work *work = &search->works[i];
        *work = (stage_work){.butterflies = stage_butterflies(s),
                             .radix = stage_radix(s),
                             .points = stage_points(s),
                             .words = stage_words(s, p->precision),
                             .registers = stage_registers(compiler, s, p->precision),
                             .peak_registers = stage_peak_registers(compiler, s, p->precision),
                             .instructions = stage_instructions(compiler, s),
                             .lookups = stage_lookups(s)};
        search->line_points = max64(search->line_points, (int64_t)((double)work->butterflies * work->points));
    }
}

pass *choose_tiling(planner *p, const solution *inside)
{
    stage_list stages = {0};
    list_stages(p->memory, inside, &stages);
    if (!stages.items)
        return NULL;
    tiling_search search = {.planner = p, .best_seconds = INFINITY};
    pass_spec *spec = &search.trial.spec;
    *spec = (pass_spec){.precision = p->precision,
                        .outer_count = p->tile->outer_count,
                        .slab_rank = p->tile->slab_rank,
                        .tile_lines = 1,
                        .stage_count = (int)stages.count,
                        .stages = stages.items,
                        .local_bytes_limit = p->device.local_bytes,
                        .bank_row_bytes = p->device.family->hardware->bank_row_bytes};
    search.line_bytes = place_locals(p, spec, 1);
    search.trial.lines = slab_lines(spec);
    count_stage_work(&search);

    if (is_in_cluster(p))
        try_share_of_slab(&search, p->slab->cluster_groups);
    else
        try_tiles(&search);
    if (search.best_seconds == INFINITY)
        return NULL;
    pass *chosen = ARENA_NEW(p->memory, pass, 1);
    *chosen = search.best;
    return chosen;
}
