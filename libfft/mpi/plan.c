/* Making and destroying plans. Every rank takes the same steps, and all learn of a failure before the next.
 */
#include "libfft/mpi/plan.h"

#include "libfft/mpi/failure.h"

#include <inttypes.h>
#include <libfft/memory.h>
#include <stdlib.h>
#include <sys/param.h>

enum { ALIGNMENT = 64 };

static fft_status check_same_request(const request *own, MPI_Comm comm)
{
    request first = *own;
    fft_status status =
        failure_of_mpi(MPI_Bcast(&first, sizeof first, MPI_BYTE, 0, comm), "compare requests");
    return failure_share(status == FFT_OK ? request_compare(own, &first) : status, comm);
}

/* Not fft_alloc for every rank: it would start OpenCL for one on FFTW. */
static fft_status allocate(char **memory, int64_t bytes, bool pins)
{
    size_t rounded = (size_t)roundup(MAX(bytes, 1), ALIGNMENT);
    *memory = pins ? fft_alloc(rounded) : aligned_alloc(ALIGNMENT, rounded);
    if (!*memory)
        return FAILURE(FFT_ERROR_MEMORY, "no host memory for %" PRId64 " bytes of buffers: use more ranks",
                       bytes);
    return FFT_OK;
}

static fft_status make_pipelines(fft_mpi_plan_t *plan)
{
    const schedule *s = &plan->schedule;
    for (array_name array = 0; array < ARRAY_COUNT; array++)
        plan->array_bytes[array] = schedule_array_bytes(s, array, plan->member.rank);
    for (int i = 0; i < PASSES; i++) {
        fft_status status = pipeline_make(&plan->pipelines[i], s, &s->passes[i], &plan->member);
        if (status != FFT_OK)
            return status;
        int64_t bytes = pipeline_place_buffers(&plan->pipelines[i], NULL);
        plan->buffer_bytes = MAX(plan->buffer_bytes, bytes);
    }
    fft_status status = allocate(&plan->buffers, plan->buffer_bytes, plan->member.pins);
    if (status == FFT_OK)
        status = allocate(&plan->spare, plan->array_bytes[ARRAY_SPARE], false);
    for (int i = 0; i < PASSES; i++)
        pipeline_place_buffers(&plan->pipelines[i], plan->buffers);
    return status;
}

/* The local plans share the device's memory and the time to measure. */
static fft_status plan_stations(fft_mpi_plan_t *plan)
{
    int count = 0;
    for (pipeline *p = plan->pipelines; p < plan->pipelines + PASSES; p++)
        for (int i = 0; i < p->pass->stage_count; i++)
            count += station_plan_count(&p->stations[i]);
    if (count == 0)
        return FFT_OK;
    fft_options options = plan->member.options;
    if (options.device_memory_limit > 0)
        options.device_memory_limit = MAX(options.device_memory_limit / (size_t)count, 1);
    options.measure_seconds /= count;

    fft_status status = FFT_OK;
    for (pipeline *p = plan->pipelines; p < plan->pipelines + PASSES; p++)
        for (int i = 0; i < p->pass->stage_count && status == FFT_OK; i++)
            status = station_plan(&p->stations[i], options);
    return status;
}

static fft_status build(fft_mpi_plan_t *plan, const request *r, const size_limits *limits)
{
    /* Ranks on devices have their way: large pieces, and no padding, which would break up a transfer. */
    enum { WANTED_BYTES, HAS_DEVICE, WISHES };
    int64_t wishes[WISHES] = {plan->member.wanted_bytes, plan->member.options.backend == FFT_BACKEND_OPENCL};
    fft_status status =
        failure_of_mpi(MPI_Allreduce(MPI_IN_PLACE, wishes, WISHES, MPI_INT64_T, MPI_MAX, plan->member.all),
                       "agree on pieces");
    plan->schedule = schedule_make(r);
    schedule_cut(&plan->schedule, limits ? *limits : schedule_limits(r, wishes[WANTED_BYTES]),
                 !wishes[HAS_DEVICE]);
    if (status == FFT_OK)
        status = make_pipelines(plan);
    if (status == FFT_OK)
        status = plan_stations(plan);
    if (status == FFT_OK)
        status = plan_describe(plan);
    return failure_share(status, plan->member.all);
}

fft_status plan_with_limits(fft_mpi_plan_t **plan, const fft_problem *problem,
                            const fft_mpi_distribution *distribution, MPI_Comm comm,
                            const fft_options *options, const size_limits *limits)
{
    if (plan)
        *plan = NULL;
    int rank, ranks;
    fft_status status = member_check(comm, &rank, &ranks);
    if (status != FFT_OK)
        return status;

    /* A rank with no memory for its plan must still tell the others. */
    fft_mpi_plan_t *made = calloc(1, sizeof *made);
    member stand_in, *self = made ? &made->member : &stand_in;
    request r;
    status = member_join(self, comm);
    if (status == FFT_OK) {
        fft_status own = !plan   ? FAILURE(FFT_ERROR_ARGUMENT,
                                           "`plan` is NULL: pass the address of an fft_mpi_plan_t pointer")
                         : !made ? FAILURE(FFT_ERROR_MEMORY, "no host memory for a plan")
                                 : request_make(&r, problem, distribution, ranks);
        status = failure_share(own, self->all);
    }
    if (status == FFT_OK)
        status = check_same_request(&r, self->all);
    if (status == FFT_OK)
        status = member_settle(self, &r, options);
    if (status == FFT_OK)
        status = build(made, &r, limits);

    if (status == FFT_OK)
        *plan = made;
    else if (made)
        fft_mpi_destroy(made);
    else
        member_leave(self);
    return status;
}

fft_status fft_mpi_plan(fft_mpi_plan_t **plan, const fft_problem *problem,
                        const fft_mpi_distribution *distribution, MPI_Comm comm, const fft_options *options)
{
    return plan_with_limits(plan, problem, distribution, comm, options, NULL);
}

void fft_mpi_destroy(fft_mpi_plan_t *plan)
{
    if (!plan)
        return;
    for (int i = 0; i < PASSES; i++)
        pipeline_free(&plan->pipelines[i]);
    if (plan->member.pins)
        fft_free(plan->buffers);
    else
        free(plan->buffers);
    free(plan->spare);
    free(plan->description);
    member_leave(&plan->member);
    free(plan);
}
