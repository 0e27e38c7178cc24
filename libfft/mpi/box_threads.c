/* One core copies far more slowly than a device transforms, so a large copy is shared among a rank's threads.
 */
#include "libfft/mpi/box.h"

#include <pthread.h>
#include <sys/param.h>

enum { LEAST_THREAD_BYTES = 1 << 20 };

typedef struct {
    box part;
    const view *from, *to;
    int64_t threads;
} copying;

/* Gives half of the threads half of the target's slowest axis. */
static void *copy_in_halves(void *context)
{
    const copying *whole = context;
    const int64_t *extent = whole->part.extent, *strides = whole->to->strides;
    int axis = 0;
    for (int i = 1; i < AXES; i++)
        if (extent[i] > 1 && (extent[axis] == 1 || strides[i] > strides[axis]))
            axis = i;
    copying first = *whole, second = *whole;
    first.threads /= 2;
    second.threads -= first.threads;
    first.part.extent[axis] = MAX(extent[axis] * first.threads / whole->threads, 1);
    second.part.extent[axis] -= first.part.extent[axis];
    second.part.start[axis] += first.part.extent[axis];

    pthread_t helper;
    if (first.threads > 0 && pthread_create(&helper, NULL, copy_in_halves, &first) == 0) {
        copy_in_halves(&second);
        pthread_join(helper, NULL);
    } else {
        box_copy(whole->part, whole->from, whole->to);
    }
    return NULL;
}

void box_copy_on_threads(box part, const view *from, const view *to, int threads)
{
    int64_t worthwhile = box_count(part) * to->element_bytes / LEAST_THREAD_BYTES;
    copy_in_halves(&(copying){part, from, to, MAX(MIN(threads, worthwhile), 1)});
}
