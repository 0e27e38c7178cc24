/* Prints the order in which work-groups go through memory, and the requests that run ahead of them. */
#include "kernels/print/printer.h"

#include "libfft/base/integer.h"

#include <inttypes.h>

void print_group_number(printer *p, const kernel_spec *kernel)
{
    if (kernel->hints.is_reversed)
        text_append(&p->out, "%s - 1 - ", p->language->group_count);
    text_append(&p->out, "%s", p->language->group);
}

/* The instruction wants an address and a size that are multiples of 16 bytes (PTX ISA,
 * "cp.async.bulk.prefetch"). The last slab may be shorter than the pitch, so it is left out. */
void print_read_ahead(printer *p, const kernel_spec *kernel)
{
    enum { GRAIN = 16 };
    const cache_hints *hints = &kernel->hints;
    if (!hints->read_ahead_bytes)
        return;
    int64_t share = round_up(ceil_div(hints->slab_pitch_bytes, kernel->slab_tiles[0]), GRAIN);
    text_append(
        &p->out,
        "#if __CUDA_ARCH__ >= 900\n"
        "%*sconst long long pitch = %" PRId64 ", ahead = slab * pitch + group * %" PRId64 "LL %c %d;\n"
        "%*sif (item == 0 && ahead >= %d && ahead + %" PRId64 " <= (lines - 1) * pitch) {\n"
        "%*s    const unsigned long long from = ((unsigned long long)in + ahead) & -%d;\n"
        "%*s    asm volatile(\"cp.async.bulk.prefetch.L2.global [%%0], %" PRId64 ";\" :: \"l\"(from));\n"
        "%*s}\n"
        "#endif\n",
        p->indent, "", hints->slab_pitch_bytes, share, hints->is_reversed ? '-' : '+',
        hints->read_ahead_bytes, p->indent, "", GRAIN, share, p->indent, "", GRAIN, p->indent, "", share,
        p->indent, "");
}
