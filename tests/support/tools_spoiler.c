/* A faulty OpenCL driver, which tests preload to see that the tools notice. SPOIL picks the fault. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool spoils(const char *fault)
{
    const char *chosen = getenv("SPOIL");
    return chosen && strcmp(chosen, fault) == 0;
}

/* "value": the last float of whatever is read back is off by one part in a hundred.
 * "drift": the same, but further off at every reading.
 * "block": its last 64 bytes are a copy of the 64 before them.
 * "count": one count moves between its last two 64-bit counters, which leaves their sum right. */
cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void *ptr, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event)
{
    __typeof__(clEnqueueReadBuffer) *real = dlsym(RTLD_NEXT, __func__);
    cl_int code =
        real(command_queue, buffer, blocking_read || spoils("value") || spoils("drift") || spoils("block"),
             offset, size, ptr, num_events_in_wait_list, event_wait_list, event);
    if (code == CL_SUCCESS && spoils("value"))
        ((float *)ptr)[size / sizeof(float) - 1] *= 1.01f;
    static _Atomic int readings;
    if (code == CL_SUCCESS && spoils("drift"))
        ((float *)ptr)[size / sizeof(float) - 1] *= (float)++readings;
    if (code == CL_SUCCESS && spoils("block") && size >= 128)
        memcpy((char *)ptr + size - 64, (char *)ptr + size - 128, 64);
    if (code == CL_SUCCESS && blocking_read && spoils("count") && size >= 2 * sizeof(cl_ulong)) {
        ((cl_ulong *)ptr)[size / sizeof(cl_ulong) - 2]++;
        ((cl_ulong *)ptr)[size / sizeof(cl_ulong) - 1]--;
    }
    return code;
}

/* "launches": only the first few kernels run, and they leave a right result behind. */
cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    static _Atomic int launches;
    if (++launches > 4 && spoils("launches"))
        return clEnqueueMarkerWithWaitList(command_queue, num_events_in_wait_list, event_wait_list, event);
    __typeof__(clEnqueueNDRangeKernel) *real = dlsym(RTLD_NEXT, __func__);
    return real(command_queue, kernel, work_dim, global_work_offset, global_work_size, local_work_size,
                num_events_in_wait_list, event_wait_list, event);
}

/* "clock": the events' timer runs a thousand times too fast. */
cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name, size_t param_value_size,
                               void *param_value, size_t *param_value_size_ret)
{
    __typeof__(clGetEventProfilingInfo) *real = dlsym(RTLD_NEXT, __func__);
    cl_int code = real(event, param_name, param_value_size, param_value, param_value_size_ret);
    if (code == CL_SUCCESS && spoils("clock"))
        *(cl_ulong *)param_value *= 1000;
    return code;
}

/* Whatever the fault, $DEVICE_NAME is the name of each device, and of its vendor and driver. */
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    __typeof__(clGetDeviceInfo) *real = dlsym(RTLD_NEXT, __func__);
    const char *name = getenv("DEVICE_NAME");
    if (!name ||
        (param_name != CL_DEVICE_NAME && param_name != CL_DEVICE_VENDOR && param_name != CL_DRIVER_VERSION))
        return real(device, param_name, param_value_size, param_value, param_value_size_ret);
    if (param_value_size_ret)
        *param_value_size_ret = strlen(name) + 1;
    bool fits =
        !param_value || (size_t)snprintf(param_value, param_value_size, "%s", name) < param_value_size;
    return fits ? CL_SUCCESS : CL_INVALID_VALUE;
}
