/* Finds the cepstra of a recording on another machine's device, and shows what the network costs. */
#include "examples/remote/batch.h"
#include "examples/remote/server.h"
#include "examples/support/options.h"
#include "examples/support/results.h"
#include "examples/support/timing.h"

#include <err.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FRAMES = 1000000, MAX_CHANNELS = 1024, MAX_TIMEOUT = 3600, PREPARATION_TIMEOUTS = 20 };

static const double tolerance = 1e-5;

static const char usage[] =
    "Usage: remote [OPTION]... HOST:PORT[/N]\n"
    "Runs FFTs and a matrix product on device N (default: 0) of the pocld at HOST:PORT, checks\n"
    "every frame, and reports round trips beside kernel time. OCL_ICD_VENDORS must name a PoCL\n"
    "with the remote driver. pocld has no authentication: read doc/remote.md before starting it.\n"
    "\n"
    "  -f, --frames N       how many to time, at most 1000000 (default: 100)\n"
    "  -c, --channels N     rows of 4096 samples in a frame, at most 1024 (default: 16)\n"
    "  -t, --timeout S      give up after S seconds without a frame; uploading and\n"
    "                       compiling may take 20 times as long (default: 10)\n"
    "  -j, --json FILE      also write the results there\n"
    "  -d, --device DEVICE  the remote device's index here, or part of its name, if there are\n"
    "                       local ones too (default: $LIBFFT_DEVICE, else the best)\n"
    "  -h, --help           print this text\n";

struct request {
    int frames, channels, timeout;
    const char *address, *json, *device;
};

static void check_address(const char *address)
{
    int port = 0, end = 0;
    sscanf(address, "%*[^:/# ]:%n%*[0-9]%n/%*[0-9]%n", &port, &end, &end);
    if (end == 0 || address[end] || strtol(address + port, NULL, 10) > UINT16_MAX)
        errx(EXIT_USAGE, "the server is HOST:PORT or HOST:PORT/N, not '%s'", address);
}

static struct request parse_arguments(int argc, char **argv)
{
    static const struct option options[] = {{"frames", required_argument, NULL, 'f'},
                                            {"channels", required_argument, NULL, 'c'},
                                            {"timeout", required_argument, NULL, 't'},
                                            {"json", required_argument, NULL, 'j'},
                                            {"device", required_argument, NULL, 'd'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    struct request request = {.frames = 100, .channels = 16, .timeout = 10};
    for (int option; (option = getopt_long(argc, argv, "f:c:t:j:d:h", options, NULL)) != -1;) {
        switch (option) {
        case 'f': request.frames = parse_count("--frames", optarg, 1, MAX_FRAMES); break;
        case 'c': request.channels = parse_count("--channels", optarg, 1, MAX_CHANNELS); break;
        case 't': request.timeout = parse_count("--timeout", optarg, 1, MAX_TIMEOUT); break;
        case 'j': request.json = optarg; break;
        case 'd': request.device = optarg; break;
        default: help_or_refuse(option, usage);
        }
    }
    if (optind != argc - 1)
        errx(EXIT_USAGE, "name one server, as HOST:PORT; try --help");
    request.address = argv[optind];
    check_address(request.address);
    return request;
}

enum { ROUND_TRIP, KERNELS, BATCHED, STEPWISE, FIGURE_COUNT };

static const struct {
    const char *key, *label;
} figures[FIGURE_COUNT] = {
    [ROUND_TRIP] = {"round_trip", "One round trip"},
    [KERNELS] = {"kernels", "A frame's kernels"},
    [BATCHED] = {"batched", "A frame, waiting once"},
    [STEPWISE] = {"stepwise", "A frame, waiting at each step"},
};

struct player {
    const struct recording *recording;
    struct batch batch;
    int next_frame;
    float *cepstra;
    double error; /* the worst so far */
};

/* After the server has died the driver still reports that commands complete. So nothing counts until its
 * result has been read back and checked. Returns the frame's time, download included. */
static double play_frame(struct player *player, double *kernel_ms)
{
    int frame = player->next_frame++ % RECORDED_FRAMES;
    const struct batch *batch = &player->batch;
    double start = clock_ms();
    if (kernel_ms)
        *kernel_ms = batch_profile(batch, frame);
    else
        batch_replay(batch, frame);
    device_read(batch->device, batch->cepstra, batch->channels * sizeof(float[BANDS]), player->cepstra);
    double ms = clock_ms() - start;

    double error = recording_error(player->recording, frame, player->cepstra);
    if (!(error <= tolerance))
        errx(EXIT_FAILURE, "the result is wrong: its relative error is %g, and may be %g", error, tolerance);
    player->error = fmax(player->error, error);
    return ms;
}

static double round_trip_ms(const struct batch *batch)
{
    float word;
    double start = clock_ms();
    device_read(batch->device, batch->cepstra, sizeof word, &word);
    return clock_ms() - start;
}

static void report(const struct request *request, const struct device *device, double *times[FIGURE_COUNT],
                   double error)
{
    json_t *rows = json_array();
    printf("\n%-30s %10s %10s %10s\n", "", "median ms", "p25 ms", "p75 ms");
    for (int i = 0; i < FIGURE_COUNT; i++) {
        struct quartiles ms = quartiles_of(times[i], request->frames);
        printf("%-30s %10.3f %10.3f %10.3f\n", figures[i].label, ms.median, ms.p25, ms.p75);
        results_append(rows, json_pack("{ss sf sf sf}", "name", figures[i].key, "median_ms", ms.median,
                                       "p25_ms", ms.p25, "p75_ms", ms.p75));
    }
    printf("Relative error: %.2e at worst (tolerance %g)\n", error, tolerance);
    results_write(request->json, "remote", device,
                  json_pack("{si si si si so sf}", "frames", request->frames, "channels", request->channels,
                            "length", LENGTH, "bands", BANDS, "times", rows, "error", error));
}

int main(int argc, char **argv)
{
    struct request request = parse_arguments(argc, argv);
    results_check(request.json);
    setlinebuf(stdout);
    struct recording recording = recording_make(request.channels);
    struct device device = server_connect(request.address, request.device, request.timeout);
    printf("Device: %s at %s\n", device.name, request.address);

    server_deadline("uploading and compiling", PREPARATION_TIMEOUTS * request.timeout);
    struct player player = {.recording = &recording,
                            .batch = batch_prepare(&device, &recording),
                            .cepstra = allocate(request.channels * sizeof(float[BANDS]))};
    /* Drivers leave some of both to the first launch. */
    play_frame(&player, NULL);
    printf("Uploaded %d frames of %dx%d samples; replaying %d.\n", RECORDED_FRAMES, request.channels, LENGTH,
           request.frames);

    double *times[FIGURE_COUNT];
    for (int i = 0; i < FIGURE_COUNT; i++)
        times[i] = allocate(request.frames * sizeof(double));
    for (int frame = 0; frame < request.frames; frame++) {
        server_deadline("replaying frames", request.timeout);
        times[ROUND_TRIP][frame] = round_trip_ms(&player.batch);
        times[STEPWISE][frame] = play_frame(&player, &times[KERNELS][frame]);
        times[BATCHED][frame] = play_frame(&player, NULL);
    }
    server_deadline(NULL, 0);
    report(&request, &device, times, player.error);

    for (int i = 0; i < FIGURE_COUNT; i++)
        free(times[i]);
    free(player.cepstra);
    recording_free(&recording);
    return EXIT_SUCCESS;
}
