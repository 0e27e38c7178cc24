/* Carries out a move, a piece at a time, in the background. */
#ifndef LIBFFT_MPI_EXCHANGE_H
#define LIBFFT_MPI_EXCHANGE_H

#include "libfft/mpi/member.h"
#include "libfft/mpi/schedule.h"

typedef struct {
    const request *request;
    const pass *pass;
    const move *move;
    const member *member;
    char *mailboxes[WAYS]; /* each with room for a message for every peer, unless that side is direct */
    int *counts[WAYS], *offsets[WAYS]; /* in bytes, by peer */

    /* The round in flight. */
    MPI_Request flight;
    bool is_pending;
    int64_t piece, round;
    view sides[WAYS];

    int error; /* the latest that MPI returned */
} exchange;

/* The caller then provides the mailboxes. */
fft_status exchange_make(exchange *x, const request *r, const pass *p, const move *m, const member *self);
int64_t exchange_mailbox_bytes(const exchange *x, way w);
void exchange_free(exchange *x);

/* Collective among the peers. Finishes the piece before. With no peers, this piece is complete on return too.
 * Otherwise `to` is in use until the next start or finish, and so is `from` if that side is direct. */
void exchange_start(exchange *x, int64_t piece, const view *from, const view *to);
void exchange_finish(exchange *x);

/* Lets MPI work, which it may do only inside its own calls. */
void exchange_advance(exchange *x);

#endif
