/* Chooses which factors of a length are worth trying, for the solvers that split one. Inside a tile a rule
 * picks a single factor. On the device, a few factors near the square root, or the cube root and so on, are
 * tried. */
#include "libfft/plan/solvers.h"

#include "libfft/base/integer.h"

#include <math.h>

/* Writes n as a product of `count` radices of at most `limit`, as nearly equal as they can be, and returns
 * the smallest of them. Returns 0 if there is no such product. */
static int64_t smallest_balanced_radix(int64_t n, int count, int64_t limit)
{
    if (count == 1)
        return n <= limit ? n : 0;
    for (int64_t radix = 2; radix <= limit; radix++) {
        if (n % radix != 0 || pow((double)radix, count) < (double)n)
            continue;
        int64_t smallest = smallest_balanced_radix(n / radix, count - 1, radix);
        if (smallest)
            return smallest;
    }
    return 0;
}

/* Each stage of a tile costs an exchange through local memory, so the fewest stages are best. Their radices
 * should be nearly equal, so that every stage keeps all work-items busy. A prime that is too large for a
 * butterfly is split off last, which puts it where it needs no twiddles. */
static int64_t factor_in_tile(int64_t n, int max_radix)
{
    int64_t prime = largest_prime_factor(n);
    if (prime > MAX_RADIX) {
        int64_t next_prime = largest_prime_factor(n / prime);
        return next_prime == 1 || next_prime > MAX_RADIX ? next_prime : factor_in_tile(n / prime, max_radix);
    }
    int64_t radix = 0;
    for (int count = 1; !radix; count++)
        radix = smallest_balanced_radix(n, count, max64(max_radix, prime));
    return radix;
}

enum { MAX_CANDIDATES = 7 };

/* Finds the `wanted` proper divisors of n that are nearest to `target`. */
typedef struct {
    int64_t n;
    double target;
    int wanted, count;
    int64_t nearest[MAX_CANDIDATES + 1]; /* nearest first, with room for the one that drops out */
} factor_search;

static double remoteness(const factor_search *search, int64_t factor)
{
    return fmax((double)factor / search->target, search->target / (double)factor);
}

static void offer(factor_search *search, int64_t factor)
{
    int at = search->count;
    for (; at > 0 && remoteness(search, search->nearest[at - 1]) > remoteness(search, factor); at--)
        search->nearest[at] = search->nearest[at - 1];
    search->nearest[at] = factor;
    if (search->count < search->wanted)
        search->count++;
}

/* Offers `divisor` times each divisor of `rest`. */
static void offer_divisors(factor_search *search, int64_t divisor, int64_t rest)
{
    if (rest > 1) {
        int64_t prime = smallest_prime_factor(rest), powers = 0;
        for (; rest % prime == 0; rest /= prime)
            powers++;
        offer_divisors(search, divisor, rest);
        for (; powers > 0; powers--)
            offer_divisors(search, divisor *= prime, rest);
    } else if (divisor > 1 && divisor < search->n) {
        offer(search, divisor);
    }
}

/* The candidates for each factor multiply with those for the next, so the more factors, the fewer are tried.
 * The divisors of a power of two lie far apart, so fewer of them are near enough to matter. */
static int candidate_count(const task *t, int factors)
{
    if (factors > 3)
        return 1;
    if (factors == 3 || t->factors)
        return 3;
    return is_power_of_two(task_length(t)) ? 5 : MAX_CANDIDATES;
}

static const solution *best_split_into(planner *p, const task *t, splitter *split, int factors)
{
    int64_t n = task_length(t);
    factor_search search = {
        .n = n, .target = pow((double)n, 1.0 / factors), .wanted = candidate_count(t, factors)};
    offer_divisors(&search, 1, n);
    ranking tried = begin_ranking(p);
    for (int i = 0; i < search.count; i++)
        rank_candidate(p, &tried, split(p, t, search.nearest[i], factors - 1));
    return tried.best;
}

const solution *best_split(planner *p, const task *t, splitter *split)
{
    int64_t n = task_length(t);
    if (p->tile) {
        int64_t factor = factor_in_tile(n, p->tile->max_radix);
        return factor > 1 && factor < n ? split(p, t, factor, 0) : NULL;
    }
    if (t->factors > 1)
        return best_split_into(p, t, split, t->factors);
    if (p->slab)
        return best_split_into(p, t, split, 2);

    /* Try the fewest passes that work, and also one more, because shorter columns make for wider tiles. */
    ranking tried = begin_ranking(p);
    for (int factors = 2; factors <= floor_log2(n) && !cannot_improve(p, t, tried.best, factors); factors++) {
        bool is_last_try = tried.best != NULL;
        rank_candidate(p, &tried, best_split_into(p, t, split, factors));
        if (is_last_try)
            break;
    }
    return tried.best;
}
