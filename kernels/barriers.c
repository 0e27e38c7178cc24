/* Inserts barriers, judging only by the order of the loads and stores. Any work-item may touch any part of a
 * region. So a load from a region needs a barrier after the last store to it, and a store needs one after the
 * last load. Stores need none between them, because those that follow each other go to different elements.
 * Each barrier comes as late as it can, and serves all regions. */
#include "kernels/local_memory.h"

/* Sets is_held in each load whose result may be needed after a barrier. A stage is a run of loads and then
 * the stores that use them, so a barrier between two stages holds no load. Any other barrier holds all the
 * earlier loads of its stage. */
static void mark_held_loads(graph *g)
{
    statement *statements = g->statements.items;
    size_t unmarked = 0;     /* the first statement of this stage that no barrier has followed yet */
    bool has_stored = false; /* in this stage */
    for (size_t i = 0; i < g->statements.count; i++) {
        statement_kind kind = statements[i].kind;
        if (kind == STATEMENT_LOAD && has_stored) {
            unmarked = i;
            has_stored = false;
        }
        has_stored |= kind == STATEMENT_STORE;
        if (kind != STATEMENT_BARRIER)
            continue;
        bool is_between_stages = has_stored && statements[i + 1].kind == STATEMENT_LOAD;
        for (; !is_between_stages && unmarked < i; unmarked++)
            statements[unmarked].is_held = statements[unmarked].kind == STATEMENT_LOAD;
    }
}

void insert_barriers(graph *g)
{
    size_t count = g->statements.count;
    const statement *statements = g->statements.items;
    g->statements.items = NULL;
    g->statements.count = g->statements.capacity = 0;

    /* What has been accessed since the last barrier. These two have a bit for each region. */
    unsigned loaded = 0, stored = 0;
    bool loaded_global = false;
    for (size_t i = 0; i < count; i++) {
        const statement *s = &statements[i];
        bool is_load = s->kind == STATEMENT_LOAD;
        /* A store to another work-group gets its barriers from cluster.c. */
        unsigned region = touches(s, SPACE_LOCAL) && !s->owner ? 1U << s->array->region : 0;
        if (region & (is_load ? stored : loaded)) {
            /* In a transform in place, other work-items will later overwrite what this one has loaded from
             * global memory. So the first barrier after such a load must order global memory too. */
            statement barrier = {.kind = STATEMENT_BARRIER, .fences_global = loaded_global};
            LIST_APPEND(g->memory, g->statements, barrier);
            loaded = stored = 0;
            loaded_global = false;
        }
        *(is_load ? &loaded : &stored) |= region;
        loaded_global |= is_load && touches(s, SPACE_GLOBAL);
        LIST_APPEND(g->memory, g->statements, *s);
    }
    mark_held_loads(g);
}
