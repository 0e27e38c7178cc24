/* The spellings that differ between kernel languages. The rest of the printer writes only the plain C that
 * all of them share, and takes everything else from this table. */
#ifndef KERNELS_PRINT_LANGUAGE_H
#define KERNELS_PRINT_LANGUAGE_H

#include "kernels/local_memory.h"
#include "kernels/spec.h"

struct printer;

/* The memory in which a barrier orders the accesses of a work-group. */
typedef enum { FENCE_LOCAL, FENCE_GLOBAL, FENCE_BOTH, FENCE_COUNT } barrier_fence;

typedef struct {
    const char *parts[2]; /* what follows a vector of pairs to select its real or its imaginary parts */
    const char *lane;     /* what stands between a vector and the number of one of its lanes */

    /* Defines LOAD_REALS, STORE_REALS, LOAD_PAIRS and STORE_PAIRS, which move a value for each lane, and
     * TABLE_SCALARS, which is the tables as an array of reals. */
    void (*print_macros)(struct printer *p);
} vector_spellings;

typedef struct {
    const char *size;          /* an attribute of a kernel, which takes the number of work-groups */
    const char *arrive, *wait; /* the halves of a barrier, which release and acquire */
    const char *offer;         /* an arrival that releases only the work-group's own local memory */
    const char *remote;        /* a function: where a pointer to local memory leads in another work-group */
    const char *definitions;   /* what these need before the kernel */
} cluster_spellings;

/* make_pair and each of the functions have two spellings: for single precision, and for double. */
typedef struct kernel_language {
    /* Types and values. */
    const char *int64, *uint32, *uint64;
    const char *int64_suffix;  /* of a literal */
    const char *make_pair[2];  /* what precedes "(re, im)" */
    const char *zero;          /* initialises a real or a pair */
    const char *enable_double; /* whole lines, which precede the first use of `double` */
    const char *functions[FUNCTION_COUNT][2];
    const char *bits_of_float, *float_of_bits; /* functions that reinterpret 32 bits */

    /* Statements that set the float x from the 16 bits of a half, and those bits from x, rounded to the
     * nearest. */
    const char *widen_half, *narrow_half;
    const vector_spellings *vectors; /* NULL if the language has none */

    /* Qualifiers. Each ends with a space, unless it is empty. */
    const char *global_pointer, *local_pointer; /* of what a pointer points to */
    const char *local_variable;                 /* of a variable that the work-group shares */
    const char *no_alias;                       /* of a pointer that is the only way to its array */
    const char *kernel_function;                /* of a function that the host launches */
    const char *device_function;                /* of a function that a kernel calls */

    /* Expressions for the number of the work-item in its group, of the group, and of the work-item in the
     * whole launch; and for how many groups there are. */
    const char *item, *group, *global_item, *group_count;

    /* Synchronisation. */
    const char *barriers[FENCE_COUNT];
    const char *atomic_increment[2];   /* before and after a pointer to a volatile int; gives the old value */
    const char *global_fence;          /* the strongest that there is without inline PTX */
    const char *ptx_load;              /* the keywords that begin a load in inline PTX */
    const cluster_spellings *clusters; /* NULL if the language has none */
    const char *prologue;              /* whole lines, which every kernel runs first */

    /* Prints what precedes the kernel's name. The compiler is told that a work-group has `declared_items`
     * work-items, in waves of `declared_wave_items`. Either may be 0, which says nothing. */
    void (*print_kernel_head)(struct printer *p, int declared_items, int declared_wave_items);

    /* Declares tile0, tile1 and so on: an array of pairs in local memory for each region that has a size. */
    void (*print_regions)(struct printer *p, const int64_t region_pairs[MAX_REGIONS]);

    /* Defines LOAD_PAIR and STORE_PAIR for arrays that are aligned only as their scalars are. */
    void (*print_unaligned_macros)(struct printer *p);

    /* Prints whatever must stand between the user's callbacks and a kernel that calls them. */
    void (*print_callback_adapters)(struct printer *p, const kernel_spec *kernel);

    /* Prints a line that compiles only if the function `name` has exactly this result and these
     * parameters. */
    void (*print_type_check)(struct printer *p, const char *result, const char *name, const char *parameters);
} kernel_language;

#endif
