/* Times three kernels, each built in several ways, to show what bounds checks and compiling cost. */
#include "examples/support/options.h"
#include "examples/support/results.h"
#include "examples/workloads/arm.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RUNS = 10000, MAX_NUMBERS = 1 << 26, MAX_ORDER = 4096, MAX_SIDE = 4096, MAX_BOUNCES = 64 };
enum { MAX_SAMPLES = 256 }; /* so that each path of the largest picture has a 32-bit seed of its own */

static const char usage[] =
    "Usage: workloads [OPTION]... [collatz|matmul|tracer]...\n"
    "Times those workloads, or all three, on an OpenCL device: with bounds checks, without,\n"
    "and built from a cached binary. Checks every run against the host.\n"
    "\n"
    "  -r, --runs N         timed runs of each arm, after 3 warm-ups (default: 30)\n"
    "  -n, --numbers N      collatz: count the steps of 1 to N (default: 1048576)\n"
    "  -m, --order N        matmul: the matrices' side, a multiple of 32 (default: 1024)\n"
    "  -p, --picture WxH    tracer: the picture's size (default: 800x450)\n"
    "  -s, --samples N      tracer: paths for each pixel (default: 32)\n"
    "  -b, --bounces N      tracer: the most segments in a path (default: 8)\n"
    "  -o, --output FILE    tracer: the PNG to write (default: spheres.png)\n"
    "  -j, --json FILE      also write the results there\n"
    "  -d, --device DEVICE  an OpenCL device's index, or part of its name\n"
    "                       (default: $LIBFFT_DEVICE, else the best)\n"
    "  -h, --help           print this text\n";

/* A workload runs the first few. */
static const struct arm arms[] = {
    {.name = "checked", .options = "-DCHECK_BOUNDS"},
    {.name = "unchecked", .options = ""},
    {.name = "cached-binary", .reloads_previous = true},
    {.name = "state-by-value", .options = "-DSTATE_BY_VALUE"},
    {.name = "state-by-pointer", .options = ""},
};

static const struct entry {
    const char *name;
    struct workload (*make)(const struct device *device, const struct settings *settings);
    int arm_count;
} catalogue[] = {{"collatz", collatz_make, 3}, {"matmul", matmul_make, 3}, {"tracer", tracer_make, 5}};

enum { WORKLOAD_COUNT = sizeof catalogue / sizeof *catalogue };

struct request {
    struct settings settings;
    unsigned chosen; /* a bit for each entry of the catalogue; 0 for all */
    int runs;
    const char *json, *device;
};

static int find_workload(const char *name)
{
    for (int i = 0; i < WORKLOAD_COUNT; i++)
        if (strcasecmp(name, catalogue[i].name) == 0)
            return i;
    errx(EXIT_USAGE, "the workloads are collatz, matmul and tracer, not '%s'", name);
}

static struct request parse_arguments(int argc, char **argv)
{
    static const struct option options[] = {{"runs", required_argument, NULL, 'r'},
                                            {"numbers", required_argument, NULL, 'n'},
                                            {"order", required_argument, NULL, 'm'},
                                            {"picture", required_argument, NULL, 'p'},
                                            {"samples", required_argument, NULL, 's'},
                                            {"bounces", required_argument, NULL, 'b'},
                                            {"output", required_argument, NULL, 'o'},
                                            {"json", required_argument, NULL, 'j'},
                                            {"device", required_argument, NULL, 'd'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    struct request request = {.runs = 30,
                              .settings = {.numbers = 1 << 20,
                                           .order = 1024,
                                           .picture = {800, 450},
                                           .samples = 32,
                                           .bounces = 8,
                                           .picture_path = "spheres.png"}};
    struct settings *settings = &request.settings;
    for (int option; (option = getopt_long(argc, argv, "r:n:m:p:s:b:o:j:d:h", options, NULL)) != -1;) {
        switch (option) {
        case 'r': request.runs = parse_count("--runs", optarg, 1, MAX_RUNS); break;
        case 'n': settings->numbers = parse_count("--numbers", optarg, 1, MAX_NUMBERS); break;
        case 'm': settings->order = parse_count("--order", optarg, MATMUL_STEP, MAX_ORDER); break;
        case 'p': parse_grid("--picture", optarg, 2, settings->picture); break;
        case 's': settings->samples = parse_count("--samples", optarg, 1, MAX_SAMPLES); break;
        case 'b': settings->bounces = parse_count("--bounces", optarg, 1, MAX_BOUNCES); break;
        case 'o': settings->picture_path = optarg; break;
        case 'j': request.json = optarg; break;
        case 'd': request.device = optarg; break;
        default: help_or_refuse(option, usage);
        }
    }
    if (settings->order % MATMUL_STEP != 0)
        errx(EXIT_USAGE, "--order takes a multiple of %d, not %d", MATMUL_STEP, settings->order);
    if (settings->picture[0] > MAX_SIDE || settings->picture[1] > MAX_SIDE)
        errx(EXIT_USAGE, "--picture takes sides of at most %d", MAX_SIDE);
    for (int i = optind; i < argc; i++)
        request.chosen |= 1u << find_workload(argv[i]);
    return request;
}

/* The checks say "passed" because a failed one has ended the program. */
static json_t *describe(const struct arm *arm, const struct workload *workload, int runs, struct outcome o)
{
    json_t *timer_check = json_pack("{sb sf sf}", "passed", true, "host_median_ms", o.host_median_ms,
                                    "device_over_host", o.device_ms.median / o.host_median_ms);
    json_t *result_check = json_pack("{sb ss sf sf}", "passed", true, "measure", workload->measure, "error",
                                     o.error, "tolerance", workload->tolerance);
    return json_pack("{ss sf sf sf sf sf si si so so}", "name", arm->name, "median_ms", o.device_ms.median,
                     "p25_ms", o.device_ms.p25, "p75_ms", o.device_ms.p75, "module_create_ms",
                     o.module_create_ms, "first_run_ms", o.first_run_ms, "runs", runs, "warm_ups", WARM_UPS,
                     "timer_check", timer_check, "result_check", result_check);
}

static json_t *run_workload(const struct entry *entry, const struct device *device,
                            const struct request *request)
{
    printf("\n%-16s %10s %10s %10s %10s %12s %9s\n", entry->name, "median ms", "p25 ms", "p75 ms",
           "create ms", "first run ms", "error");
    struct workload workload = entry->make(device, &request->settings);
    void *result = allocate(workload.result_count * sizeof(cl_uint));
    json_t *outcomes = json_array();
    cl_program program = NULL;
    for (const struct arm *arm = arms; arm < arms + entry->arm_count; arm++) {
        struct outcome o = arm_measure(arm, &workload, device, request->runs, &program, result);
        printf("%-16s %10.4f %10.4f %10.4f %10.1f %12.1f %9.2g\n", arm->name, o.device_ms.median,
               o.device_ms.p25, o.device_ms.p75, o.module_create_ms, o.first_run_ms, o.error);
        results_append(outcomes, describe(arm, &workload, request->runs, o));
    }
    json_t *details = workload.present(&request->settings, result);

    if (program)
        clReleaseProgram(program);
    for (int i = 0; i < workload.input_count; i++)
        clReleaseMemObject(workload.inputs[i].buffer);
    clReleaseMemObject(workload.output.buffer);
    free(workload.expected);
    free(result);
    return json_pack("{ss so so}", "name", entry->name, "details", details, "arms", outcomes);
}

int main(int argc, char **argv)
{
    struct request request = parse_arguments(argc, argv);
    results_check(request.json);
    setlinebuf(stdout);
    /* With the drivers' own caches on, every arm would load a binary. */
    setenv("CUDA_CACHE_DISABLE", "1", false);
    setenv("POCL_KERNEL_CACHE", "0", false);
    struct device device = device_open(request.device);
    printf("Device: %s\n", device.name);
    /* Starting the compiler must not count against the first arm. */
    clReleaseProgram(device_build(&device, "kernel void nothing(void) {}"));

    json_t *workloads = json_array();
    for (int i = 0; i < WORKLOAD_COUNT; i++)
        if (!request.chosen || request.chosen & 1u << i)
            results_append(workloads, run_workload(&catalogue[i], &device, &request));
    results_write(request.json, "workloads", &device, json_pack("{so}", "workloads", workloads));
    device_close(&device);
    return EXIT_SUCCESS;
}
