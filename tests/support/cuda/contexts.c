/* Entering the mock, its objects, its devices and their contexts. */
#include "tests/support/cuda/mock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

mock_controls mock_cuda;
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_initialised, is_forked;

enum { MAX_DEPTH = 16 };
static _Thread_local context *stack[MAX_DEPTH + 1]; /* entry 0 stays NULL */
static _Thread_local int depth;

void misuse(const char *what)
{
    fprintf(stderr, "mock CUDA: %s\n", what);
    abort();
}

cuda_result admit(const char *call, int traits)
{
    if (is_forked)
        misuse("a forked child has called CUDA");
    REQUIRE(is_initialised, CUDA_NOT_INITIALIZED);
    if (!(traits & NEVER_FAILS) && mock_cuda.calls_until_failure > 0 &&
        --mock_cuda.calls_until_failure == 0) {
        mock_cuda.failed_call = call;
        /* A wait fails because the work has failed, so that work is over. */
        if (strstr(call, "Synchronize"))
            finish_context(NULL);
        return CUDA_UNKNOWN;
    }
    REQUIRE(!(traits & NEEDS_CONTEXT) || current_context(), CUDA_INVALID_CONTEXT);
    REQUIRE(!(traits & NEEDS_CONTEXT) || !current_context()->was_reset, CUDA_CONTEXT_IS_DESTROYED);
    return traits & UNSAFE_IN_CAPTURE ? check_unsafe_call() : CUDA_OK;
}

void leave(const int *has_lock)
{
    (void)has_lock;
    pthread_mutex_unlock(&lock);
}

void *object_make(mock_kind kind, size_t bytes)
{
    static object *newest;
    object *made = calloc(1, bytes);
    if (!made)
        misuse("out of host memory");
    *made = (object){.kind = kind, .is_alive = true, .context = stack[depth], .older = newest};
    mock_cuda.live[kind]++;
    return newest = made;
}

void *object_of(void *handle, mock_kind kind)
{
    const object *o = handle;
    if (!o || o->kind != kind || !o->is_alive)
        misuse("a handle is of the wrong kind, or its object has been destroyed");
    return handle;
}

void object_destroy(object *o)
{
    o->is_alive = false;
    mock_cuda.live[o->kind]--;
}

static void note_fork(void)
{
    is_forked = true;
    pthread_mutex_init(&lock, NULL);
}

cuda_result cuInit(unsigned flags)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    REQUIRE(flags == 0, CUDA_INVALID_VALUE);
    REQUIRE(!visible || *visible, CUDA_NO_DEVICE);
    pthread_mutex_lock(&lock);
    if (!is_initialised)
        pthread_atfork(NULL, NULL, note_fork);
    is_initialised = true;
    pthread_mutex_unlock(&lock);
    return CUDA_OK;
}

cuda_result cuDriverGetVersion(int *version)
{
    *version = 13000;
    return CUDA_OK;
}

cuda_result cuGetErrorName(cuda_result result, const char **name)
{
    *name = result == CUDA_NO_DEVICE ? "CUDA_ERROR_NO_DEVICE" : "an error of the mock";
    return CUDA_OK;
}

cuda_result cuDeviceGetCount(int *count)
{
    ENTER(0);
    *count = DEVICE_COUNT;
    return CUDA_OK;
}

static cuda_result check_device(int device)
{
    return device >= 0 && device < DEVICE_COUNT ? CUDA_OK : CUDA_INVALID_DEVICE;
}

cuda_result cuDeviceGet(int *device, int ordinal)
{
    ENTER(0);
    *device = ordinal;
    return check_device(ordinal);
}

cuda_result cuDeviceGetName(char *name, int bytes, int device)
{
    ENTER(0);
    snprintf(name, (size_t)bytes, "Mock GPU %c", 'A' + device);
    return check_device(device);
}

cuda_result cuDeviceTotalMem_v2(size_t *bytes, int device)
{
    ENTER(0);
    *bytes = (size_t)4 << 30;
    return check_device(device);
}

cuda_result cuDeviceGetAttribute(int *value, int attribute, int device)
{
    ENTER(0);
    switch (attribute) {
    case CUDA_DEVICE_MAX_THREADS_PER_BLOCK: *value = MAX_THREADS; break;
    case CUDA_DEVICE_MULTIPROCESSOR_COUNT: *value = 108; break;
    case CUDA_DEVICE_CAPABILITY_MAJOR: *value = 8; break;
    case CUDA_DEVICE_MAX_SHARED_MEMORY_OPTIN: *value = MAX_SHARED_BYTES; break;
    case CUDA_DEVICE_CLUSTER_LAUNCH: *value = 1; break;
    case CUDA_DEVICE_CAPABILITY_MINOR:
    case CUDA_DEVICE_INTEGRATED:
    case CUDA_DEVICE_PAGEABLE_MEMORY_ACCESS: *value = 0; break;
    default: misuse("the mock lacks a device's attribute");
    }
    return check_device(device);
}

context *current_context(void)
{
    return stack[depth] ? object_of(stack[depth], MOCK_CONTEXT) : NULL;
}

static context *make_context(int device)
{
    context *made = object_make(MOCK_CONTEXT, sizeof *made);
    made->device = device;
    return made;
}

/* A primary context lasts as long as the process. */
static context *primaries[DEVICE_COUNT];

cuda_result cuDevicePrimaryCtxRetain(void **retained, int device)
{
    ENTER(0);
    TRY(check_device(device));
    if (!primaries[device])
        primaries[device] = make_context(device);
    primaries[device]->was_reset = false;
    *retained = primaries[device];
    return CUDA_OK;
}

cuda_result cuDevicePrimaryCtxReset_v2(int device)
{
    ENTER(NEVER_FAILS);
    TRY(check_device(device));
    if (primaries[device])
        primaries[device]->was_reset = true;
    return CUDA_OK;
}

cuda_result cuDevicePrimaryCtxRelease_v2(int device)
{
    ENTER(NEVER_FAILS);
    return check_device(device);
}

static cuda_result push(void *handle)
{
    if (depth == MAX_DEPTH)
        misuse("contexts are pushed and never popped");
    stack[++depth] = object_of(handle, MOCK_CONTEXT);
    return CUDA_OK;
}

cuda_result cuCtxCreate_v2(void **made, unsigned flags, int device)
{
    (void)flags;
    ENTER(0);
    TRY(check_device(device));
    return push(*made = make_context(device));
}

cuda_result cuCtxDestroy_v2(void *handle)
{
    ENTER(NEVER_FAILS);
    finish_context(object_of(handle, MOCK_CONTEXT));
    object_destroy(handle);
    depth -= stack[depth] == handle;
    return CUDA_OK;
}

cuda_result cuCtxGetCurrent(void **current)
{
    ENTER(NEVER_FAILS);
    *current = stack[depth];
    return CUDA_OK;
}

cuda_result cuCtxGetDevice(int *device)
{
    ENTER(0);
    REQUIRE(current_context(), CUDA_INVALID_CONTEXT);
    *device = current_context()->device;
    return CUDA_OK;
}

cuda_result cuCtxPushCurrent_v2(void *handle)
{
    ENTER(NEVER_FAILS);
    return push(handle);
}

cuda_result cuCtxPopCurrent_v2(void **popped)
{
    ENTER(NEEDS_CONTEXT | NEVER_FAILS);
    if (popped)
        *popped = stack[depth];
    depth--;
    return CUDA_OK;
}

cuda_result cuCtxSetCurrent(void *handle)
{
    ENTER(NEVER_FAILS);
    depth -= depth > 0;
    return handle ? push(handle) : CUDA_OK;
}

cuda_result cuCtxSynchronize(void)
{
    ENTER(NEEDS_CONTEXT);
    for (stream *s = streams; s; s = s->next)
        if (s->capture && s->base.context == current_context())
            return invalidate_capture(s, CUDA_CAPTURE_UNSUPPORTED);
    finish_context(current_context());
    return CUDA_OK;
}
