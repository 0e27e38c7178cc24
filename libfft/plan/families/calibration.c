#include "libfft/plan/families/calibration.h"

#include "libfft/base/integer.h"

#include <stddef.h>
#include <string.h>

#define AT(field) offsetof(calibration, field)
#define COUNTED(name, least, most)                              \
    {                                                           \
#name, AT(hardware.name), CONSTANT_COUNTED, least, most \
    }
#define TIMED(name, least, most)                            \
    {                                                       \
#name, AT(family.name), CONSTANT_TIMED, least, most \
    }
#define FITTED(name, field, least, most)               \
    {                                                  \
#name, AT(field), CONSTANT_FITTED, least, most \
    }
#define SPEED(name, least, most) FITTED(name, speeds.name, least, most)
#define COST(name, most) FITTED(name, costs.name, 0, most)

static const family_constant constants[] = {
    COUNTED(unit_waves, 1, 1 << 13),
    COUNTED(unit_groups, 1, 1 << 10),
    COUNTED(file_registers, 32, 1 << 20),
    COUNTED(max_item_registers, 32, 1 << 10),
    COUNTED(unit_storage_bytes, 1 << 10, 1 << 26),
    COUNTED(unit_local_bytes, 1 << 10, 1 << 26),
    COUNTED(request_items, 1, 128),
    COUNTED(sector_bytes, 16, 256),
    COUNTED(cache_line_bytes, 16, 512),
    {"spill_free_registers", AT(family.spill_free_registers), CONSTANT_COUNTED, 0, 1 << 10},

    TIMED(upload_rate, 1e6, 1e13),
    TIMED(download_rate, 1e6, 1e13),

    FITTED(cache_bytes, hardware.cache_bytes, 1e4, 1e10),
    SPEED(cycles_per_second, 1e7, 1e11),
    FITTED(fp32_instruction_cycles, speeds.instruction_cycles[FFT_F32], 1e-3, 1e3),
    FITTED(fp64_instruction_cycles, speeds.instruction_cycles[FFT_F64], 1e-3, 1e3),
    SPEED(launch_seconds, 1e-8, 0.1),
    SPEED(early_launch_seconds, 0, 0.1),
    SPEED(enqueue_seconds, 0, 0.1),
    SPEED(memory_rate, 1e7, 1e15),
    SPEED(cache_rate, 1e7, 1e15),

    FITTED(read_line_cycles, costs.cache_line_cycles[0], 0, 1e3),
    FITTED(written_line_cycles, costs.cache_line_cycles[1], 0, 1e3),
    COST(written_byte_cycles, 100),
    COST(partial_byte_cycles, 100),
    COST(local_byte_cycles, 100),
    COST(dependency_cycles, 1e3),
    COST(stage_cycles, 1e6),
    COST(exchanged_byte_cycles, 100),
    COST(lookup_cycles, 1e5),
    COST(unhidden_work, 1),
    COST(unhidden_chain, 10),
    COST(unhidden_flight, 10),
    COST(hiding_bandwidth, 100),
    COST(empty_place_share, 1),
    COST(latency_seconds, 1e-3),
    FITTED(read_run_bytes, costs.run_overhead_bytes[0], 0, 1e4),
    FITTED(written_run_bytes, costs.run_overhead_bytes[1], 0, 1e4),
    COST(widened_saving, 1),
    COST(unread_sector_weight, 100),
    COST(partial_sector_weight, 100),
    COST(scatter_weight, 100),
    COST(spill_pressure, 10),
    COST(spill_slowdown, 10),
    FITTED(ticket_cycles, costs.ticket_cycles[0], 0, 1e6),
    FITTED(ring_ticket_cycles, costs.ticket_cycles[1], 0, 1e6),
    FITTED(spilling_bytes, costs.spilling_bytes[0], 0, 1e11),
    FITTED(ring_spilling_bytes, costs.spilling_bytes[1], 0, 1e11),
    COST(ring_loss, 1),
    COST(pipeline_slowdown, 100),
    COST(handover_rate, 1e15),
    COST(pipeline_seconds, 1e-3),
    COST(remote_byte_cycles, 100),
    COST(exchange_cycles, 1e6),
    COST(member_cycles, 1e5),
    COST(cluster_slowdown, 10),
};

_Static_assert(COUNT_OF(constants) <= MAX_FAMILY_CONSTANTS, "raise MAX_FAMILY_CONSTANTS");

void calibration_begin(calibration *c, const device_family *base)
{
    *c = (calibration){*base, *base->hardware, *base->speeds, *base->costs};
    c->family.earlier = base;
    c->family.hardware = &c->hardware;
    c->family.speeds = &c->speeds;
    c->family.costs = &c->costs;
}

const family_constant *family_constant_at(int index)
{
    return index < COUNT_OF(constants) ? &constants[index] : NULL;
}

const family_constant *family_constant_named(const char *name)
{
    for (int i = 0; i < COUNT_OF(constants); i++)
        if (strcmp(constants[i].name, name) == 0)
            return &constants[i];
    return NULL;
}

double calibration_value(const calibration *c, const family_constant *constant)
{
    const void *field = (const char *)c + constant->offset;
    return constant->kind == CONSTANT_COUNTED ? *(const int *)field : *(const double *)field;
}

bool calibration_set(calibration *c, const family_constant *constant, double value)
{
    void *field = (char *)c + constant->offset;
    if (!(value >= constant->least && value <= constant->most))
        return false;
    if (constant->kind != CONSTANT_COUNTED)
        *(double *)field = value;
    else if (value == (int)value)
        *(int *)field = (int)value;
    return calibration_value(c, constant) == value;
}

/* The cost model divides by what these leave. */
bool calibration_is_consistent(const calibration *c)
{
    const hardware_facts *h = &c->hardware;
    const cost_model *m = &c->costs;
    bool can_time_pipelines = m->handover_rate > 0 && m->spilling_bytes[0] > 0 && m->spilling_bytes[1] > 0;
    return h->unit_storage_bytes > h->unit_local_bytes && h->file_registers >= h->max_item_registers &&
           h->cache_line_bytes >= h->sector_bytes && (can_time_pipelines || !c->family.pipeline_bytes);
}
