/* Our own declarations of CUDA and NVRTC agree with the toolkit's. This is only compiled; see
 * cuda_headers.sh. */
#include "libfft/drivers/cuda/nvrtc.c" /* NOLINT(bugprone-suspicious-include): its constants are private */
#include "tests/support/cuda/api.h"

#if __has_include(<cuda.h>) && __has_include(<nvrtc.h>)
#include <cuda.h>
#include <nvrtc.h>

#define SAME(ours, theirs) _Static_assert((long)(ours) == (long)(theirs), #ours " is not " #theirs)

SAME(CUDA_OK, CUDA_SUCCESS);
#define SAME_ERROR(name) SAME(CUDA_##name, CUDA_ERROR_##name)
SAME_ERROR(OUT_OF_MEMORY);
SAME_ERROR(NO_DEVICE);
SAME_ERROR(INVALID_CONTEXT);
SAME_ERROR(CONTEXT_IS_DESTROYED);
SAME_ERROR(NOT_READY);

#define SAME_ATTRIBUTE(ours, theirs) SAME(CUDA_DEVICE_##ours, CU_DEVICE_ATTRIBUTE_##theirs)
SAME_ATTRIBUTE(MAX_THREADS_PER_BLOCK, MAX_THREADS_PER_BLOCK);
SAME_ATTRIBUTE(MULTIPROCESSOR_COUNT, MULTIPROCESSOR_COUNT);
SAME_ATTRIBUTE(INTEGRATED, INTEGRATED);
SAME_ATTRIBUTE(CAPABILITY_MAJOR, COMPUTE_CAPABILITY_MAJOR);
SAME_ATTRIBUTE(CAPABILITY_MINOR, COMPUTE_CAPABILITY_MINOR);
SAME_ATTRIBUTE(PAGEABLE_MEMORY_ACCESS, PAGEABLE_MEMORY_ACCESS);
SAME_ATTRIBUTE(MAX_SHARED_MEMORY_OPTIN, MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
SAME_ATTRIBUTE(CLUSTER_LAUNCH, CLUSTER_LAUNCH);

SAME(CUDA_FUNCTION_STATIC_SHARED_BYTES, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
SAME(CUDA_FUNCTION_MAX_DYNAMIC_SHARED_BYTES, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
SAME(CUDA_FUNCTION_LOCAL_BYTES, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
SAME(CUDA_FUNCTION_LARGE_CLUSTERS, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED);
SAME(CUDA_FUNCTION_CLUSTER_POLICY, CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE);
SAME(CUDA_CLUSTERS_BALANCE_LOAD, CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING);
SAME(CUDA_POINTER_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
SAME(CUDA_POINTER_DEVICE_POINTER, CU_POINTER_ATTRIBUTE_DEVICE_POINTER);
SAME(CUDA_POINTER_RANGE_START, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR);
SAME(CUDA_POINTER_RANGE_SIZE, CU_POINTER_ATTRIBUTE_RANGE_SIZE);
SAME(CUDA_MEMORY_HOST, CU_MEMORYTYPE_HOST);
SAME(CUDA_MEMORY_DEVICE, CU_MEMORYTYPE_DEVICE);
SAME(CUDA_STREAM_NON_BLOCKING, CU_STREAM_NON_BLOCKING);
SAME(CUDA_EVENT_DISABLE_TIMING, CU_EVENT_DISABLE_TIMING);
SAME(CUDA_CAPTURE_MODE_GLOBAL, CU_STREAM_CAPTURE_MODE_GLOBAL);
SAME(CUDA_CAPTURE_MODE_RELAXED, CU_STREAM_CAPTURE_MODE_RELAXED);
SAME(CUDA_CAPTURE_STATUS_NONE, CU_STREAM_CAPTURE_STATUS_NONE);
SAME(CUDA_ATTACH_GLOBAL, CU_MEM_ATTACH_GLOBAL);
SAME(CUDA_LAUNCH_PROGRAMMATIC_SERIALIZATION, CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION);

SAME(NVRTC_OK, NVRTC_SUCCESS);
SAME(NVRTC_OUT_OF_MEMORY, NVRTC_ERROR_OUT_OF_MEMORY);
SAME(NVRTC_COMPILATION_FAILED, NVRTC_ERROR_COMPILATION);

/* NOLINTBEGIN(bugprone-sizeof-expression,bugprone-macro-parentheses): the arguments name fields */
#define SAME_FIELD(ours, our_field, theirs, their_field)            \
    SAME(offsetof(ours, our_field), offsetof(theirs, their_field)); \
    SAME(sizeof((ours *)0)->our_field, sizeof((theirs *)0)->their_field)

SAME(sizeof(cuda_launch_attribute), sizeof(CUlaunchAttribute));
SAME_FIELD(cuda_launch_attribute, id, CUlaunchAttribute, id);
SAME_FIELD(cuda_launch_attribute, value, CUlaunchAttribute, value.programmaticStreamSerializationAllowed);

SAME(sizeof(cuda_launch_config), sizeof(CUlaunchConfig));
SAME_FIELD(cuda_launch_config, blocks[0], CUlaunchConfig, gridDimX);
SAME_FIELD(cuda_launch_config, threads[0], CUlaunchConfig, blockDimX);
SAME_FIELD(cuda_launch_config, shared_bytes, CUlaunchConfig, sharedMemBytes);
SAME_FIELD(cuda_launch_config, stream, CUlaunchConfig, hStream);
SAME_FIELD(cuda_launch_config, attributes, CUlaunchConfig, attrs);
SAME_FIELD(cuda_launch_config, attribute_count, CUlaunchConfig, numAttrs);

#define SAME_SIDE(side, prefix)                                                    \
    SAME_FIELD(cuda_copy_2d, side.x_bytes, CUDA_MEMCPY2D, prefix##XInBytes);       \
    SAME_FIELD(cuda_copy_2d, side.y, CUDA_MEMCPY2D, prefix##Y);                    \
    SAME_FIELD(cuda_copy_2d, side.memory_type, CUDA_MEMCPY2D, prefix##MemoryType); \
    SAME_FIELD(cuda_copy_2d, side.host, CUDA_MEMCPY2D, prefix##Host);              \
    SAME_FIELD(cuda_copy_2d, side.device, CUDA_MEMCPY2D, prefix##Device);          \
    SAME_FIELD(cuda_copy_2d, side.pitch, CUDA_MEMCPY2D, prefix##Pitch)
SAME(sizeof(cuda_copy_2d), sizeof(CUDA_MEMCPY2D));
SAME_SIDE(from, src);
SAME_SIDE(to, dst);
SAME_FIELD(cuda_copy_2d, row_bytes, CUDA_MEMCPY2D, WidthInBytes);
SAME_FIELD(cuda_copy_2d, rows, CUDA_MEMCPY2D, Height);
/* NOLINTEND(bugprone-sizeof-expression,bugprone-macro-parentheses) */
#endif
