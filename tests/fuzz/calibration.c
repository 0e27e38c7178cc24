/* A device's calibration. With any that is read, the planner must still find a plan. */
#include "libfft/drivers/cuda/driver.h"
#include "libfft/plan/schedule.h"
#include "libfft/runtime/calibration_file.h"
#include "tests/fuzz/support.h"

void try_input(const uint8_t *data, size_t size)
{
    device_info device = {.driver = &cuda_driver,
                          .kind = DEVICE_GPU,
                          .name = "NVIDIA H100 80GB HBM3",
                          .limits = {.family = &hopper_family,
                                     .local_bytes = 1 << 16,
                                     .max_items = 1024,
                                     .compute_units = 132,
                                     .dialect = &cuda_dialect}};
    calibration c;
    put_file("calibration", data, size);
    if (calibration_read(&c, "calibration", &device) != FFT_OK)
        return;
    device_set_family(&device, &c.family);
    problem p;
    schedule s;
    MUST(problem_from_request(&p, &(fft_problem){.rank = 2, .shape = {999, 60}, .axes = FFT_AXIS(1)}) ==
         FFT_OK);
    MUST(schedule_make(&s, &p, &device.limits, &(schedule_options){0}) == FFT_OK);
    schedule_free(&s);
}
