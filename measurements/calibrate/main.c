/* fft-calibrate: fits the cost model to one device, and leaves the result where the library looks for it.
 *
 * It works in rounds. Each draws its plans near the choices of the model so far, and then fits the model
 * again. So wherever a fit has made some bad plans look good, the next round meets them. */
#include "examples/support/output.h"
#include "libfft/drivers/cuda/driver.h"
#include "libfft/drivers/opencl/driver.h"
#include "libfft/runtime/calibration_file.h"
#include "libfft/runtime/devices.h"
#include "measurements/calibrate/facts.h"
#include "measurements/calibrate/fit.h"
#include "measurements/tool.h"

#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char usage[] =
    "Usage: fft-calibrate [OPTION]...\n"
    "Times many plans on a device, and fits libfft's cost model to them. From then on, libfft plans for "
    "that\n"
    "device with the result. Keep the device and the host otherwise idle.\n"
    "\n"
    "  --device D       an index or part of a name; by default $LIBFFT_DEVICE, else the best\n"
    "  --driver NAME    opencl (the default) or cuda; each has its own calibration\n"
    "  --seconds N      about how long it takes (240)\n"
    "  --output FOLDER  in place of the folder that libfft reads\n"
    "  --record FILE    also write the time of every plan\n"
    "  --as-unknown     treat a GPU as one of which libfft knows nothing\n"
    "  --seed N         other random problems (0)\n"
    "  --help\n";

enum { ROUNDS = 3, FEWEST_PLANS = 4, DEFAULT_SECONDS = 240, OVERTIME_SECONDS = 10 };

/* The share of each round that is left for its fit. */
static const double fitting_share = 0.08;

typedef struct {
    const device_driver *driver;
    const char *device, *record;
    char folder[PATH_BYTES];
    double seconds;
    bool as_unknown;
    uint64_t seed;
} settings;

static void read_options(settings *s, int argc, char **argv)
{
    static const struct option options[] = {{"device", required_argument, NULL, 'd'},
                                            {"driver", required_argument, NULL, 'D'},
                                            {"seconds", required_argument, NULL, 's'},
                                            {"output", required_argument, NULL, 'o'},
                                            {"record", required_argument, NULL, 'r'},
                                            {"as-unknown", no_argument, NULL, 'u'},
                                            {"seed", required_argument, NULL, 'S'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    bool has_folder = calibration_folder(s->folder);
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        switch (option) {
        case 'd': s->device = optarg; break;
        case 'D':
            s->driver = option_choice("--driver", optarg, "opencl|cuda") ? &cuda_driver : &opencl_driver;
            break;
        case 's': s->seconds = (double)option_number("--seconds", optarg, 5, 86400); break;
        case 'o': has_folder = *optarg && snprintf(s->folder, PATH_BYTES, "%s", optarg) < PATH_BYTES; break;
        case 'r': s->record = optarg; break;
        case 'u': s->as_unknown = true; break;
        case 'S': s->seed = (uint64_t)option_number("--seed", optarg, 0, 4095); break;
        case 'h': fputs(usage, stdout); exit(finish_output(EXIT_SUCCESS));
        default: quit_with_hint();
        }
    }
    if (optind < argc)
        quit(EXIT_USAGE, "'%s' is not an option; --help lists them", argv[optind]);
    if (!has_folder)
        quit(EXIT_USAGE,
             "there is no folder for the calibration: give --output, or set LIBFFT_CALIBRATION_DIR");
}

static void open_subject(subject *on, const settings *s)
{
    /* It starts from the built-in values, and thousands of kernels would push the user's own out of the
     * caches. */
    setenv("LIBFFT_CALIBRATION_DIR", "", 1);
    setenv("LIBFFT_CACHE_DIR", "", 1);
    setenv("CUDA_CACHE_DISABLE", "1", 0);
    setenv("POCL_KERNEL_CACHE", "0", 0);
    const device_info *device;
    require(device_find(&device, s->driver, s->device, FFT_F32));
    require(device_shared_context(&on->context, device));
    require(program_cache_open(&on->programs, &on->context, device));
    on->device = *device;
    if (s->as_unknown && device->kind == DEVICE_CPU)
        quit(EXIT_USAGE, "--as-unknown is for GPUs, and %s is a CPU", device->name);
    if (s->as_unknown)
        device_set_family(&on->device, &cautious_family);
}

/* Makes the folder and those above it, and finds out whether the file can be written. */
static void prepare_path(char path[PATH_BYTES], const settings *s, const device_info *device)
{
    if (!calibration_path(path, s->folder, device))
        quit(EXIT_USAGE, "the folder's name is too long");
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            quit(EXIT_FAILURE, "cannot create %s: %s", path, strerror(errno));
    }
    output_check(path, EXIT_FAILURE);
    calibration earlier;
    if (calibration_read(&earlier, path, device) == FFT_ERROR_UNSUPPORTED)
        quit(EXIT_FAILURE, "%s, so it will not replace it", error_message());
}

typedef struct {
    FILE *file;
    const calibration *values;
    const device_info *device;
} printing;

static fft_status print_in(arena *memory, void *context)
{
    const printing *job = context;
    text whole = {.memory = memory};
    calibration_print(&whole, job->values, job->device);
    fputs(whole.chars, job->file);
    return FFT_OK;
}

static void print_calibration(FILE *file, const calibration *values, const device_info *device)
{
    arena memory = {0};
    require(arena_run(&memory, print_in, &(printing){file, values, device}));
    arena_free(&memory);
}

/* With a slow compiler, a short run goes on until there is something to fit. */
static bool lacks_plans(const sample *timed, double start)
{
    return timed->plan_count + timed->dropped_count < FEWEST_PLANS &&
           monotonic_seconds() < start + DEFAULT_SECONDS;
}

static void run_rounds(calibration *values, sample *timed, subject *on, const settings *s, double start)
{
    calibration prior;
    calibration_begin(&prior, &values->family);
    on->device.limits.family = &values->family;
    for (int round = 0; round < ROUNDS; round++) {
        /* The record names each plan by its draw, which only the same constants repeat. */
        if (timed->record)
            print_calibration(timed->record, values, &on->device);
        double round_seconds = s->seconds / ROUNDS, end = start + (round + 1) * round_seconds;
        double deadline = end - fitting_share * round_seconds;
        for (double now;
             (now = monotonic_seconds()) < deadline - round_seconds / 20 || lacks_plans(timed, start);) {
            sample_more(timed, on, s->seed,
                        lacks_plans(timed, start) ? fmax(deadline, now + OVERTIME_SECONDS) : deadline);
            printf("round %d of %d, %.0f of %.0f s: %d plans timed\n", round + 1, ROUNDS,
                   monotonic_seconds() - start, s->seconds, timed->plan_count);
        }
        if (timed->plan_count >= FEWEST_PLANS)
            fit_constants(values, &prior, timed, on->device.limits, end);
    }
}

static void print_verdicts(const sample *timed, device_limits limits)
{
    verdict after = judge_constants(timed, &limits);
    limits.family = limits.family->earlier;
    verdict before = judge_constants(timed, &limits);
    if (after.problem_count == 0) {
        puts("too few problems were timed to keep any out of the fit, so its error is unknown");
        return;
    }
    printf("\non %d plans of %d problems that were kept out of the fit:\n"
           "                                        built in  calibrated\n"
           "  error of the estimates, median        %7.1f%%  %9.1f%%\n"
           "  error that a tenth exceed             %7.1f%%  %9.1f%%\n"
           "  chosen plan over the fastest, mean    %8.3f  %10.3f\n"
           "  chosen plan over the fastest, worst   %8.3f  %10.3f\n",
           after.plan_count, after.problem_count, 100 * before.median_error, 100 * after.median_error,
           100 * before.high_error, 100 * after.high_error, before.mean_regret, after.mean_regret,
           before.worst_regret, after.worst_regret);
}

int main(int argc, char **argv)
{
    double start = monotonic_seconds();
    settings s = {.driver = &opencl_driver, .seconds = DEFAULT_SECONDS};
    read_options(&s, argc, argv);
    setvbuf(stdout, NULL, _IOLBF, 0);
    subject on = {0};
    open_subject(&on, &s);
    char path[PATH_BYTES];
    prepare_path(path, &s, &on.device);
    sample timed = {.record = s.record ? output_open(s.record) : NULL};
    printf("device: %s, through %s\nfamily: %s\n", on.device.name, s.driver->name,
           on.device.limits.family->name);

    static calibration values;
    calibration_begin(&values, on.device.limits.family);
    /* That family only guesses where spills begin. The fit finds out what they cost. */
    if (on.device.limits.family == &cautious_family)
        values.family.spill_free_registers = 0;
    measure_facts(&values, &on);
    run_rounds(&values, &timed, &on, &s, start);
    if (timed.record)
        output_close();
    if (timed.plan_count < FEWEST_PLANS)
        quit(EXIT_FAILURE, "only %d plans were timed, and %d dropped, which is too few for a fit",
             timed.plan_count, timed.dropped_count);
    print_verdicts(&timed, on.device.limits);
    if (timed.dropped_count > 0)
        printf("%d plans were dropped, as they failed or their outputs differed\n", timed.dropped_count);
    print_calibration(output_open(path), &values, &on.device);
    output_close();
    printf("wrote %s\n", path);
    free(timed.observations);
    program_cache_close(on.programs);
    return finish_output(EXIT_SUCCESS);
}
