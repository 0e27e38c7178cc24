/* Describes a solution in text: the solvers as an indented tree, and the stages of each pass on one line. */
#include "libfft/plan/launches.h"

#include "libfft/base/text.h"

typedef struct {
    text out;
    const launch *next_launch;
    int passes;
} description;

static void describe_inside(text *out, const solution *tree)
{
    if (tree->stage && tree->stage->along == NO_AXIS) {
        text_append(out, "copy");
    } else if (tree->stage) {
        text_append(out, "butterfly %d", stage_radix(tree->stage));
    } else {
        text_append(out, "%s(", tree->solver);
        for (int i = 0; i < tree->part_count; i++) {
            text_append(out, "%s", i ? ", " : "");
            describe_inside(out, tree->parts[i]);
        }
        text_append(out, ")");
    }
}

static void describe_launch(description *d)
{
    const launch *l = d->next_launch++;
    text_append(&d->out, "; %zu groups of %zu items with %zu local bytes%s", l->groups, l->items,
                l->local_bytes, l->wide_indices ? ", 64-bit indices" : "");
}

static void describe_joint_launch(description *d, const joint_launch *joint)
{
    text_append(&d->out, " of %lld slabs, ", (long long)joint->slabs);
    if (joint->demand.cluster_groups) {
        text_append(&d->out, "each in %d groups", joint->demand.cluster_groups);
    } else {
        text_append(&d->out, "%lld apart", (long long)joint->lag);
        d->next_launch++; /* past the one that clears the counters */
    }
    describe_launch(d);
}

static void describe_tree(description *d, const solution *tree, int indent, bool shares_launch)
{
    static const char *const places[] = {[PLACE_INPUT] = "in",
                                         [PLACE_OUTPUT] = "out",
                                         [PLACE_COEFFICIENTS] = "coefficients",
                                         [PLACE_SCRATCH] = "scratch",
                                         [PLACE_CLUSTER] = "cluster"};
    const pass *leaf = tree->pass;
    if (!leaf) {
        text_append(&d->out, "%*s%s", indent, "", tree->solver);
        if (tree->joint)
            describe_joint_launch(d, tree->joint);
        text_append(&d->out, "\n");
        for (int i = 0; i < tree->part_count; i++)
            describe_tree(d, tree->parts[i], indent + 2, shares_launch || tree->joint);
        return;
    }
    text_append(&d->out, "%*spass %d: %s -> %s, %d lines a tile", indent, "", ++d->passes,
                places[pass_storage(leaf, SOURCE)->place], places[pass_storage(leaf, SINK)->place],
                leaf->spec.tile_lines);
    if (leaf->spec.lanes > 1)
        text_append(&d->out, " in vectors of %d", leaf->spec.lanes);
    if (!shares_launch)
        describe_launch(d);
    text_append(&d->out, "\n%*s", indent + 2, "");
    describe_inside(&d->out, tree->parts[0]);
    text_append(&d->out, "\n");
}

const char *describe_solution(arena *memory, const solution *tree, const launch *launches)
{
    description d = {.out = {.memory = memory}, .next_launch = launches};
    describe_tree(&d, tree, 0, false);
    return d.out.chars;
}
