/* Plans libfft first and alone, to see its memory; then times all entrants in turn, and verifies each. */
#include "measurements/mpi/trial.h"

#include "measurements/tool.h"

#include <libfft/memory.h>
#include <malloc.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct {
    const mpi_entrant *who;
    mpi_work work;
    reused_buffer saved_input;
    double seconds[MAX_ROUNDS];
} runner;

static bool pins(const mpi_trial *t)
{
    return t->options.backend == FFT_BACKEND_OPENCL;
}

void mpi_work_allocate(mpi_work *w, const mpi_trial *t, bool in_place)
{
    for (int side = 0; side < 2 - in_place; side++) {
        size_t bytes = w->boxes[side].bytes + 1; /* so that a rank with nothing has an array too */
        if (!pins(t))
            require(host_space.allocate(NULL, &w->arrays[side], bytes));
        else if (!(w->arrays[side] = fft_alloc(bytes)))
            quit(EXIT_FAILURE, "%s", fft_last_error());
        memset(w->arrays[side], 0, bytes);
    }
    w->arrays[1] = w->arrays[!in_place];
}

static void release(runner *r, const mpi_trial *t)
{
    if (r->work.plan)
        r->who->destroy(&r->work, t);
    if (r->work.arrays[1] != r->work.arrays[0])
        fft_free(r->work.arrays[1]);
    fft_free(r->work.arrays[0]);
    buffer_release(&r->saved_input, &host_space);
}

static double greatest(double own)
{
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return own;
}

static array_part part_of(const runner *r, const mpi_trial *t, int side)
{
    array_part part = {.box = side ? problem_output(&t->p) : problem_input(&t->p),
                       .data = r->work.arrays[side]};
    const fft_mpi_box *box = &r->work.boxes[side];
    memcpy(part.start, box->start, sizeof part.start);
    memcpy(part.box.extents, box->extent, sizeof part.box.extents);
    memcpy(part.box.strides, box->strides, sizeof part.box.strides);
    return part;
}

static measurement prepare(runner *r, const mpi_trial *t)
{
    double start = clock_seconds();
    fft_status status = r->who->plan(&r->work, t);
    if (status == FFT_ERROR_UNSUPPORTED && !r->who->named.is_libfft)
        return untimed(OUTCOME_REFUSED, 0);
    require(status);
    measurement m = {.outcome = OUTCOME_TIMED, .precision = t->p.precision};
    m.plan_seconds = greatest(clock_seconds() - start);
    return m;
}

/* Every call gets the input afresh, so that none finds more of it in the caches than another. */
static double time_call(const runner *r, const mpi_trial *t)
{
    if (r->saved_input.buffer)
        memcpy(r->work.arrays[0], r->saved_input.buffer, r->saved_input.bytes);
    MPI_Barrier(MPI_COMM_WORLD);
    double start = clock_seconds();
    r->who->run(&r->work, t);
    return greatest(clock_seconds() - start);
}

static void make_input(runner *r, const mpi_trial *t)
{
    require(buffer_reserve(&r->saved_input, &host_space, NULL, r->work.boxes[0].bytes));
    data_fill(r->saved_input.buffer, &(data_sequence){.precision = t->p.precision}, 0,
              (int64_t)r->saved_input.bytes / scalar_bytes(t->p.precision));
}

/* The timed calls had another input, so nothing right can be left over in the plan's own buffers. */
static void verify(measurement *m, const runner *r, const mpi_trial *t, const closed_form *known)
{
    array_part input = part_of(r, t, 0);
    memset(r->work.arrays[1], POISON_BYTE, r->work.boxes[1].bytes);
    closed_form_fill(known, &input);
    r->who->run(&r->work, t);

    deviation own = {0};
    array_part output = part_of(r, t, 1);
    closed_form_compare(&own, known, &output);
    double sums[] = {own.elements, own.error_squares, own.value_squares};
    MPI_Allreduce(MPI_IN_PLACE, sums, 3, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    deviation all = {sums[0], sums[1], sums[2], greatest(own.worst_square)};
    m->error = deviation_error(&all);
    m->worst_error = deviation_worst(&all);
    measurement_judge(m);

    array whole = problem_output(&t->p);
    if (all.elements != (double)array_count(&whole)) {
        error_record("the ranks' boxes hold %.0f elements of %.0f", all.elements,
                     (double)array_count(&whole));
        *m = untimed(OUTCOME_WRONG, m->error);
    }
}

static double peak_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return 1024 * (double)usage.ru_maxrss;
}

static double resident_bytes(void)
{
    malloc_trim(0);
    char line[128], *resident = NULL;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file) || !(resident = strchr(line, ' ')))
        quit(EXIT_FAILURE, "cannot read this process's memory in /proc/self/statm");
    fclose(file);
    return strtod(resident, NULL) * (double)sysconf(_SC_PAGESIZE);
}

/* Where the system cannot do this, only a higher peak is seen. */
static void forget_peak(void)
{
    FILE *file = fopen("/proc/self/clear_refs", "w");
    if (file) {
        fputs("5", file);
        fclose(file);
    }
}

/* What stays once the plan and the arrays are freed is mostly MPI's shared memory, which every rank of a host
 * counts as its own. */
static void measure_memory(mpi_results *results, runner *r, const mpi_trial *t)
{
    double before = resident_bytes();
    forget_peak();
    double old_peak = peak_bytes();
    if (prepare(r, t).outcome == OUTCOME_TIMED)
        time_call(r, t);
    double peak = peak_bytes();
    release(r, t);
    *r = (runner){.who = r->who};
    double after = resident_bytes(), share = (double)t->share_bytes;
    results->peak_shares = greatest(peak > old_peak ? peak - before : 0) / share;
    results->own_shares = greatest(peak > old_peak ? peak - after : 0) / share;
}

static void prepare_libfft(mpi_results *results, runner *r, const mpi_trial *t)
{
    measure_memory(results, r, t);
    results->entrants[0] = prepare(r, t);
    local_calls = 0;
    time_call(r, t);
    results->local_calls = local_calls;
    snprintf(results->entrants[0].plan, sizeof results->entrants[0].plan, "%s",
             fft_mpi_plan_describe(r->work.plan));

    /* The first row of the grid holds the start of axis 0. */
    const fft_mpi_box *natural = &r->work.boxes[t->distribution.transposed_in];
    int is_in_first_row = natural->start[0] == 0 && natural->extent[0] > 0;
    MPI_Allreduce(&is_in_first_row, &results->grid[1], 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    results->grid[0] = t->ranks / results->grid[1];
}

void mpi_measure(mpi_results *results, const mpi_trial *t, const mpi_entrant *const *entrants, int count,
                 int rounds)
{
    closed_form known;
    require(closed_form_open(&known, &t->p));
    runner runners[MAX_ENTRANTS] = {0};
    measurement *m = results->entrants;
    for (int i = 0; i < count; i++) {
        runners[i].who = entrants[i];
        if (i == 0)
            prepare_libfft(results, &runners[0], t);
        else
            m[i] = prepare(&runners[i], t);
        if (m[i].outcome == OUTCOME_TIMED && entrants[i]->is_transform)
            make_input(&runners[i], t);
        if (m[i].outcome == OUTCOME_TIMED)
            time_call(&runners[i], t);
    }

    double local[MAX_ROUNDS];
    for (int round = 0; round < rounds; round++) {
        local_seconds = 0;
        for (int i = 0; i < count; i++)
            if (m[i].outcome == OUTCOME_TIMED)
                runners[i].seconds[round] = time_call(&runners[i], t);
        local[round] = greatest(local_seconds);
    }
    results->local = (measurement){.outcome = OUTCOME_TIMED, .time = timing_of(local, rounds)};

    for (int i = 0; i < count; i++) {
        m[i].time = timing_of(runners[i].seconds, rounds);
        if (m[i].outcome == OUTCOME_TIMED && entrants[i]->is_transform)
            verify(&m[i], &runners[i], t, &known);
        release(&runners[i], t);
    }
    closed_form_close(&known);
}
