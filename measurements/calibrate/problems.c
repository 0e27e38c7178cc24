#include "measurements/calibrate/problems.h"

#include "libfft/base/integer.h"
#include "libfft/problem/words.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum { SMALLEST_BYTES = 64 << 10, SHORTEST_AXIS = 8 };

/* The host takes long over the tables of a larger prime. */
enum { LONGEST_ARBITRARY_AXIS = 1 << 16 };

typedef struct {
    double odds;
    const char *words;
    bool is_real, convolves;
    int most_axes;
} kind;

static const kind kinds[] = {
    {46, "c2c", .most_axes = 3},
    {5, "c2c inplace scale=ortho", .most_axes = 3},
    {26, "r2c", .is_real = true, .most_axes = 3},
    {9, "c2r", .is_real = true, .most_axes = 3},
    {4, "dct2", .is_real = true, .most_axes = 2},
    {3, "c2c load.type=f16 store.type=f16", .most_axes = 2},
    {2, "r2c load.multiplier=real store.result=power", .is_real = true, .most_axes = 1},
    {3, "real causal", .is_real = true, .convolves = true, .most_axes = 1},
    {2, "real same", .is_real = true, .convolves = true, .most_axes = 3},
};

static bool happens(gsl_rng *random, double probability)
{
    return gsl_ran_bernoulli(random, probability);
}

/* Every octave is as likely. */
static double between(gsl_rng *random, double least, double most)
{
    return least < most ? exp(gsl_ran_flat(random, log(least), log(most))) : most;
}

static const kind *draw_kind(gsl_rng *random)
{
    const kind *drawn = kinds;
    for (double left = gsl_ran_flat(random, 0, 100);
         left >= drawn->odds && drawn + 1 < kinds + COUNT_OF(kinds); drawn++)
        left -= drawn->odds;
    return drawn;
}

static int64_t draw_length(gsl_rng *random, double about, bool is_power)
{
    int64_t n = (int64_t)about;
    if (is_power)
        return INT64_C(1) << floor_log2(n + n / 3);
    if (n <= LONGEST_ARBITRARY_AXIS && happens(random, 0.17))
        return n;
    int64_t largest_prime = happens(random, 0.7) ? 5 : 7;
    while (largest_prime_factor(n) > largest_prime)
        n--;
    return n;
}

static int draw_rank(gsl_rng *random, const kind *k, double points)
{
    int rank = 1 + (int)gsl_rng_uniform_int(random, 5) / 2;
    while (rank > k->most_axes || pow(2 * SHORTEST_AXIS, rank) > fmax(points, 2 * SHORTEST_AXIS))
        rank--;
    return rank;
}

notation draw_problem_words(uint64_t seed, double largest_bytes, bool has_fp64)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, seed);
    const kind *k = draw_kind(random);
    bool is_double = has_fp64 && happens(random, 0.3), is_power = happens(random, 0.4);

    /* The choice of plan matters most where the data outgrows the cache. */
    double bytes = between(random, happens(random, 0.45) ? largest_bytes / 3 : SMALLEST_BYTES, largest_bytes);
    double elements = bytes / (is_double ? 8 : 4) / (k->is_real ? 1 : 2);
    double points =
        between(random, happens(random, 0.5) ? fmin(8192, elements) : 2 * SHORTEST_AXIS, elements);
    int rank = draw_rank(random, k, points);

    int64_t shape[3], taps[3], held = 1;
    for (int axis = 0; axis < rank; axis++) {
        double even = pow(points / (double)held, 1.0 / (rank - axis));
        double about = axis + 1 < rank ? between(random, even / 2, 2 * even) : even;
        shape[axis] = draw_length(random, fmax(about, SHORTEST_AXIS), is_power);
        taps[axis] = k->most_axes == 1 ? shape[axis] : 1 + shape[axis] / 8;
        held *= shape[axis];
    }
    int64_t batch = max64((int64_t)elements / held, 1);

    notation words = {0};
    notation_append(&words, "%s %s", is_double ? "f64" : "f32", k->words);
    if (rank == 1 && !k->convolves && happens(random, 0.15)) {
        notation_append(&words, " %lldx%lld axes=0", (long long)held, (long long)batch);
    } else {
        notation_append_list(&words, "", 'x', shape, rank);
        notation_append(&words, " batch=%lld", (long long)batch);
    }
    notation_append_list(&words, "filter=", 'x', taps, k->convolves ? rank : 0);
    gsl_rng_free(random);
    return words;
}
