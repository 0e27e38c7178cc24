/* Facts that follow from a spec, and that both the planner and the generator need. */
#include "kernels/spec.h"

int64_t stage_butterflies(const stage *s)
{
    int64_t count = 1;
    for (int loop = 0; loop < s->loop_count; loop++)
        count *= s->loops[loop] == LINE_AXIS ? 1 : s->nest.extents[s->loops[loop]];
    return count;
}

int64_t outer_points(const pass_spec *spec, int first, int end)
{
    int64_t product = 1;
    for (int axis = first; axis < end; axis++)
        product *= spec->stages[0]->nest.extents[axis];
    return product;
}

int lane_loop(const pass_spec *spec, const stage *s)
{
    if (spec->lanes == 1 || s->loop_count == 0)
        return -1;
    for (int loop = 0; loop < s->loop_count; loop++)
        if (s->loops[loop] == LINE_AXIS && spec->tile_lines % spec->lanes == 0)
            return loop;
    bool first_fills_vectors = s->loops[0] != LINE_AXIS && s->nest.extents[s->loops[0]] % spec->lanes == 0;
    return first_fills_vectors ? 0 : -1;
}

const stage *main_stage(const pass_spec *spec, view_role side)
{
    const stage *found = spec->stages[0];
    int64_t most = 0;
    for (int i = 0; i < spec->stage_count; i++) {
        const stage *s = spec->stages[i];
        if (is_beyond_tile(&s->nest.views[side]) && stage_butterflies(s) * stage_radix(s) > most) {
            found = s;
            most = stage_butterflies(s) * stage_radix(s);
        }
    }
    return found;
}

int coefficient_array_number(const coefficient_arrays *list, const storage *array)
{
    int number = 0;
    while (number < list->count &&
           (list->arrays[number]->place != array->place || list->arrays[number]->id != array->id))
        number++;
    return number;
}

static void include_array(coefficient_arrays *list, const storage *array)
{
    if (coefficient_array_number(list, array) == list->count)
        list->arrays[list->count++] = array;
}

coefficient_arrays coefficient_arrays_of(const pass_spec *spec)
{
    coefficient_arrays list = {0};
    for (int i = 0; i < spec->stage_count; i++) {
        const view *views = spec->stages[i]->nest.views;
        for (view_role side = SOURCE; side <= SINK; side++)
            for (const view_operator *op = views[side].top; op; op = op->below)
                if (op->array)
                    include_array(&list, op->array);
        if (is_global(&views[FILTER]))
            include_array(&list, &views[FILTER].storage);
    }
    return list;
}
