/* The macros through which a kernel reaches global memory. */
#include "kernels/print.h"

/* Inline PTX that marks a cache line as the first to be evicted. */
static void print_streaming(printer *p, value_type type)
{
    const char *name = type_name(p, type, false), *suffix = type == TYPE_PAIR ? "_pair" : "";
    const char *ptx_type = p->is_double ? "f64" : "f32";
    char kind = p->is_double ? 'd' : 'f';
    text_append(&p->out, "inline %s stream_load%s(__global const %s *from)\n{\n    %s x;\n", name, suffix,
                name, name);
    if (type == TYPE_PAIR)
        text_append(&p->out,
                    "    asm(\"ld.global.cs.v2.%s {%%0, %%1}, [%%2];\" : \"=%c\"(x.x), \"=%c\"(x.y) : "
                    "\"l\"(from));\n",
                    ptx_type, kind, kind);
    else
        text_append(&p->out, "    asm(\"ld.global.cs.%s %%0, [%%1];\" : \"=%c\"(x) : \"l\"(from));\n",
                    ptx_type, kind);
    text_append(&p->out, "    return x;\n}\ninline void stream_store%s(__global %s *to, %s x)\n{\n", suffix,
                name, name);
    if (type == TYPE_PAIR)
        text_append(&p->out,
                    "    asm volatile(\"st.global.cs.v2.%s [%%0], {%%1, %%2};\" :: \"l\"(to), \"%c\"(x.x), "
                    "\"%c\"(x.y));\n}\n",
                    ptx_type, kind, kind);
    else
        text_append(&p->out,
                    "    asm volatile(\"st.global.cs.%s [%%0], %%1;\" :: \"l\"(to), \"%c\"(x));\n}\n",
                    ptx_type, kind);
}

static void print_vector_macros(printer *p)
{
    const char *vector = type_name(p, TYPE_REAL, true), *pairs = type_name(p, TYPE_PAIR, true);
    text_append(
        &p->out,
        "#define TABLE_SCALARS ((__global const %s *)tables)\n"
        "#define LOAD_REALS(array, i) vload%d(0, array + (i))\n"
        "#define STORE_REALS(array, i, x) vstore%d((%s)(x), 0, array + (i))\n"
        "#define LOAD_PAIRS(array, i) vload%d(0, array + 2 * (long)(i))\n"
        "#define STORE_PAIRS(array, i, re, im) vstore%d(interleave(re, im), 0, array + 2 * (long)(i))\n"
        "inline %s interleave(%s re, %s im)\n{\n    return (%s)(",
        type_name(p, TYPE_REAL, false), p->lanes, p->lanes, vector, 2 * p->lanes, 2 * p->lanes, pairs, vector,
        vector, pairs);
    for (int lane = 0; lane < p->lanes; lane++)
        text_append(&p->out, "%sre.s%d, im.s%d", lane ? ", " : "", lane, lane);
    text_append(&p->out, ");\n}\n");
}

void print_access_macros(printer *p, const kernel_spec *kernel)
{
    const char *pair = type_name(p, TYPE_PAIR, false);
    bool streams = kernel->pass_count > 1 && kernel->is_for_nvidia;
    if (streams) {
        print_streaming(p, TYPE_REAL);
        print_streaming(p, TYPE_PAIR);
        text_append(&p->out, "#define STREAM_LOAD_REAL(array, i) stream_load(array + (i))\n"
                             "#define STREAM_STORE_REAL(array, i, x) stream_store(array + (i), x)\n");
    }
    text_append(&p->out,
                "#ifdef " UNALIGNED_MACRO "\n"
                "#define LOAD_PAIR(array, i) vload2(0, array + 2 * (long)(i))\n"
                "#define STORE_PAIR(array, i, re, im) vstore2((%s)(re, im), 0, array + 2 * (long)(i))\n%s"
                "#else\n"
                "#define LOAD_PAIR(array, i) ((__global const %s *)array)[i]\n"
                "#define STORE_PAIR(array, i, re, im) ((__global %s *)array)[i] = (%s)(re, im)\n",
                pair,
                streams ? "#define STREAM_LOAD_PAIR LOAD_PAIR\n#define STREAM_STORE_PAIR STORE_PAIR\n" : "",
                pair, pair, pair);
    if (streams)
        text_append(&p->out,
                    "#define STREAM_LOAD_PAIR(array, i) stream_load_pair((__global const %s *)array + (i))\n"
                    "#define STREAM_STORE_PAIR(array, i, re, im) stream_store_pair((__global %s *)array + "
                    "(i), (%s)(re, im))\n",
                    pair, pair, pair);
    text_append(&p->out, "#endif\n");
    if (p->lanes > 1)
        print_vector_macros(p);
    /* Where a barrier stands alone between two branches, PoCL 3 and 5 send all work-items the way of one.
     * This discarded load cannot be moved away. An empty asm statement would crash PoCL 5. */
    if (p->is_portable)
        text_append(&p->out, "#ifdef POCL_DEVICE_ADDRESS_BITS\n"
                             "#define SPACER (void)*(volatile __local char *)tile0;\n"
                             "#else\n#define SPACER\n#endif\n");
}
