/* The search for a faster schedule. The cost model is often slightly wrong, so the best plan is usually one
 * that it rates nearly as well as its own choice. We draw such candidates by planning again with random noise
 * added to every estimate. Compiling dominates the time, so a cohort of them is built side by side. Each is
 * then timed against the leader so far, and takes its place if it is clearly faster and gives the same
 * output. */
#include "libfft/runtime/tuning/tuning.h"

#include "libfft/base/error.h"
#include "libfft/base/integer.h"
#include "libfft/base/machine.h"
#include "libfft/base/parallel.h"
#include "libfft/plan/steering.h"
#include "libfft/runtime/tuning/timing_buffers.h"
#include "libfft/runtime/tuning/wisdom.h"

#include <math.h>
#include <pthread.h>

enum { MAX_DRAWS = 192, MAX_COHORT = 8 };

/* A candidate and the leader are timed in pairs. To take the lead, the candidate must be faster by the margin
 * in WINS_NEEDED pairs, and may fail to be so in at most LOSSES_ALLOWED. */
enum { WINS_NEEDED = 6, LOSSES_ALLOWED = 1 };
static const double margin = 0.02;

/* All zero stands for no candidate. */
typedef struct {
    recipe recipe;
    schedule schedule;
    executable executable;
} candidate;

typedef struct {
    const schedule_terms *terms;
    const tuning_rig *rig;
    double deadline;
    timing_buffers buffers;
    candidate best; /* while the default plan leads, this has only its recipe */
    int compared;   /* the candidates that were timed against the leader */

    candidate cohort[MAX_COHORT];
    int cohort_size;
    size_t allowance; /* the device memory that each may take beyond the default plan's scratch */

    pthread_mutex_t lock; /* guards the rest, while a cohort is built */
    int draws, max_draws, seen_count;
    uint64_t seen[MAX_DRAWS + 1]; /* fingerprints */
} tuning_search;

static void discard(candidate *c)
{
    executable_release(&c->executable);
    schedule_free(&c->schedule);
    *c = (candidate){0};
}

/* Frees what `s` and `e` were, and leaves nothing in `from`. */
static void install(schedule *s, executable *e, candidate *from)
{
    executable_release(e);
    schedule_free(s);
    *s = from->schedule;
    *e = from->executable;
    e->schedule = s;
    *from = (candidate){0};
}

/* Makes the schedule that the recipe's noise and seed lead to, and notes its fingerprint. Fails if it does
 * not fit the budget. */
static fft_status follow_recipe(candidate *c, const schedule_terms *terms, recipe r)
{
    steering steer = terms->options.steering ? *terms->options.steering : (steering){0};
    steer.cost_noise = (double)r.noise_percent / 100;
    steer.seed = r.seed;
    schedule_options options = terms->options;
    options.steering = &steer;
    fft_status status = schedule_make(&c->schedule, &terms->problem, &terms->limits, &options);
    if (status != FFT_OK)
        return status;
    c->recipe = r;
    c->recipe.fingerprint = schedule_fingerprint(&c->schedule);
    footprint f = footprint_with_scratch(&terms->problem, &c->schedule);
    return footprint_check(&f, &c->schedule, &terms->budget);
}

static fft_status build(candidate *c, const executable *like)
{
    c->executable = *like;
    c->executable.schedule = &c->schedule;
    c->executable.launches = NULL;
    return executable_build(&c->executable);
}

/* The recipe may lead to another schedule than it did when it was stored, if the planner has changed. */
static bool use_entry(schedule *s, executable *e, const schedule_terms *terms, recipe r)
{
    if (r.fingerprint == schedule_fingerprint(s))
        return true;
    candidate c = {0};
    bool works = follow_recipe(&c, terms, r) == FFT_OK && c.recipe.fingerprint == r.fingerprint &&
                 build(&c, e) == FFT_OK;
    if (works)
        install(s, e, &c);
    discard(&c);
    return works;
}

/* The recipe may have been drawn before the device was calibrated, or with an earlier release's values. */
static bool use_entry_of_any_age(schedule *s, executable *e, schedule_terms terms, recipe r)
{
    for (; terms.limits.family; terms.limits.family = terms.limits.family->earlier) {
        if (use_entry(s, e, &terms, r))
            return true;
        terms.limits.has_spilled = false;
    }
    return false;
}

static bool use_wisdom(schedule *s, executable *e, const schedule_terms *terms, const wisdom_key *key)
{
    wisdom_entry *entries = wisdom_recall(key);
    bool is_used = false;
    for (const wisdom_entry *entry = entries; entry && !is_used; entry = entry->next) {
        is_used = use_entry_of_any_age(s, e, *terms, entry->winner);
        trace(is_used ? "planned from wisdom" : "passing over wisdom that gives no usable plan here");
    }
    wisdom_free(entries);
    return is_used;
}

static bool has_time(const tuning_search *search)
{
    return monotonic_seconds() < search->deadline;
}

static bool draw_recipe(tuning_search *search, recipe *r)
{
    static const uint64_t noise_percents[] = {10, 30, 70};
    pthread_mutex_lock(&search->lock);
    int draw = search->draws < search->max_draws ? search->draws++ : -1;
    pthread_mutex_unlock(&search->lock);
    if (draw >= 0)
        *r = (recipe){.noise_percent = noise_percents[draw % COUNT_OF(noise_percents)],
                      .seed = draw / COUNT_OF(noise_percents) + 1};
    return draw >= 0;
}

static bool is_first_sight(tuning_search *search, uint64_t fingerprint)
{
    pthread_mutex_lock(&search->lock);
    int i = 0;
    while (i < search->seen_count && search->seen[i] != fingerprint)
        i++;
    bool is_new = i == search->seen_count;
    if (is_new)
        search->seen[search->seen_count++] = fingerprint;
    pthread_mutex_unlock(&search->lock);
    return is_new;
}

static bool is_affordable(const tuning_search *search, const schedule *s)
{
    size_t bytes = s->scratch_bytes;
    size_t shared = search->buffers.reference->schedule->scratch_bytes;
    bytes = bytes > shared ? bytes - shared : 0;
    for (int i = 0; i < s->launch_count; i++)
        bytes += s->launches[i].table_bytes;
    return bytes <= search->allowance;
}

/* Fills a place in the cohort with a candidate that has not been seen before, if one turns up in time. */
static fft_status draw_candidate(void *context, int place)
{
    tuning_search *search = context;
    candidate *drawn = &search->cohort[place];
    for (recipe r; has_time(search) && draw_recipe(search, &r); discard(drawn)) {
        if (follow_recipe(drawn, search->terms, r) != FFT_OK ||
            !is_first_sight(search, drawn->recipe.fingerprint) || !is_affordable(search, &drawn->schedule))
            continue;
        if (search->rig && search->rig->tamper)
            search->rig->tamper(&drawn->schedule);
        if (build(drawn, search->buffers.reference) == FFT_OK)
            break;
        trace("dropping a candidate: %s", error_message());
    }
    return FFT_OK;
}

/* Also keeps the shortest time so far in the recipe. */
static fft_status time_once(tuning_search *search, recipe *r, executable *e, double *seconds)
{
    fft_status status = timing_buffers_time(&search->buffers, e, seconds);
    if (search->rig)
        *seconds = search->rig->seconds(e->schedule);
    uint64_t nanoseconds = (uint64_t)llround(1e9 * *seconds);
    if (status == FFT_OK && (r->nanoseconds == 0 || nanoseconds < r->nanoseconds))
        r->nanoseconds = nanoseconds;
    return status;
}

/* The two take turns, so that a change in the device's clock speed or load affects both. Comparing their
 * outputs costs far more than timing them, so it comes last. */
static bool beats_leader(tuning_search *search, candidate *challenger)
{
    executable *leading =
        search->best.schedule.launches ? &search->best.executable : search->buffers.reference;
    int wins = 0, losses = 0;
    fft_status status = FFT_OK;
    while (status == FFT_OK && wins < WINS_NEEDED && losses <= LOSSES_ALLOWED) {
        if (!has_time(search))
            return false;
        double to_beat = 0, seconds = 0;
        status = time_once(search, &search->best.recipe, leading, &to_beat);
        if (status == FFT_OK)
            status = time_once(search, &challenger->recipe, &challenger->executable, &seconds);
        if (seconds < (1 - margin) * to_beat)
            wins++;
        else
            losses++;
    }
    search->compared += status == FFT_OK;
    if (status == FFT_OK && wins == WINS_NEEDED)
        status = timing_buffers_verify(&search->buffers, &challenger->executable);
    const recipe *r = &challenger->recipe;
    const char *verdict = wins == WINS_NEEDED ? "it leads" : "no gain";
    if (status != FFT_OK)
        verdict = error_message();
    trace("noise %d%%, seed %d: %lld ns against %lld; %s", (int)r->noise_percent, (int)r->seed,
          (long long)r->nanoseconds, (long long)search->best.recipe.nanoseconds, verdict);
    return status == FFT_OK && wins == WINS_NEEDED;
}

static void run_cohort(tuning_search *search)
{
    parallel_for(search->cohort_size, draw_candidate, search);
    for (candidate *drawn = search->cohort; drawn < search->cohort + search->cohort_size; drawn++) {
        if (drawn->schedule.launches && beats_leader(search, drawn)) {
            search->best.recipe = drawn->recipe;
            install(&search->best.schedule, &search->best.executable, drawn);
        }
        discard(drawn);
    }
}

/* The timing buffers count against the plan's budget. The rest is shared among a cohort, the leader, and the
 * scratch that grows to suit them. */
static fft_status open_timing_buffers(tuning_search *search, executable *e)
{
    const problem *p = &search->terms->problem;
    memory_budget budget = search->terms->budget;
    budget.holds_data = true;
    footprint f = footprint_with_scratch(p, e->schedule);
    /* There are no callbacks here, so their role can stand for the random data. */
    f.spans[BUFFER_USER].after = timing_buffers_extra_bytes(p);
    fft_status status = footprint_check(&f, e->schedule, &budget);
    if (status != FFT_OK)
        return status;
    search->allowance = footprint_spare_bytes(&f, e->schedule, &budget) / (size_t)(search->cohort_size + 2);
    return timing_buffers_open(&search->buffers, p, e);
}

void tune(schedule *s, executable *e, const schedule_terms *terms, double seconds, const tuning_rig *rig)
{
    wisdom_key key;
    wisdom_key_make(&key, terms->budget.device, &terms->problem, &terms->options);
    if (s->launch_count == 0 || use_wisdom(s, e, terms, &key))
        return;
    tuning_search search = {.terms = terms,
                            .rig = rig,
                            .deadline =
                                monotonic_seconds() + (seconds > 0 ? seconds : DEFAULT_MEASURE_SECONDS),
                            .best.recipe.fingerprint = schedule_fingerprint(s),
                            .cohort_size = (int)min64(MAX_COHORT, usable_processors()),
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .max_draws = rig ? (int)min64(rig->draws, MAX_DRAWS) : MAX_DRAWS};
    is_first_sight(&search, search.best.recipe.fingerprint);
    if (open_timing_buffers(&search, e) == FFT_OK) {
        while (search.draws < search.max_draws && has_time(&search))
            run_cohort(&search);
        trace("timed %d candidates from %d draws", search.compared, search.draws);
    } else {
        trace("measuring nothing: %s", error_message());
    }
    timing_buffers_close(&search.buffers);

    /* If time or memory allowed no comparison, nothing is remembered, so that a later call tries again. */
    bool has_no_rival = search.draws == search.max_draws && search.seen_count == 1;
    if (search.compared > 0 || has_no_rival)
        wisdom_remember(&key, search.best.recipe);
    if (search.best.schedule.launches)
        install(s, e, &search.best);
}
