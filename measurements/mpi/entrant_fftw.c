/* FFTW-MPI, with the effort and threads that libfft is given. It knows only slabs, and says itself where they
 * lie. */
#include "libfft/base/error.h"
#include "measurements/mpi/trial.h"

#include <fftw3-mpi.h>

static void find_boxes(mpi_work *w, const mpi_trial *t)
{
    const problem *p = &t->p;
    int last = p->rank - 1;
    ptrdiff_t shape[MAX_PLAIN_RANK], extents[2], starts[2];
    for (int i = 0; i <= last; i++)
        shape[i] = i == last ? last_extent(p, (element_format){0}, true) : p->axes[i].n;
    ptrdiff_t elements = fftw_mpi_local_size_transposed(p->rank, shape, MPI_COMM_WORLD, &extents[0],
                                                        &starts[0], &extents[1], &starts[1]);
    for (int side = 0; side < 2; side++) {
        fft_mpi_box *box = &w->boxes[side];
        element_format format = side ? p->out : p->in;
        int cut = side ? t->distribution.transposed_out : t->distribution.transposed_in;
        for (int i = 0; i <= last; i++)
            box->extent[i] = i == last ? last_extent(p, format, false) : shape[i];
        box->start[cut] = starts[cut];
        box->extent[cut] = extents[cut];
        int64_t stride = 1;
        for (int place = last; place >= 0; place--) {
            int along = cut && place < 2 ? 1 - place : place;
            box->strides[along] = stride;
            stride *= format.is_real && along == last ? 2 * shape[last] : box->extent[along];
        }
        box->bytes = (size_t)(2 * elements * scalar_bytes(p->precision));
    }
}

/* FFTW's precisions differ only in the prefix of their names. */
#define DEFINE_PLAN(prefix)                                                                                 \
    static void *plan_##prefix(const mpi_trial *t, const ptrdiff_t *n, void *in, void *out, unsigned flags) \
    {                                                                                                       \
        prefix##_init_threads();                                                                            \
        prefix##_mpi_init();                                                                                \
        prefix##_plan_with_nthreads(t->options.threads);                                                    \
        if (t->p.kind == FFT_R2C)                                                                           \
            return prefix##_mpi_plan_dft_r2c(t->p.rank, n, in, out, MPI_COMM_WORLD, flags);                 \
        if (t->p.kind == FFT_C2R)                                                                           \
            return prefix##_mpi_plan_dft_c2r(t->p.rank, n, in, out, MPI_COMM_WORLD, flags);                 \
        return prefix##_mpi_plan_dft(t->p.rank, n, in, out, MPI_COMM_WORLD, t->p.sign, flags);              \
    }

DEFINE_PLAN(fftwf)
DEFINE_PLAN(fftw)

static fft_status plan(mpi_work *w, const mpi_trial *t)
{
    if (t->p.scaling != FFT_SCALE_NONE)
        return FAIL(FFT_ERROR_UNSUPPORTED, "it is timed only unscaled");
    find_boxes(w, t);
    mpi_work_allocate(w, t, t->p.in_place);
    ptrdiff_t shape[MAX_PLAIN_RANK];
    for (int i = 0; i < t->p.rank; i++)
        shape[i] = t->p.axes[i].n;
    unsigned flags = (t->options.effort == FFT_EFFORT_MEASURE ? FFTW_MEASURE : FFTW_ESTIMATE) |
                     (t->distribution.transposed_in ? FFTW_MPI_TRANSPOSED_IN : 0) |
                     (t->distribution.transposed_out ? FFTW_MPI_TRANSPOSED_OUT : 0);
    w->plan =
        (t->p.precision == FFT_F32 ? plan_fftwf : plan_fftw)(t, shape, w->arrays[0], w->arrays[1], flags);
    return w->plan ? FFT_OK : FAIL(FFT_ERROR_UNSUPPORTED, "its planner found no plan");
}

static void run(const mpi_work *w, const mpi_trial *t)
{
    if (t->p.precision == FFT_F32)
        fftwf_execute(w->plan);
    else
        fftw_execute(w->plan);
}

static void destroy(const mpi_work *w, const mpi_trial *t)
{
    if (t->p.precision == FFT_F32)
        fftwf_destroy_plan(w->plan);
    else
        fftw_destroy_plan(w->plan);
}

const mpi_entrant fftw_entrant = {
    .named.name = "fftw-mpi", .is_transform = true, .plan = plan, .run = run, .destroy = destroy};
