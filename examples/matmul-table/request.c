/* Reads matmul-table's options. */
#include "examples/matmul-table/request.h"

#include "examples/matmul-table/search.h"
#include "examples/support/options.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SEARCH_SECONDS = 86400 };

static const char usage[] =
    "Usage: matmul-table [OPTION]...\n"
    "Times single-precision products (M x K)(K x N) on an OpenCL device: by CLBlast, by cuBLAS where\n"
    "it is found, by our default kernel, and by ours after a beam search over tilings. Checks each\n"
    "against GSL's BLAS, and prints a Markdown table.\n"
    "\n"
    "  -s, --sizes LIST      up to 8 rising sizes to 4096 for M, K and N (default: 1,4,16,64,256,2048)\n"
    "  -M LIST, -K LIST, -N LIST  the same for one of them\n"
    "  -t, --search-time S   whole seconds of trials, shared among all shapes (default: 15)\n"
    "  -b, --beam N          how many tilings the search keeps, at most 16 (default: 3)\n"
    "      --tile MxKxN      the default kernel's tile, at most 8x4x16 (default: 4x4x4)\n"
    "      --group MxKxN     its work-group, of at most 256 items (default: 8x1x8)\n"
    "      --no-libraries    time only our kernels\n"
    "  -j, --json FILE       also write the results to FILE\n"
    "  -d, --device DEVICE   an OpenCL device's index, or part of its name\n"
    "                        (default: $LIBFFT_DEVICE, else the best)\n"
    "  -h, --help            print this text\n";

static struct sizes parse_sizes(const char *option, char *list)
{
    struct sizes sizes = {0};
    for (int previous = 0; list; previous = sizes.values[sizes.count++]) {
        int size = parse_count(option, strsep(&list, ","), 1, MAX_SIZE);
        if (sizes.count == MAX_SIZES || size <= previous)
            errx(EXIT_USAGE, "%s takes at most %d sizes, each larger than the last", option, MAX_SIZES);
        sizes.values[sizes.count] = size;
    }
    return sizes;
}

static void parse_extents(const char *option, const char *text, const int most[AXES], int extents[AXES])
{
    int64_t lengths[AXES];
    parse_grid(option, text, AXES, lengths);
    for (int axis = 0; axis < AXES; axis++) {
        if (lengths[axis] > most[axis] || __builtin_popcountll(lengths[axis]) != 1)
            errx(EXIT_USAGE, "%s takes powers of two up to %dx%dx%d, not '%s'", option, most[M], most[K],
                 most[N], text);
        extents[axis] = (int)lengths[axis];
    }
}

struct request parse_arguments(int argc, char **argv)
{
    static const struct option options[] = {
        {"sizes", required_argument, NULL, 's'}, {"search-time", required_argument, NULL, 't'},
        {"beam", required_argument, NULL, 'b'},  {"tile", required_argument, NULL, 'T'},
        {"group", required_argument, NULL, 'G'}, {"no-libraries", no_argument, NULL, 'L'},
        {"json", required_argument, NULL, 'j'},  {"device", required_argument, NULL, 'd'},
        {"help", no_argument, NULL, 'h'},        {0}};
    static const int largest_group[AXES] = {MAX_GROUP, MAX_GROUP, MAX_GROUP};
    struct sizes common = {6, {1, 4, 16, 64, 256, 2048}};
    struct request request = {.default_tiling = {.tile = {4, 4, 4}, .group = {8, 1, 8}},
                              .search_seconds = 15,
                              .beam_width = 3,
                              .has_libraries = true};
    for (int option; (option = getopt_long(argc, argv, "s:M:K:N:t:b:j:d:h", options, NULL)) != -1;) {
        switch (option) {
        case 's': common = parse_sizes("--sizes", optarg); break;
        case 'M': request.sizes[M] = parse_sizes("-M", optarg); break;
        case 'K': request.sizes[K] = parse_sizes("-K", optarg); break;
        case 'N': request.sizes[N] = parse_sizes("-N", optarg); break;
        case 't': request.search_seconds = parse_count("--search-time", optarg, 0, MAX_SEARCH_SECONDS); break;
        case 'b': request.beam_width = parse_count("--beam", optarg, 1, MAX_BEAM); break;
        case 'T': parse_extents("--tile", optarg, largest_tile, request.default_tiling.tile); break;
        case 'G': parse_extents("--group", optarg, largest_group, request.default_tiling.group); break;
        case 'L': request.has_libraries = false; break;
        case 'j': request.json = optarg; break;
        case 'd': request.device = optarg; break;
        default: help_or_refuse(option, usage);
        }
    }
    refuse_operands(argc, argv);
    if (volume(request.default_tiling.group) > MAX_GROUP)
        errx(EXIT_USAGE, "--group takes at most %d items in all", MAX_GROUP);
    for (int axis = 0; axis < AXES; axis++)
        if (request.sizes[axis].count == 0)
            request.sizes[axis] = common;
    return request;
}
