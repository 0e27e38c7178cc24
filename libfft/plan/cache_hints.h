/* Decides how a kernel makes the most of the last cache before memory. */
#ifndef LIBFFT_PLAN_CACHE_HINTS_H
#define LIBFFT_PLAN_CACHE_HINTS_H

#include "libfft/plan/planner.h"

/* The kernel's passes must be listed, beginning with `first`. Its order is left to the caller. */
cache_hints choose_cache_hints(const planner *p, const kernel_spec *kernel, const pass *first);

#endif
