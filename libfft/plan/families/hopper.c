/* NVIDIA's Hopper GPUs, as measured on an H100. family.h says what each field means. */
#include "libfft/plan/families/family.h"

static const hardware_facts hopper_hardware = {
    /* From the CUDA C++ Programming Guide: its table of technical specifications, and its section "Compute
     * Capability 9.0". */
    .wave_items = 32,
    .unit_waves = 64,
    .unit_groups = 32,
    .max_item_registers = 255,
    .unit_storage_bytes = 256 << 10,
    .unit_local_bytes = 228 << 10,
    .reserved_local_bytes = 1 << 10,
    .bank_row_bytes = 128,

    /* From the CUDA Toolkit's cuda_occupancy.h: a compute unit has four partitions, which share the guide's
     * 64 Ki registers, and a wave is given 256 of them at a time. */
    .register_files = 4,
    .file_registers = 512,
    .register_grain = 8,

    /* Fitted with the speeds below. Of the L2 cache's 50 MB, only about this much counts. */
    .cache_bytes = 29.2e6,

    /* Assumed. Of the sizes that were tried, these explain the times of clusters best. */
    .bunch_units = {16, 18},

    /* From the Nsight Compute Profiling Guide, which defines "request" and "sector". */
    .request_items = 32,
    .sector_bytes = 32,
    .cache_line_bytes = 128,
};

/* Assumed. The costs below were fitted with these counts, so change both together. */
const compiler_model hopper_compiler = {
    .base_registers = 16,
    .plain_registers_per_word = 1.45,
    .busy_registers_per_word = 1.9,
    .busy_instructions = 11,
    .loop_instructions = 6,
    .filter_instructions = 5,
    .reload_instructions = 14,
    .local_gather_instructions = 2,
    .global_gather_instructions = 8,
};

/* These and the costs come from fft-calibrate's fit, to 2,823 plans that it timed on an H100 through CUDA.
 * Only OpenCL uses launch_seconds, which is the first release's. */
static const device_speeds hopper_speeds = {
    .cycles_per_second = 1.89e9,
    .instruction_cycles = {0.173, 0.357},
    .launch_seconds = 6.3e-6,
    .early_launch_seconds = 1.66e-6,
    .enqueue_seconds = 3.33e-6,
    .memory_rate = 3.17e12,
    .cache_rate = 7.6e12,
};

const cost_model hopper_costs = {
    .cache_line_cycles = {1.03, 1.23},
    .written_byte_cycles = 0.00121,
    .partial_byte_cycles = 0.0526,
    .local_byte_cycles = 0.00458,
    .dependency_cycles = 0.124,
    .stage_cycles = 45.3,
    .exchanged_byte_cycles = 0.000711,
    .lookup_cycles = 48.5,
    .unhidden_work = 0.761,
    .unhidden_chain = 0.227,
    .unhidden_flight = 0.883,
    .latency_seconds = 0.253e-6,
    .run_overhead_bytes = {11.9, 0.299},
    .partial_sector_weight = 0.6,
    .scatter_weight = 2.75,
    .spill_pressure = 1.36,
    .spill_slowdown = 0.279,
    .ticket_cycles = {2390, 3230},
    .spilling_bytes = {18.5e6, 8.85e6},
    .pipeline_slowdown = 0.817,
    .handover_rate = 13.8e12,
    .remote_byte_cycles = 0.0347,
    .exchange_cycles = 1320,
    .cluster_slowdown = 0.156,

    /* Assumed. In cuda_occupancy.h the larger sizes that local memory can have are 32 or 36 KiB apart. */
    .local_rounding_bytes = 20 << 10,
};

/* Assumed. They only select candidates, among which the cost model chooses. */
const search_settings hopper_search = {
    .filling_groups = 4,
    .tighter_register_limits = 3,
    .alternates_order = true,
    .scatter_ratio = 1.9,     /* just below 2, so that a ratio of 2 passes despite rounding */
    .aligned_elements = 16,   /* one cache line of complex fp32 */
    .slab_column_bytes = 128, /* one cache line */
    .largest_slab = 2,
    .pipeline_shapes = {{256, 32 << 10},
                        {512, 64 << 10},
                        {256, 64 << 10},
                        {128, 32 << 10},
                        {192, 24 << 10},
                        {384, 48 << 10},
                        {512, 84 << 10}},
};

const device_family hopper_family = {
    .name = "hopper",
    .earlier = &first_hopper_family,
    .members = {.maker = MAKER_NVIDIA, .first_design = 90, .last_design = 90},
    .hardware = &hopper_hardware,
    .speeds = &hopper_speeds,
    .compiler = &hopper_compiler,
    .costs = &hopper_costs,
    .search = &hopper_search,

    /* Measured: the OpenCL driver reports 48 KiB, yet it builds and runs kernels that declare this much. */
    .unreported_local_bytes = 226 << 10,
    .limits_registers = true,

    /* Assumed, as a sixth of the L2 cache. tests/plan/test_pipelines.c verifies pipelines on the device. */
    .pipeline_bytes = 8 << 20,
    .uses_clusters = true,

    /* Measured. Widening to 128 bytes gains half as much, and reading 16 MiB ahead loses a fifth. */
    .widened_load_bytes = 256,
    .read_ahead_bytes = 4 << 20,

    /* Assumed, a little below what examples/gpgpu-bench measures one way at a time. */
    .upload_rate = 39e9,
    .download_rate = 39e9,

    /* Measured. A process's first compile took from 0.4 to 1 second, and least for lengths with small
       factors. */
    .open_seconds = 0.27,
    .compile_seconds = 0.5,
};
