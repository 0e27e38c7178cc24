/* Arrays too large for one process to check. The input is an outer product, and so is its transform. */
#include "tests/mpi/support.h"

#include <complex.h>
#include <stdlib.h>

enum { MOST_LENGTH = 1344 };

typedef double complex factors[3][MOST_LENGTH];

static double complex *factor_at(factors f, const fft_mpi_box *box, int axis, int64_t index)
{
    return &f[axis][box->start[axis] + index];
}

/* Fills the box, or gives the relative squared error of what is there. */
static double visit(float complex *data, const fft_mpi_box *box, factors f, bool fills)
{
    double error = 0, norm = 0;
    for (int64_t i = 0; i < box->extent[0]; i++)
        for (int64_t j = 0; j < box->extent[1]; j++) {
            double complex outer = *factor_at(f, box, 0, i) * *factor_at(f, box, 1, j);
            float complex *row = data + i * box->strides[0] + j * box->strides[1];
            for (int64_t k = 0; k < box->extent[2]; k++) {
                double complex wanted = outer * *factor_at(f, box, 2, k);
                if (fills)
                    row[k * box->strides[2]] = (float complex)wanted;
                double complex miss = row[k * box->strides[2]] - wanted;
                error += creal(miss * conj(miss));
                norm += creal(wanted * conj(wanted));
            }
        }
    return norm > 0 ? error / norm : 0;
}

static void check_outer_product(int64_t n0, int64_t n1, int64_t n2)
{
    static factors signal, spectrum;
    job j = {.problem = {.rank = 3, .shape = {n0, n1, n2}, .in_place = true},
             .options.backend = FFT_BACKEND_FFTW};
    unsigned short seed[3] = {1, 2, 3};
    for (int axis = 0; axis < 3; axis++) {
        for (int k = 0; k < MOST_LENGTH; k++)
            signal[axis][k] = erand48(seed) - 0.5 + I * (erand48(seed) - 0.5);
        fft_plan_t *line;
        fft_problem alone = {.rank = 1, .shape = {j.problem.shape[axis]}, .precision = FFT_F64};
        assert_everywhere(fft_plan(&line, &alone, &j.options) == FFT_OK &&
                          fft_execute(line, signal[axis], spectrum[axis]) == FFT_OK);
        fft_destroy(line);
    }

    fft_mpi_box in, out;
    fft_mpi_plan_t *plan;
    assert_everywhere(fft_mpi_boxes(&j.problem, NULL, MPI_COMM_WORLD, &in, &out) == FFT_OK);
    assert_everywhere(job_plan(&plan, &j) == FFT_OK);
    float complex *data = malloc(in.bytes + 1);
    assert_everywhere(data != NULL);
    visit(data, &in, signal, true);
    assert_everywhere(fft_mpi_execute(plan, data, data) == FFT_OK);
    assert_everywhere(visit(data, &out, spectrum, false) <= 3e-7 * 3e-7);
    free(data);
    fft_mpi_destroy(plan);
}

static void an_outer_product_transforms_by_its_factors(void **state)
{
    (void)state;
    check_outer_product(20, 14, 12);
}

static void more_than_2_to_the_31_elements(void **state)
{
    (void)state;
    if (!getenv("FFT_TEST_LARGE"))
        skip();
    check_outer_product(1280, 1280, MOST_LENGTH);
}

int run_large_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_outer_product_transforms_by_its_factors),
        cmocka_unit_test(more_than_2_to_the_31_elements),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
