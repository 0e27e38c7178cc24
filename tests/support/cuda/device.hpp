// As much of CUDA C++ as libfft's kernels and the tests' callbacks use, for the host's compiler.
#include "image.h"

extern "C" kernel_interface mock_kernel;

#define __CUDA_ARCH__ 900 // for the text alone: the devices pose as 8.0
#define __global__
#define __device__
#define __forceinline__ inline
#define __noinline__
#define __constant__
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#define __shared__ static // only one block runs at a time, except in clusters, which have no such variables

#define threadIdx mock_kernel.thread
#define blockIdx mock_kernel.block
#define blockDim mock_kernel.block_size
#define gridDim mock_kernel.grid_size
#define __syncthreads() mock_kernel.barrier()
#define __cluster_barrier_arrive() mock_kernel.arrive()
#define __cluster_barrier_wait() mock_kernel.wait()
#define __cluster_map_shared_rank(pointer, rank) mock_kernel.remote(pointer, rank)
#define __threadfence() (void)0

template <class Scalar> struct alignas(2 * sizeof(Scalar)) mock_pair {
    Scalar x, y;
};
using float2 = mock_pair<float>;
using double2 = mock_pair<double>;
using char2 = mock_pair<signed char>;
using uchar2 = mock_pair<unsigned char>;
using short2 = mock_pair<short>;
using ushort2 = mock_pair<unsigned short>;
#define make_float2(x, y) (float2{(float)(x), (float)(y)})
#define make_double2(x, y) (double2{(double)(x), (double)(y)})

static inline int atomicAdd(int *counter, int step)
{
    return (*counter += step) - step;
}

// A GPU ignores a prefetch beyond an array. Here it faults, like a load.
static inline void mock_prefetch(unsigned long long from, long long bytes)
{
    (void)(*(volatile char *)from + *(volatile char *)(from + bytes - 1));
}

template <class A, class B> static auto min(A a, B b)
{
    return a < b ? a : b;
}

template <class A, class B> static auto max(A a, B b)
{
    return a < b ? b : a;
}

template <class To, class From> static To mock_reinterpret(From from)
{
    To to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
}
#define __float_as_uint(x) mock_reinterpret<unsigned, float>(x)
#define __uint_as_float(x) mock_reinterpret<float, unsigned>(x)
#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
#define hypot __builtin_hypot
#define hypotf __builtin_hypotf

#define MOCK_PI 3.14159265358979323846264338327950288L
#define cospi(x) (double)__builtin_cosl(MOCK_PI *(x))
#define sinpi(x) (double)__builtin_sinl(MOCK_PI *(x))
#define cospif(x) (float)cospi(x)
#define sinpif(x) (float)sinpi(x)

// Braces evaluate their list from left to right, which a function's call need not.
template <class... Parameters> struct mock_call {
    mock_call(void (*kernel)(Parameters...), Parameters... values)
    {
        static_assert(((sizeof values == 8) && ...));
        kernel(values...);
    }
};

template <auto kernel, class... Parameters>
constexpr kernel_interface mock_interface(void (*)(Parameters...), unsigned cluster_blocks)
{
    return {[](const unsigned long long *next) {
                mock_call<Parameters...>{kernel, *(Parameters *)next++...};
            },
            sizeof...(Parameters), cluster_blocks};
}
