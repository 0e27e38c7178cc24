/* Joins stations with exchanges. Each exchange among ranks puts the stations after it one piece behind. */
#include "libfft/mpi/pipeline.h"

#include "libfft/mpi/failure.h"

#include <sys/param.h>

enum { BUFFER_ALIGNMENT = 64 };

/* Planes are contiguous, so they can be read where they lie. Columns are better gathered first, and C2R
 * starts by transforming a plane's columns in place. */
static bool reads_source(const request *r, const pass *p)
{
    return p->moves[0].peers == 1 && p->stages[0].axes > FFT_AXIS(0) && r->kind != FFT_C2R;
}

fft_status pipeline_make(pipeline *p, const schedule *s, const pass *which, const member *self)
{
    *p = (pipeline){.pass = which,
                    .source = store_view(s, &which->source, self->rank),
                    .target = store_view(s, &which->target, self->rank)};
    for (int i = 0; i < which->stage_count; i++)
        p->stations[i] = station_make(&s->request, which, &which->stages[i], self->rank,
                                      i == 0 && reads_source(&s->request, which) ? &p->source : NULL);
    fft_status status = FFT_OK;
    for (int i = 0; i <= which->stage_count && status == FFT_OK; i++)
        status = exchange_make(&p->exchanges[i], &s->request, which, &which->moves[i], self);
    return status;
}

void pipeline_free(pipeline *p)
{
    for (int i = 0; i < MAX_STAGES; i++)
        station_free(&p->stations[i]);
    for (int i = 0; i <= MAX_STAGES; i++)
        exchange_free(&p->exchanges[i]);
}

/* Even an empty buffer gets an address of its own: Open MPI takes equal ones to mean MPI_IN_PLACE. */
static char *take(char *memory, int64_t *used, int64_t bytes)
{
    char *start = memory ? memory + *used : NULL;
    *used += roundup(MAX(bytes, 1), BUFFER_ALIGNMENT);
    return start;
}

int64_t pipeline_place_buffers(pipeline *p, char *memory)
{
    int64_t used = 0;
    for (int i = 0; i < p->pass->stage_count; i++) {
        station *s = &p->stations[i];
        int64_t bytes = station_buffer_bytes(s);
        s->arrivals[0] = take(memory, &used, s->source ? 0 : bytes);
        s->arrivals[1] = p->pass->moves[i].peers > 1 ? take(memory, &used, bytes) : s->arrivals[0];
        s->results[0] = take(memory, &used, s->stage->axes ? bytes : 0);
        s->results[1] =
            p->pass->moves[i + 1].is_direct[OUTGOING] ? take(memory, &used, bytes) : s->results[0];
    }
    for (exchange *x = p->exchanges; x <= p->exchanges + p->pass->stage_count; x++)
        for (way w = 0; w < WAYS; w++)
            x->mailboxes[w] = take(memory, &used, exchange_mailbox_bytes(x, w));
    return used;
}

/* Takes a piece through the station before exchange `i`, and into that exchange. */
static fft_status step(pipeline *p, int i, int64_t piece, fft_status status)
{
    int last = p->pass->stage_count;
    if (i == 0 && p->stations[0].source)
        return status;
    if (i > 0 && status == FFT_OK) {
        for (int k = 0; k <= last; k++)
            exchange_advance(&p->exchanges[k]);
        status = station_transform(&p->stations[i - 1], piece);
    }
    view from = i == 0 ? p->source : station_output(&p->stations[i - 1], piece);
    view to = i == last ? p->target : station_input(&p->stations[i], piece);
    exchange_start(&p->exchanges[i], piece, &from, &to);
    return status;
}

fft_status pipeline_run(pipeline *p, char *const arrays[ARRAY_COUNT], fft_status status)
{
    p->source.data = arrays[p->pass->source.array];
    p->target.data = arrays[p->pass->target.array];
    int last = p->pass->stage_count;
    int64_t pieces = tiling_count(&p->pass->pieces);
    for (int64_t tick = 0; tick <= pieces + last; tick++) {
        int64_t piece = tick;
        for (int i = 0; i <= last && piece >= 0; i++) {
            if (piece < pieces)
                status = step(p, i, piece, status);
            else
                exchange_finish(&p->exchanges[i]);
            piece -= p->pass->moves[i].peers > 1;
        }
    }
    for (exchange *x = p->exchanges; x <= p->exchanges + last; x++) {
        if (status == FFT_OK)
            status = failure_of_mpi(x->error, "exchange a piece");
        x->error = MPI_SUCCESS;
    }
    return status;
}
