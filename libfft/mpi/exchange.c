/* Packs what each peer is due, sends it all with one non-blocking collective, and unpacks what arrives. A
 * rank's own part is copied straight to its place. */
#include "libfft/mpi/exchange.h"

#include "libfft/mpi/failure.h"

#include <stdlib.h>

fft_status exchange_make(exchange *x, const request *r, const pass *p, const move *m, const member *self)
{
    *x = (exchange){.request = r, .pass = p, .move = m, .member = self, .flight = MPI_REQUEST_NULL};
    int *tables = calloc((size_t)m->peers, sizeof(int[2 * WAYS]));
    if (!tables)
        return FAILURE(FFT_ERROR_MEMORY, "no host memory for an exchange among %d ranks", m->peers);
    for (way w = 0; w < WAYS; w++) {
        x->counts[w] = tables + 2 * w * m->peers;
        x->offsets[w] = x->counts[w] + m->peers;
    }
    return FFT_OK;
}

int64_t exchange_mailbox_bytes(const exchange *x, way w)
{
    const move *m = x->move;
    return m->peers == 1 || m->is_direct[w] ? 0 : m->peers * move_message_bytes(x->request, x->pass, m);
}

void exchange_free(exchange *x)
{
    free(x->counts[0]);
}

static void note(exchange *x, int code)
{
    if (code != MPI_SUCCESS)
        x->error = code;
}

/* This round's message to or from a peer, with no memory yet. */
static view message(const exchange *x, way w, int peer)
{
    int self = x->member->rank, other = move_peer(x->request, x->move, self, peer);
    box b = {0};
    if (other != self) {
        int sender = w == OUTGOING ? self : other, receiver = w == OUTGOING ? other : self;
        b = move_message(x->move, move_part(x->request, x->pass, x->move, sender, receiver, x->piece),
                         x->round);
    }
    return move_packing(x->request, x->pass, x->move, b);
}

/* Fills in one side's counts and offsets, and returns what those are from. */
static char *address_messages(exchange *x, way w)
{
    const view *side = &x->sides[w];
    int used = 0;
    for (int peer = 0; peer < x->move->peers; peer++) {
        view m = message(x, w, peer);
        int bytes = (int)view_bytes(&m);
        bool is_in_side = x->move->is_direct[w] && bytes > 0;
        x->counts[w][peer] = bytes;
        x->offsets[w][peer] = is_in_side ? (int)(view_at(side, m.holds.start) - side->data) : used;
        used += bytes;
    }
    return x->move->is_direct[w] ? side->data : x->mailboxes[w];
}

/* Packs or unpacks. */
static void copy_messages(const exchange *x, way w)
{
    for (int peer = 0; peer < x->move->peers && !x->move->is_direct[w]; peer++) {
        view m = message(x, w, peer);
        m.data = x->mailboxes[w] + x->offsets[w][peer];
        box_copy_on_threads(m.holds, w == OUTGOING ? &x->sides[w] : &m, w == OUTGOING ? &m : &x->sides[w],
                            x->member->options.threads);
    }
}

static void start_round(exchange *x)
{
    char *out = address_messages(x, OUTGOING), *in = address_messages(x, INCOMING);
    copy_messages(x, OUTGOING);
    note(x, MPI_Ialltoallv(out, x->counts[OUTGOING], x->offsets[OUTGOING], MPI_BYTE, in, x->counts[INCOMING],
                           x->offsets[INCOMING], MPI_BYTE, x->member->along[x->move->direction], &x->flight));
    x->is_pending = true;
}

void exchange_start(exchange *x, int64_t piece, const view *from, const view *to)
{
    int64_t rounds = x->move->peers > 1 ? tiling_count(&x->move->rounds) : 0;
    for (int64_t round = 0; round < rounds; round++) {
        exchange_finish(x);
        x->piece = piece;
        x->round = round;
        x->sides[OUTGOING] = *from;
        x->sides[INCOMING] = *to;
        start_round(x);
    }
    int self = x->member->rank;
    box_copy_on_threads(move_part(x->request, x->pass, x->move, self, self, piece), from, to,
                        x->member->options.threads);
}

void exchange_finish(exchange *x)
{
    if (!x->is_pending)
        return;
    /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): an earlier call started it */
    note(x, MPI_Wait(&x->flight, MPI_STATUS_IGNORE));
    x->is_pending = false;
    copy_messages(x, INCOMING);
}

void exchange_advance(exchange *x)
{
    int is_done;
    if (x->is_pending)
        note(x, MPI_Test(&x->flight, &is_done, MPI_STATUS_IGNORE));
}
