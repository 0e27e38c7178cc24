/* Reads the options, and refuses now what would otherwise fail after a long render. */
#include "examples/buddhabrot/request.h"

#include "examples/buddhabrot/picture.h"
#include "examples/buddhabrot/replay.h"
#include "examples/support/options.h"
#include "examples/support/output.h"
#include "examples/support/results.h"

#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_SECONDS = 10 };

static const char usage[] =
    "Usage: buddhabrot [OPTION]...\n"
    "Renders the Buddhabrot on an OpenCL device: draws c from [-2,2]^2, iterates z = z^2 + c from z = c,\n"
    "and counts the points of each orbit that first leaves |z| <= 2 at a step i with min <= i < max.\n"
    "\n"
    "What is counted:\n"
    "      --min N, --max N      the band of steps, up to 1000000 (default: 20 and 100)\n"
    "  -b, --bands MIN:MAX,...   one band, or three for red, green and blue\n"
    "  -g, --size WxH            pixels, up to 16384 a side; one number for both (default: 1000)\n"
    "  -v, --view L,R,B,T        the canvas's left, right, bottom and top (default: -2,2,-2,2)\n"
    "      --seed N              which samples are drawn (default: 0)\n"
    "How long (Ctrl-C also ends a run, and keeps its result):\n"
    "  -t, --time SECONDS        or inf (default: 10, or inf with --samples)\n"
    "  -n, --samples N           as in 5000000 or 5e6; with 0 a saved render is only drawn again\n"
    "  -c, --check N             replay the first N on the host (default: 1e6, fewer if max > 100)\n"
    "Files:\n"
    "  -o, --output FILE         a 16-bit .png, .pgm or .ppm (default: buddhabrot.png)\n"
    "      --gamma G             above 1 brightens faint pixels (default: 1)\n"
    "  -s, --state FILE          resume this render if it exists, and save it at the end\n"
    "      --json FILE           write the figures as JSON\n"
    "\n"
    "  -d, --device DEVICE       an OpenCL device's index, or part of its name\n"
    "                            (default: $LIBFFT_DEVICE, else the best)\n"
    "  -h, --help                print this text\n";

/* Takes 5e6 too, but reads plain digits as an integer: a double would round them. */
static uint64_t parse_large(const char *option, const char *text)
{
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    bool is_valid = isdigit((unsigned char)*text) && errno == 0;
    if (is_valid && *end) {
        double real = strtod(text, &end);
        is_valid = !*end && real == floor(real) && real < 0x1p64;
        value = is_valid ? real : 0;
    }
    if (!is_valid)
        errx(EXIT_USAGE, "%s takes a whole number below 2^64, not '%s'", option, text);
    return value;
}

static void parse_bands(char *text, struct settings *settings)
{
    memset(settings->bands, 0, sizeof settings->bands);
    for (settings->band_count = 0; text && settings->band_count < MAX_BANDS; settings->band_count++) {
        char *max = strsep(&text, ","), *min = strsep(&max, ":");
        if (!max)
            errx(EXIT_USAGE, "--bands takes MIN:MAX for each band, not '%s'", min);
        settings->bands[settings->band_count] = (struct band){parse_count("--bands", min, 0, MAX_STEPS),
                                                              parse_count("--bands", max, 0, MAX_STEPS)};
    }
    if (text || settings->band_count == 2)
        errx(EXIT_USAGE, "--bands takes one band or three");
}

static void parse_size(char *text, struct settings *settings)
{
    settings->width = parse_count("--size", strsep(&text, "xX"), 1, MAX_SIDE);
    settings->height = text ? parse_count("--size", text, 1, MAX_SIDE) : settings->width;
}

static void parse_view(const char *text, struct settings *settings)
{
    double *edges[] = {&settings->left, &settings->right, &settings->bottom, &settings->top};
    const char *next = text;
    for (int i = 0; i < 4; i++) {
        char *end;
        *edges[i] = strtod(next, &end) + 0.0; /* -0 and 0 are one setting */
        if (end == next || *end != (i < 3 ? ',' : '\0') || !isfinite(*edges[i]))
            errx(EXIT_USAGE, "--view takes four numbers, LEFT,RIGHT,BOTTOM,TOP, not '%s'", text);
        next = end + 1;
    }
}

static void check_settings(const struct settings *settings)
{
    for (const struct band *band = settings->bands; band < settings->bands + settings->band_count; band++)
        if (band->min >= band->max)
            errx(EXIT_USAGE, "a band's min (%d) must be below its max (%d)", band->min, band->max);
    double columns = columns_per_unit(settings), rows = rows_per_unit(settings);
    if (!isfinite(columns) || columns <= 0 || !isfinite(rows) || rows <= 0)
        errx(EXIT_USAGE, "--view needs left < right and bottom < top, a finite distance apart");
}

static const char *folder_of(const char *path, char copy[PATH_MAX])
{
    snprintf(copy, PATH_MAX, "%s", path);
    return dirname(copy);
}

static bool is_same_node(const char *path, const char *other)
{
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static const char *name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The file need not exist yet. */
static bool is_same_file(const char *path, const char *other)
{
    char folders[2][PATH_MAX];
    return other && (is_same_node(path, other) ||
                     (strcmp(name_of(path), name_of(other)) == 0 &&
                      is_same_node(folder_of(path, folders[0]), folder_of(other, folders[1]))));
}

static void check_files(const struct request *request)
{
    bool is_grey = request->settings.band_count == 1;
    enum picture_format format = picture_format(request->output);
    if (format != PICTURE_PNG && format != (is_grey ? PICTURE_PGM : PICTURE_PPM))
        errx(EXIT_USAGE, "--output must end in .png or %s, unlike '%s'",
             is_grey ? ".pgm for one band" : ".ppm for three bands", request->output);
    output_check(request->output, EXIT_FAILURE);
    results_check(request->json);
    if (!request->state)
        return;
    if (is_same_file(request->state, request->output) || is_same_file(request->state, request->json))
        errx(EXIT_USAGE, "--state needs a file of its own, not '%s'", request->state);
    if (request->samples > 0)
        output_check(request->state, EXIT_FAILURE);
    else if (access(request->state, R_OK) != 0)
        err(EXIT_FAILURE, "cannot read %s", request->state);
}

struct request parse_arguments(int argc, char **argv)
{
    static const struct option options[] = {
        {"min", required_argument, NULL, 'm'},   {"max", required_argument, NULL, 'M'},
        {"bands", required_argument, NULL, 'b'}, {"size", required_argument, NULL, 'g'},
        {"view", required_argument, NULL, 'v'},  {"seed", required_argument, NULL, 'S'},
        {"time", required_argument, NULL, 't'},  {"samples", required_argument, NULL, 'n'},
        {"check", required_argument, NULL, 'c'}, {"output", required_argument, NULL, 'o'},
        {"gamma", required_argument, NULL, 'G'}, {"state", required_argument, NULL, 's'},
        {"json", required_argument, NULL, 'j'},  {"device", required_argument, NULL, 'd'},
        {"help", no_argument, NULL, 'h'},        {0}};
    struct request request = {
        .settings = {.width = 1000, .height = 1000, -2, 2, -2, 2, .band_count = 1, .bands = {{20, 100}}},
        .samples = UINT64_MAX,
        .gamma = 1,
        .output = "buddhabrot.png"};
    struct settings *settings = &request.settings;
    bool given[UCHAR_MAX + 1] = {false};
    for (int option; (option = getopt_long(argc, argv, "b:g:v:t:n:c:o:s:d:h", options, NULL)) != -1;) {
        given[option] = true;
        switch (option) {
        case 'm': settings->bands[0].min = parse_count("--min", optarg, 0, MAX_STEPS); break;
        case 'M': settings->bands[0].max = parse_count("--max", optarg, 1, MAX_STEPS); break;
        case 'b': parse_bands(optarg, settings); break;
        case 'g': parse_size(optarg, settings); break;
        case 'v': parse_view(optarg, settings); break;
        case 'S': settings->seed = parse_large("--seed", optarg); break;
        case 't':
            request.seconds = strcasecmp(optarg, "inf") ? parse_positive("--time", optarg) : INFINITY;
            break;
        case 'n': request.samples = parse_large("--samples", optarg); break;
        case 'c': request.check = parse_large("--check", optarg); break;
        case 'o': request.output = optarg; break;
        case 'G': request.gamma = parse_positive("--gamma", optarg); break;
        case 's': request.state = optarg; break;
        case 'j': request.json = optarg; break;
        case 'd': request.device = optarg; break;
        default: help_or_refuse(option, usage);
        }
    }
    refuse_operands(argc, argv);
    if (given['b'] && (given['m'] || given['M']))
        errx(EXIT_USAGE, "give either --bands, or --min and --max");
    if (given['c'] && request.check == 0)
        errx(EXIT_USAGE, "--check takes at least one sample");
    check_settings(settings);
    check_files(&request);
    if (!given['t'])
        request.seconds = given['n'] ? INFINITY : DEFAULT_SECONDS;
    if (!given['c'])
        request.check = replay_batch(settings);
    return request;
}

/* With the fewest digits that read back the same. */
static void print_exactly(FILE *file, const char *before, double value)
{
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    fprintf(file, "%s%s", before, text);
}

void print_settings(FILE *file, const struct settings *settings)
{
    for (int band = 0; band < settings->band_count; band++)
        fprintf(file, "%s%d:%d", band ? "," : "--bands ", settings->bands[band].min,
                settings->bands[band].max);
    fprintf(file, " --size %dx%d", settings->width, settings->height);
    print_exactly(file, " --view ", settings->left);
    print_exactly(file, ",", settings->right);
    print_exactly(file, ",", settings->bottom);
    print_exactly(file, ",", settings->top);
    fprintf(file, " --seed %" PRIu64 "\n", settings->seed);
}
