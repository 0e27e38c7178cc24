/* Pairs results by section, contender and problem, and judges each pair against its own noise. */
#include "measurements/bench/compare.h"

#include "measurements/results.h"
#include "measurements/tool.h"

#include <math.h>
#include <string.h>

typedef enum { UNCHANGED, FASTER, SLOWER, GAINED, LOST, CHANGE_COUNT } change;

static const char *const change_words[CHANGE_COUNT] = {"unchanged", "faster", "slower", "gained", "lost"};

typedef struct {
    double tolerance;
    int pairs, unpaired, regressions;
    int changes[CHANGE_COUNT];
} tally;

static bool agree_in(const json_t *a, const json_t *b, const char *name)
{
    return strcmp(text_in(a, name), text_in(b, name)) == 0;
}

static const json_t *counterpart(const json_t *file, const json_t *section, const json_t *result)
{
    size_t i, k;
    const json_t *other_section, *other;
    json_array_foreach(json_object_get(file, "sections"), i, other_section)
    {
        if (!agree_in(section, other_section, "id"))
            continue;
        json_array_foreach(json_object_get(other_section, "results"), k, other)
        {
            if (agree_in(result, other, "contender") && agree_in(result, other, "problem"))
                return other;
        }
    }
    return NULL;
}

static bool is_verified(const json_t *result)
{
    return strcmp(text_in(result, "outcome"), "verified") == 0;
}

/* The rounds of one run follow each other closely, so their spread misses the drift between runs. The
 * tolerance stands for that. */
static change change_between(const json_t *old, const json_t *new, double tolerance)
{
    if (is_verified(old) != is_verified(new))
        return is_verified(new) ? GAINED : LOST;
    timing a = timing_in(old, "seconds"), b = timing_in(new, "seconds");
    double noise = tolerance * fmin(a.median, b.median) + (a.upper_quartile - a.lower_quartile) +
                   (b.upper_quartile - b.lower_quartile);
    if (!is_timed(old) || !is_timed(new) || fabs(b.median - a.median) <= noise)
        return UNCHANGED;
    return b.median < a.median ? FASTER : SLOWER;
}

static void compare_pair(tally *t, const json_t *section, const json_t *old, const json_t *new)
{
    change c = change_between(old, new, t->tolerance);
    t->pairs++;
    t->changes[c]++;
    t->regressions += (c == SLOWER || c == LOST) && json_is_true(json_object_get(new, "is_libfft"));
    if (c == UNCHANGED)
        return;
    printf("%-7s %-24s %-8s %-44s ", change_words[c], text_in(section, "id"), text_in(new, "contender"),
           text_in(new, "problem"));
    double before = timing_in(old, "seconds").median, after = timing_in(new, "seconds").median;
    if (c == FASTER || c == SLOWER)
        printf("%.2f -> %.2f us (%+.1f%%)\n", 1e6 * before, 1e6 * after, 100 * (after / before - 1));
    else
        printf("%s -> %s\n", text_in(old, "outcome"), text_in(new, "outcome"));
}

static json_t *introduce(const char *role, const char *path)
{
    json_t *file = results_load(path);
    printf("%s: commit %s on %s%s\n", role, text_in(file, "commit"),
           text_in(json_object_get(file, "device"), "name"),
           json_is_true(json_object_get(file, "finished")) ? "" : ", unfinished");
    return file;
}

int compare_results(const char *old_path, const char *new_path, double tolerance)
{
    json_t *old = introduce("old", old_path), *new = introduce("new", new_path);
    if (!agree_in(json_object_get(old, "device"), json_object_get(new, "device"), "name"))
        printf("The devices differ.\n");

    tally t = {.tolerance = tolerance};
    size_t i, k;
    const json_t *section, *result;
    json_array_foreach(json_object_get(old, "sections"), i, section)
    {
        json_array_foreach(json_object_get(section, "results"), k, result)
        {
            const json_t *other = counterpart(new, section, result);
            if (other)
                compare_pair(&t, section, result, other);
            else
                t.unpaired++;
        }
    }
    json_decref(old);
    json_decref(new);
    if (t.pairs == 0)
        quit(EXIT_USAGE, "the two files have no measurement in common");

    for (change c = 0; c < CHANGE_COUNT; c++)
        printf("%d %s, ", t.changes[c], change_words[c]);
    printf("%d not measured again\nregressions in libfft: %d\n", t.unpaired, t.regressions);
    return t.regressions > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
