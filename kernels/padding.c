/* Pads the local arrays against bank conflicts.
 *
 * Local memory is divided into banks, and consecutive words lie in consecutive banks. Work-items that ask one
 * bank for different words at once are served one after the other. That happens all the time in an FFT, whose
 * strides are often multiples of the number of banks. The usual cure is a gap after each row, as in
 * transposeNoBankConflicts of NVIDIA's sample transpose.cu (NVIDIA-developer-blog/code-samples). We allow
 * gaps at several periods, so that index i becomes
 *
 *     i + sum over b of pads[b] * floor(i / periods[b]).
 *
 * The pads are chosen by simulating the banks on the kernel's own indices, so they suit any radix, tile and
 * operator. */
#include "kernels/local_memory.h"

#include "kernels/index.h"
#include "kernels/spec.h"
#include "libfft/base/integer.h"

#include <string.h>

enum {
    MAX_BANKS = MAX_BANK_ROW_BYTES / sizeof(float),
    MAX_PERIODS = 12,

    /* Only the first work-items are simulated, on two loads and two stores: the first of each kind, and one
     * of the next few. The other accesses mostly differ from these by a constant, which does not change their
     * conflicts. */
    SAMPLED_ITEMS = 128,
    MAX_SAMPLES = 4,
    EARLY_ACCESSES = 4,

    /* A region grows by at most one part in this many. More would cost more than it saves, because fewer
     * work-groups would fit on a compute unit. */
    GROWTH_DIVISOR = 8
};

/* The search for one array's pads. */
typedef struct {
    const memory_array *array;
    int element_bytes;
    int banks; /* counted as if each were one element wide; this many work-items are served together */
    int items; /* that are simulated */
    int sample_count;
    int32_t samples[MAX_SAMPLES][SAMPLED_ITEMS]; /* the unpadded index of each item, in each sampled access */
    int period_count;
    int64_t periods[MAX_PERIODS], pads[MAX_PERIODS];
} padding;

static void propose_period(padding *p, int64_t period)
{
    for (int i = 0; i < p->period_count; i++)
        if (p->periods[i] == period)
            return;
    if (period > 1 && period < p->array->length && p->period_count < MAX_PERIODS)
        p->periods[p->period_count++] = period;
}

/* Also proposes the index's coefficients as periods. Dividing the index by one of those usually simplifies
 * away, so a pad there costs the kernel no arithmetic. */
static void take_sample(padding *p, value index)
{
    for (int item = 0; item < p->items; item++)
        p->samples[p->sample_count][item] = (int32_t)index_evaluate(index, item);
    p->sample_count++;
    value terms = index->op == OP_OFFSET ? index->operands[0] : index;
    for (; terms && terms->op == OP_TERMS; terms = terms->operands[1])
        propose_period(p, abs64(terms->integer));
}

static void take_samples(padding *p, const graph *g)
{
    for (statement_kind kind = STATEMENT_LOAD; kind <= STATEMENT_STORE; kind++) {
        value first = NULL, later = NULL;
        for (size_t i = 0, seen = 0; i < g->statements.count; i++) {
            const statement *s = &g->statements.items[i];
            if (s->array != p->array || s->kind != kind)
                continue;
            if (!first)
                first = s->index;
            if (seen++ < EARLY_ACCESSES)
                later = s->index;
        }
        if (first) {
            take_sample(p, first);
            take_sample(p, later);
        }
    }
}

static int64_t padded(const padding *p, int64_t index)
{
    int64_t moved = index;
    for (int i = 0; i < p->period_count; i++)
        if (p->pads[i] != 0)
            moved += p->pads[i] * ((uint32_t)index / (uint32_t)p->periods[i]);
    return moved;
}

/* Counts the extra cycles that the sampled accesses take. A set of work-items that is served together needs
 * as many cycles as its busiest bank. Items that ask for the same element share a cycle. */
static int conflicts(const padding *p)
{
    int total = 0;
    for (int sample = 0; sample < p->sample_count; sample++) {
        const int32_t *indices = p->samples[sample];
        for (int first = 0; first < p->items; first += p->banks) {
            int cycles[MAX_BANKS] = {0}, latest[MAX_BANKS], most = 1;
            memset(latest, -1, sizeof latest);
            for (int item = first; item < first + p->banks && item < p->items; item++) {
                int64_t bank = padded(p, indices[item]) & (p->banks - 1);
                cycles[bank] += latest[bank] != indices[item];
                latest[bank] = indices[item];
                most = (int)max64(most, cycles[bank]);
            }
            total += most - 1;
        }
    }
    return total;
}

/* A greedy search. It tries every pad at every period, makes the one change that removes most conflicts, and
 * repeats that until no change helps. The padded array must have at most `length_limit` elements. */
static void choose_pads(padding *p, int64_t length_limit)
{
    int fewest = conflicts(p);
    for (bool has_improved = true; has_improved && fewest > 0;) {
        has_improved = false;
        int best_period = 0;
        int64_t best_pad = p->pads[0];
        for (int i = 0; i < p->period_count && fewest > 0; i++) {
            int64_t kept = p->pads[i];
            for (p->pads[i] = 0; p->pads[i] < p->banks && padded(p, p->array->length - 1) < length_limit;
                 p->pads[i]++) {
                int count = conflicts(p);
                if (count < fewest) {
                    has_improved = true;
                    fewest = count;
                    best_period = i;
                    best_pad = p->pads[i];
                }
            }
            p->pads[i] = kept;
        }
        p->pads[best_period] = best_pad;
    }
}

static void apply_pads(const padding *p, graph *g)
{
    for (size_t i = 0; i < g->statements.count; i++) {
        statement *s = &g->statements.items[i];
        value unpadded = s->index;
        for (int b = 0; b < p->period_count && s->array == p->array; b++)
            if (p->pads[b] != 0)
                s->index = index_add(g, s->index, p->pads[b], index_divide(g, unpadded, p->periods[b]));
    }
}

typedef LIST(padding) padding_list;

static void list_arrays(padding_list *paddings, const graph *g, int scalar_bytes)
{
    for (size_t i = 0; i < g->statements.count; i++) {
        const statement *s = &g->statements.items[i];
        size_t known = 0;
        while (known < paddings->count && paddings->items[known].array != s->array)
            known++;
        if (!touches(s, SPACE_LOCAL) || known < paddings->count)
            continue;
        padding p = {.array = s->array,
                     .element_bytes = s->type == TYPE_PAIR ? 2 * scalar_bytes : scalar_bytes};
        LIST_APPEND(g->memory, *paddings, p);
    }
}

void pad_local_arrays(graph *const *graphs, int graph_count, int items, int scalar_bytes, int bank_row_bytes,
                      size_t byte_limit, int64_t region_pairs[MAX_REGIONS])
{
    padding_list paddings = {0};
    for (int i = 0; i < graph_count; i++)
        list_arrays(&paddings, graphs[i], scalar_bytes);

    /* Without padding, a region has the size of its largest array. */
    int64_t region_bytes[MAX_REGIONS] = {0}, total_bytes = 0, pair_bytes = 2 * (int64_t)scalar_bytes;
    for (size_t i = 0; i < paddings.count; i++) {
        padding *p = &paddings.items[i];
        p->banks = bank_row_bytes / p->element_bytes;
        p->items = (int)min64(items, SAMPLED_ITEMS);
        int64_t growth =
            round_up(p->array->length * p->element_bytes, pair_bytes) - region_bytes[p->array->region];
        region_bytes[p->array->region] += max64(growth, 0);
        total_bytes += max64(growth, 0);
    }

    for (size_t i = 0; i < paddings.count; i++) {
        padding *p = &paddings.items[i];
        /* The regions share the room below the limit in proportion to their sizes. */
        int64_t unpadded = region_bytes[p->array->region];
        int64_t allowed = min64(unpadded + unpadded / GROWTH_DIVISOR,
                                unpadded * (int64_t)byte_limit / max64(total_bytes, 1));
        /* Vectors are for CPUs, which have no banks. */
        if (graphs[0]->lanes == 1) {
            for (int k = 0; k < graph_count; k++)
                take_samples(p, graphs[k]);
            propose_period(p, p->banks);
            choose_pads(p, allowed / pair_bytes * pair_bytes / p->element_bytes);
            for (int k = 0; k < graph_count; k++)
                apply_pads(p, graphs[k]);
        }
        int64_t pairs = ceil_div((padded(p, p->array->length - 1) + 1) * p->element_bytes, pair_bytes);
        region_pairs[p->array->region] = max64(region_pairs[p->array->region], pairs);
    }
}
