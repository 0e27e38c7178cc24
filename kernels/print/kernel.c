/* Prints what stands around a kernel's statements: its parameters, which kernels/convention.h describes, and
 * its first declarations. */
#include "kernels/generate.h"
#include "kernels/print/pocl.h"
#include "kernels/print/print.h"

/* Begins a new line of parameters, aligned with the first in OpenCL C. */
#define NEXT_LINE ",\n                       "

typedef struct {
    const char *name;
    bool is_read_only;
    fft_type type;
} array_parameter;

typedef struct {
    int declared_items;      /* the size of a work-group, or 0 if the compiler is not told */
    int declared_wave_items; /* likewise */
    int cluster_groups;      /* as in kernel_spec */
    int array_count;
    array_parameter arrays[MAX_OPERANDS];

    /* The integers after the count of lines. Each arrives in 64 bits as long_NAME, and is copied to a
     * constant NAME of the index type. */
    int integer_count;
    const char *integers[MAX_INTEGERS];
} signature;

static signature signature_of(const kernel_spec *kernel, const pass_graph *passes)
{
    signature s = {.declared_items = kernel->declares_items ? kernel->passes[0]->items : 0,
                   .declared_wave_items = kernel->declared_wave_items,
                   .cluster_groups = kernel->cluster_groups};
    const graph *g = passes->graph;
    int coefficient_count = 0;
    for (const pass_graph *pass = passes; pass < passes + kernel->pass_count; pass++) {
        for (const memory_array *a = pass->globals; a < pass->globals + GLOBAL_ARRAY_COUNT; a++)
            if (pass->has_global[a - pass->globals])
                s.arrays[s.array_count++] = (array_parameter){array_name(a), a->role < ARRAY_OUT, a->type};
        for (int i = coefficient_arrays_of(pass->spec).count; i > 0; i--) {
            text name = {.memory = g->memory};
            text_append(&name, COEFFICIENTS_NAME "%d", ++coefficient_count);
            s.arrays[s.array_count++] = (array_parameter){.name = name.chars, .is_read_only = true};
        }
    }
    if (kernel->user_source)
        s.arrays[s.array_count++] = (array_parameter){.name = "user"};
    if (is_pipeline(kernel))
        s.arrays[s.array_count++] = (array_parameter){.name = "counters"};

    for (int k = 0; g->arguments && k < g->arguments->numbers.count; k++) {
        text name = {.memory = g->memory};
        text_append(&name, "shape%d", k);
        s.integers[s.integer_count++] = name.chars;
    }
    if (g->uses_chunk_start)
        s.integers[s.integer_count++] = "chunk_start";
    return s;
}

static void print_signature(printer *p, const signature *s)
{
    const kernel_language *language = p->language;
    language->print_kernel_head(p, s->declared_items, s->declared_wave_items);
    if (s->cluster_groups)
        text_append(&p->out, "%s(%d, 1, 1) ", language->clusters->size, s->cluster_groups);
    text_append(&p->out, KERNEL_NAME "(");
    for (const array_parameter *a = s->arrays; a < s->arrays + s->array_count; a++)
        text_append(&p->out, "%s%s%s *%s, %s %s_offset" NEXT_LINE, language->global_pointer,
                    a->is_read_only ? "const " : "", stored_type_name(p, a->type), a->name, language->int64,
                    a->name);
    text_append(&p->out, "%sconst %s *%stables, %s line_count", language->global_pointer,
                type_name(p, TYPE_PAIR, false), language->no_alias, language->int64);
    for (int i = 0; i < s->integer_count; i++)
        text_append(&p->out, NEXT_LINE "%s long_%s", language->int64, s->integers[i]);
    text_append(&p->out, ")\n");
}

static void print_opening(printer *p, const signature *s, const int64_t region_pairs[MAX_REGIONS])
{
    const char *index = type_name(p, TYPE_INDEX, false);
    print_signature(p, s);
    text_append(&p->out, "{\n%s", p->language->prologue);
    p->language->print_regions(p, region_pairs);
    text_append(&p->out,
                "    const %s item = %s, lines = line_count;\n"
                "    if (lines == 0)\n"
                "        return;\n",
                index, p->language->item);
    for (const array_parameter *a = s->arrays; a < s->arrays + s->array_count; a++)
        text_append(&p->out, "    %s += %s_offset;\n", a->name, a->name);
    for (int i = 0; i < s->integer_count; i++)
        text_append(&p->out, "    const %s %s = long_%s;\n", index, s->integers[i], s->integers[i]);
}

const char *print_kernel(const kernel_spec *kernel, const pass_graph *passes,
                         const int64_t region_pairs[MAX_REGIONS])
{
    printer p = printer_for(passes->graph->memory, kernel->dialect, kernel->passes[0]->precision);
    p.is_wide = kernel->wide_indices;
    p.lanes = kernel->passes[0]->lanes;

    print_preamble(&p, kernel->user_source);
    if (kernel->user_source)
        p.language->print_callback_adapters(&p, kernel);
    print_access_macros(&p, kernel);
    print_conversions(&p, kernel);
    if (kernel->cluster_groups)
        text_append(&p.out, "%s", p.language->clusters->definitions);
    text_append(&p.out, "\n");
    signature s = signature_of(kernel, passes);
    print_opening(&p, &s, region_pairs);
    if (is_pipeline(kernel)) {
        print_pipeline(&p, kernel, passes);
    } else if (kernel->cluster_groups) {
        print_cluster(&p, kernel, passes);
    } else {
        text_append(&p.out, "    const %s group = ", type_name(&p, TYPE_INDEX, false));
        print_group_number(&p, kernel);
        text_append(&p.out, ";\n");
        print_statements(&p, passes->graph);
        if (region_pairs[0] && p.dialect->may_be_pocl)
            pocl_print_closing_barrier(&p);
    }
    text_append(&p.out, "}\n");
    return p.out.chars;
}

const char *generate_clearing_kernel(arena *memory, const kernel_dialect *dialect, fft_precision precision)
{
    printer p = printer_for(memory, dialect, precision);
    print_preamble(&p, NULL);
    print_opening(&p, &(signature){.array_count = 1, .arrays = {{.name = "counters"}}},
                  (int64_t[MAX_REGIONS]){0});
    text_append(&p.out,
                "    if (%s < lines)\n"
                "        ((%sint *)counters)[%d * %s] = 0;\n"
                "}\n",
                p.language->global_item, p.language->global_pointer, COUNTER_INTS, p.language->global_item);
    return p.out.chars;
}

/* The user's source comes first, so that a build log counts its lines as the user does. A #line directive
 * would not do, because NVIDIA's OpenCL compiler ignores it. */
void print_preamble(printer *p, const char *user_source)
{
    if (user_source)
        text_append(&p->out, "%s\n\n", user_source);
    if (p->is_double)
        text_append(&p->out, "%s", p->language->enable_double);
    if (p->dialect->miscompiles_contractions)
        text_append(&p->out, "#pragma OPENCL FP_CONTRACT OFF\n");
}
