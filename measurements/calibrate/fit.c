/* Nonlinear least squares, by GSL's Levenberg-Marquardt method. The unknowns are the logarithms of the
 * constants, which keeps those positive, and an error is the logarithm of an estimate over its time.
 *
 * The planner needs the order of one problem's plans more than their times. So most of the error that a
 * problem's plans share is forgiven, and the plans that are nearly its fastest count most. */
#include "measurements/calibrate/fit.h"

#include "libfft/base/integer.h"
#include "libfft/base/text.h"
#include "libfft/plan/cost.h"
#include "measurements/tool.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_math.h>
#include <gsl/gsl_multifit_nlinear.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>
#include <stdlib.h>

enum { KEPT_OUT_PERIOD = 5, ITERATIONS = 40, TRIAL_ITERATIONS = 4, SIGNIFICANT_DIGITS = 3 };

static const double forgiven_share = 0.7;

/* Larger errors than this count less than their squares, as they come from what the model leaves out. */
static const double ordinary_error = 0.05;

/* Changing a constant by a factor of e counts as much as one observation with this error. */
static const double prior_weight = 0.05;

typedef struct {
    const sample *sample;
    device_limits limits;
    calibration *values;
    const calibration *prior;
    size_t unknown_count, observation_count;
    const family_constant *unknowns[MAX_FAMILY_CONSTANTS];
} fit;

static bool is_kept_out(const observation *o)
{
    return o->problem % KEPT_OUT_PERIOD == KEPT_OUT_PERIOD - 1;
}

static double estimate(const device_limits *limits, const observation *o)
{
    double seconds = 0;
    for (int i = 0; i < o->launch_count; i++)
        seconds += pass_seconds(limits, &o->demands[i]);
    return seconds;
}

/* The first observation of the next problem. */
static const observation *end_of_problem(const sample *s, const observation *first)
{
    const observation *end = first;
    while (end < s->observations + s->count && end->problem == first->problem)
        end++;
    return end;
}

static double fastest_plan(const observation *first, const observation *end)
{
    double fastest = INFINITY;
    for (const observation *o = first; o < end; o++)
        fastest = o->is_whole_plan ? fmin(fastest, o->seconds) : fastest;
    return fastest;
}

static void write_errors(const fit *f, const observation *first, const observation *end, double *errors)
{
    double shared = 0, plans = 0, fastest = fastest_plan(first, end);
    for (const observation *o = first; o < end; o++) {
        errors[o - first] = log(estimate(&f->limits, o) / o->seconds);
        shared += o->is_whole_plan ? errors[o - first] : 0;
        plans += o->is_whole_plan;
    }
    for (const observation *o = first; o < end; o++) {
        double error = errors[o - first];
        error =
            o->is_whole_plan ? (error - forgiven_share * shared / plans) * fastest / o->seconds : error / 2;
        errors[o - first] = error / pow(1 + gsl_pow_2(error / ordinary_error), 0.25);
    }
}

static void take_unknowns(const fit *f, const gsl_vector *logarithms)
{
    for (size_t i = 0; i < f->unknown_count; i++) {
        const family_constant *constant = f->unknowns[i];
        double value = exp(gsl_vector_get(logarithms, i));
        calibration_set(f->values, constant, fmin(fmax(value, constant->least), constant->most));
    }
}

static int residuals(const gsl_vector *logarithms, void *context, gsl_vector *all)
{
    const fit *f = context;
    take_unknowns(f, logarithms);
    size_t at = 0;
    for (; at < f->unknown_count; at++)
        gsl_vector_set(all, at,
                       prior_weight * (gsl_vector_get(logarithms, at) -
                                       log(calibration_value(f->prior, f->unknowns[at]))));
    const sample *s = f->sample;
    for (const observation *first = s->observations, *end; first < s->observations + s->count; first = end) {
        end = end_of_problem(s, first);
        if (is_kept_out(first))
            continue;
        double errors[MAX_CANDIDATES * (MAX_TIMED_LAUNCHES + 1)] = {0};
        write_errors(f, first, end, errors);
        for (int i = 0; i < end - first; i++)
            gsl_vector_set(all, at++, errors[i]);
    }
    return GSL_SUCCESS;
}

/* Leaves the result in f->values, and returns the norm of its residuals. */
static double minimise(fit *f, size_t iterations)
{
    gsl_multifit_nlinear_fdf function = {
        .f = residuals, .n = f->unknown_count + f->observation_count, .p = f->unknown_count, .params = f};
    gsl_multifit_nlinear_parameters method = gsl_multifit_nlinear_default_parameters();
    method.scale = gsl_multifit_nlinear_scale_levenberg;
    method.solver = gsl_multifit_nlinear_solver_cholesky;
    method.h_df = 1e-5;
    gsl_multifit_nlinear_workspace *work =
        gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &method, function.n, function.p);
    double start[MAX_FAMILY_CONSTANTS];
    for (size_t i = 0; i < f->unknown_count; i++)
        start[i] = log(calibration_value(f->values, f->unknowns[i]));
    gsl_vector_view starts = gsl_vector_view_array(start, f->unknown_count);
    gsl_multifit_nlinear_init(&starts.vector, &function, work);
    gsl_multifit_nlinear_driver(iterations, 1e-5, 1e-7, 0, NULL, NULL, &(int){0}, work);
    take_unknowns(f, gsl_multifit_nlinear_position(work));
    double norm = gsl_blas_dnrm2(gsl_multifit_nlinear_residual(work));
    gsl_multifit_nlinear_free(work);
    return norm;
}

/* Keeps the change if the model then fits better. */
static bool try_count(fit *f, const family_constant *constant, double factor, double *norm)
{
    calibration *c = f->values, before = *c;
    bool is_set = calibration_set(c, constant, round(calibration_value(c, constant) * factor));
    /* The L1 cache is what local memory leaves, and keeps its size. */
    c->hardware.unit_storage_bytes += c->hardware.unit_local_bytes - before.hardware.unit_local_bytes;
    double found = is_set && calibration_is_consistent(c) ? minimise(f, TRIAL_ITERATIONS) : INFINITY;
    bool is_better = found < 0.998 * *norm;
    if (is_better)
        *norm = found;
    else
        *c = before;
    return is_better;
}

/* These decide how many work-groups share a compute unit. No driver reports them, but the times show them. */
static void search_counts(fit *f, double deadline)
{
    static const struct {
        const char *name;
        double step;
    } counts[] = {{"unit_local_bytes", 1.5}, {"file_registers", 2},     {"unit_waves", 2},
                  {"unit_groups", 2},        {"max_item_registers", 2}, {"unit_storage_bytes", 1.25}};
    double norm = minimise(f, ITERATIONS);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int i = 0; i < 2 * COUNT_OF(counts); i++) {
            double factor = i % 2 ? 1 / counts[i / 2].step : counts[i / 2].step;
            while (monotonic_seconds() < deadline &&
                   try_count(f, family_constant_named(counts[i / 2].name), factor, &norm))
                has_changed = true;
        }
    }
}

static double rounded(double value)
{
    real_from_text(&value, real_text_of(value, SIGNIFICANT_DIGITS).chars);
    return value;
}

void fit_constants(calibration *c, const calibration *prior, const sample *s, device_limits limits,
                   double deadline)
{
    limits.family = &c->family;
    fit f = {.sample = s, .limits = limits, .values = c, .prior = prior};
    for (size_t i = 0; i < s->count; i++)
        f.observation_count += !is_kept_out(&s->observations[i]);
    /* A constant of 0 is one that the family does without. */
    const family_constant *constant;
    for (int i = 0; (constant = family_constant_at(i)); i++)
        if (constant->kind == CONSTANT_FITTED && calibration_value(prior, constant) > 0)
            f.unknowns[f.unknown_count++] = constant;

    if (c->family.earlier == &cautious_family)
        search_counts(&f, deadline);
    minimise(&f, ITERATIONS);
    for (int i = 0; (constant = family_constant_at(i)); i++)
        if (constant->kind != CONSTANT_COUNTED)
            calibration_set(c, constant, rounded(calibration_value(c, constant)));
}

verdict judge_constants(const sample *s, const device_limits *limits)
{
    verdict v = {0};
    double *errors = calloc(s->count + 1, sizeof *errors), regrets = 0;
    if (!errors)
        quit(EXIT_FAILURE, "out of memory for the errors");
    for (const observation *first = s->observations, *end; first < s->observations + s->count; first = end) {
        end = end_of_problem(s, first);
        if (!is_kept_out(first))
            continue;
        double least_estimate = INFINITY, regret = 1;
        for (const observation *o = first; o < end; o++) {
            if (!o->is_whole_plan)
                continue;
            double seconds = estimate(limits, o);
            errors[v.plan_count++] = fabs(seconds / o->seconds - 1);
            regret = seconds <= least_estimate ? o->seconds / fastest_plan(first, end) : regret;
            least_estimate = fmin(least_estimate, seconds);
        }
        v.problem_count++;
        regrets += log(regret);
        v.worst_regret = fmax(v.worst_regret, regret);
    }
    if (v.problem_count > 0) {
        size_t count = (size_t)v.plan_count;
        gsl_sort(errors, 1, count);
        v.median_error = gsl_stats_median_from_sorted_data(errors, 1, count);
        v.high_error = gsl_stats_quantile_from_sorted_data(errors, 1, count, 0.9);
        v.mean_regret = exp(regrets / v.problem_count);
    }
    free(errors);
    return v;
}
