/* What every rank does, as plain numbers. A transform is two passes over a rank's data: one for axes 1 and 2,
 * one for axis 0. A pass takes a piece at a time from its source, through stages, to its target:
 *
 *     source -> move -> stage [-> move -> stage]... -> move -> target
 *
 * A stage transforms axes that its layout leaves whole. A move changes the layout, among the ranks of one
 * row or column of the grid. Only sources and targets hold more than a piece. */
#ifndef LIBFFT_MPI_SCHEDULE_H
#define LIBFFT_MPI_SCHEDULE_H

#include "libfft/mpi/request.h"

enum { PASSES = 2, MAX_STAGES = 3, NO_DIRECTION = -1 };

typedef struct {
    int cut[2];      /* the axis that each direction of the grid cuts */
    int order[AXES]; /* in memory, slowest first */
} layout;

typedef enum { ARRAY_IN, ARRAY_OUT, ARRAY_SPARE, ARRAY_COUNT } array_name;

typedef struct {
    array_name array;
    layout layout;
} store;

typedef struct {
    layout layout;
    unsigned axes;
} stage;

typedef enum { OUTGOING, INCOMING, WAYS } way;

typedef struct {
    layout from, to;
    int direction;        /* of the grid, along which ranks exchange; NO_DIRECTION for a copy within each */
    int peers;            /* this rank included */
    tiling rounds;        /* cuts what a piece takes from one rank to another into messages */
    bool is_direct[WAYS]; /* MPI works in the stage's own buffer on that side, so nothing is packed there */
} move;

typedef struct {
    store source, target;
    int stage_count;
    stage stages[MAX_STAGES];
    move moves[MAX_STAGES + 1]; /* move s leads to stage s */
    tiling pieces;              /* cuts each rank's lines */
    unsigned axes;              /* those of all its stages */
    bool pads;                  /* its buffers' strides, for the cache's sake */
} pass;

typedef struct {
    request request;
    pass passes[PASSES];
} schedule;

/* All but the pieces and rounds. */
schedule schedule_make(const request *r);

/* A piece is as much larger as one plane or line needs. An exchange is larger only to give each peer one
 * element. All ranks must give the same. */
typedef struct {
    int64_t piece_bytes, exchange_bytes;
} size_limits;

/* What suits a rank that transforms `wanted_bytes` at a time efficiently. Both grow with that. */
size_limits schedule_limits(const request *r, int64_t wanted_bytes);
void schedule_cut(schedule *s, size_limits limits, bool pads);

/* The part of the array that a rank has in a layout. */
box layout_box(const request *r, layout l, int rank);

/* A rank's source or target, with no memory yet, and the bytes that one of its arrays needs for all it holds.
 */
view store_view(const schedule *s, const store *st, int rank);
int64_t schedule_array_bytes(const schedule *s, array_name array, int rank);

/* What belongs to a piece, of a stage's box or of a part of one. */
box pass_piece(const pass *p, box whole, int64_t piece);

/* How a piece lies in a stage's buffer, with no memory yet. */
view pass_buffer(const request *r, const pass *p, layout l, box piece);

/* The rank at position `peer` among those with which `rank` exchanges. */
int move_peer(const request *r, const move *m, int rank, int peer);

/* What a move takes from one rank to another for a piece, and the part of that which goes in one round. */
box move_part(const request *r, const pass *p, const move *m, int sender, int receiver, int64_t piece);
box move_message(const move *m, box part, int64_t round);

/* How a message lies in memory, and the room for the largest. */
view move_packing(const request *r, const pass *p, const move *m, box message);
int64_t move_message_bytes(const request *r, const pass *p, const move *m);

#endif
