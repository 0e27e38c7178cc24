/* Packs what each peer is due, sends it all with one non-blocking collective, and unpacks what arrives. A
 * rank's own part is copied straight to its place. */
#include "libfft/mpi/exchange.h"

#include "libfft/mpi/failure.h"

#include <stdlib.h>

fft_status exchange_make(exchange *x, const request *r, const pass *p, const move *m, const member *self)
{
    *x = (exchange){.request = r, .pass = p, .move = m, .member = self, .flight = MPI_REQUEST_NULL};
    x->offsets = calloc((size_t)m->peers, 3 * sizeof(int));
    if (!x->offsets)
        return FAILURE(FFT_ERROR_MEMORY, "no host memory for an exchange among %d ranks", m->peers);
    x->send_counts = x->offsets + m->peers;
    x->receive_counts = x->send_counts + m->peers;
    for (int peer = 0; peer < m->peers; peer++)
        x->offsets[peer] = (int)(peer * move_message_bytes(r, m));
    return FFT_OK;
}

int64_t exchange_box_bytes(const exchange *x)
{
    return x->move->peers > 1 ? x->move->peers * move_message_bytes(x->request, x->move) : 0;
}

void exchange_free(exchange *x)
{
    free(x->offsets);
}

static void note(exchange *x, int code)
{
    if (code != MPI_SUCCESS)
        x->error = code;
}

typedef enum { OUTGOING, INCOMING } way;

/* This round's message to or from a peer, where it lies packed. */
static view message(const exchange *x, way w, int peer)
{
    int self = x->member->rank, other = move_peer(x->request, x->move, self, peer);
    box b = {0};
    if (other != self) {
        int sender = w == OUTGOING ? self : other, receiver = w == OUTGOING ? other : self;
        b = move_message(x->move, move_part(x->request, x->pass, x->move, sender, receiver, x->piece),
                         x->round);
    }
    return (view){.data = (w == OUTGOING ? x->outbox : x->inbox) + x->offsets[peer],
                  .element_bytes = request_element_bytes(x->request),
                  .holds = b,
                  .strides = {b.extent[1] * b.extent[2], b.extent[2], 1}};
}

static void start_round(exchange *x, const view *from)
{
    for (int peer = 0; peer < x->move->peers; peer++) {
        view out = message(x, OUTGOING, peer), in = message(x, INCOMING, peer);
        box_copy(out.holds, from, &out);
        x->send_counts[peer] = (int)(box_count(out.holds) * out.element_bytes);
        x->receive_counts[peer] = (int)(box_count(in.holds) * in.element_bytes);
    }
    note(x, MPI_Ialltoallv(x->outbox, x->send_counts, x->offsets, MPI_BYTE, x->inbox, x->receive_counts,
                           x->offsets, MPI_BYTE, x->member->along[x->move->direction], &x->flight));
    x->is_pending = true;
}

void exchange_start(exchange *x, int64_t piece, const view *from, const view *to)
{
    int64_t rounds = x->move->peers > 1 ? tiling_count(&x->move->rounds) : 0;
    for (int64_t round = 0; round < rounds; round++) {
        exchange_finish(x);
        x->piece = piece;
        x->round = round;
        x->target = *to;
        start_round(x, from);
    }
    int self = x->member->rank;
    box_copy(move_part(x->request, x->pass, x->move, self, self, piece), from, to);
}

void exchange_finish(exchange *x)
{
    if (!x->is_pending)
        return;
    note(x, MPI_Wait(&x->flight, MPI_STATUS_IGNORE));
    x->is_pending = false;
    for (int peer = 0; peer < x->move->peers; peer++) {
        view in = message(x, INCOMING, peer);
        box_copy(in.holds, &in, &x->target);
    }
}

void exchange_advance(exchange *x)
{
    int is_done;
    if (x->is_pending)
        note(x, MPI_Test(&x->flight, &is_done, MPI_STATUS_IGNORE));
}
