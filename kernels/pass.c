/* Sets up a pass before its stages are emitted: it decides which extents stay out of the text, creates the
 * inputs with their bounds, and declares the arrays. */
#include "kernels/pass.h"

#include "libfft/base/integer.h"

/* Whether the last outer axis is a plain batch: no operator or filter depends on the position along it. The
 * kernel then need not know its extent. */
static bool has_open_batch(const pass_spec *spec)
{
    int last = spec->outer_count - 1;
    if (last < 0 || spec->slab_rank > 0)
        return false;
    for (int i = 0; i < spec->stage_count; i++) {
        const view *views = spec->stages[i]->nest.views;
        if (views[SOURCE].strides[last].index || views[SINK].strides[last].index ||
            views[FILTER].strides[last].step)
            return false;
    }
    return true;
}

/* Returns a bit for each outer axis whose extent stays out of the text. */
static unsigned open_axes_of(const pass_spec *spec, const kernel_spec *kernel)
{
    unsigned axes = kernel->is_specialised ? 0 : spec->stages[0]->nest.open_axes;
    /* The text of several passes counts a slab's tiles, so only the axes that number slabs can be open. */
    if (kernel->pass_count > 1)
        return axes & ~0U << (spec->outer_count - spec->slab_rank);
    return has_open_batch(spec) ? axes | 1U << (spec->outer_count - 1) : axes;
}

/* Creates the inputs that say which lines a work-item has. Their bounds must hold for every launch that
 * shares the text: with open axes, the number of lines may be any multiple of the other axes' product. */
static void number_lines(pass_graph *pass, const kernel_spec *kernel)
{
    const pass_spec *spec = pass->spec;
    int line_rank = spec->outer_count - spec->slab_rank;
    int64_t known_lines = 1, lines = slab_lines(spec), most_lines = lines;
    pass->open_axes = open_axes_of(spec, kernel);
    for (int axis = 0; axis < line_rank; axis++) {
        if (pass->open_axes >> axis & 1)
            most_lines = kernel->wide_indices ? SATURATED : INT32_MAX;
        else
            known_lines *= spec->stages[0]->nest.extents[axis];
    }

    graph *g = pass->graph;
    int64_t groups =
        kernel->cluster_groups ? kernel->cluster_groups : (most_lines - 1) / spec->tile_lines + 1;
    value group = index_input(g, INPUT_GROUP, 0, groups - 1);
    pass->item = index_input(g, INPUT_ITEM, 0, spec->items - 1);
    pass->lane = index_input(g, INPUT_LANE, 0, spec->lanes - 1);
    pass->first_line = index_affine(g, 0, spec->tile_lines, group);
    pass->line_count = index_input(g, INPUT_LINES, known_lines, most_lines);
    pass->slab = index_input(g, INPUT_SLAB, 0, spec->slab_rank ? INT32_MAX : 0);
    pass->ring_index = index_remainder(g, pass->slab, max64(kernel->ring_slabs, 1));

    /* A kernel with vectors needs a guard on each lane, which is slow. So it gets guards only if this very
     * batch needs them, although fewer batches can then share its text. */
    pass->last_tile_may_be_short = (spec->lanes > 1 ? lines : known_lines) % spec->tile_lines != 0;
    if (kernel->cluster_groups)
        pass->last_tile_may_be_short = lines < groups * spec->tile_lines;
}

static access_manner manner_of(const kernel_spec *kernel, int number, view_role side)
{
    if (number != (side == SOURCE ? 0 : kernel->pass_count - 1))
        return MANNER_PLAIN;
    if (has_transient_ends(kernel))
        return MANNER_TRANSIENT;
    return side == SOURCE && kernel->hints.widened_load_bytes ? MANNER_WIDENED : MANNER_PLAIN;
}

static void declare_globals(pass_graph *pass, const kernel_spec *kernel, int number)
{
    const pass_spec *spec = pass->spec;
    for (view_role side = SOURCE; side <= SINK; side++) {
        const storage *s = &main_stage(spec, side)->nest.views[side].storage;
        if (s->place == PLACE_CLUSTER)
            continue;
        int first = side == SOURCE ? ARRAY_IN : ARRAY_OUT;
        for (int i = first; i <= first + (s->format.layout == FFT_SPLIT); i++) {
            pass->has_global[i] = true;
            pass->globals[i] =
                (memory_array){.pass = number,
                               .role = i,
                               .callback = s->callback,
                               .type = s->format.type,
                               .manner = is_narrow(s) ? MANNER_PLAIN : manner_of(kernel, number, side)};
        }
    }
}

static void declare_locals(pass_graph *pass)
{
    const pass_spec *spec = pass->spec;
    pass->locals = ARENA_NEW(pass->graph->memory, memory_array, spec->local_count);
    for (int i = 0; i < spec->local_count; i++)
        pass->locals[i] = (memory_array){.space = SPACE_LOCAL, .region = spec->locals[i].region};
}

void pass_begin(pass_graph *passes, const kernel_spec *kernel, int number, table_set *tables)
{
    pass_graph *pass = &passes[number];
    const pass_spec *spec = kernel->passes[number];
    *pass = (pass_graph){.spec = spec, .style = kernel->style, .graph = tables->graph, .tables = tables};
    pass->next_spec = number + 1 < kernel->pass_count ? kernel->passes[number + 1] : NULL;

    /* In a pass with local memory, a barrier already separates the loads from the stores that they could race
     * with. */
    pass->guards_loads = spec->local_count == 0 && !kernel->dialect->tolerates_idle_loads;
    tables->earlier_coefficients += tables->coefficients.count;
    tables->coefficients = coefficient_arrays_of(spec);
    number_lines(pass, kernel);
    declare_globals(pass, kernel, number);
    if (kernel->cluster_groups && number > 0)
        pass->locals = passes[0].locals;
    else
        declare_locals(pass);
}
