/* Prints the macros through which a kernel loads and stores in global memory. They keep the statements short,
 * and let one text serve both aligned and unaligned arrays.
 *
 * LOAD_PAIR and STORE_PAIR move one complex number. The macros that end in S move a vector. Those that begin
 * with STREAM_ are for data that a pipeline touches only once, and that should not push its intermediates out
 * of the cache. Those that begin with WIDE_ have the cache fetch the bytes around an element too. */
#include "kernels/print/pocl.h"
#include "kernels/print/printer.h"

#include <stdio.h>

const char *manner_prefix(access_manner manner)
{
    return (const char *[]){
        [MANNER_PLAIN] = "", [MANNER_TRANSIENT] = "STREAM_", [MANNER_WIDENED] = "WIDE_"}[manner];
}

/* Defines the function `stem`_load, or `stem`_load_pair, as PTX's ld.global with that qualifier. */
static void print_load_function(printer *p, value_type type, const char *stem, const char *keywords,
                                const char *qualifier)
{
    const char *name = type_name(p, type, false), *ptx_type = p->is_double ? "f64" : "f32";
    char constraint = p->is_double ? 'd' : 'f';
    text_append(&p->out, "%sinline %s %s_load%s(%sconst %s *from)\n{\n    %s x;\n    %s(\"ld.global.%s",
                p->language->device_function, name, stem, type == TYPE_PAIR ? "_pair" : "",
                p->language->global_pointer, name, name, keywords, qualifier);
    if (type == TYPE_PAIR)
        text_append(&p->out, ".v2.%s {%%0, %%1}, [%%2];\" : \"=%c\"(x.x), \"=%c\"(x.y)", ptx_type, constraint,
                    constraint);
    else
        text_append(&p->out, ".%s %%0, [%%1];\" : \"=%c\"(x)", ptx_type, constraint);
    text_append(&p->out, " : \"l\"(from));\n    return x;\n}\n");
}

/* The loads are volatile, so that they stay before a barrier. */
static void print_widened_loads(printer *p, int bytes)
{
    char qualifier[32];
    snprintf(qualifier, sizeof qualifier, "L2::%dB", bytes);
    print_load_function(p, TYPE_REAL, "wide", "asm volatile", qualifier);
    print_load_function(p, TYPE_PAIR, "wide", "asm volatile", qualifier);
    text_append(&p->out,
                "#define WIDE_LOAD_REAL(array, i) wide_load(array + (i))\n"
                "#ifdef " UNALIGNED_MACRO "\n"
                "#define WIDE_LOAD_PAIR LOAD_PAIR\n"
                "#else\n"
                "#define WIDE_LOAD_PAIR(array, i) wide_load_pair((%sconst %s *)array + (i))\n"
                "#endif\n",
                p->language->global_pointer, type_name(p, TYPE_PAIR, false));
}

/* Defines a load and a store of `type` with PTX's cache operator .cs, which marks the cache line as the first
 * to be evicted. */
static void print_transient_functions(printer *p, value_type type)
{
    const kernel_language *language = p->language;
    const char *name = type_name(p, type, false), *suffix = type == TYPE_PAIR ? "_pair" : "";
    const char *ptx_type = p->is_double ? "f64" : "f32";
    char constraint = p->is_double ? 'd' : 'f';
    print_load_function(p, type, "stream", language->ptx_load, "cs");
    text_append(&p->out, "%sinline void stream_store%s(%s%s *to, %s x)\n{\n    asm volatile",
                language->device_function, suffix, language->global_pointer, name, name);
    if (type == TYPE_PAIR)
        text_append(&p->out,
                    "(\"st.global.cs.v2.%s [%%0], {%%1, %%2};\" :: \"l\"(to), \"%c\"(x.x), \"%c\"(x.y));\n",
                    ptx_type, constraint, constraint);
    else
        text_append(&p->out, "(\"st.global.cs.%s [%%0], %%1;\" :: \"l\"(to), \"%c\"(x));\n", ptx_type,
                    constraint);
    text_append(&p->out, "}\n");
}

static void print_aligned_macros(printer *p, bool has_transients)
{
    const char *global = p->language->global_pointer, *pair = type_name(p, TYPE_PAIR, false);
    const char *make_pair = p->language->make_pair[p->is_double];
    text_append(&p->out,
                "#define LOAD_PAIR(array, i) ((%sconst %s *)array)[i]\n"
                "#define STORE_PAIR(array, i, re, im) ((%s%s *)array)[i] = %s(re, im)\n",
                global, pair, global, pair, make_pair);
    if (has_transients)
        text_append(&p->out,
                    "#define STREAM_LOAD_PAIR(array, i) stream_load_pair((%sconst %s *)array + (i))\n"
                    "#define STREAM_STORE_PAIR(array, i, re, im) "
                    "stream_store_pair((%s%s *)array + (i), %s(re, im))\n",
                    global, pair, global, pair, make_pair);
}

void print_access_macros(printer *p, const kernel_spec *kernel)
{
    bool has_transients = has_transient_ends(kernel);
    if (has_transients) {
        print_transient_functions(p, TYPE_REAL);
        print_transient_functions(p, TYPE_PAIR);
        text_append(&p->out, "#define STREAM_LOAD_REAL(array, i) stream_load(array + (i))\n"
                             "#define STREAM_STORE_REAL(array, i, x) stream_store(array + (i), x)\n");
    }

    text_append(&p->out, "#ifdef " UNALIGNED_MACRO "\n");
    p->language->print_unaligned_macros(p);
    if (has_transients)
        text_append(&p->out, "#define STREAM_LOAD_PAIR LOAD_PAIR\n#define STREAM_STORE_PAIR STORE_PAIR\n");
    text_append(&p->out, "#else\n");
    print_aligned_macros(p, has_transients);
    text_append(&p->out, "#endif\n");

    if (kernel->hints.widened_load_bytes)
        print_widened_loads(p, kernel->hints.widened_load_bytes);
    if (p->lanes > 1)
        p->language->vectors->print_macros(p);
    if (p->dialect->may_be_pocl)
        pocl_print_spacer_macro(p);
}
