/* Takes each entry to the timer that suits it, and keeps what its kind of section needs. */
#include "measurements/report/record.h"

#include "libfft/base/integer.h"
#include "libfft/problem/notation.h"
#include "measurements/report/events.h"
#include "measurements/tool.h"

#include <string.h>

static const char *const kind_words[] = {
    [SECTION_SPEEDS] = "speeds", [SECTION_SUITE] = "suite", [SECTION_ERRORS] = "errors"};

static void add_details(json_t *result, const event_details *d)
{
    json_t *kernels = json_array();
    for (int q = 0; q < d->kernel_count; q++)
        json_array_append_new(
            kernels, json_pack("{sf so}", "bits", d->bits[q], "seconds", results_timing(d->kernels[q])));
    results_set(result, "kernels", kernels);
    results_set(result, "host_clock", results_timing(d->host_clock));
    results_set(result, "events_over_host", json_real(d->events_over_host));
}

static void record_entry(recorder *r, json_t *to, section_kind kind, size_t index, const measurement *copy)
{
    const entry *e = &r->agenda->entries.items[index];
    problem p;
    require(problem_from_request(&p, &e->request));
    int64_t length = transform_points(&p);
    reference *right = &r->references[kind == SECTION_SPEEDS ? floor_log2(length) : 0];

    event_details details = {0};
    measurement m = is_timed_by_events(e->who)
                        ? measure_events(&details, &r->bench, e->who, &e->request, right)
                        : measure(&r->bench, e->who, &e->request, right);
    if (r->build_seconds[index] > 0)
        m.plan_seconds = r->build_seconds[index];
    if (is_fault(&m))
        printf("    %s on %s: %s\n", e->who->name, notation_of(&e->request).chars, m.reason);
    r->faults += e->who->is_libfft && is_fault(&m);

    json_t *result = results_add(to, e->who, &e->request, &m);
    results_set(result, "length", json_integer(length));
    results_set(result, "batch", json_integer(p.batch_rank ? p.batches[0].n : 1));
    if (is_timed_by_events(e->who) && m.outcome == OUTCOME_TIMED)
        add_details(result, &details);
    if (kind == SECTION_SUITE)
        results_place_in_suite(result, e->group, &m, copy);
    if (kind == SECTION_ERRORS) {
        /* One short round is no measurement of speed. */
        json_object_del(result, "seconds");
        json_object_del(result, "runs");
    }
}

static void add_note(json_t *to, const char *note)
{
    size_t i;
    json_t *notes = json_object_get(to, "notes"), *known;
    json_array_foreach(notes, i, known)
    {
        if (strcmp(json_string_value(known), note) == 0)
            return;
    }
    json_array_append_new(notes, json_text(note));
}

void record_section(recorder *r, json_t *file, const section *s)
{
    json_t *to = results_add_section(file, s->id, s->title);
    results_set(to, "kind", json_string(kind_words[s->kind]));
    results_set(to, "notes", json_array());
    if (s->note)
        add_note(to, s->note);

    rig on;
    measurement copy = {0};
    r->bench.on = &on;
    r->bench.method = s->kind == SECTION_ERRORS ? (timing_method){.rounds = 1} : r->method;
    r->bench.times_transfers = s->kind == SECTION_SPEEDS;
    for (size_t i = s->first; i < s->end; i++) {
        const entry *e = &r->agenda->entries.items[i];
        if (laboratory_rig(&on, r->lab, e) != FFT_OK) {
            error_record("Not measured: %s.", error_message());
            add_note(to, error_message());
            continue;
        }
        bool is_new_row = e->who == r->agenda->entries.items[s->first].who;
        if (is_new_row && clock_seconds() > r->deadline) {
            add_note(to, "Cut short: the time that --seconds allows ran out.");
            r->ran_out_of_time = true;
            break;
        }
        if (!json_object_get(to, "device"))
            results_set(to, "device", results_device(e->who == &fftw_contender ? NULL : on.device));
        if (is_new_row && s->kind == SECTION_SUITE) {
            copy = measure_copy(&r->bench, &opencl_space, &e->request);
            results_place_in_suite(results_add(to, NULL, &e->request, &copy), e->group, &copy, &copy);
        }
        record_entry(r, to, s->kind, i, &copy);
    }
    r->bench.on = NULL;
}

void recorder_free(recorder *r)
{
    bench_free(&r->bench);
    for (int m = 0; m <= LARGEST_M; m++)
        reference_free(&r->references[m]);
}
