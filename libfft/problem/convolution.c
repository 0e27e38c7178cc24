/* Checks a convolution, and brings every mode, and correlation, to the one form of convolution.h. */
#include "libfft/problem/convolution.h"

#include "libfft/base/integer.h"
#include "libfft/problem/check.h"
#include "libfft/problem/fixed_filter.h"
#include "libfft/problem/fusion_request.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

fft_problem convolution_as_transform(const fft_convolution *request)
{
    fft_problem transform = {.rank = request->rank,
                             .axes = request->axes,
                             .precision = request->precision,
                             .in_place = request->in_place,
                             .in = request->in,
                             .out = request->out,
                             .load = request->load,
                             .store = request->store};
    memcpy(transform.shape, request->shape, sizeof transform.shape);
    return transform;
}

static fft_status check_filter_shape(const fft_convolution *request, const fft_problem *transform)
{
    int convolved = 0;
    int64_t taps = 1;
    bool is_shorter = false, is_longer = false;
    for (int i = 0; i < request->rank; i++) {
        int64_t m = request->filter_shape[i];
        if (!axis_is_transformed(transform, i)) {
            if (m < 0 || (m > 1 && m != request->shape[i] && request->shape[i] != 1))
                return REFUSE(
                    "filter_shape[%d] is %" PRId64 ", but that axis is a batch of %" PRId64
                    ": give 0 there or the batch's extent, and each extent at the index of its axis",
                    i, m, request->shape[i]);
            continue;
        }
        if (m < 1)
            return REFUSE("filter_shape[%d] is %" PRId64 ", but a convolved axis needs at least 1 tap: set "
                          "it, or leave the axis out of axes",
                          i, m);
        convolved++;
        taps = saturating_mul(taps, m);
        is_shorter |= m < request->shape[i];
        is_longer |= m > request->shape[i];
    }
    if (convolved > MAX_CONVOLVED_AXES)
        return FAIL(FFT_ERROR_UNSUPPORTED, "%d axes are convolved, and the limit is %d: name them in axes",
                    convolved, MAX_CONVOLVED_AXES);
    if (taps > INT64_C(1) << MAX_LENGTH_BITS)
        return REFUSE("filter_shape is too large: the limit is 2^%d taps", MAX_LENGTH_BITS);
    if (request->mode == FFT_MODE_VALID && is_shorter && is_longer)
        return REFUSE("FFT_MODE_VALID has no output, as the filter is longer than the input on one axis and "
                      "shorter on another");
    return FFT_OK;
}

struct convolved_axis requested_convolved_axis(const fft_convolution *request, int i)
{
    int64_t n = request->shape[i], m = request->filter_shape[i];
    int64_t length = request->filter_form ? request->filter_form->spectrum_lengths[i] : 0;
    switch (request->mode) {
    case FFT_MODE_FULL: return (struct convolved_axis){n + m - 1, m, 0, length};
    case FFT_MODE_SAME: return (struct convolved_axis){n, m, (m - 1) / 2, length};
    case FFT_MODE_VALID: return (struct convolved_axis){abs64(n - m) + 1, m, min64(n, m) - 1, length};
    case FFT_MODE_CAUSAL: return (struct convolved_axis){n, m, 0, length};
    default: return (struct convolved_axis){n, m, request->correlate ? m - 1 : 0, length};
    }
}

/* The output's extent along a batch, which a bank of filters lengthens. */
static int64_t batch_extent(const fft_convolution *request, int i)
{
    return request->filter_shape[i] > 1 ? request->filter_shape[i] : request->shape[i];
}

fft_status convolution_shape(const fft_convolution *request, int64_t *out_shape)
{
    if (!request)
        return REFUSE("the convolution is NULL");
    if ((unsigned)request->mode > FFT_MODE_CAUSAL)
        return REFUSE("mode is %d: use one of FFT_MODE_CIRCULAR to FFT_MODE_CAUSAL", (int)request->mode);
    fft_problem transform = convolution_as_transform(request);
    fft_status status = check_reserved(request->reserved, COUNT_OF(request->reserved), "fft_convolution");
    if (status == FFT_OK)
        status = check_shape(&transform);
    if (status == FFT_OK)
        status = check_filter_shape(request, &transform);
    for (int i = 0; status == FFT_OK && i < request->rank; i++)
        out_shape[i] = axis_is_transformed(&transform, i) ? requested_convolved_axis(request, i).out_extent
                                                          : batch_extent(request, i);
    return status;
}

static fft_status check_fusions(const fft_problem *transform)
{
    for (side_role side = INPUT_SIDE; side < SIDE_COUNT; side++) {
        const fft_fusion *f = requested_fusion(transform, side);
        if (f->order || !all_are_zero(f->extents, FFT_MAX_RANK) || !all_are_zero(f->starts, FFT_MAX_RANK) ||
            f->frames.hop || f->averaged)
            return REFUSE(
                "%s sets order, extents, starts, frames or averaged, which a convolution does not take: "
                "its mode says what is padded and cropped",
                side == INPUT_SIDE ? "load" : "store");
    }
    return FFT_OK;
}

static fft_status check_filter_form(const fft_convolution *request, const fft_problem *transform)
{
    const fft_filter_form *form = request->filter_form;
    bool is_spectrum = !all_are_zero(form->spectrum_lengths, FFT_MAX_RANK);
    for (int i = 0; is_spectrum && i < FFT_MAX_RANK; i++) {
        int64_t length = form->spectrum_lengths[i];
        if (i >= request->rank || !axis_is_transformed(transform, i)) {
            if (length != 0)
                return REFUSE("filter_form.spectrum_lengths[%d] is set, but that axis is not convolved", i);
        } else if (request->mode == FFT_MODE_CIRCULAR && length != request->shape[i]) {
            return REFUSE("filter_form.spectrum_lengths[%d] is %" PRId64
                          ", but a circular convolution needs its "
                          "own length, %" PRId64,
                          i, length, request->shape[i]);
        } else if (length < request->filter_shape[i] || length > INT64_C(1) << MAX_LENGTH_BITS) {
            return REFUSE("filter_form.spectrum_lengths[%d] is %" PRId64 ": it must be from the %" PRId64
                          " taps up to 2^%d",
                          i, length, request->filter_shape[i], MAX_LENGTH_BITS);
        }
    }
    return check_reserved(form->reserved, COUNT_OF(form->reserved), "fft_filter_form");
}

static array requested_filter(const fft_convolution *request, const fft_problem *transform)
{
    static const fft_filter_form packed_taps;
    const fft_filter_form *form = request->filter_form ? request->filter_form : &packed_taps;
    bool is_spectrum = !all_are_zero(form->spectrum_lengths, FFT_MAX_RANK);
    array filter = {.format = {.is_real = request->real && !is_spectrum},
                    .precision = request->precision,
                    .rank = request->rank};
    bool is_halved = request->real;
    for (int i = request->rank; i-- > 0;) {
        filter.extents[i] = max64(request->filter_shape[i], 1);
        if (!axis_is_transformed(transform, i))
            continue;
        struct convolved_axis along = requested_convolved_axis(request, i);
        filter.extents[i] = stored_filter_extent(&along, is_halved);
        is_halved = false;
    }
    request_coefficient_strides(&filter, form->strides, ~0U);
    return filter;
}

/* Whether the filter changes along some batch. */
static bool has_several_filters(const fft_convolution *request)
{
    fft_problem transform = convolution_as_transform(request);
    for (int i = 0; i < request->rank; i++)
        if (!axis_is_transformed(&transform, i) && request->filter_shape[i] > 1)
            return true;
    return false;
}

/* Whether the request has a single filter of packed taps. */
static bool can_fix_filter(const fft_convolution *request)
{
    const fft_filter_form *form = request->filter_form;
    return !has_several_filters(request) && (!form || (all_are_zero(form->strides, request->rank) &&
                                                       all_are_zero(form->spectrum_lengths, request->rank)));
}

/* Checks all of the request, and fills in `canonical` except for its convolution, which stays NULL. */
static fft_status check_request(problem *canonical, const fft_convolution *request, bool has_filter,
                                requested_arrays *arrays)
{
    int64_t out_shape[FFT_MAX_RANK] = {0};
    fft_status status = convolution_shape(request, out_shape);
    if (status != FFT_OK)
        return status;
    fft_problem transform = convolution_as_transform(request);
    status = check_fields(&transform);
    if (status == FFT_OK)
        status = check_fusions(&transform);
    if (status == FFT_OK)
        status = check_sides(&transform, request->real, request->real);
    if (status == FFT_OK && request->filter_form)
        status = check_filter_form(request, &transform);
    if (status != FFT_OK)
        return status;

    *arrays = (requested_arrays){0};
    request_side(arrays, &transform, INPUT_SIDE, request->shape, request->real);
    request_side(arrays, &transform, OUTPUT_SIDE, out_shape, request->real);
    if (!has_filter || !can_fix_filter(request))
        arrays->coefficients[CALL_FILTER] = requested_filter(request, &transform);
    /* A bank is a batch along which the input is broadcast. */
    for (int i = 0; i < request->rank; i++) {
        if (!axis_is_transformed(&transform, i) && out_shape[i] != request->shape[i]) {
            transform.shape[i] = out_shape[i];
            arrays->sides[INPUT_SIDE].strides[i] = 0;
        }
    }
    return problem_from_arrays(canonical, &transform, arrays);
}

fft_status convolution_sides(const fft_convolution *request, array *in, array *out)
{
    problem unused;
    requested_arrays arrays;
    fft_status status = check_request(&unused, request, true, &arrays);
    if (status == FFT_OK) {
        *in = arrays.sides[INPUT_SIDE];
        *out = arrays.sides[OUTPUT_SIDE];
    }
    return status;
}

/* `c` has been filled in from the request. */
static fft_status leave_filter_to_calls(problem *canonical, convolution c, const void *filter)
{
    for (int i = 0; c.is_circular && i < canonical->rank; i++)
        if (c.axes[i].filter_extent > canonical->axes[i].n)
            return FAIL(FFT_ERROR_UNSUPPORTED,
                        "a circular convolution of length %" PRId64 " has %" PRId64
                        " taps, but only a single filter that is given when planning may be the longer",
                        canonical->axes[i].n, c.axes[i].filter_extent);
    convolution *made = malloc(sizeof *made);
    if (!made)
        return FAIL(FFT_ERROR_MEMORY, "out of host memory while planning");
    *made = c;
    canonical->convolution = made;
    canonical->fusion.coefficients[CALL_FILTER].values = filter;
    return FFT_OK;
}

fft_status problem_from_convolution(problem *canonical, const fft_convolution *request, const void *filter)
{
    requested_arrays arrays;
    fft_status status = check_request(canonical, request, filter != NULL, &arrays);
    if (status != FFT_OK)
        return status;
    if ((uintptr_t)filter % (uintptr_t)scalar_bytes(request->precision) != 0)
        return REFUSE("the filter is misaligned: its address must be a multiple of %d bytes",
                      scalar_bytes(request->precision));

    fft_problem transform = convolution_as_transform(request);
    convolution c = {.is_circular = request->mode == FFT_MODE_CIRCULAR, .correlates = request->correlate};
    for (int i = 0, rank = 0; i < request->rank; i++)
        if (axis_is_transformed(&transform, i))
            c.axes[rank++] = requested_convolved_axis(request, i);
    if (canonical->fusion.coefficients[CALL_FILTER].is_used)
        return leave_filter_to_calls(canonical, c, filter);
    return fix_filter(canonical, c, filter);
}

void convolution_free(const convolution *c)
{
    free((void *)c);
}

size_t convolution_held_bytes(const convolution *c)
{
    if (!c || !c->filter)
        return c ? sizeof *c : 0;
    int64_t taps = 1;
    for (int i = 0; i < MAX_CONVOLVED_AXES; i++)
        taps *= max64(c->axes[i].filter_extent, 1); /* axes past the problem's rank are all zero */
    return sizeof *c + (size_t)taps * 2 * sizeof(double);
}
