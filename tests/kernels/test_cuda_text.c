/* The kernels' CUDA text compiles, and keeps its promises to the driver. This needs NVRTC, but no GPU.
 *
 * $FFT_TEST_NVRTC names the library. It must then load, and the text is compiled for three generations of
 * GPU. Otherwise the tests use any NVRTC that the loader finds, for one generation, or are skipped. */
#include "kernels/print/callback_checks.h"
#include "libfft/base/parallel.h"
#include "libfft/problem/callbacks.h"
#include "measurements/variants.h"
#include "tests/support/support.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int architectures[] = {90, 80, 120};
enum { FIRST_WITH_DEPENDENT_LAUNCH = 90, FIRST_WITH_CLUSTERS = 90 };

/* The functions of nvrtc.h that are used here. Each returns 0 for success. */
static struct {
    int architecture_count;
    int (*create)(void **program, const char *source, const char *name, int header_count,
                  const char *const *headers, const char *const *header_names);
    int (*compile)(void *program, int option_count, const char *const *options);
    int (*log_size)(void *program, size_t *bytes);
    int (*log)(void *program, char *log);
    int (*ptx_size)(void *program, size_t *bytes);
    int (*ptx)(void *program, char *ptx);
    int (*destroy)(void **program);
} nvrtc;

static void find(void *library, const char *name, void *function)
{
    void *found = dlsym(library, name);
    assert_non_null(found);
    memcpy(function, &found, sizeof found);
}

static void need_nvrtc(void)
{
    const char *path = getenv("FFT_TEST_NVRTC");
    void *library = dlopen(path ? path : "libnvrtc.so.13", RTLD_NOW);
    if (!library && path)
        fail_msg("%s", dlerror());
    if (!library)
        library = dlopen("libnvrtc.so.12", RTLD_NOW);
    if (!library)
        skip();
    nvrtc.architecture_count = path ? COUNT_OF(architectures) : 1;
    find(library, "nvrtcCreateProgram", &nvrtc.create);
    find(library, "nvrtcCompileProgram", &nvrtc.compile);
    find(library, "nvrtcGetProgramLogSize", &nvrtc.log_size);
    find(library, "nvrtcGetProgramLog", &nvrtc.log);
    find(library, "nvrtcGetPTXSize", &nvrtc.ptx_size);
    find(library, "nvrtcGetPTX", &nvrtc.ptx);
    find(library, "nvrtcDestroyProgram", &nvrtc.destroy);
}

/* Compiles to machine code. `*output` receives the PTX, or the log of a failure; the caller frees it. */
static bool compile(const char *source, int architecture, build_options build, char **output)
{
    char target[64], registers[64];
    snprintf(target, sizeof target, "--gpu-architecture=sm_%d", architecture);
    snprintf(registers, sizeof registers, "--maxrregcount=%d", build.register_limit);
    const char *options[4] = {"-w", target};
    int count = 2;
    if (build.register_limit)
        options[count++] = registers;
    if (build.is_unaligned)
        options[count++] = "-D" UNALIGNED_MACRO;

    void *program;
    size_t bytes = 0;
    if (nvrtc.create(&program, source, "kernel.cu", 0, NULL, NULL) != 0)
        abort();
    bool compiles = nvrtc.compile(program, count, options) == 0;
    (compiles ? nvrtc.ptx_size : nvrtc.log_size)(program, &bytes);
    if (!(*output = calloc(bytes + 1, 1)))
        abort();
    (compiles ? nvrtc.ptx : nvrtc.log)(program, *output);
    nvrtc.destroy(&program);
    return compiles;
}

/* Before the wait, a kernel may read its parameters and nothing else, and may not branch. */
static bool waits_first(const char *ptx)
{
    static const char *const forbidden[] = {"ld.global", "st.global", "atom.", "bra", "ret;", "ld.volatile"};
    const char *entry = strstr(ptx, ".entry " KERNEL_NAME "("), *wait = strstr(entry, "griddepcontrol.wait;");
    for (int i = 0; wait && i < COUNT_OF(forbidden); i++) {
        const char *found = strstr(entry, forbidden[i]);
        if (found && found < wait)
            return false;
    }
    return wait != NULL;
}

static const char *fault_in(const launch *l, int architecture, const char *ptx)
{
    bool is_pipeline = strstr(l->source, "ticket") != NULL;
    bool has_constants = l->table_bytes > 0 || strstr(l->source, "cospi("); /* which has its own */
    if (!strstr(ptx, ".entry " KERNEL_NAME "("))
        return "the kernel is missing, or its name is mangled";
    if (architecture >= FIRST_WITH_DEPENDENT_LAUNCH && !waits_first(ptx))
        return "the kernel does not begin by waiting for the one before";
    if (!has_constants && strstr(ptx, "ld.global.nc"))
        return "data is loaded through the non-coherent cache";
    if ((l->local_bytes > 0) != (strstr(ptx, ".extern .shared") != NULL))
        return "the tiles do not lie in dynamic shared memory";
    if (l->register_limit && strstr(ptx, ".maxntid"))
        return "launch bounds override the register limit";
    if (!is_pipeline && strstr(l->source, "ld.global.cs"))
        return "data is marked as transient outside a pipeline";
    if (!strstr(l->source, "double") && strstr(ptx, ".f64"))
        return "a kernel in single precision computes in double";
    return NULL;
}

typedef struct {
    const schedule *schedule;
    bool is_unaligned;
} compilation;

/* Each index is one launch for one architecture. */
static fft_status check_launch(void *context, int index)
{
    const compilation *c = context;
    const launch *l = &c->schedule->launches[index / nvrtc.architecture_count];
    int architecture = architectures[index % nvrtc.architecture_count];
    if (l->demand.cluster_groups && architecture < FIRST_WITH_CLUSTERS)
        return FFT_OK;
    build_options build = {.is_unaligned = c->is_unaligned, .register_limit = l->register_limit};
    char *output;
    const char *fault =
        compile(l->source, architecture, build, &output) ? fault_in(l, architecture, output) : output;
    fft_status status = fault ? FAIL(FFT_ERROR_UNSUPPORTED, "for sm_%d: %s", architecture, fault) : FFT_OK;
    free(output);
    return status;
}

/* Also frees the schedule. */
static void check_schedule(const trial *t, schedule *s, bool is_unaligned)
{
    assert_true(s->launch_count > 0);
    compilation c = {s, is_unaligned};
    expect(parallel_for(s->launch_count * nvrtc.architecture_count, check_launch, &c) == FFT_OK ||
           trial_fault(t, error_message()));
    schedule_free(s);
}

static schedule schedule_of(const trial *t)
{
    schedule s;
    assert_true(trial_schedule(t, made_up_h100(&cuda_dialect), &s));
    return s;
}

/* The last kernel must have `feature` in its text, which shows that the line tests what it is meant to. */
static void check_text(const char *line, const char *feature, bool is_unaligned)
{
    trial t = trial_of("%s", line);
    schedule s = schedule_of(&t);
    expect(strstr(s.launches[s.launch_count - 1].source, feature) || trial_fault(&t, feature));
    check_schedule(&t, &s, is_unaligned);
}

/* Returns false, and compiles nothing, if the plan does not use that solver. */
static bool check_solver(const char *precision, const char *candidate, const char *solver)
{
    trial t = trial_of("%s %s queue solver=%s", precision, candidate, solver);
    schedule s = schedule_of(&t);
    if (!strstr(s.description, solver)) {
        schedule_free(&s);
        return false;
    }
    check_schedule(&t, &s, false);
    return true;
}

TEST(every_solver_compiles_in_both_precisions)
{
    static const char *const candidates[] = {"c2c 60 batch=3 |",
                                             "c2c 61 batch=3 |",
                                             "c2c 12x10 |",
                                             "c2c 60 batch=3 load.extents=20 |",
                                             "r2c 60 batch=3 |",
                                             "c2r 15 batch=3 |",
                                             "dct2 12 batch=3 |",
                                             "c2c 16 batch=3 |",
                                             "c2c 64 inplace in=split |",
                                             "r2c 4096 | local=2048",
                                             "c2c 2^14 batch=3 | lag=262144",
                                             "real 200 convolve same filter=9 |"};
    need_nvrtc();
    assert_non_null(solver_name(0));
    for (int solver = 0; solver_name(solver); solver++) {
        for (int precision = 0; precision < 2; precision++) {
            bool is_used = false;
            for (int i = 0; i < COUNT_OF(candidates) && !is_used; i++)
                is_used = check_solver(precision ? "f64" : "f32", candidates[i], solver_name(solver));
            if (!expect(is_used))
                print_error("no candidate reaches the solver %s: add one\n", solver_name(solver));
        }
    }
}

TEST(every_layout_and_kind_of_index_compiles)
{
    need_nvrtc();
    check_text("f32 c2c 64 batch=9 in=split out=blocked2", "in_imag", false);
    check_text("f64 c2c 64 batch=9 in=blocked3 out=split", "out_imag", false);
    check_text("f32 c2c 64 batch=9", "LOAD_PAIR(in", true);
    check_text("f64 c2c 6 batch=9", "STORE_PAIR(out", true);
    check_text("f32 c2c 60x500 axes=0", "long_shape0", true);
    check_text("f32 c2c 7x60x500 axes=1", "(unsigned)shape", false);
    check_text("f32 c2c 7x60x500 axes=1 | wide", "(unsigned long long)shape", false);
    check_text("f64 dct4 61 batch=5 | wide", "const long long item", false);
    check_text("f32 dct2 62 batch=5 | wide", "min(", false);
    check_text("f32 c2c 2^33 | contiguous", "const long long item", false);
}

TEST(fusions_compile)
{
    need_nvrtc();
    check_text("f32 c2c 64 batch=9 load.type=f16 store.type=f16", "cvt.rn.f16.f32", false);
    check_text("f64 c2c 64 batch=9 load.type=bf16 store.type=bf16", "NARROW_STORE_PAIR(out", true);
    check_text("f64 r2c 60 batch=9 load.type=f32 store.type=f32 store.result=magnitude", "hypot(", false);
    check_text("f32 c2c 64 batch=9 load.type=i8 load.multiplier=complex store.result=magnitude", "hypotf(",
               true);
    check_text("f32 r2c 9x64 axes=1 load.type=u8 load.frames=16,130,-32 load.edge=reflect", "NARROW_LOAD",
               false);
    check_text(
        "f32 c2r 9x64 axes=1 load.type=i16 store.frames=16,130,-32 store.multiplier=real store.normalise",
        "line_count", false);
}

TEST(other_families_get_launch_bounds_and_no_vectors)
{
    need_nvrtc();
    check_text("f32 c2c 256 batch=64 | family=gpu", "__launch_bounds__", false);
    check_text("f32 c2c 64 batch=1024 | family=cpu", "__launch_bounds__", false);
}

TEST(pipelines_compile)
{
    need_nvrtc();
    check_text("f32 c2c 2^16 batch=1024 | solver=pipeline", "STREAM_LOAD_PAIR(", true);
    check_text("f64 c2c 2^14 batch=64 inplace in=split out=split | solver=pipeline lag=1048576 wide",
               "STREAM_LOAD_REAL(", false);
}

TEST(hints_to_the_cache_compile)
{
    need_nvrtc();
    check_text("f32 c2c 2^15 batch=1024 | solver=cluster", "prefetch", false);
    check_text("f64 c2c 4096x4096 axes=0 | solver=tile", "WIDE_LOAD_PAIR(in", false);
    check_text("f32 r2c 4096x4096 axes=0 | solver=tile", "WIDE_LOAD_REAL(", true);
}

TEST(the_measurements_styles_compile)
{
    need_nvrtc();
    for (int precision = 0; precision < 2; precision++) {
        trial t = trial_of("%s c2c 64 batch=9", precision ? "f64" : "f32");
        problem p;
        schedule s;
        device_limits limits = made_up_h100(&cuda_dialect);
        schedule_options options = {.algorithm = FFT_ALGORITHM_CONTIGUOUS,
                                    .style = optimisation_step(0)->style};
        assert_int_equal(problem_from_request(&p, &t.problem), FFT_OK);
        assert_int_equal(schedule_make(&s, &p, &limits, &options), FFT_OK);
        check_schedule(&t, &s, false);
    }
}

/* The deleted overloads match the types that a kernel has at hand better than the promised ones do. */
TEST(kernels_call_the_callbacks_of_the_promised_types)
{
    static const char source[] =
        "__device__ float load(const void *in, long long offset, void *user)\n"
        "{ return ((const short *)in)[offset] * *(float *)user; }\n"
        "__device__ void store(void *out, long long offset, float2 value, void *user)\n"
        "{ ((float *)out)[offset] = hypotf(value.x, value.y); }\n"
        "__device__ float load(const float *, int, float *) = delete;\n"
        "__device__ void store(float *, int, float2, float *) = delete;\n";
    static const char *const lines[] = {"f32 r2c 64 batch=9", "f32 r2c 15x21 axes=0"};
    need_nvrtc();
    for (int i = 0; i < COUNT_OF(lines); i++) {
        trial t = trial_of("%s", lines[i]);
        problem p;
        schedule s;
        device_limits limits = made_up_h100(&cuda_dialect);
        assert_int_equal(problem_from_request(&p, &t.problem), FFT_OK);
        p.callbacks = &(callbacks){.source = source, .load = "load", .store = "store"};
        assert_int_equal(schedule_make(&s, &p, &limits, &(schedule_options){0}), FFT_OK);
        check_schedule(&t, &s, false);
    }
}

/* Whether `source` passes for a callback f of complex numbers in single precision. */
static bool passes_check(const char *source, bool is_store, bool must_link)
{
    arena memory = {0};
    char *output;
    const char *program = print_callback_check(&memory, &(callback_source){&cuda_dialect, FFT_F32, source},
                                               &(expected_callback){is_store, "f", {0}}, 1, must_link);
    bool compiles = compile(program, architectures[0], (build_options){0}, &output);
    free(output);
    arena_free(&memory);
    return compiles;
}

TEST(a_callback_must_have_exactly_the_promised_type)
{
    static const struct {
        const char *source;
        bool is_store, is_right;
    } cases[] = {
        {"__device__ float2 f(const void *, long long, void *) { return {}; }", false, true},
        {"static __device__ inline float2 f(const void *, const long long, void *) { return {}; }", false,
         true},
        {"__device__ float2 f(const void *, int, void *) { return {}; }", false, false},
        {"__device__ float2 f(const float2 *, long long, void *) { return {}; }", false, false},
        {"__device__ float f(const void *, long long, void *) { return 0; }", false, false},
        {"__device__ float2 g(const void *, long long, void *) { return {}; }", false, false},
        {"__device__ void f(void *, long long, float2, void *) {}", true, true},
        {"__device__ void f(void *, long, float2, void *) {}", true, false},
        {"__device__ int f(void *, long long, float2, void *) { return 0; }", true, false},
    };
    need_nvrtc();
    for (int i = 0; i < COUNT_OF(cases); i++)
        for (int must_link = 0; must_link < 2; must_link++)
            if (!expect(passes_check(cases[i].source, cases[i].is_store, must_link) == cases[i].is_right))
                print_error("misjudged: %s\n", cases[i].source);

    const char *lacks_helper = "__device__ float2 helper();\n"
                               "__device__ float2 f(const void *, long long, void *) { return helper(); }";
    assert_true(passes_check(lacks_helper, false, false));
    assert_false(passes_check(lacks_helper, false, true));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_solver_compiles_in_both_precisions),
        cmocka_unit_test(every_layout_and_kind_of_index_compiles),
        cmocka_unit_test(fusions_compile),
        cmocka_unit_test(other_families_get_launch_bounds_and_no_vectors),
        cmocka_unit_test(pipelines_compile),
        cmocka_unit_test(hints_to_the_cache_compile),
        cmocka_unit_test(the_measurements_styles_compile),
        cmocka_unit_test(kernels_call_the_callbacks_of_the_promised_types),
        cmocka_unit_test(a_callback_must_have_exactly_the_promised_type),
    };
    return RUN_TESTS(tests, argc, argv);
}
