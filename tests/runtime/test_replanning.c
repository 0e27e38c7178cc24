/* What the runtime makes of a driver's answers: the family and the dialect that they lead to, and a second
 * plan when the driver finds fault with a kernel. The driver's answers are altered here. */
#include "libfft/drivers/opencl/driver.h"
#include "tests/support/queue.h"

#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#define GENUINE(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

/* A field that is 0 leaves the real answer. */
static struct pretence {
    const char *platform;
    cl_uint vendor, design; /* of a card */
    cl_ulong local_bytes, kept_local_bytes;
    size_t kernel_items;
    int spilling_kernels; /* so many of the next kernels spill */
    cl_ulong spilled_bytes;
} pretence;
static atomic_int kernels_asked;

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t bytes, void *answer,
                         size_t *needed)
{
    cl_int code = GENUINE(clGetPlatformInfo)(platform, what, bytes, answer, needed);
    if (what == CL_PLATFORM_NAME && pretence.platform)
        snprintf(answer, bytes, "%s", pretence.platform);
    return code;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t bytes, void *answer, size_t *needed)
{
    cl_uint design = pretence.design;
    if (what == CL_DEVICE_LOCAL_MEM_SIZE && pretence.local_bytes)
        *(cl_ulong *)answer = pretence.local_bytes;
    else if (what == CL_DEVICE_TYPE && pretence.vendor)
        *(cl_device_type *)answer = CL_DEVICE_TYPE_GPU;
    else if (what == CL_DEVICE_HOST_UNIFIED_MEMORY && pretence.vendor)
        *(cl_bool *)answer = CL_FALSE;
    else if (what == CL_DEVICE_VENDOR_ID && pretence.vendor)
        *(cl_uint *)answer = pretence.vendor;
    else if ((what == CL_DEVICE_WAVEFRONT_WIDTH_AMD || what == CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL) &&
             design)
        *(cl_uint *)answer = design;
    else if (what == CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV && design)
        *(cl_uint *)answer = design / 10;
    else if (what == CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV && design)
        *(cl_uint *)answer = design % 10;
    else
        return GENUINE(clGetDeviceInfo)(device, what, bytes, answer, needed);
    return CL_SUCCESS;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what,
                                size_t bytes, void *answer, size_t *needed)
{
    if (what == CL_KERNEL_WORK_GROUP_SIZE && pretence.kernel_items)
        *(size_t *)answer = pretence.kernel_items;
    else if (what == CL_KERNEL_PRIVATE_MEM_SIZE || what == CL_KERNEL_SPILL_MEM_SIZE_INTEL)
        *(cl_ulong *)answer = kernels_asked++ < pretence.spilling_kernels ? pretence.spilled_bytes : 0;
    else
        return GENUINE(clGetKernelWorkGroupInfo)(kernel, device, what, bytes, answer, needed);
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                              const size_t *range, const size_t *group, cl_uint wait_count,
                              const cl_event *wait_list, cl_event *event)
{
    cl_ulong used = 0;
    clGetKernelWorkGroupInfo(kernel, the_device()->id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof used, &used, NULL);
    if (pretence.local_bytes && used + pretence.kept_local_bytes > pretence.local_bytes)
        return CL_OUT_OF_RESOURCES;
    if (pretence.kernel_items && *group > pretence.kernel_items)
        return CL_INVALID_WORK_GROUP_SIZE;
    return GENUINE(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, range, group, wait_count, wait_list,
                                           event);
}

static device_limits limits_under(struct pretence p)
{
    device_handle id = the_device()->id;
    device_info device;
    pretence = p;
    fft_status status = opencl_driver.describe_device(&device, id);
    pretence = (struct pretence){0};
    assert_int_equal(status, FFT_OK);
    return device.limits;
}

TEST(the_device_gives_the_family_and_the_platform_the_dialect)
{
    need_opencl();
    expect(limits_under((struct pretence){.vendor = AMD_VENDOR_ID, .design = 32}).family == &rdna_family);
    expect(limits_under((struct pretence){.vendor = INTEL_VENDOR_ID, .design = 16}).family ==
           &intel_arc_family);
    struct pretence h100 = {"NVIDIA CUDA", NVIDIA_VENDOR_ID, 90, .local_bytes = 48 << 10};
    device_limits own = limits_under(h100);
    expect(own.family == &hopper_family && own.dialect == &nvidia_opencl_dialect &&
           own.local_bytes > 48 << 10);
    h100.platform = "Portable Computing Language";
    device_limits foreign = limits_under(h100);
    expect(foreign.family == &hopper_family && foreign.dialect == &portable_opencl_dialect &&
           foreign.local_bytes == 48 << 10);
}

/* The first launch of a plan that is right, and the number of its launches. */
static launch planned_under(struct pretence p, const char *line, int *launch_count)
{
    need_opencl();
    trial t = trial_of("%s", line);
    assert_non_null(shared_queue());
    pretence = p;
    kernels_asked = 0;
    fft_plan_t *plan = plan_of(&t);
    expect(trial_judge(&t, plan, NULL));
    pretence = (struct pretence){0};
    launch first = runtime_plan_schedule(plan)->launches[0];
    *launch_count = runtime_plan_schedule(plan)->launch_count;
    fft_destroy(plan);
    return first;
}

TEST(a_driver_that_keeps_some_local_memory_gets_a_plan_with_less)
{
    if (the_device()->kind != DEVICE_CPU || the_device()->limits.local_bytes < 48 << 10)
        skip();
    const char *line = "f64 2970 batch=256 | queue family=gpu items=512 local=49152 units=108";
    int count;
    launch full = planned_under((struct pretence){.local_bytes = 48 << 10}, line, &count);
    cl_ulong kept = (48 << 10) - full.local_bytes + 1;
    assert_true(count == 1 && kept <= 64);
    launch less =
        planned_under((struct pretence){.local_bytes = 48 << 10, .kept_local_bytes = kept}, line, &count);
    expect(count == 1 && less.items == full.items && less.local_bytes < full.local_bytes);
}

TEST(a_kernels_own_limit_on_items_is_met_at_once)
{
    const char *line = "2048 batch=2 | queue family=gpu items=256 local=32768 units=2";
    int count;
    assert_true(planned_under((struct pretence){0}, line, &count).items >= 128);
    expect(planned_under((struct pretence){.kernel_items = 32}, line, &count).items <= 32);
    expect(kernels_asked == 1 + count);
}

TEST(a_spill_leads_to_fewer_points_for_each_item_if_that_helps)
{
    const char *line = "400 batch=1024 | queue family=apple items=256 local=32768 units=2";
    int count;
    launch usual = planned_under((struct pretence){0}, line, &count);
    launch lighter =
        planned_under((struct pretence){.spilling_kernels = 1, .spilled_bytes = 64}, line, &count);
    expect(lighter.groups * lighter.items > usual.groups * usual.items);
    launch no_better =
        planned_under((struct pretence){.spilling_kernels = 99, .spilled_bytes = 64}, line, &count);
    expect(no_better.groups == usual.groups && no_better.items == usual.items);
}

TEST(on_nvidias_gpus_only_a_large_spill_leads_to_another_plan)
{
    const char *line = "400 batch=1024 | queue family=hopper items=256 local=32768 units=2";
    int count;
    planned_under((struct pretence){.spilling_kernels = 1, .spilled_bytes = 8}, line, &count);
    expect(kernels_asked == count);
    planned_under((struct pretence){.spilling_kernels = 1, .spilled_bytes = 200}, line, &count);
    expect(kernels_asked == 1 + count);
}

TEST(every_family_plans_what_is_right)
{
    for (int i = 0; gpu_family_at(i); i++)
        check("%s | queue family=%s items=256 local=32768 units=16", i % 2 ? "r2c 60x14" : "127 batch=9",
              gpu_family_at(i)->name);
}

/* Intel's runtime for CPUs gets these wrong unless contractions are off. */
TEST(kernels_that_intels_compiler_spoils_come_out_right)
{
    if (the_device()->limits.dialect != &intel_cpu_opencl_dialect)
        skip();
    static const char *const lines[] = {
        "2048 batch=4 filter=2048 | queue family=gpu items=256 local=32768 units=2",
        "f32 c2c 191x16 | queue family=hopper items=96 local=49152 units=132 seed=214"};
    for (int i = 0; i < COUNT_OF(lines); i++) {
        trial t = trial_of("%s", lines[i]);
        t.options.self_check = FFT_SELF_CHECK_OFF;
        fft_plan_t *plan = plan_of(&t);
        expect(trial_judge(&t, plan, NULL));
        fft_destroy(plan);

        /* Without the workaround, it is left to the self-check. */
        t.options.self_check = FFT_SELF_CHECK_ON;
        t.device.dialect = &portable_opencl_dialect;
        plan = plan_of(&t);
        printf("%s", fft_plan_describe(plan));
        expect(trial_judge(&t, plan, NULL));
        fft_destroy(plan);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_device_gives_the_family_and_the_platform_the_dialect),
        cmocka_unit_test(a_driver_that_keeps_some_local_memory_gets_a_plan_with_less),
        cmocka_unit_test(a_kernels_own_limit_on_items_is_met_at_once),
        cmocka_unit_test(a_spill_leads_to_fewer_points_for_each_item_if_that_helps),
        cmocka_unit_test(on_nvidias_gpus_only_a_large_spill_leads_to_another_plan),
        cmocka_unit_test(every_family_plans_what_is_right),
        cmocka_unit_test(kernels_that_intels_compiler_spoils_come_out_right),
    };
    return RUN_TESTS(tests, argc, argv);
}
