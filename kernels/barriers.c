/* Barriers, from the order of loads and stores alone. */
#include "kernels/local_memory.h"

/* A stage is a run of loads, then the stores that use them. So a barrier anywhere but before its first load
 * may come between a load and its use. */
static void mark_held_loads(graph *g)
{
    statement *statements = g->statements.items;
    size_t first = 0;
    bool has_stored = false;
    for (size_t i = 0; i < g->statements.count; i++) {
        if (statements[i].kind == STATEMENT_LOAD && has_stored)
            first = i, has_stored = false;
        has_stored |= statements[i].kind == STATEMENT_STORE;
        if (statements[i].kind != STATEMENT_BARRIER ||
            (has_stored && statements[i + 1].kind == STATEMENT_LOAD))
            continue;
        for (; first < i; first++)
            statements[first].is_held = statements[first].kind == STATEMENT_LOAD;
    }
}

void place_barriers(graph *g)
{
    size_t count = g->statements.count;
    const statement *statements = g->statements.items;
    g->statements.items = NULL;
    g->statements.count = g->statements.capacity = 0;

    /* Since the last barrier; a bit for each region. */
    unsigned loaded = 0, stored = 0;
    bool loaded_global = false;
    for (size_t i = 0; i < count; i++) {
        const statement *s = &statements[i];
        bool is_load = s->kind == STATEMENT_LOAD;
        unsigned region = touches(s, SPACE_LOCAL) ? 1U << s->array->region : 0;
        if (region & (is_load ? stored : loaded)) {
            /* In place, other work-items will overwrite what this one has loaded from global memory. */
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
