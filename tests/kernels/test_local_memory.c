/* Padding and barriers, on small graphs that are built by hand. */
#include "kernels/emit.h"
#include "kernels/index.h"
#include "kernels/local_memory.h"
#include "kernels/real.h"
#include "libfft/base/text.h"
#include "tests/kernels/evaluate.h"

#include <ctype.h>
#include <string.h>

enum { ROW_BYTES = 128, ITEMS = 64, MAX_POINTS = 32, PLENTY = 1 << 20 };

/* An exchange between two stages: item i stores elements points * i + p, and loads elements i + ITEMS * p. */
typedef struct {
    int points, scalar_bytes;
    value_type type;
    size_t byte_limit;
} exchange;

typedef struct {
    int worst_conflict; /* the most items that ask one bank at once; 1 if there are no conflicts */
    int64_t bytes, unpadded_bytes;
} outcome;

static int worst_conflict(const graph *g, value index, int banks)
{
    int worst = 0;
    for (int first = 0; first < ITEMS; first += banks) {
        int askers[ROW_BYTES] = {0};
        for (int item = first; item < first + banks; item++)
            worst = (int)max64(worst, ++askers[evaluate(g, index, (inputs){.item = item}) % banks]);
    }
    return worst;
}

/* Every element must have a position of its own inside the region, and be loaded from where it was stored. */
static void check_positions(const graph *g, int points, int64_t length)
{
    int64_t positions[ITEMS * MAX_POINTS];
    const statement *stores = g->statements.items, *loads = stores + points;
    for (int element = 0; element < ITEMS * points; element++) {
        positions[element] = evaluate(g, stores[element % points].index, (inputs){.item = element / points});
        assert_in_range(positions[element], element ? positions[element - 1] + 1 : 0, length - 1);
        assert_int_equal(evaluate(g, loads[element / ITEMS].index, (inputs){.item = element % ITEMS}),
                         positions[element]);
    }
}

static outcome pad(exchange x)
{
    arena memory = {0};
    graph *g = new_graph(&memory, 1);
    memory_array array = {.space = SPACE_LOCAL, .length = (int64_t)ITEMS * x.points};
    value item = index_input(g, INPUT_ITEM, 0, ITEMS - 1), zero = literal(g, 0);
    for (int p = 0; p < x.points; p++)
        emit_store(g, &array, index_affine(g, p, x.points, item), zero, x.type == TYPE_PAIR ? zero : NULL,
                   integer(g, 1));
    for (int p = 0; p < x.points; p++)
        emit_load(g, &array, index_affine(g, (int64_t)ITEMS * p, 1, item), x.type);

    int64_t region_pairs[MAX_REGIONS] = {0};
    pad_local_arrays(&g, 1, ITEMS, x.scalar_bytes, ROW_BYTES, x.byte_limit, region_pairs);
    int element_bytes = x.scalar_bytes * (x.type == TYPE_PAIR ? 2 : 1);
    outcome result = {.bytes = region_pairs[0] * 2 * x.scalar_bytes,
                      .unpadded_bytes = array.length * element_bytes};
    check_positions(g, x.points, result.bytes / element_bytes);
    for (size_t i = 0; i < g->statements.count; i++)
        result.worst_conflict =
            (int)max64(result.worst_conflict,
                       worst_conflict(g, g->statements.items[i].index, ROW_BYTES / element_bytes));
    arena_free(&memory);
    return result;
}

static void padding_removes_the_conflicts_of_every_power_of_two(void **state)
{
    (void)state;
    for (int points = 2; points <= MAX_POINTS; points *= 2) {
        for (int scalar_bytes = 4; scalar_bytes <= 8; scalar_bytes += 4) {
            for (value_type type = TYPE_REAL; type <= TYPE_PAIR; type++) {
                assert_true(pad((exchange){points, scalar_bytes, type, 0}).worst_conflict > 1);
                assert_int_equal(pad((exchange){points, scalar_bytes, type, PLENTY}).worst_conflict, 1);
            }
        }
    }
}

static void padding_never_does_harm_and_keeps_to_its_limits(void **state)
{
    (void)state;
    for (int points = 1; points <= MAX_POINTS; points++) {
        outcome plain = pad((exchange){points, 4, TYPE_PAIR, 0}),
                roomy = pad((exchange){points, 4, TYPE_PAIR, PLENTY});
        assert_int_equal(plain.bytes, plain.unpadded_bytes);
        assert_true(roomy.worst_conflict <= plain.worst_conflict);
        assert_true(roomy.bytes <= plain.bytes + plain.bytes / 8);

        /* An odd stride has no conflicts to remove. */
        assert_true(points % 2 == 0 || roomy.bytes == plain.bytes);

        int64_t limit = plain.bytes + 100;
        assert_true(pad((exchange){points, 4, TYPE_PAIR, (size_t)limit}).bytes <= limit);
    }
}

static void a_region_is_as_large_as_its_largest_array(void **state)
{
    (void)state;
    arena memory = {0};
    graph *g = new_graph(&memory, 1);
    memory_array arrays[] = {{.space = SPACE_LOCAL, .region = 0, .length = 201},
                             {.space = SPACE_LOCAL, .region = 0, .length = 80},
                             {.space = SPACE_LOCAL, .region = 1, .length = 64}};
    for (int i = 0; i < COUNT_OF(arrays); i++)
        emit_load(g, &arrays[i], index_input(g, INPUT_ITEM, 0, ITEMS - 1), i == 0 ? TYPE_REAL : TYPE_PAIR);

    /* As if an earlier pass of a pipeline had needed more in the second region. */
    int64_t region_pairs[MAX_REGIONS] = {0, 70};
    pad_local_arrays(&g, 1, ITEMS, 4, ROW_BYTES, PLENTY, region_pairs);
    assert_memory_equal(region_pairs, ((int64_t[MAX_REGIONS]){101, 70}), sizeof region_pairs);
    arena_free(&memory);
}

/* Statements are written as letters: a and b are loads from two regions, g is a load from global memory, and
 * capitals are stores. | is a barrier, and # one that orders global memory too. ' follows a load that is held
 * across a barrier. The graph is built from the letters of `expected` alone, and the generator must supply
 * the rest. */
static void check_barriers(const char *expected)
{
    static const char letters[] = "abg";
    memory_array arrays[] = {
        {.space = SPACE_LOCAL}, {.space = SPACE_LOCAL, .region = 1}, {.space = SPACE_GLOBAL}};
    arena memory = {0};
    graph *g = new_graph(&memory, 1);
    for (const char *c = expected; *c; c++) {
        if (!isalpha(*c))
            continue;
        memory_array *array = &arrays[strchr(letters, tolower(*c)) - letters];
        if (islower(*c))
            emit_load(g, array, integer(g, 0), TYPE_REAL);
        else
            emit_store(g, array, integer(g, 0), literal(g, 0), NULL, integer(g, 1));
    }
    insert_barriers(g);

    text found = {.memory = &memory};
    for (size_t i = 0; i < g->statements.count; i++) {
        const statement *s = &g->statements.items[i];
        if (s->kind == STATEMENT_BARRIER)
            text_append(&found, s->fences_global ? "#" : "|");
        else if (s->kind == STATEMENT_STORE)
            text_append(&found, "%c", toupper(letters[s->array - arrays]));
        else
            text_append(&found, "%c%s", letters[s->array - arrays], s->is_held ? "'" : "");
    }
    assert_string_equal(found.chars, expected);
    arena_free(&memory);
}

static void barriers_stand_exactly_where_work_items_could_race(void **state)
{
    (void)state;
    check_barriers("ggGG");
    check_barriers("ggAA#aaGG");

    /* A stage that writes over what it has read needs a barrier in its middle, and one that has another
     * region does not. */
    check_barriers("gA#a'a'|AA|aG");
    check_barriers("gA#aaBB|bbAA|aG");

    /* One barrier serves both regions, and stores need none between them. */
    check_barriers("gAgAgB#abG");
}

static void a_load_is_held_only_if_a_barrier_follows_it_within_its_stage(void **state)
{
    (void)state;
    check_barriers("gAg'#aG");
    check_barriers("gA#a'B|AbG");
    check_barriers("gA#aBa'|bG");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(padding_removes_the_conflicts_of_every_power_of_two),
        cmocka_unit_test(padding_never_does_harm_and_keeps_to_its_limits),
        cmocka_unit_test(a_region_is_as_large_as_its_largest_array),
        cmocka_unit_test(barriers_stand_exactly_where_work_items_could_race),
        cmocka_unit_test(a_load_is_held_only_if_a_barrier_follows_it_within_its_stage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
