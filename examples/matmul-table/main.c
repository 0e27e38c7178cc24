/* Times matrix products of many shapes: by libraries, by our default kernel, and by ours after a search. */
#include "examples/matmul-table/request.h"
#include "examples/matmul-table/search.h"
#include "examples/matmul-table/table.h"
#include "examples/support/results.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct contest {
    struct request request;
    struct reference reference;
    float *scratch;
    struct opencl_site site;
    struct kernels kernels;
    struct search search;
    struct contender *libraries[MAX_LIBRARIES];
    int library_count, wrong_count;
    struct table table;
};

static void add_library(struct contest *contest, struct contender *library)
{
    if (library) {
        contest->libraries[contest->library_count++] = library;
        contest->table.names[contest->table.entrant_count++] = library->name;
    }
}

/* N changes fastest, then K. */
static void list_shapes(struct table *table, const struct sizes sizes[AXES])
{
    for (int m = 0; m < sizes[M].count; m++)
        for (int k = 0; k < sizes[K].count; k++)
            for (int n = 0; n < sizes[N].count; n++)
                table->rows[table->row_count++].shape =
                    (struct shape){{sizes[M].values[m], sizes[K].values[k], sizes[N].values[n]}};
}

static struct contest *contest_open(struct request request, const struct device *device)
{
    struct contest *contest = allocate(sizeof *contest);
    contest->request = request;
    contest->reference = reference_make(request.sizes);
    struct shape largest = contest->reference.largest;
    contest->scratch =
        allocate(bytes_of(largest, MATRIX_A) + bytes_of(largest, MATRIX_B) + bytes_of(largest, MATRIX_C));
    contest->site = opencl_site_open(device, largest);
    contest->kernels = kernels_open(&contest->site);
    contest->search = (struct search){.kernels = &contest->kernels, .beam_width = request.beam_width};
    if (request.has_libraries) {
        add_library(contest, clblast_open(&contest->site));
#ifdef HAVE_CUBLAS
        add_library(contest, cublas_open(device->name, largest));
#endif
    }
    contest->table.names[contest->table.entrant_count++] = "default";
    contest->table.names[contest->table.entrant_count++] = "searched";
    list_shapes(&contest->table, request.sizes);
    return contest;
}

static void contest_close(struct contest *contest)
{
    for (int i = 0; i < contest->library_count; i++)
        contest->libraries[i]->close(contest->libraries[i]);
    contest->kernels.contender.close(&contest->kernels.contender);
    opencl_site_close(&contest->site);
    free(contest->scratch);
    reference_free(&contest->reference);
    free(contest);
}

/* A larger shape has more to gain and slower trials, but must not starve the many small ones. */
static double weight(struct shape shape)
{
    return pow((double)shape.size[M] * shape.size[K] * shape.size[N], 1.0 / 6);
}

/* Starts from the default, and from the winners of the shapes that are one size smaller along one axis. */
static struct tiling find_best(struct contest *contest, int index)
{
    const struct table *table = &contest->table;
    struct tiling seeds[1 + AXES] = {contest->request.default_tiling};
    int count = 1;
    for (int axis = N, stride = 1; axis >= M; stride *= contest->request.sizes[axis--].count)
        if (index / stride % contest->request.sizes[axis].count > 0)
            seeds[count++] = table->rows[index - stride].best;

    double total_weight = 0;
    for (int i = 0; i < table->row_count; i++)
        total_weight += weight(table->rows[i].shape);
    struct shape shape = table->rows[index].shape;
    contest->search.credit_ms += 1e3 * contest->request.search_seconds * weight(shape) / total_weight;
    return search_tiling(&contest->search, shape, seeds, count);
}

static void fill_cell(struct contest *contest, struct row *row, int entrant, struct contender *contender)
{
    if (!contender)
        errx(EXIT_FAILURE, "this device cannot run the default tiling; choose a smaller --group or --tile");
    row->cells[entrant] = measure(contender, &contest->reference, row->shape, contest->scratch);
    contest->wrong_count += isnan(row->cells[entrant].us) != 0;
}

static void fill_row(struct contest *contest, int index)
{
    struct row *row = &contest->table.rows[index];
    const struct site *shared = &contest->site.site;
    load_inputs(shared, &contest->reference, row->shape, contest->scratch);
    int entrant = 0;
    for (; entrant < contest->library_count; entrant++) {
        struct contender *library = contest->libraries[entrant];
        if (library->site != shared)
            load_inputs(library->site, &contest->reference, row->shape, contest->scratch);
        fill_cell(contest, row, entrant, library);
    }
    struct tiling usual = tiling_fit(contest->request.default_tiling, row->shape);
    fill_cell(contest, row, entrant++, kernels_choose(&contest->kernels, usual, row->shape));
    /* The winner is timed afresh, since its time in the search includes its luck. */
    row->best = find_best(contest, index);
    fill_cell(contest, row, entrant, kernels_choose(&contest->kernels, row->best, row->shape));
}

/* The output is Markdown, in which the name must stay text. */
static void print_device(const char *name)
{
    printf("Device: ");
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        printf("%s%c", strchr("\\`*_[]<>|&$~", *c) ? "\\" : "", *c < ' ' ? ' ' : *c < 0x80 ? *c : '?');
    printf("\n\n");
}

int main(int argc, char **argv)
{
    struct request request = parse_arguments(argc, argv);
    results_check(request.json);
    struct device device = device_open(request.device);
    print_device(device.name);
    struct contest *contest = contest_open(request, &device);
    const struct table *table = &contest->table;

    print_heading(table);
    for (int index = 0; index < table->row_count; index++) {
        fill_row(contest, index);
        print_row(table, &table->rows[index]);
    }
    int wrong_count = contest->wrong_count;
    if (wrong_count == 0) {
        print_summary(table);
        printf(
            "\nEvery product is within %g of GSL's. The search had %d s and a beam of %d; trials made: %ld.\n"
            "Kernels built: %d, in %.1f s.\n",
            TOLERANCE, request.search_seconds, request.beam_width, contest->search.trial_count,
            contest->kernels.built_count, contest->kernels.build_ms / 1e3);
        results_write(request.json, "matmul-table", &device, table_json(table));
    }
    contest_close(contest);
    device_close(&device);
    if (wrong_count > 0)
        errx(EXIT_FAILURE, "the result is wrong: it strays from GSL's in %d of the cells", wrong_count);
    return EXIT_SUCCESS;
}
