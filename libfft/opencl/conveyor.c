/* A chunk takes a slot in the ring and goes through its phases, each of which is a number of tasks: a piece
 * to move, or the kernels to run. Workers draw tasks, and see each one through. So the queues are kept busy
 * by there being several workers, no command waits for another queue, and the same threads share the
 * copying to and from pinned memory, for which one is far too slow. */
#include "libfft/opencl/conveyor.h"

#include "libfft/base/integer.h"
#include "libfft/base/machine.h"
#include "libfft/base/parallel.h"
#include "libfft/opencl/driver.h"
#include "libfft/opencl/pinned.h"
#include "libfft/opencl/profile.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

/* Bytes a second that one of several threads copies between arrays that are not in its cache. */
static const double worker_copy_rate = 4e9;

typedef struct {
    int64_t chunk;
    phase phase;
    int64_t tasks, drawn, finished; /* of that phase */
} slot_state;

typedef struct {
    conveyor *conveyor;
    host_call *call;

    pthread_mutex_t lock; /* for the rest */
    pthread_cond_t changed;
    slot_state slots[MAX_WORKERS];
    int busy[PHASE_COUNT]; /* workers */
    int64_t started_chunks, finished_chunks;
    bool has_failed;
} flow;

/* Part of one array of a chunk. */
typedef struct {
    buffer_role role;
    int64_t start; /* in bytes, from the chunk's element 0 on the device */
    size_t bytes;
} piece;

static int workers_for(const chunking *c)
{
    return (int)min64(min64(c->pieces, MAX_WORKERS), max64(usable_processors(), PHASE_COUNT));
}

double conveyor_seconds(const problem *p, const device_family *family)
{
    chunking c = chunking_of(p, piece_bytes_for(p, 0));
    double up = (double)c.count * (double)array_count(&c.in.on_host) * array_element_bytes(&c.in.on_host);
    double down = (double)c.count * (double)array_count(&c.out.on_host) * array_element_bytes(&c.out.on_host);
    double on_link = up / family->upload_rate + down / family->download_rate;
    return fmax(on_link, (on_link + (up + down) / worker_copy_rate) / workers_for(&c));
}

fft_status conveyor_allocate(conveyor *belt, const executable *e, size_t spare_bytes)
{
    const chunking *c = &belt->chunks;
    belt->full = footprint_of(&c->full);
    belt->last = footprint_of(&c->last);
    belt->worker_count = workers_for(c);
    int64_t slot_bytes = 0, largest_bytes = 0;
    for (buffer_role role = 0; role < BUFFER_SCRATCH; role++) {
        slot_bytes += (int64_t)reach_bytes(footprint_in_buffer(&belt->full, role));
        largest_bytes = max64(largest_bytes, (int64_t)reach_bytes(belt->full.reaches[role]));
    }
    belt->staging_bytes = (size_t)min64(largest_bytes, (int64_t)c->piece_bytes);
    int64_t useful = max64(ceil_div(belt->worker_count, max64(c->pieces / c->count, 1)), PHASE_COUNT);
    belt->slot_count =
        (int)min64(min64(useful, c->count), 1 + (int64_t)(spare_bytes / (size_t)max64(slot_bytes, 1)));

    fft_status status = FFT_OK;
    for (int slot = 0; slot < belt->slot_count; slot++)
        for (buffer_role role = 0; status == FFT_OK && role < BUFFER_SCRATCH; role++) {
            reach held = footprint_in_buffer(&belt->full, role);
            /* An even offset suits the kernels that planning built. */
            binding *b = &belt->slots[slot][role];
            b->offset = (size_t)round_up((int64_t)held.before, 2 * (int64_t)e->scalar_bytes);
            if (reach_bytes(held) > 0)
                status = driver_buffer(&b->buffer, e->context, b->offset + held.after, NULL);
        }
    return status;
}

void conveyor_release(conveyor *belt)
{
    for (int slot = 0; slot < belt->slot_count && !driver_is_lost(); slot++)
        for (buffer_role role = 0; role < BUFFER_SCRATCH; role++)
            if (belt->slots[slot][role].buffer)
                clReleaseMemObject(belt->slots[slot][role].buffer);
    for (int worker = 0; worker < belt->worker_count; worker++)
        fft_free(belt->staging[worker]);
}

/* Counts the pieces that a chunk moves in a phase, and gives the one numbered `index` if there is one. */
static int64_t list_pieces(const conveyor *belt, int64_t chunk, phase direction, int64_t index, piece *wanted)
{
    const footprint *f = chunk == belt->chunks.count - 1 ? &belt->last : &belt->full;
    int64_t count = 0, most = (int64_t)belt->chunks.piece_bytes;
    for (buffer_role role = 0; role < BUFFER_SCRATCH; role++) {
        if (role < BUFFER_OUT ? direction != UPLOAD : direction == UPLOAD && !belt->chunks.uploads_output)
            continue;
        int64_t bytes = (int64_t)reach_bytes(f->reaches[role]), pieces = ceil_div(bytes, most);
        if (index >= count && index < count + pieces) {
            int64_t skipped = (index - count) * most;
            *wanted = (piece){role, skipped - (int64_t)f->reaches[role].before,
                              (size_t)min64(most, bytes - skipped)};
        }
        count += pieces;
    }
    return count;
}

/* Blocks, so that the driver is done with the host's memory whatever fails later. */
static fft_status transfer(flow *f, phase direction, int slot, piece part, void *host)
{
    binding b = f->conveyor->slots[slot][footprint_home(&f->conveyor->full, part.role)];
    size_t offset = (size_t)((int64_t)b.offset + part.start);
    cl_command_queue queue = f->call->queues[direction];
    const char *action = direction == UPLOAD ? "upload the input" : "download the output";
    cl_event event = NULL;
    pthread_mutex_lock(&f->call->enqueuing);
    cl_int code =
        direction == UPLOAD
            ? clEnqueueWriteBuffer(queue, b.buffer, CL_FALSE, offset, part.bytes, host, 0, NULL, &event)
            : clEnqueueReadBuffer(queue, b.buffer, CL_FALSE, offset, part.bytes, host, 0, NULL, &event);
    if (code == CL_SUCCESS) {
        profile_add_transfer(f->call->profile, direction == UPLOAD ? FFT_STEP_UPLOAD : FFT_STEP_DOWNLOAD,
                             event);
        clFlush(queue);
    }
    pthread_mutex_unlock(&f->call->enqueuing);
    if (code != CL_SUCCESS)
        return driver_check(code, action);
    fft_status status = driver_wait(event, action);
    clReleaseEvent(event);
    return status;
}

static char *in_chunk(char *whole, const chunk_side *side, int64_t chunk)
{
    return whole ? whole + chunk * side->step : NULL;
}

/* Between the caller's array and `staging`. */
static void copy_staged(const flow *f, phase direction, const chunk_side *side, int64_t chunk, piece part,
                        char *staging)
{
    char *const *arrays = f->call->arrays + part.role;
    char *data = in_chunk(arrays[0], side, chunk);
    if (!side->is_packed) {
        char *host = data + part.start;
        memcpy(direction == UPLOAD ? staging : host, direction == UPLOAD ? host : staging, part.bytes);
        return;
    }
    int element = array_element_bytes(&side->on_device);
    chunk_side_copy(side, (array_address){data, in_chunk(arrays[1], side, chunk)}, staging,
                    part.start / element, (int64_t)part.bytes / element, direction == DOWNLOAD);
}

static fft_status move_piece(flow *f, int worker, int slot, const slot_state *task)
{
    conveyor *belt = f->conveyor;
    const executable *e = f->call->executable;
    piece part = {0};
    list_pieces(belt, task->chunk, task->phase, task->drawn, &part);
    const chunk_side *side = part.role < BUFFER_OUT ? &belt->chunks.in : &belt->chunks.out;
    if (!side->is_packed) {
        char *host = in_chunk(f->call->arrays[part.role], side, task->chunk) + part.start;
        if (is_pinned(e->context, host, part.bytes))
            return transfer(f, task->phase, slot, part, host);
    }

    if (!belt->staging[worker])
        belt->staging[worker] = pinned_alloc(e->context, e->device, belt->staging_bytes);
    if (!belt->staging[worker])
        return FFT_ERROR_MEMORY;
    if (task->phase == UPLOAD)
        copy_staged(f, UPLOAD, side, task->chunk, part, belt->staging[worker]);
    fft_status status = transfer(f, task->phase, slot, part, belt->staging[worker]);
    if (status == FFT_OK && task->phase == DOWNLOAD)
        copy_staged(f, DOWNLOAD, side, task->chunk, part, belt->staging[worker]);
    return status;
}

/* A short last chunk runs the same launches. What they make of the rest of the slot is never fetched. */
static fft_status compute(flow *f, int slot)
{
    const conveyor *belt = f->conveyor;
    binding arrays[BUFFER_SCRATCH];
    for (buffer_role role = 0; role < BUFFER_SCRATCH; role++)
        arrays[role] = belt->slots[slot][footprint_home(&belt->full, role)];
    return host_call_compute(f->call, arrays);
}

static void begin_phase(flow *f, slot_state *s, int64_t chunk, phase next)
{
    int64_t tasks = next == COMPUTE ? 1 : list_pieces(f->conveyor, chunk, next, 0, &(piece){0});
    *s = (slot_state){chunk, next, tasks, 0, 0};
}

/* Gives a slot the next chunk, or else no task ever again. */
static void refill(flow *f, slot_state *s)
{
    if (f->started_chunks < f->conveyor->chunks.count)
        begin_phase(f, s, f->started_chunks++, UPLOAD);
}

static void finish_task(flow *f, slot_state *s)
{
    if (++s->finished < s->tasks)
        return;
    if (s->phase == DOWNLOAD) {
        f->finished_chunks++;
        refill(f, s);
    } else {
        begin_phase(f, s, s->chunk, s->phase + 1);
    }
}

/* The phase with the fewest workers, so that both directions are busy; within it, the oldest chunk. */
static slot_state *most_urgent(flow *f)
{
    slot_state *best = NULL;
    for (slot_state *s = f->slots; s < f->slots + f->conveyor->slot_count; s++) {
        int more_workers = best ? f->busy[s->phase] - f->busy[best->phase] : -1;
        if (s->drawn < s->tasks && (more_workers < 0 || (more_workers == 0 && s->chunk < best->chunk)))
            best = s;
    }
    return best;
}

static fft_status work(void *context, int worker)
{
    flow *f = context;
    fft_status status = FFT_OK;
    pthread_mutex_lock(&f->lock);
    while (!f->has_failed && f->finished_chunks < f->conveyor->chunks.count) {
        slot_state *s = most_urgent(f);
        if (!s) {
            pthread_cond_wait(&f->changed, &f->lock);
            continue;
        }
        slot_state task = *s;
        int slot = (int)(s - f->slots);
        s->drawn++;
        f->busy[task.phase]++;
        pthread_mutex_unlock(&f->lock);
        status = task.phase == COMPUTE ? compute(f, slot) : move_piece(f, worker, slot, &task);
        pthread_mutex_lock(&f->lock);
        f->busy[task.phase]--;
        f->has_failed |= status != FFT_OK;
        finish_task(f, s);
        pthread_cond_broadcast(&f->changed);
    }
    pthread_mutex_unlock(&f->lock);
    return status;
}

fft_status conveyor_run(conveyor *belt, host_call *call)
{
    flow f = {.conveyor = belt,
              .call = call,
              .lock = PTHREAD_MUTEX_INITIALIZER,
              .changed = PTHREAD_COND_INITIALIZER};
    for (int slot = 0; slot < belt->slot_count; slot++)
        refill(&f, &f.slots[slot]);
    return belt->worker_count == 1 ? work(&f, 0) : parallel_for(belt->worker_count, work, &f);
}
