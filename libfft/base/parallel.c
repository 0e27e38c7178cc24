/* A few short-lived threads that draw jobs from a counter. */
#include "libfft/base/parallel.h"

#include "libfft/base/error.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum { MAX_THREADS = 8, STACK_BYTES = 16 << 20 };

typedef struct {
    int count;
    fft_status (*job)(void *context, int index);
    void *context;
    atomic_int next;
    atomic_bool has_failed;
    fft_status status; /* the first failure's, like the message */
    char message[2048];
} job_list;

static void *work(void *shared)
{
    job_list *jobs = shared;
    for (int i; !jobs->has_failed && (i = jobs->next++) < jobs->count;) {
        fft_status status = jobs->job(jobs->context, i);
        if (status != FFT_OK && !atomic_exchange(&jobs->has_failed, true)) {
            jobs->status = status;
            snprintf(jobs->message, sizeof jobs->message, "%s", error_message());
        }
    }
    return NULL;
}

fft_status parallel_for(int count, fft_status (*job)(void *context, int index), void *context)
{
    job_list jobs = {.count = count, .job = job, .context = context};
    pthread_t threads[MAX_THREADS];
    int started = 0;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) == 0) {
        pthread_attr_setstacksize(&attributes, STACK_BYTES);
        while (started < count && started < MAX_THREADS &&
               pthread_create(&threads[started], &attributes, work, &jobs) == 0)
            started++;
        pthread_attr_destroy(&attributes);
    }
    if (started == 0)
        work(&jobs);
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    return jobs.has_failed ? FAIL(jobs.status, "%s", jobs.message) : FFT_OK;
}
