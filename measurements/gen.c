/* fft-gen: prints the plan and the kernels for a problem, to be read or embedded in another program. */
#include "examples/support/output.h"
#include "libfft/base/text.h"
#include "libfft/drivers/cuda/driver.h"
#include "libfft/drivers/opencl/driver.h"
#include "libfft/plan/schedule.h"
#include "libfft/problem/convolution.h"
#include "libfft/problem/notation.h"
#include "libfft/runtime/devices.h"
#include "measurements/tool.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char usage[] =
    "Usage: fft-gen [OPTION]... PROBLEM\n"
    "Prints libfft's plan for a problem, such as 4096 or f64 r2c 512x512 batch=8, and its kernels.\n"
    "\n"
    "  --device D          an index or part of a name; by default $LIBFFT_DEVICE, else the best\n"
    "  --driver NAME       opencl (the default) or cuda\n"
    "  --algorithm A       best (the default) or contiguous\n"
    "  --plan-only         leave the kernels out\n"
    "  --output FOLDER     write plan.txt, and passN.cl (or .cu) and passN.tables into FOLDER\n"
    "  --help\n"
    "\n"
    "Any of these plans for a stated device, with fp64, and needs no real one:\n"
    "  --family F          gpu (the default), cpu, cautious, volta, turing, ampere, hopper, blackwell, rtx,\n"
    "                      cdna, rdna, intel-integrated, intel-arc, intel-max or apple\n"
    "  --local-bytes N     the local memory of a work-group (32768)\n"
    "  --max-items N       the work-items of a work-group (256)\n"
    "  --compute-units N   (16)\n";

/* A driver, and what its users call things. */
typedef struct {
    const device_driver *driver;
    const char *source_suffix;
    const char *buffer_type, *integer_type;
} vocabulary;

#define DRIVER_CHOICES "opencl|cuda"
enum { DRIVER_OPENCL, DRIVER_CUDA };
static const vocabulary vocabularies[] = {[DRIVER_OPENCL] = {&opencl_driver, "cl", "cl_mem ", "cl_long"},
                                          [DRIVER_CUDA] = {&cuda_driver, "cu", "pointer", "int64_t"}};

typedef struct {
    int driver;
    const char *device, *folder;
    const char *device_name;
    device_limits limits;
    bool limits_are_stated, plan_only;
    schedule_options options;
    char **words; /* the problem; NULL ends them */
    problem wanted;
    notation wording; /* of that problem */
} settings;

static void read_options(settings *s, int argc, char **argv)
{
    static const struct option options[] = {{"device", required_argument, NULL, 'd'},
                                            {"driver", required_argument, NULL, 'D'},
                                            {"algorithm", required_argument, NULL, 'a'},
                                            {"plan-only", no_argument, NULL, 'p'},
                                            {"output", required_argument, NULL, 'o'},
                                            {"family", required_argument, NULL, 'F'},
                                            {"local-bytes", required_argument, NULL, 'L'},
                                            {"max-items", required_argument, NULL, 'I'},
                                            {"compute-units", required_argument, NULL, 'U'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        switch (option) {
        case 'd': s->device = optarg; break;
        case 'D': s->driver = option_choice("--driver", optarg, DRIVER_CHOICES); break;
        case 'a': s->options.algorithm = option_choice("--algorithm", optarg, ALGORITHM_CHOICES); break;
        case 'p': s->plan_only = true; break;
        case 'o': s->folder = optarg; break;
        case 'F':
            s->limits.family = device_family_named(optarg);
            if (!s->limits.family)
                quit(EXIT_USAGE, "there is no device family '%s'; --help lists them", optarg);
            break;
        case 'L': s->limits.local_bytes = (size_t)option_number("--local-bytes", optarg, 0, 1 << 30); break;
        case 'I': s->limits.max_items = (int)option_number("--max-items", optarg, 1, 1 << 20); break;
        case 'U': s->limits.compute_units = (int)option_number("--compute-units", optarg, 1, 1 << 20); break;
        case 'h': fputs(usage, stdout); exit(finish_output(EXIT_SUCCESS));
        default: quit_with_hint();
        }
        s->limits_are_stated |= strchr("FLIU", option) != NULL;
    }
    s->words = argv + optind;
    if (!*s->words)
        quit(EXIT_USAGE, "give a problem, such as 4096; --help says more");
    if (s->device && s->limits_are_stated)
        quit(EXIT_USAGE, "give either --device or a device's limits, not both");

    if (s->driver == DRIVER_CUDA)
        s->limits.dialect = &cuda_dialect;
    else if (s->limits.family->members.maker == MAKER_NVIDIA)
        s->limits.dialect = &nvidia_opencl_dialect;
}

static fft_status parse_words(arena *memory, void *context)
{
    settings *s = context;
    text line = {.memory = memory};
    for (char **word = s->words; *word; word++)
        text_append(&line, "%s ", *word);
    return problem_from_words(&s->wanted, &s->wording, line.chars);
}

static void print_launch(FILE *to, const launch *l, int number, const settings *s)
{
    const vocabulary *words = &vocabularies[s->driver];
    static const char *const buffer_names[BUFFER_COUNT] = {[BUFFER_IN] = "in",
                                                           [BUFFER_IN_IMAG] = "in_imag",
                                                           [BUFFER_OUT] = "out",
                                                           [BUFFER_OUT_IMAG] = "out_imag",
                                                           [BUFFER_IN_MULTIPLIER] = "in_multiplier",
                                                           [BUFFER_OUT_MULTIPLIER] = "out_multiplier",
                                                           [BUFFER_FILTER] = "filter",
                                                           [BUFFER_SCRATCH] = "scratch"};
    fprintf(to,
            "\nlaunch %d: %s, global size %zu, local size %zu, %zu bytes of local memory, %d-bit indices\n",
            number, KERNEL_NAME, l->groups * l->items, l->items, l->local_bytes, l->wide_indices ? 64 : 32);
    char flags[COMPILER_FLAGS_BYTES];
    words->driver->write_flags(flags, &(build_options){.register_limit = l->register_limit});
    if (*flags)
        fprintf(to, "  build options: %s\n", flags);
    int argument = 0;
    for (const operand *o = l->operands; o < l->operands + l->operand_count; o++) {
        fprintf(to, "  argument %d: %s %s\n", argument++, words->buffer_type, buffer_names[o->buffer]);
        fprintf(to, "  argument %d: %s %zu, its offset in scalars\n", argument++, words->integer_type,
                o->offset / o->scalar_bytes);
    }
    if (l->table_bytes > 0)
        fprintf(to, "  argument %d: %s tables, %zu bytes\n", argument++, words->buffer_type, l->table_bytes);
    else
        fprintf(to, "  argument %d: %s NULL, as it has no tables\n", argument++, words->buffer_type);
    fprintf(to, "  argument %d: %s %" PRId64 ", the lines\n", argument++, words->integer_type, l->lines);
    for (int i = 0; i < l->shape.count; i++)
        fprintf(to, "  argument %d: %s %" PRId64 ", a stride or an extent\n", argument++, words->integer_type,
                l->shape.values[i]);
}

static void print_plan(FILE *to, const settings *s, const schedule *plan)
{
    const device_limits *limits = &s->limits;
    fprintf(to, "problem: %s\ndevice: %s\n", s->wording.chars, s->device_name);
    fprintf(to, "limits: --family %s --local-bytes %zu --max-items %d --compute-units %d\n",
            limits->family->name, limits->local_bytes, limits->max_items, limits->compute_units);
    fprintf(to, "scratch: %zu bytes\nestimate: %.1f us\n\n", plan->scratch_bytes, 1e6 * plan->seconds);
    size_t length = strlen(plan->description);
    fprintf(to, "%s%s", plan->description, length > 0 && plan->description[length - 1] == '\n' ? "" : "\n");
    for (int i = 0; i < plan->launch_count; i++)
        print_launch(to, &plan->launches[i], i + 1, s);
}

static FILE *create_file(const char *folder, const char *name)
{
    static char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= PATH_MAX)
        quit(EXIT_USAGE, "the folder's name is too long");
    return output_open(path);
}

static void write_pass_file(const char *folder, int number, const char *suffix, const void *contents,
                            size_t bytes)
{
    char name[64];
    snprintf(name, sizeof name, "pass%d.%s", number, suffix);
    FILE *file = create_file(folder, name);
    fwrite(contents, 1, bytes, file);
    output_close();
}

static void write_folder(const settings *s, const schedule *plan)
{
    if (mkdir(s->folder, 0777) != 0 && errno != EEXIST)
        quit(EXIT_FAILURE, "cannot create %s: %s", s->folder, strerror(errno));
    FILE *file = create_file(s->folder, "plan.txt");
    print_plan(file, s, plan);
    output_close();
    for (int i = 0; i < plan->launch_count && !s->plan_only; i++) {
        const launch *l = &plan->launches[i];
        write_pass_file(s->folder, i + 1, vocabularies[s->driver].source_suffix, l->source,
                        strlen(l->source));
        if (l->table_bytes > 0)
            write_pass_file(s->folder, i + 1, "tables", l->tables, l->table_bytes);
    }
}

int main(int argc, char **argv)
{
    settings s = {.device_name = "as stated",
                  .limits = {.family = &generic_family,
                             .local_bytes = 32768,
                             .max_items = 256,
                             .compute_units = 16,
                             .has_fp64 = true,
                             .max_cluster_groups = MAX_CLUSTER_GROUPS,
                             .dialect = &portable_opencl_dialect}};
    read_options(&s, argc, argv);
    arena memory = {0};
    fft_status status = arena_run(&memory, parse_words, &s);
    arena_free(&memory);
    require(status);

    if (!s.limits_are_stated) {
        const device_info *device;
        if (device_find(&device, vocabularies[s.driver].driver, s.device, FFT_F32) != FFT_OK)
            quit(EXIT_FAILURE, "%s (--family plans without a device)", error_message());
        s.device_name = device->name;
        s.limits = device->limits;
    }
    schedule plan;
    require(schedule_make(&plan, &s.wanted, &s.limits, &s.options));
    print_plan(stdout, &s, &plan);
    if (s.folder)
        write_folder(&s, &plan);
    for (int i = 0; i < plan.launch_count && !s.plan_only && !s.folder; i++)
        printf("\n/* The kernel of launch %d. */\n%s", i + 1, plan.launches[i].source);
    schedule_free(&plan);
    convolution_free(s.wanted.convolution);
    return finish_output(EXIT_SUCCESS);
}
