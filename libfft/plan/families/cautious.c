/* The family for a GPU of which nothing is known. Every value here is assumed. It gets nothing that needs
 * verifying: no pipelines, no limit on registers, and no more local memory than the driver reports. */
#include "libfft/plan/families/family.h"

/* A small GPU, in whose kernels any larger one should have room to spare. */
static const hardware_facts cautious_hardware = {
    .wave_items = 32,
    .unit_waves = 32,
    .unit_groups = 8,
    .register_files = 4,
    .file_registers = 256,
    .max_item_registers = 128,
    .register_grain = 8,
    .unit_storage_bytes = 80 << 10,
    .unit_local_bytes = 64 << 10,
    .bank_row_bytes = 128,
    .request_items = 16,
    .sector_bytes = 64,
    .cache_line_bytes = 64,
    .cache_bytes = 1e6,
};

static const device_speeds cautious_speeds = {
    .cycles_per_second = 1e9,
    .instruction_cycles = {0.4, 8},
    .launch_seconds = 2e-5,
    .memory_rate = 5e10,
    .cache_rate = 1e11,
};

const device_family cautious_family = {
    .name = "cautious",
    .hardware = &cautious_hardware,
    .speeds = &cautious_speeds,
    BORROWED_FROM_HOPPER,
    .spill_free_registers = 64,
    .upload_rate = 6e9,
    .download_rate = 6e9,
};
