/* What a rank can ask alone: its boxes, and its plan in words. */
#include "libfft/mpi/failure.h"
#include "libfft/mpi/plan.h"

#include <inttypes.h>
#include <stdio.h>

static fft_mpi_box public_box(const schedule *s, const store *side, bool is_real, int rank)
{
    const request *r = &s->request;
    view v = store_view(s, side, rank);
    fft_mpi_box b = {.bytes = (size_t)schedule_array_bytes(s, side->array, rank)};
    for (int i = 0; i < r->dimensions; i++) {
        int axis = i == r->dimensions - 1 ? AXES - 1 : i;
        b.start[i] = v.holds.start[axis];
        b.extent[i] = is_real && axis == AXES - 1 ? r->row_length : v.holds.extent[axis];
        b.strides[i] = is_real && axis < AXES - 1 ? 2 * v.strides[axis] : v.strides[axis];
    }
    return b;
}

fft_status fft_mpi_boxes(const fft_problem *problem, const fft_mpi_distribution *distribution, MPI_Comm comm,
                         fft_mpi_box *in, fft_mpi_box *out)
{
    int rank, ranks;
    request r;
    fft_status status = member_check(comm, &rank, &ranks);
    if (status == FFT_OK)
        status = request_make(&r, problem, distribution, ranks);
    if (status != FFT_OK)
        return status;
    schedule s = schedule_make(&r);
    if (in)
        *in = public_box(&s, &s.passes[0].source, r.kind == FFT_R2C, rank);
    if (out)
        *out = public_box(&s, &s.passes[PASSES - 1].target, r.kind == FFT_C2R, rank);
    return FFT_OK;
}

static void describe_station(FILE *text, const station *s)
{
    unsigned axes = s->stage->axes;
    if (!axes)
        return;
    const char *names = axes == FFT_AXIS(0)           ? "axis 0"
                        : s->request->dimensions == 2 ? "axis 1"
                        : axes == FFT_AXIS(1)         ? "axis 1"
                        : axes == FFT_AXIS(2)         ? "axis 2"
                                                      : "axes 1 and 2";
    const fft_plan_t *largest = NULL;
    for (int i = 0; i < PIECE_SHAPES && !largest; i++)
        largest = s->plans[i];
    fprintf(text, "\n  %s: %s", names, largest ? fft_plan_describe(largest) : "nothing on this rank");
}

static void describe_pipeline(FILE *text, const pipeline *p)
{
    for (int i = 0; i <= p->pass->stage_count; i++) {
        const move *m = &p->pass->moves[i];
        if (m->peers > 1)
            fprintf(text, "\n  exchange among %d ranks: %" PRId64 " x at most %" PRId64 " bytes to each",
                    m->peers, tiling_count(&p->pass->pieces) * tiling_count(&m->rounds),
                    move_message_bytes(p->exchanges[i].request, p->pass, m));
        if (i < p->pass->stage_count)
            describe_station(text, &p->stations[i]);
    }
}

fft_status plan_describe(fft_mpi_plan_t *plan)
{
    size_t length;
    FILE *text = open_memstream(&plan->description, &length);
    if (text) {
        const member *self = &plan->member;
        const int *grid = plan->schedule.request.grid;
        fprintf(text, "rank %d of %d x %d, on %s%s, with %" PRId64 " bytes of buffers", self->rank, grid[0],
                grid[1], self->options.backend == FFT_BACKEND_FFTW ? "FFTW" : "OpenCL device ", self->device,
                plan->buffer_bytes + plan->array_bytes[ARRAY_SPARE]);
        for (int i = 0; i < PASSES; i++) {
            fprintf(text, "\npass %d, pieces: %" PRId64, i + 1,
                    tiling_count(&plan->schedule.passes[i].pieces));
            describe_pipeline(text, &plan->pipelines[i]);
        }
    }
    if (!text || fclose(text) != 0 || !plan->description)
        return FAILURE(FFT_ERROR_MEMORY, "no host memory for the plan's description");
    return FFT_OK;
}

const char *fft_mpi_plan_describe(const fft_mpi_plan_t *plan)
{
    return plan ? plan->description : "no plan";
}
