/* Verifies a convolution: direct sums in long double for a sample of its outputs, and no poison left. */
#include "libfft/base/integer.h"
#include "libfft/problem/convolution.h"
#include "measurements/bench/convolutions.h"

#include <complex.h>
#include <math.h>

enum { MOST_SAMPLES = 4096, LEAST_SAMPLES = 16, MOST_TERMS = 1 << 23 };

/* The index of an element's part among the scalars of a span; a split side's second array follows its first.
 */
static int64_t scalar_index(const array *a, scalar_span span, int64_t element, int part)
{
    if (a->format.is_real || a->format.layout == FFT_SPLIT)
        return element - span.first + part * span.count;
    int64_t block = INT64_C(1) << a->format.planar_level;
    return element + (element & -block) + part * block - span.first;
}

typedef struct {
    const problem *p;
    array in, out;
    scalar_span in_span, out_span;
    data_sequence data;
    const void *result;
    int64_t k[MAX_CONVOLVED_AXES];
} verifier;

static long double complex direct_sum(const verifier *v, int i, int64_t tap, int64_t element)
{
    const convolution *c = v->p->convolution;
    if (i == v->p->rank) {
        double re = data_scalar(&v->data, scalar_index(&v->in, v->in_span, element, 0));
        double im =
            v->in.format.is_real ? 0 : data_scalar(&v->data, scalar_index(&v->in, v->in_span, element, 1));
        return (re + im * (long double complex)I) * (c->filter[2 * tap] + c->filter[2 * tap + 1] * I);
    }
    long double complex sum = 0;
    int64_t n = v->p->axes[i].n, taps = c->axes[i].filter_extent;
    for (int64_t j = 0; j < taps; j++) {
        int64_t index = v->k[i] + c->axes[i].offset - j;
        if (c->is_circular || (index >= 0 && index < n))
            sum +=
                direct_sum(v, i + 1, tap * taps + j, element + floor_mod(index, n) * v->p->axes[i].in_stride);
    }
    return sum;
}

static double result_scalar(const verifier *v, int64_t index)
{
    return v->p->precision == FFT_F64 ? ((const double *)v->result)[index]
                                      : ((const float *)v->result)[index];
}

static void compare_output(verifier *v, int64_t number, long double *difference, long double *norm)
{
    int64_t in_element = 0, out_element = 0;
    for (int i = v->out.rank - 1; i >= 0; number /= v->out.extents[i--]) {
        int64_t index = number % v->out.extents[i];
        out_element += index * v->out.strides[i];
        if (i < v->p->batch_rank)
            in_element += index * v->in.strides[i];
        else
            v->k[i - v->p->batch_rank] = index;
    }
    long double complex exact = direct_sum(v, 0, 0, in_element);
    for (int part = 0; part < (v->out.format.is_real ? 1 : 2); part++) {
        long double wanted = part ? cimagl(exact) : creall(exact);
        *difference +=
            powl(result_scalar(v, scalar_index(&v->out, v->out_span, out_element, part)) - wanted, 2);
        *norm += wanted * wanted;
    }
}

/* The first and last outputs, and random ones. */
static double sampled_error(verifier *v)
{
    int64_t outputs = array_count(&v->out), taps = 1;
    for (int i = 0; i < v->p->rank; i++)
        taps *= v->p->convolution->axes[i].filter_extent;
    long double difference = 0, norm = 0;
    compare_output(v, 0, &difference, &norm);
    compare_output(v, outputs - 1, &difference, &norm);
    for (int64_t i = min64(MOST_SAMPLES, max64(LEAST_SAMPLES, MOST_TERMS / taps)); i > 0; i--)
        compare_output(v, (int64_t)(random_bits((uint64_t)i) % (uint64_t)outputs), &difference, &norm);
    return (double)sqrtl(difference / norm);
}

static bool has_poison(const verifier *v)
{
    int64_t scalars = array_is_dense(&v->out) ? v->out_span.count * array_parts(v->out.format) : 0;
    bool found = false;
    for (int64_t i = 0; i < scalars; i++)
        found |= isnan(result_scalar(v, i));
    return found;
}

fft_status convolution_error(double *error, const job *j)
{
    int parts = array_parts(j->p.out);
    reused_buffer result = {0};
    fft_status status = buffer_reserve(&result, &host_space, NULL, (size_t)parts * j->out_bytes);
    for (int part = 0; part < parts && status == FFT_OK; part++)
        status = j->memory->download(j->on, (char *)result.buffer + (size_t)part * j->out_bytes,
                                     (location){j->out[part].buffer, j->out[part].offset - j->out_lead},
                                     j->out_bytes);
    if (status == FFT_OK) {
        verifier v = {.p = &j->p,
                      .in = problem_input(&j->p),
                      .out = problem_output(&j->p),
                      .data = data_for(&j->p),
                      .result = result.buffer};
        v.in_span = array_span(&v.in);
        v.out_span = array_span(&v.out);
        *error = has_poison(&v) ? NAN : sampled_error(&v);
    }
    buffer_release(&result, &host_space);
    return status;
}
