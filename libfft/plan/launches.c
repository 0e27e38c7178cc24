/* Turns a solution into launches. It outlines each launch, then places every intermediate in the one scratch
 * buffer, and then generates the kernels and lists their operands. */
#include "libfft/plan/launches.h"

#include "kernels/generate.h"
#include "libfft/base/error.h"
#include "libfft/base/integer.h"
#include "libfft/plan/cache_hints.h"
#include "libfft/plan/live_ranges.h"
#include "libfft/plan/locals.h"

enum { SCRATCH_ALIGNMENT = 256, CLEARING_ITEMS = 64 };

/* What one launch will do, which is either one pass or several. */
typedef struct {
    pass_list passes;
    const joint_launch *pipeline, *cluster; /* both are NULL for one pass */
    int64_t ring_slabs;                     /* how many slabs the pipeline's ring holds; 0 if it has none */
    storage counters;                       /* the pipeline's: one for each slab, and one for the tickets */
    bool is_reversed;                       /* as in cache_hints */
} launch_outline;

typedef struct {
    const planner *planner;
    LIST(launch_outline) outlines;
    live_ranges scratch;
    LIST(launch) launches;
} assembly;

static void list_outlines(assembly *a, const solution *tree)
{
    if (!tree->pass && !tree->joint) {
        for (int i = 0; i < tree->part_count; i++)
            list_outlines(a, tree->parts[i]);
        return;
    }
    launch_outline outline = {.passes = solution_passes(a->planner->memory, tree)};
    if (tree->joint && tree->joint->demand.cluster_groups)
        outline.cluster = tree->joint;
    else
        outline.pipeline = tree->joint;
    LIST_APPEND(a->planner->memory, a->outlines, outline);
}

/* What a launch has written last is still in the cache, so the next does best to start there. A pipeline only
 * goes forwards, so the launches before one alternate in such a way that the last of them goes backwards. */
static void alternate_orders(assembly *a)
{
    launch_outline *outlines = a->outlines.items;
    for (size_t i = 0, count = a->outlines.count; i < count; i++) {
        size_t pipeline = i;
        while (pipeline < count && !outlines[pipeline].pipeline)
            pipeline++;
        outlines[i].is_reversed =
            pipeline < count ? (pipeline - i) % 2 != 0 : i > 0 && !outlines[i - 1].is_reversed;
    }
}

/* The ring has room for `lag` slabs for each pass. So the last pass has left a slab `lag` turns before the
 * first pass needs its place. But the last pass ends a turn and the first begins one, so with a lag of 1
 * no work lies between the two, and the first would have to wait. A spare slab adds a turn. */
static int64_t full_ring_slabs(const planner *p, const launch_outline *outline)
{
    return outline->pipeline->lag * (int64_t)outline->passes.count +
           p->device.family->search->spare_ring_slabs;
}

static void reserve_scratch(assembly *a, launch_outline *outline, int moment)
{
    fft_precision precision = a->planner->precision;
    for (size_t i = 0; i < outline->passes.count; i++) {
        for (view_role side = SOURCE; side <= SINK; side++) {
            storage s = *pass_storage(outline->passes.items[i], side);
            if (s.is_ring && outline->pipeline) {
                outline->ring_slabs = min64(outline->pipeline->slabs, full_ring_slabs(a->planner, outline));
                s.size *= outline->ring_slabs;
            }
            if (s.place == PLACE_SCRATCH)
                live_ranges_note_use(&a->scratch, &s, precision, moment);
        }
        coefficient_arrays looked_up = coefficient_arrays_of(&outline->passes.items[i]->spec);
        for (int k = 0; k < looked_up.count; k++)
            if (looked_up.arrays[k]->place == PLACE_SCRATCH)
                live_ranges_note_use(&a->scratch, looked_up.arrays[k], precision, moment);
    }
    if (outline->pipeline) {
        /* The counters get a negative id, which no intermediate has. */
        outline->counters =
            (storage){.place = PLACE_SCRATCH,
                      .format = {.is_real = true},
                      .id = -1 - moment,
                      .size = (outline->pipeline->slabs + 1) * COUNTER_BYTES / scalar_bytes(precision)};
        live_ranges_note_use(&a->scratch, &outline->counters, precision, moment);
    }
}

static size_t region_offset(const live_ranges *scratch, int region)
{
    int64_t offset = 0;
    for (int before = 0; before < region; before++)
        offset += round_up(scratch->region_bytes.items[before], SCRATCH_ALIGNMENT);
    return (size_t)offset;
}

/* One operand for the storage, or two if its real and imaginary parts are separate arrays. */
static void add_operands(const assembly *a, launch *l, const storage *s)
{
    size_t unit = (size_t)stored_scalar_bytes(s->format.type, a->planner->precision);
    operand re = {s->place == PLACE_INPUT ? BUFFER_IN : BUFFER_OUT, 0, unit};
    operand im = {s->place == PLACE_INPUT ? BUFFER_IN_IMAG : BUFFER_OUT_IMAG, 0, unit};
    if (s->place == PLACE_COEFFICIENTS)
        re.buffer = buffer_of_coefficients((coefficient_role)s->id);
    if (s->place == PLACE_SCRATCH) {
        re = (operand){BUFFER_SCRATCH, region_offset(&a->scratch, live_ranges_region(&a->scratch, s->id)),
                       unit};
        im = (operand){BUFFER_SCRATCH, re.offset + (size_t)storage_bytes(s, a->planner->precision) / 2, unit};
    }
    l->operands[l->operand_count++] = re;
    if (s->format.layout == FFT_SPLIT)
        l->operands[l->operand_count++] = im;
}

/* A pipeline's counters must be zero when it starts. */
static void add_clearing_launch(assembly *a, const launch_outline *outline)
{
    const planner *p = a->planner;
    launch l = {.source = generate_clearing_kernel(p->memory, p->device.dialect, p->precision),
                .items = (size_t)min64(CLEARING_ITEMS, p->device.max_items),
                .lines = outline->pipeline->slabs + 1};
    l.groups = (size_t)ceil_div(l.lines, (int64_t)l.items);
    add_operands(a, &l, &outline->counters);
    LIST_APPEND(p->memory, a->launches, l);
}

static bool has_callback(const launch_outline *outline)
{
    for (size_t i = 0; i < outline->passes.count; i++)
        for (view_role side = SOURCE; side <= SINK; side++)
            if (pass_storage(outline->passes.items[i], side)->callback)
                return true;
    return false;
}

/* Each pass brings its arrays, and a work-group for each of its tiles. */
static void add_pass(const assembly *a, launch *l, kernel_spec *kernel, const pass *next)
{
    int64_t tiles = ceil_div(next->lines, next->spec.tile_lines);
    kernel->passes[kernel->pass_count] = &next->spec;
    kernel->slab_tiles[kernel->pass_count] = tiles;
    kernel->pass_count++;
    l->groups += (size_t)tiles;
    l->bits += next->bits;
    for (view_role side = SOURCE; side <= SINK; side++)
        if (pass_storage(next, side)->place != PLACE_CLUSTER)
            add_operands(a, l, pass_storage(next, side));
    coefficient_arrays looked_up = coefficient_arrays_of(&next->spec);
    for (int i = 0; i < looked_up.count; i++)
        add_operands(a, l, looked_up.arrays[i]);
}

/* So far the launch does one slab. This repeats it until the last pass has reached the last slab. */
static void make_pipelined(const assembly *a, launch *l, kernel_spec *kernel, const launch_outline *outline)
{
    add_operands(a, l, &outline->counters);
    kernel->lag = outline->pipeline->lag;
    /* A batch that is too small to go round a full ring uses only its start. So its kernel can have the text
     * for a full ring, and share that with larger batches. */
    bool shares_text = outline->ring_slabs && !kernel->is_specialised;
    kernel->ring_slabs = shares_text ? full_ring_slabs(a->planner, outline) : outline->ring_slabs;
    l->lines = outline->pipeline->slabs;
    l->groups *= (size_t)(l->lines + (kernel->pass_count - 1) * kernel->lag);
}

/* Each slab gets one cluster, whose work-groups do a tile of every pass. */
static void make_clustered(const assembly *a, launch *l, kernel_spec *kernel, const launch_outline *outline)
{
    pass_spec *specs;
    place_cluster_locals(a->planner, outline->passes, &specs);
    kernel->cluster_groups = outline->cluster->demand.cluster_groups;
    for (int i = 0; i < kernel->pass_count; i++) {
        kernel->passes[i] = &specs[i];
        kernel->slab_tiles[i] = kernel->cluster_groups;
    }
    l->lines = outline->cluster->slabs;
    l->groups = (size_t)(l->lines * kernel->cluster_groups);
}

static const kernel_demand *demand_of(const launch_outline *outline)
{
    const joint_launch *joint = outline->pipeline ? outline->pipeline : outline->cluster;
    return joint ? &joint->demand : &outline->passes.items[0]->demand;
}

/* The operands are added in the order that kernels/convention.h lays down. */
static fft_status add_launch(assembly *a, const launch_outline *outline, kernel_spec kernel)
{
    const planner *p = a->planner;
    const pass *first = outline->passes.items[0];
    launch l = {.items = (size_t)first->spec.items, .lines = first->lines};
    for (size_t i = 0; i < outline->passes.count; i++)
        add_pass(a, &l, &kernel, outline->passes.items[i]);
    if (has_callback(outline))
        l.operands[l.operand_count++] = (operand){BUFFER_USER, 0, (size_t)scalar_bytes(p->precision)};
    else
        kernel.user_source = NULL;
    if (outline->pipeline)
        make_pipelined(a, &l, &kernel, outline);
    if (outline->cluster)
        make_clustered(a, &l, &kernel, outline);
    kernel.hints = choose_cache_hints(p, &kernel, first);
    kernel.hints.is_reversed = outline->is_reversed;
    l.demand = *demand_of(outline);
    if (!kernel.declares_items)
        l.register_limit = register_allowance(&p->device, &l.demand);
    generated_kernel made = generate_kernel(p->memory, &kernel);
    if (!made.source)
        return FAIL(FFT_ERROR_UNSUPPORTED, "a kernel's indices might overflow 64 bits");
    l.source = made.source;
    l.tables = made.tables;
    l.table_bytes = made.table_bytes;
    l.local_bytes = made.local_bytes;
    l.wide_indices = made.wide_indices;
    l.shape = made.shape;
    l.takes_chunk_start = made.takes_chunk_start;
    LIST_APPEND(p->memory, a->launches, l);
    return FFT_OK;
}

fft_status make_launches(schedule *s, const planner *p, const solution *tree, const kernel_spec *common)
{
    assembly a = {.planner = p, .scratch = {.memory = p->memory}};
    list_outlines(&a, tree);
    if (p->device.family->search->alternates_order)
        alternate_orders(&a);
    for (size_t i = 0; i < a.outlines.count; i++)
        reserve_scratch(&a, &a.outlines.items[i], (int)i);
    if (live_ranges_assign(&a.scratch) >= SATURATED)
        return FAIL(FFT_ERROR_MEMORY, "the transform needs more than 2^62 bytes of scratch");
    int regions = (int)a.scratch.region_bytes.count;
    s->scratch_bytes =
        regions ? region_offset(&a.scratch, regions - 1) + (size_t)a.scratch.region_bytes.items[regions - 1]
                : 0;

    fft_status status = FFT_OK;
    for (size_t i = 0; status == FFT_OK && i < a.outlines.count; i++) {
        if (a.outlines.items[i].pipeline)
            add_clearing_launch(&a, &a.outlines.items[i]);
        status = add_launch(&a, &a.outlines.items[i], *common);
    }
    s->launches = a.launches.items;
    s->launch_count = (int)a.launches.count;
    return status;
}
