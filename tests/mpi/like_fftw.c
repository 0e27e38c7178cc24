/* Slabs against FFTW-MPI's: the same boxes, no more memory, and the same result on the same arrays. */
#include "tests/mpi/support.h"

#include <fftw3-mpi.h>
#include <string.h>

typedef struct {
    ptrdiff_t shape[AXES], elements;
    ptrdiff_t extent[2], start[2]; /* of axis 0, and of axis 1 if transposed */
} fftw_slab;

static bool is_same_slab(const fft_mpi_box *b, const fftw_slab *slab, int cut_axis)
{
    return b->start[cut_axis] == slab->start[cut_axis] && b->extent[cut_axis] == slab->extent[cut_axis] &&
           b->bytes <= (size_t)slab->elements * sizeof(fftw_complex);
}

static fftw_plan plan_with_fftw(const job *j, const ptrdiff_t *shape, void *in, void *out)
{
    unsigned flags = FFTW_ESTIMATE | (j->distribution.transposed_in ? FFTW_MPI_TRANSPOSED_IN : 0) |
                     (j->distribution.transposed_out ? FFTW_MPI_TRANSPOSED_OUT : 0);
    int axes = j->problem.rank;
    switch (j->problem.kind) {
    case FFT_R2C: return fftw_mpi_plan_dft_r2c(axes, shape, in, out, MPI_COMM_WORLD, flags);
    case FFT_C2R: return fftw_mpi_plan_dft_c2r(axes, shape, in, out, MPI_COMM_WORLD, flags);
    default: return fftw_mpi_plan_dft(axes, shape, in, out, MPI_COMM_WORLD, FFTW_FORWARD, flags);
    }
}

/* If FFTW-MPI, given our input's bytes, leaves the right output where our box says, the layouts are one. */
static void check_like_fftw(const job *j)
{
    const fft_problem *p = &j->problem;
    ptrdiff_t shape[AXES] = {p->shape[0], p->shape[1], p->shape[2]};
    fftw_slab slab = {.shape = {shape[0], shape[1], shape[2]}};
    if (p->kind != FFT_C2C)
        slab.shape[p->rank - 1] = shape[p->rank - 1] / 2 + 1;
    slab.elements = fftw_mpi_local_size_many_transposed(
        p->rank, slab.shape, 1, FFTW_MPI_DEFAULT_BLOCK, FFTW_MPI_DEFAULT_BLOCK, MPI_COMM_WORLD,
        &slab.extent[0], &slab.start[0], &slab.extent[1], &slab.start[1]);
    job_arrays ours = job_arrays_make(j), theirs = ours;
    assert_everywhere(is_same_slab(&ours.in_box, &slab, j->distribution.transposed_in) &&
                      is_same_slab(&ours.out_box, &slab, j->distribution.transposed_out));

    theirs.in = (char *)fftw_alloc_complex((size_t)slab.elements);
    theirs.out = p->in_place ? theirs.in : (char *)fftw_alloc_complex((size_t)slab.elements);
    fftw_plan plan = plan_with_fftw(j, shape, theirs.in, theirs.out);
    assert_everywhere(plan != NULL);
    if (ours.in)
        memcpy(theirs.in, ours.in, ours.in_box.bytes);
    fftw_execute(plan);
    fftw_destroy_plan(plan);
    assert_everywhere(job_output_is_right(j, &theirs));
    check_job(j);
    if (!p->in_place)
        fftw_free(theirs.out);
    fftw_free(theirs.in);
    job_arrays_free(&ours);
}

static void slabs_are_those_of_fftw_mpi(void **state)
{
    (void)state;
    fftw_mpi_init();
    for (int axes = 2; axes <= 3; axes++)
        for (fft_kind kind = FFT_C2C; kind <= FFT_C2R; kind++)
            for (int transposed = 0; transposed < 2; transposed++)
                check_like_fftw(&(job){.problem = {.rank = axes,
                                                   .shape = {9, 7, 6},
                                                   .kind = kind,
                                                   .precision = FFT_F64,
                                                   .in_place = kind == FFT_C2C && transposed},
                                       .distribution = {.transposed_in = transposed && kind == FFT_C2R,
                                                        .transposed_out = transposed && kind != FFT_C2R}});
}

int run_fftw_tests(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(slabs_are_those_of_fftw_mpi)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
