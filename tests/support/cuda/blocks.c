/* A block's threads are fibers, each of which runs until its next barrier. Clusters run one after the other.
 * Within one, each block runs as far ahead of the others as the barriers allow, so a missing one shows. */
#include "tests/support/cuda/blocks.h"

#include "tests/support/cuda/mock.h"

#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum { STACK_BYTES = 512 << 10, SHARED_ROOM = 256 << 10 };

/* The buffer of __builtin_setjmp. Unlike swapcontext, that switches with no system call. */
typedef void *resume_point[5];

/* Where a thread has stopped, or all the threads of a block. */
typedef enum { AT_START, AT_BARRIER, AT_WAIT, AT_END } stop;

/* Fibers are made at first need, and then serve every later cluster. */
static struct fiber {
    resume_point resume;
    bool exists;
    stop stop;
} fibers[MAX_CLUSTER_BLOCKS][MAX_THREADS], *running;
static resume_point scheduler;

/* The cluster that is running. Without clusters, it is one block. */
static struct {
    kernel_interface *kernel;
    const unsigned long long *arguments;
    unsigned long arrivals; /* of all its threads, at all its barriers so far */
    struct block {
        char *shared;
        stop stop;
        unsigned long waits; /* that it has come to */
    } blocks[MAX_CLUSTER_BLOCKS];
} cluster;

/* The sanitizers cannot follow a change of stack. */
#define SWITCHES_STACKS __attribute__((noinline, no_sanitize("address", "thread")))

SWITCHES_STACKS static void jump(resume_point to)
{
    __builtin_longjmp(to, 1);
}

SWITCHES_STACKS static void yield(stop at)
{
    running->stop = at;
    if (!__builtin_setjmp(running->resume))
        jump(scheduler);
}

SWITCHES_STACKS static void serve_blocks(void)
{
    for (;;) {
        cluster.kernel->run_thread(cluster.arguments);
        yield(AT_END);
    }
}

/* Memory with an inaccessible page at each end. */
static char *guarded_memory(size_t bytes)
{
    size_t page = (size_t)getpagesize();
    char *mapping =
        mmap(NULL, bytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED || mprotect(mapping + page, bytes, PROT_READ | PROT_WRITE) != 0)
        misuse("out of host memory");
    return mapping + page;
}

SWITCHES_STACKS static void start_fiber(void)
{
    static ucontext_t start;
    running->exists = true;
    getcontext(&start);
    start.uc_stack = (stack_t){.ss_sp = guarded_memory(STACK_BYTES), .ss_size = STACK_BYTES};
    makecontext(&start, serve_blocks, 0);
    setcontext(&start);
}

SWITCHES_STACKS static void resume(struct fiber *f)
{
    running = f;
    if (__builtin_setjmp(scheduler))
        return;
    if (running->exists)
        jump(running->resume);
    start_fiber();
}

static void barrier(void)
{
    yield(AT_BARRIER);
}

static void arrive(void)
{
    cluster.arrivals++;
}

static void wait_for_cluster(void)
{
    yield(AT_WAIT);
}

static void *remote(void *shared, unsigned rank)
{
    if (rank >= cluster.kernel->cluster_blocks || cluster.blocks[rank].stop == AT_START ||
        cluster.blocks[rank].stop == AT_END)
        misuse("a block reaches into the shared memory of one that is not running");
    return cluster.blocks[rank].shared + ((char *)shared - (char *)cluster.kernel->shared);
}

/* Takes every thread to its next stop. Odd blocks take their threads backwards, so that a missing barrier
 * shows whichever thread it should stop. */
static stop step_block(struct fiber *threads)
{
    kernel_interface *kernel = cluster.kernel;
    unsigned count = kernel->block_size.x;
    for (unsigned i = 0; i < count; i++) {
        kernel->thread.x = kernel->block.x % 2 ? count - 1 - i : i;
        resume(&threads[kernel->thread.x]);
    }
    for (unsigned i = 1; i < count; i++)
        if (threads[i].stop != threads[0].stop)
            misuse("only some of a block's threads have reached a barrier");
    return threads[0].stop;
}

static bool can_run(const struct block *b)
{
    return b->stop != AT_END &&
           cluster.arrivals >= b->waits * cluster.kernel->cluster_blocks * cluster.kernel->block_size.x;
}

static void run_cluster(unsigned first_block)
{
    kernel_interface *kernel = cluster.kernel;
    for (unsigned ended = 0; ended < kernel->cluster_blocks;) {
        struct block *b = cluster.blocks;
        while (!can_run(b))
            if (++b == cluster.blocks + kernel->cluster_blocks)
                misuse("a cluster's blocks wait for each other for ever");
        kernel->block.x = first_block + (unsigned)(b - cluster.blocks);
        kernel->shared = b->shared;
        b->stop = step_block(fibers[b - cluster.blocks]);
        b->waits += b->stop == AT_WAIT;
        ended += b->stop == AT_END;
    }
}

void run_blocks(kernel_interface *kernel, unsigned count, unsigned shared_bytes,
                const unsigned long long *arguments)
{
    static char *shared_ends[MAX_CLUSTER_BLOCKS];
    kernel->grid_size.x = count;
    kernel->barrier = barrier;
    kernel->arrive = arrive;
    kernel->wait = wait_for_cluster;
    kernel->remote = remote;
    cluster.kernel = kernel;
    cluster.arguments = arguments;
    for (unsigned first = 0; first < count; first += kernel->cluster_blocks) {
        cluster.arrivals = 0;
        for (unsigned rank = 0; rank < kernel->cluster_blocks; rank++) {
            if (!shared_ends[rank])
                shared_ends[rank] = guarded_memory(SHARED_ROOM) + SHARED_ROOM;
            cluster.blocks[rank] = (struct block){.shared = shared_ends[rank] - ((shared_bytes + 15) & ~15U)};
            memset(cluster.blocks[rank].shared, 0xff, shared_bytes);
        }
        run_cluster(first);
    }
}
