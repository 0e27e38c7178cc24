/* What the two Poisson solvers share: their options, the exact solution, and the Laplacian of a wave. */
#ifndef EXAMPLES_POISSON_EQUATION_H
#define EXAMPLES_POISSON_EQUATION_H

#include <libfft/fft.h>

struct walls {
    const char *name;
    fft_kind forward, backward;
    int scalars;        /* in one wave's coefficient */
    double fundamental; /* the longest wave's wave number */
};

extern const struct walls periodic, fixed;

struct request {
    const struct walls *walls;
    int64_t grid[3];
    double tolerance;
    const char *device;
};

/* `introduction` opens the text of --help. */
struct request parse_arguments(int argc, char **argv, const char *introduction);

struct point {
    double u, f;
};

struct point exact(const struct request *request, const int64_t cell[3]);

/* What a wave of f is multiplied by, to give that of u. */
double inverse_laplacian(const struct request *request, const int64_t bin[3]);

#endif
