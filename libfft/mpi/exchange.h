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
    char *outbox, *inbox;                        /* each with room for a message for every peer */
    int *offsets, *send_counts, *receive_counts; /* in bytes, by peer */

    /* The round in flight. */
    MPI_Request flight;
    bool is_pending;
    int64_t piece, round;
    view target;

    int error; /* the latest that MPI returned */
} exchange;

/* The caller then provides the outbox and the inbox. */
fft_status exchange_make(exchange *x, const request *r, const pass *p, const move *m, const member *self);
int64_t exchange_box_bytes(const exchange *x);
void exchange_free(exchange *x);

/* Collective among the peers. Finishes the piece before, and is done with `from` when it returns. With no
 * peers, `to` is complete by then too; otherwise after the next start or finish. */
void exchange_start(exchange *x, int64_t piece, const view *from, const view *to);
void exchange_finish(exchange *x);

/* Lets MPI work, which it may do only inside its own calls. */
void exchange_advance(exchange *x);

#endif
