/* The spellings of OpenCL C 1.2, and its two dialects. language.h explains each entry. */
#include "kernels/print/pocl.h"
#include "kernels/print/printer.h"

#include <inttypes.h>

static void print_kernel_head(printer *p, int declared_items, int declared_wave_items)
{
    if (declared_wave_items)
        text_append(
            &p->out,
            "#ifdef "
            "cl_intel_required_subgroup_size\n__attribute__((intel_reqd_sub_group_size(%d)))\n#endif\n",
            declared_wave_items);
    if (declared_items)
        text_append(&p->out, "__attribute__((reqd_work_group_size(%d, 1, 1)))\n", declared_items);
    text_append(&p->out, "%svoid ", p->language->kernel_function);
}

static void print_regions(printer *p, const int64_t region_pairs[MAX_REGIONS])
{
    for (int region = 0; region < MAX_REGIONS && region_pairs[region]; region++)
        text_append(&p->out, "    __local %s tile%d[%" PRId64 "];\n", type_name(p, TYPE_PAIR, false), region,
                    region_pairs[region]);
}

static void print_unaligned_macros(printer *p)
{
    text_append(&p->out,
                "#define LOAD_PAIR(array, i) vload2(0, array + 2 * (long)(i))\n"
                "#define STORE_PAIR(array, i, re, im) vstore2((%s)(re, im), 0, array + 2 * (long)(i))\n",
                type_name(p, TYPE_PAIR, false));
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

static void print_callback_adapters(printer *p, const kernel_spec *kernel)
{
    if (p->dialect->may_be_pocl)
        pocl_print_callback_wrappers(p, kernel);
}

/* In C, a second declaration with other types is an error. */
static void print_type_check(printer *p, const char *result, const char *name, const char *parameters)
{
    text_append(&p->out, "%s %s(%s);\n", result, name, parameters);
}

static const vector_spellings opencl_vectors = {
    .parts = {".even", ".odd"}, .lane = ".s", .print_macros = print_vector_macros};

static const kernel_language opencl_c = {
    .int64 = "long",
    .uint32 = "uint",
    .uint64 = "ulong",
    .int64_suffix = "L",
    .make_pair = {"(float2)", "(double2)"},
    .zero = "0",
    .enable_double = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n",
    .functions = {[FUNCTION_COS_PI] = {"cospi", "cospi"},
                  [FUNCTION_SIN_PI] = {"sinpi", "sinpi"},
                  [FUNCTION_ABSOLUTE] = {"fabs", "fabs"},
                  [FUNCTION_HYPOT] = {"hypot", "hypot"}},
    .bits_of_float = "as_uint",
    .float_of_bits = "as_float",
    .widen_half = "x = vload_half(0, (const half *)&bits);",
    .narrow_half = "vstore_half_rte(x, 0, (half *)&bits);",
    .vectors = &opencl_vectors,

    .global_pointer = "__global ",
    .local_pointer = "__local ",
    .local_variable = "__local ",
    .no_alias = "restrict ",
    .kernel_function = "__kernel ",
    .device_function = "",

    .item = "get_local_id(0)",
    .group = "get_group_id(0)",
    .group_count = "get_num_groups(0)",
    .global_item = "get_global_id(0)",

    .barriers = {[FENCE_LOCAL] = "barrier(CLK_LOCAL_MEM_FENCE)",
                 [FENCE_GLOBAL] = "barrier(CLK_GLOBAL_MEM_FENCE)",
                 [FENCE_BOTH] = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"},
    .atomic_increment = {"atomic_inc(", ")"},
    .global_fence = "mem_fence(CLK_GLOBAL_MEM_FENCE)",
    .ptx_load = "asm",
    .prologue = "",

    .print_kernel_head = print_kernel_head,
    .print_regions = print_regions,
    .print_unaligned_macros = print_unaligned_macros,
    .print_callback_adapters = print_callback_adapters,
    .print_type_check = print_type_check,
};

const kernel_dialect portable_opencl_dialect = {
    .language = &opencl_c, .has_vectors = true, .may_be_pocl = true};

const kernel_dialect intel_cpu_opencl_dialect = {
    .language = &opencl_c, .has_vectors = true, .miscompiles_contractions = true};

const kernel_dialect nvidia_opencl_dialect = {.language = &opencl_c,
                                              .has_vectors = true,
                                              .has_inline_ptx = true,
                                              .takes_register_limit = true,
                                              .tolerates_idle_loads = true,
                                              .is_trusted = true};
