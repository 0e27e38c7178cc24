/* Measures an OpenCL device: memory, arithmetic, ciphers, fractals and FFTs. Every result is checked. */
#include "examples/gpgpu-bench/bench.h"
#include "examples/support/options.h"
#include "examples/support/results.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static const char usage[] =
    "Usage: gpgpu-bench [OPTION]... [BENCHMARK]...\n"
    "Measures an OpenCL device, and checks every result that it times.\n"
    "The benchmarks, all by default, are\n"
    "  read write copy fp32 fp64 int24 int32 int64 aes sha1 julia mandelbrot fft\n"
    "\n"
    "  -s, --size SIZE      tiny, small or full (default: small on a CPU, else full)\n"
    "  -r, --runs N         timed runs of each row, 1 to 1000 (default: 5)\n"
    "  -j, --json FILE      also save the results there\n"
    "  -d, --device DEVICE  an OpenCL device's index, or part of its name\n"
    "                       (default: $LIBFFT_DEVICE, else the best)\n"
    "  -h, --help           print this text\n";

enum { TINY, SMALL, FULL, SIZES };
static const struct size sizes[SIZES] = {
    [TINY] = {"tiny", 4 * MIB, GROUP_SIZE, 32},
    [SMALL] = {"small", 32 * MIB, 8 * GROUP_SIZE, 256},
    [FULL] = {"full", 512 * MIB, 128 * GROUP_SIZE, 1024},
};

static const struct {
    const char *name, *title;
    struct unit unit;
    benchmark *measure;
} benchmarks[] = {
    {"read", "Memory read (device to host)", {"GB/s", 1e9}, measure_read},
    {"write", "Memory write (host to device)", {"GB/s", 1e9}, measure_write},
    {"copy", "Device copy", {"GB/s", 1e9}, measure_copy},
    {"fp32", "fp32 arithmetic", {"GFLOPS", 1e9}, measure_fp32},
    {"fp64", "fp64 arithmetic", {"GFLOPS", 1e9}, measure_fp64},
    {"int24", "24-bit integer arithmetic", {"GIOPS", 1e9}, measure_int24},
    {"int32", "32-bit integer arithmetic", {"GIOPS", 1e9}, measure_int32},
    {"int64", "64-bit integer arithmetic", {"GIOPS", 1e9}, measure_int64},
    {"aes", "AES-256", {"GB/s", 1e9}, measure_aes},
    {"sha1", "SHA-1", {"GB/s", 1e9}, measure_sha1},
    {"julia", "fp32 Julia", {"frames/s", 1}, measure_julia},
    {"mandelbrot", "fp64 Mandelbrot", {"frames/s", 1}, measure_mandelbrot},
    {"fft", "fp32 FFT", {"GFLOPS", 1e9}, measure_fft},
};
enum { BENCHMARKS = sizeof benchmarks / sizeof *benchmarks, MAX_RUNS = 1000 };

struct request {
    const struct size *size; /* NULL: what suits the device */
    int runs;
    const char *json, *device;
    unsigned chosen; /* a bit for each benchmark */
};

static const struct size *parse_size(const char *text)
{
    for (int i = 0; i < SIZES; i++)
        if (strcasecmp(text, sizes[i].name) == 0)
            return &sizes[i];
    errx(EXIT_USAGE, "--size takes tiny, small or full, not '%s'", text);
}

static int parse_benchmark(const char *text)
{
    for (int i = 0; i < BENCHMARKS; i++)
        if (strcasecmp(text, benchmarks[i].name) == 0)
            return i;
    errx(EXIT_USAGE, "there is no benchmark '%s'; try --help", text);
}

static struct request parse_arguments(int argc, char **argv)
{
    static const struct option options[] = {
        {"size", required_argument, NULL, 's'}, {"runs", required_argument, NULL, 'r'},
        {"json", required_argument, NULL, 'j'}, {"device", required_argument, NULL, 'd'},
        {"help", no_argument, NULL, 'h'},       {0}};
    struct request request = {.runs = 5};
    for (int option; (option = getopt_long(argc, argv, "s:r:j:d:h", options, NULL)) != -1;) {
        switch (option) {
        case 's': request.size = parse_size(optarg); break;
        case 'r': request.runs = parse_count("--runs", optarg, 1, MAX_RUNS); break;
        case 'j': request.json = optarg; break;
        case 'd': request.device = optarg; break;
        default: help_or_refuse(option, usage);
        }
    }
    request.chosen = optind == argc ? ~0u : 0;
    for (int i = optind; i < argc; i++)
        request.chosen |= 1u << parse_benchmark(argv[i]);
    return request;
}

int main(int argc, char **argv)
{
    setlinebuf(stdout); /* shows each section as it ends, even through a pipe */
    struct request request = parse_arguments(argc, argv);
    results_check(request.json);
    struct device device = device_open(request.device);
    struct size size = request.size ? *request.size : sizes[device_is_cpu(&device) ? SMALL : FULL];
    struct bench bench = bench_open(device, size, request.runs);
    printf("Device: %s\n", device.name);
    printf("Size: %s. Run time is the median of %d after a warm-up. GB is 10^9 bytes.\n\n", size.name,
           bench.runs);
    table_print_heading();

    json_t *sections = json_array();
    int wrong = 0;
    for (int i = 0; i < BENCHMARKS; i++) {
        if (!(request.chosen & 1u << i))
            continue;
        struct section section = {
            .name = benchmarks[i].name, .title = benchmarks[i].title, .unit = benchmarks[i].unit};
        benchmarks[i].measure(&bench, &section);
        section_print(&section);
        results_append(sections, section_json(&section));
        wrong += !section_is_right(&section);
    }
    results_write(request.json, "gpgpu-bench", &device,
                  json_pack("{ss si so}", "size", size.name, "runs", bench.runs, "benchmarks", sections));
    bench_close(&bench);
    if (wrong)
        errx(EXIT_FAILURE, "the result is wrong in %d of the benchmarks", wrong);
    return EXIT_SUCCESS;
}
