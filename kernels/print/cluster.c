/* Prints the passes of a cluster, one after the other. kernels/cluster.c explains what they do. */
#include "kernels/print/printer.h"

/* Passes of the same shape compute the same addresses and twiddles. The compiler would keep those of the
 * first in registers for the second, and spill. So each later pass gives its work-items their numbers
 * through a comparison that is always false, which the compiler cannot know. An empty asm statement would not
 * do, as NVIDIA's assembler optimises again. */
void print_cluster(printer *p, const kernel_spec *kernel, const pass_graph *passes)
{
    const char *index = type_name(p, TYPE_INDEX, false);
    text_append(&p->out, "    const %s slab = (", index);
    print_group_number(p, kernel);
    text_append(&p->out, ") / %d, group = %s %% %d;\n    const int first_item = item;\n",
                kernel->cluster_groups, p->language->group, kernel->cluster_groups);
    print_read_ahead(p, kernel);
    p->indent = 8;
    for (int i = 0; i < kernel->pass_count; i++) {
        text_append(&p->out, "    {\n");
        if (i > 0)
            text_append(&p->out, "        const %s item = first_item >> (line_count == -%d);\n", index, i);
        print_statements(p, passes[i].graph);
        text_append(&p->out, "    }\n");
    }
}
