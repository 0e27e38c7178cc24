/* Compiling takes most of the time, so a cohort's plans are all built side by side. They are timed
 * afterwards, while the host is quiet. */
#include "measurements/calibrate/sample.h"

#include "libfft/base/integer.h"
#include "libfft/base/machine.h"
#include "libfft/base/parallel.h"
#include "libfft/plan/cost.h"
#include "libfft/plan/steering.h"
#include "libfft/problem/convolution.h"
#include "libfft/runtime/tuning/wisdom_key.h"
#include "measurements/calibrate/problems.h"
#include "measurements/tool.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_DRAWS = 30, MAX_COHORT = 32, TIMINGS = 2, GRACE_SECONDS = 10 };

/* A plan that the model rates this much worse than its choice teaches little. */
static const double worst_estimate = 1.7;

/* A part of a plan is timed by itself only if the plan takes this many times as long as a launch. */
static const double separable_launches = 10;

typedef struct {
    steering steering;
    schedule schedule;
    executable executable;
    bool is_built;
} candidate;

typedef struct {
    notation words;
    problem problem;
    int count;
    candidate candidates[MAX_CANDIDATES];
} entry;

typedef struct {
    const subject *on;
    uint64_t first_seed;
    double deadline;
    entry entries[MAX_COHORT];
} cohort;

/* The first draw is the model's own choice. Some ask for a way to share one launch, whatever it is thought to
 * cost, or else a model that is wrong about those would never be put right. */
static steering steering_of_draw(int draw)
{
    static const double noises[] = {0.15, 0.4, 0.9};
    static const char *const solvers[] = {NULL, NULL, "cluster", NULL, "pipeline", NULL, NULL};
    return (steering){.solver = solvers[draw % COUNT_OF(solvers)],
                      .cost_noise = draw ? noises[draw % COUNT_OF(noises)] : 0,
                      .seed = (uint64_t)draw};
}

static double unsteered_seconds(const device_limits *limits, const schedule *s)
{
    double seconds = 0;
    for (int i = 0; i < s->launch_count; i++)
        seconds += pass_seconds(limits, &s->launches[i].demand);
    return seconds;
}

static bool is_worth_timing(const device_limits *limits, const entry *e, const schedule *s)
{
    for (int i = 0; i < e->count; i++)
        if (schedule_fingerprint(&e->candidates[i].schedule) == schedule_fingerprint(s))
            return false;
    return s->launch_count <= MAX_TIMED_LAUNCHES &&
           (e->count == 0 || unsteered_seconds(limits, s) <
                                 worst_estimate * unsteered_seconds(limits, &e->candidates[0].schedule));
}

static void draw_candidates(void *context, int index)
{
    cohort *c = context;
    entry *e = &c->entries[index];
    const device_limits *limits = &c->on->device.limits;
    e->words = draw_problem_words(c->first_seed + (uint64_t)index, c->on->largest_bytes, limits->has_fp64);
    require(problem_from_words(&e->problem, &(notation){0}, e->words.chars));
    for (int draw = 0; draw < MAX_DRAWS && e->count < MAX_CANDIDATES && monotonic_seconds() < c->deadline;
         draw++) {
        candidate *next = &e->candidates[e->count];
        next->steering = steering_of_draw(draw);
        schedule_options options = {.steering = &next->steering};
        if (schedule_make(&next->schedule, &e->problem, limits, &options) == FFT_OK &&
            is_worth_timing(limits, e, &next->schedule))
            e->count++;
        else
            schedule_free(&next->schedule);
    }
}

static fft_status build(candidate *built, const subject *on)
{
    built->executable =
        (executable){.context = on->context, .programs = on->programs, .schedule = &built->schedule};
    return executable_build(&built->executable);
}

static void build_candidate(void *context, int index)
{
    cohort *c = context;
    entry *e = &c->entries[index / MAX_CANDIDATES];
    candidate *built = &e->candidates[index % MAX_CANDIDATES];
    if (index % MAX_CANDIDATES < e->count && e->count > 1 && monotonic_seconds() < c->deadline)
        built->is_built = build(built, c->on) == FFT_OK;
}

/* The least of a few timings of the plan's first launches, since whatever disturbs one adds to it. */
static fft_status time_launches(timing_buffers *buffers, const executable *whole, int count, double *least)
{
    schedule first = *whole->schedule;
    first.launch_count = count;
    executable part = *whole;
    part.schedule = &first;
    *least = INFINITY;
    fft_status status = FFT_OK;
    for (int i = 0; status == FFT_OK && i < TIMINGS; i++) {
        double seconds;
        status = timing_buffers_time(buffers, &part, &seconds);
        *least = fmin(*least, seconds);
    }
    return status;
}

static void observe(sample *s, const schedule *plan, int first, int end, double seconds)
{
    if (s->count == s->capacity) {
        s->capacity = 2 * s->capacity + 256;
        s->observations = realloc(s->observations, s->capacity * sizeof(observation));
        if (!s->observations)
            quit(EXIT_FAILURE, "out of memory for the sample");
    }
    observation *made = &s->observations[s->count++];
    *made = (observation){.problem = s->problem_count,
                          .is_whole_plan = end - first == plan->launch_count,
                          .seconds = seconds,
                          .launch_count = end - first};
    for (int i = first; i < end; i++)
        made->demands[i - first] = plan->launches[i].demand;
}

/* ends[i] is the time of the launches up to number i, or 0 if that was not timed. */
static void keep(sample *s, const entry *e, const candidate *c, const double *ends)
{
    const schedule *plan = &c->schedule;
    s->plan_count++;
    observe(s, plan, 0, plan->launch_count, ends[plan->launch_count - 1]);
    for (int first = 0, last = 0; last < plan->launch_count; last++) {
        if (ends[last] == 0)
            continue;
        double seconds = ends[last] - (first ? ends[first - 1] : 0);
        /* The difference of two timings is too uncertain for a short part. */
        if (last + 1 - first < plan->launch_count && seconds > ends[last] / 5)
            observe(s, plan, first, last + 1, seconds);
        first = last + 1;
    }
    if (!s->record)
        return;
    fprintf(s->record, "%s\t%s\t%g\t%d\t%zu", e->words.chars, c->steering.solver ? c->steering.solver : "-",
            c->steering.cost_noise, (int)c->steering.seed, executable_report(&c->executable).spilled_bytes);
    for (int i = 0; i < plan->launch_count; i++)
        fprintf(s->record, "%c%.2f", i ? ',' : '\t', 1e6 * ends[i]);
    fputc('\n', s->record);
}

static fft_status time_candidate(timing_buffers *buffers, const subject *on, const candidate *c, double *ends)
{
    int count = c->schedule.launch_count;
    fft_status status = time_launches(buffers, &c->executable, count, &ends[count - 1]);
    bool has_long_parts = ends[count - 1] > separable_launches * least_pass_seconds(&on->device.limits, 0);
    for (int i = 0; status == FFT_OK && has_long_parts && i < count - 1; i++)
        if (c->schedule.launches[i].demand.groups > 0)
            status = time_launches(buffers, &c->executable, i + 1, &ends[i]);
    return status;
}

/* The first plan's output is the reference. The plans share few kernels, so those that agree are right; and
 * the first counts only if another agrees with it. */
static void time_entry(sample *s, const cohort *c, entry *e)
{
    timing_buffers buffers = {0};
    int kept = 0, built = 0;
    bool is_open = e->candidates[0].is_built &&
                   timing_buffers_open(&buffers, &e->problem, &e->candidates[0].executable) == FFT_OK;
    buffers.compares_stretches = true;
    for (int i = e->count - 1; i >= 0 && monotonic_seconds() < c->deadline; i--) {
        candidate *timed = &e->candidates[i];
        double ends[MAX_TIMED_LAUNCHES] = {0};
        built += timed->is_built;
        if (!is_open || !timed->is_built || (i == 0 && kept == 0))
            continue;
        if ((i == 0 || timing_buffers_verify(&buffers, &timed->executable) == FFT_OK) &&
            time_candidate(&buffers, c->on, timed, ends) == FFT_OK) {
            keep(s, e, timed, ends);
            kept++;
        } else {
            fprintf(stderr, "dropping a plan of %s: %s\n", e->words.chars, error_message());
        }
    }
    s->dropped_count += built > 1 ? built - kept : 0;
    s->problem_count++;
    timing_buffers_close(&buffers);
}

static void release_entry(entry *e)
{
    for (int i = 0; i < e->count; i++) {
        executable_release(&e->candidates[i].executable);
        schedule_free(&e->candidates[i].schedule);
    }
    convolution_free(e->problem.convolution);
}

void sample_more(sample *s, const subject *on, uint64_t seed, double deadline)
{
    static cohort c;
    int size = (int)min64(2 * (int64_t)usable_processors(), MAX_COHORT);
    c = (cohort){.on = on, .first_seed = (seed << 20) + (uint64_t)s->problem_count + 1, .deadline = deadline};
    parallel_run(size, draw_candidates, &c);
    parallel_run(size * MAX_CANDIDATES, build_candidate, &c);
    /* What has been built is worth a little more time. */
    c.deadline += GRACE_SECONDS;
    for (int i = 0; i < size; i++) {
        time_entry(s, &c, &c.entries[i]);
        release_entry(&c.entries[i]);
    }
}

double time_problem(const subject *on, const char *words)
{
    entry e = {.count = 1};
    candidate *only = &e.candidates[0];
    timing_buffers buffers;
    double seconds;
    require(problem_from_words(&e.problem, &e.words, words));
    require(schedule_make(&only->schedule, &e.problem, &on->device.limits, &(schedule_options){0}));
    require(build(only, on));
    require(timing_buffers_open(&buffers, &e.problem, &only->executable));
    require(time_launches(&buffers, &only->executable, only->schedule.launch_count, &seconds));
    timing_buffers_close(&buffers);
    release_entry(&e);
    return seconds;
}
