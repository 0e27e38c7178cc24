/* Finds the range of every index that the statements use, by interval arithmetic on the launch's real
 * arguments.
 *
 * The bounds in the nodes cannot serve for this. They must hold for every batch that may share the kernel, so
 * they are often far too wide; and some rest on what a constructor's caller promised, which proves
 * nothing. */
#include "kernels/ranges.h"

#include "libfft/base/integer.h"

typedef struct {
    int64_t low, high;
} range;

typedef struct {
    launch_extents launch;
    const argument_list *arguments;
    int64_t largest;
    bool *is_known; /* for each node: whether its entry in `ranges` has been computed */
    range *ranges;
    bool all_fit;
} survey;

static range checked(survey *s, range r)
{
    s->all_fit &= -s->largest <= r.low && r.high <= s->largest;
    return r;
}

/* The smallest range that holds both. */
static range hull(range a, range b)
{
    return (range){min64(a.low, b.low), max64(a.high, b.high)};
}

static range sum(range a, range b)
{
    return (range){saturating_add(a.low, b.low), saturating_add(a.high, b.high)};
}

static range scaled(range a, int64_t factor)
{
    int64_t at_low = saturating_mul(a.low, factor), at_high = saturating_mul(a.high, factor);
    return (range){min64(at_low, at_high), max64(at_low, at_high)};
}

static range input_range(const survey *s, value input)
{
    switch (input->integer) {
    case INPUT_GROUP: return (range){0, s->launch.groups - 1};
    case INPUT_LINES: return (range){s->launch.lines, s->launch.lines};
    case INPUT_SLAB: return (range){0, s->launch.slabs - 1};
    default: return (range){input->low, input->high};
    }
}

static range argument_range(const survey *s, value argument)
{
    int64_t number = s->arguments->numbers.values[argument->integer];
    return (range){number, number};
}

static range division_range(survey *s, value v, range a, int64_t divisor)
{
    /* Only a constant power of two is printed as a shift. Any other division is unsigned, and so is wrong
     * below zero. */
    s->all_fit &= is_power_of_two(v->integer) || a.low >= 0;
    range quotient = {floor_div(a.low, divisor), floor_div(a.high, divisor)};
    if (v->op == OP_QUOTIENT || v->op == OP_OPEN_QUOTIENT)
        return quotient;
    return quotient.low == quotient.high ? (range){floor_mod(a.low, divisor), floor_mod(a.high, divisor)}
                                         : (range){0, divisor - 1};
}

/* `x` holds the ranges of the operands. */
static range index_range(survey *s, value v, const range *x)
{
    range k = checked(s, (range){v->integer, v->integer});
    switch (v->op) {
    case OP_INPUT: return input_range(s, v);
    case OP_ARGUMENT: return argument_range(s, v);
    case OP_TERMS: return sum(checked(s, scaled(x[0], v->integer)), x[1]);
    case OP_OFFSET: return sum(x[0], k);
    case OP_MULTIPLY: return hull(scaled(x[0], x[1].low), scaled(x[0], x[1].high));
    case OP_QUOTIENT:
    case OP_REMAINDER: return division_range(s, v, x[0], v->integer);
    case OP_OPEN_QUOTIENT:
    case OP_OPEN_REMAINDER: return division_range(s, v, x[0], argument_range(s, v->operands[1]).low);
    case OP_MINIMUM: return (range){min64(x[0].low, x[1].low), min64(x[0].high, x[1].high)};
    case OP_SELECT: return hull(x[1], x[2]);
    default: return (range){v->low, v->high}; /* a constant, a condition, or an entry of a table */
    }
}

/* A real has no range, but its operands are visited, because some of those are indices. */
static range range_of(survey *s, value v)
{
    if (!v)
        return (range){0, 0};
    if (!s->is_known[v->id]) {
        s->is_known[v->id] = true;
        range operands[MAX_NODE_OPERANDS];
        for (int i = 0; i < MAX_NODE_OPERANDS; i++)
            operands[i] = range_of(s, v->operands[i]);
        if (v->type == TYPE_INDEX)
            s->ranges[v->id] = checked(s, index_range(s, v, operands));
    }
    return s->ranges[v->id];
}

bool indices_fit(const graph *g, launch_extents launch, int64_t largest)
{
    survey s = {launch,
                g->arguments,
                largest,
                ARENA_NEW(g->memory, bool, g->node_count),
                ARENA_NEW(g->memory, range, g->node_count),
                .all_fit = true};
    for (size_t i = 0; i < g->statements.count; i++) {
        const statement *next = &g->statements.items[i];
        const value used[] = {next->index,     next->base,  next->stored[0],
                              next->stored[1], next->guard, next->owner};
        for (int use = 0; use < COUNT_OF(used); use++)
            range_of(&s, used[use]);
    }
    return s.all_fit;
}
