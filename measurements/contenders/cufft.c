/* NVIDIA's cuFFT, on the card that the OpenCL device is, with its default work area and stream. */
#include "measurements/contenders/contender.h"

#include "libfft/base/error.h"

#include <CL/cl_ext.h>
#include <cuda_runtime_api.h>
#include <cufft.h>
#include <stdio.h>
#include <string.h>

static bool is_same_card(int cuda_device, cl_device_id opencl)
{
    struct cudaDeviceProp properties;
    cl_uchar uuid[CL_UUID_SIZE_KHR];
    return cudaGetDeviceProperties(&properties, cuda_device) == cudaSuccess &&
           clGetDeviceInfo(opencl, CL_DEVICE_UUID_KHR, sizeof uuid, uuid, NULL) == CL_SUCCESS &&
           memcmp(properties.uuid.bytes, uuid, sizeof uuid) == 0;
}

static fft_status open_card(const rig *on)
{
    cl_uint vendor = 0;
    clGetDeviceInfo(on->device->id, CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, NULL);
    if (vendor != NVIDIA_VENDOR_ID)
        return FAIL(FFT_ERROR_NO_DEVICE, "the OpenCL device is not NVIDIA's");

    int count = 0, card = 0;
    cudaError_t code = cudaGetDeviceCount(&count);
    /* NVIDIA's OpenCL lists the cards that CUDA does, so a lone one needs no identifying. */
    while (count > 1 && card < count && !is_same_card(card, on->device->id))
        card++;
    if (code == cudaSuccess && card == count)
        return FAIL(FFT_ERROR_NO_DEVICE, "none of CUDA's %d devices is the OpenCL device", count);
    if (code == cudaSuccess)
        code = cudaSetDevice(card);
    return code == cudaSuccess ? FFT_OK : FAIL(FFT_ERROR_NO_DEVICE, "CUDA: %s", cudaGetErrorString(code));
}

static fft_status checked(cufftResult code, const char *call)
{
    if (code == CUFFT_SUCCESS)
        return FFT_OK;
    bool is_refusal =
        code == CUFFT_INVALID_SIZE || code == CUFFT_NOT_IMPLEMENTED || code == CUFFT_NOT_SUPPORTED;
    return FAIL(is_refusal ? FFT_ERROR_UNSUPPORTED : FFT_ERROR_DEVICE, "%s gave cuFFT error %d", call,
                (int)code);
}

typedef struct {
    cufftHandle handle;
    bool has_handle;
    cufftType type;
} cufft_plan;

static fft_status plan(void **made, const job *j)
{
    static const cufftType types[][2] = {[FFT_C2C] = {[FFT_F32] = CUFFT_C2C, [FFT_F64] = CUFFT_Z2Z},
                                         [FFT_R2C] = {[FFT_F32] = CUFFT_R2C, [FFT_F64] = CUFFT_D2Z},
                                         [FFT_C2R] = {[FFT_F32] = CUFFT_C2R, [FFT_F64] = CUFFT_Z2D}};
    const problem *p = &j->p;
    if (is_trigonometric(p))
        return FAIL(FFT_ERROR_UNSUPPORTED, "it has no DCT or DST");
    plain_batch plain;
    fft_status status = plain_batch_of(&plain, p);
    if (status == FFT_OK)
        status = plan_allocate(made, sizeof(cufft_plan));
    if (status != FFT_OK)
        return status;

    cufft_plan *cufft = *made;
    cufft->type = types[p->kind][p->precision];
    status = checked(cufftCreate(&cufft->handle), "cufftCreate");
    if (status != FFT_OK)
        return status;
    cufft->has_handle = true;

    long long lengths[MAX_PLAIN_RANK]; /* outermost first, like ours */
    for (int i = 0; i < p->rank; i++)
        lengths[i] = p->axes[i].n;
    /* No embeddings means the basic layout, which is the plain one: padded if it is then run in place. */
    size_t work_bytes;
    return checked(cufftMakePlanMany64(cufft->handle, p->rank, lengths, NULL, 1, plain.in_distance, NULL, 1,
                                       plain.out_distance, cufft->type, plain.batch, &work_bytes),
                   "cufftMakePlanMany64");
}

static cufftResult execute(const cufft_plan *cufft, void *in, void *out, int direction)
{
    switch (cufft->type) {
    case CUFFT_C2C: return cufftExecC2C(cufft->handle, in, out, direction);
    case CUFFT_Z2Z: return cufftExecZ2Z(cufft->handle, in, out, direction);
    case CUFFT_R2C: return cufftExecR2C(cufft->handle, in, out);
    case CUFFT_D2Z: return cufftExecD2Z(cufft->handle, in, out);
    case CUFFT_C2R: return cufftExecC2R(cufft->handle, in, out);
    case CUFFT_Z2D: return cufftExecZ2D(cufft->handle, in, out);
    }
    return CUFFT_INVALID_TYPE;
}

static fft_status run(void *made, const job *j)
{
    int direction = j->p.sign < 0 ? CUFFT_FORWARD : CUFFT_INVERSE;
    return checked(execute(made, location_address(j->in[0]), location_address(j->out[0]), direction),
                   "cufftExec");
}

static void destroy(void *made)
{
    cufft_plan *cufft = made;
    if (cufft->has_handle)
        cufftDestroy(cufft->handle);
    free(cufft);
}

static const char *version(void)
{
    static char text[40];
    int number = 0;
    cufftGetVersion(&number);
    snprintf(text, sizeof text, "%d.%d.%d", number / 1000, number / 100 % 10, number % 100);
    return text;
}

const contender cufft_contender = {.name = "cufft",
                                   .memory = &cuda_space,
                                   .version = version,
                                   .open = open_card,
                                   .plan = plan,
                                   .run = run,
                                   .destroy = destroy};
