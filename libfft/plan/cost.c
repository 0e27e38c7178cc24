/* Turns a kernel's demand into time. A kernel is held back by the slowest of four things:
 *
 *     bandwidth    memory has to move all its bytes;
 *     throughput   each compute unit has to issue the instructions and requests of its work-groups;
 *     chain        only a few work-groups fit on a compute unit, so the others queue behind their waits;
 *     in flight    the L1 cache can hold only so many loads that await an answer.
 *
 * The four overlap, though not perfectly. So the estimate is the cube root of the sum of their cubes, which
 * is a little more than the largest, plus a share of the last two, as other work hides those only in part.
 *
 * The constants are in families/, and fft-calibrate fits them. A new term must vanish when its constant is 0,
 * so that the first release's constants still give its plans. */
#include "libfft/plan/cost.h"

#include "libfft/base/integer.h"

#include <math.h>

/* A kernel whose data fills at most half the cache finds all of it there. One with twice as much data as the
 * cache holds finds none of it, and in between the share is linear. */
static double memory_seconds(const device_family *family, double bytes, double data_bytes)
{
    double cache_bytes = family->hardware->cache_bytes;
    double all_hit_bytes = cache_bytes / 2, all_missed_bytes = 2 * cache_bytes;
    double missed = fmin(fmax((data_bytes - all_hit_bytes) / (all_missed_bytes - all_hit_bytes), 0), 1);
    return bytes * (missed / family->speeds->memory_rate + (1 - missed) / family->speeds->cache_rate);
}

/* The time from one launch to the next. The host takes a while over each, so it cannot keep up with very
 * short kernels. A little of their time counts even so, as the shorter still ends first. */
static double launched_seconds(const device_limits *device, double running)
{
    const device_speeds *speeds = device->family->speeds;
    bool is_early = device->dialect->starts_early && speeds->early_launch_seconds > 0;
    double gap = is_early ? speeds->early_launch_seconds : speeds->launch_seconds;
    return fmax(gap + running, speeds->enqueue_seconds + running / 16);
}

double least_pass_seconds(const device_limits *device, double bytes)
{
    return launched_seconds(device, memory_seconds(device->family, bytes, bytes));
}

/* The generator has not yet chosen its padding against bank conflicts, so a sixteenth stands for that. */
static int64_t local_bytes_taken(const hardware_facts *h, const kernel_demand *demand)
{
    return demand->local_bytes + demand->local_bytes / 16 + h->reserved_local_bytes;
}

static int64_t group_waves(const hardware_facts *h, const kernel_demand *demand)
{
    return ceil_div(demand->items, h->wave_items);
}

static int64_t registers_wanted(const hardware_facts *h, const kernel_demand *demand)
{
    return demand->register_limit ? demand->register_limit : min64(demand->registers, h->max_item_registers);
}

/* How many work-groups fit on a compute unit at once. */
static int64_t resident_groups(const hardware_facts *h, const kernel_demand *demand)
{
    int64_t waves_in_file = h->file_registers / round_up(registers_wanted(h, demand), h->register_grain);
    int64_t by_waves = min64(h->register_files * waves_in_file, h->unit_waves) / group_waves(h, demand);
    int64_t by_local_memory = h->unit_local_bytes / max64(1, local_bytes_taken(h, demand));
    return max64(1, min64(min64(by_waves, by_local_memory), h->unit_groups));
}

/* The registers that each work-item can have if that many work-groups share a compute unit. */
static int64_t registers_available(const hardware_facts *h, const kernel_demand *demand, int64_t groups)
{
    int64_t waves_in_file = ceil_div(groups * group_waves(h, demand), h->register_files);
    int64_t grains = h->file_registers / waves_in_file / h->register_grain;
    return min64(grains * h->register_grain, h->max_item_registers);
}

/* Clusters leave idle whatever part of a bunch of compute units is too small for one more. */
static int64_t usable_units(const device_limits *device, const kernel_demand *demand, int64_t resident)
{
    const int *bunches = device->family->hardware->bunch_units;
    int64_t size = demand->cluster_groups, places = (bunches[0] + bunches[1]) * resident;
    if (size == 0 || places == 0)
        return device->compute_units;
    int64_t taken = (bunches[0] * resident / size + bunches[1] * resident / size) * size;
    return max64(1, device->compute_units * taken / places);
}

/* The work-groups of the busiest compute unit. A few clusters, which all run at once, are dealt out whole to
 * the bunches, so some units may get two work-groups while others get none. */
static int64_t busiest_unit_groups(const device_limits *device, const kernel_demand *demand, int64_t resident)
{
    const int *bunches = device->family->hardware->bunch_units;
    int64_t even = ceil_div(demand->groups, usable_units(device, demand, resident));
    int64_t size = demand->cluster_groups;
    if (size == 0 || bunches[0] == 0 || even > resident)
        return even;
    int64_t bunch_clusters = ceil_div(demand->groups / size, max64(1, device->compute_units / bunches[0]));
    return max64(even, ceil_div(bunch_clusters * size, bunches[0]));
}

int register_allowance(const device_limits *device, const kernel_demand *demand)
{
    const hardware_facts *h = device->family->hardware;
    return (int)registers_available(h, demand, resident_groups(h, demand));
}

/* A work-item needs room for its points and a few indices. And beyond a certain pressure, most kernels spill
 * so much that no gain makes up for it. */
static int64_t lowest_register_limit(const kernel_demand *demand)
{
    enum { INDEX_REGISTERS = 12, FEWEST_REGISTERS = 40 };
    static const double most_pressure = 1.6;
    int64_t for_points = max64(INDEX_REGISTERS + demand->held_words, FEWEST_REGISTERS);
    return max64(for_points, (int64_t)(demand->peak_registers / most_pressure));
}

int tighter_register_limit(const device_limits *device, const kernel_demand *demand)
{
    const hardware_facts *h = device->family->hardware;
    int64_t resident = resident_groups(h, demand);
    if (resident * device->compute_units >= demand->groups)
        return 0;
    kernel_demand tighter = *demand;
    tighter.register_limit = (int)registers_available(h, demand, resident + 1);
    if (tighter.register_limit < lowest_register_limit(demand))
        return 0;
    return resident_groups(h, &tighter) > resident ? tighter.register_limit : 0;
}

/* The bytes that one tile moves, plus the bytes that its imperfect accesses are worth. */
static double weighted_tile_bytes(const device_family *family, const kernel_demand *demand)
{
    const cost_model *m = family->costs;
    const traffic *read = &demand->sides[SOURCE], *written = &demand->sides[SINK];
    double run_overheads[2] = {m->run_overhead_bytes[SOURCE], m->run_overhead_bytes[SINK]};
    bool is_lone_pass = !demand->pipelined_passes && !demand->cluster_groups;
    if (family->widened_load_bytes && is_lone_pass && read->run_bytes < family->hardware->cache_line_bytes)
        run_overheads[SOURCE] *= 1 - m->widened_saving;

    /* A sector that is written only in part has to be read too, and again for each request that writes it. */
    double bytes = m->partial_sector_weight * (written->sector_bytes - written->bytes) +
                   m->scatter_weight * (written->requested_bytes - written->sector_bytes) +
                   m->unread_sector_weight * (read->sector_bytes - read->bytes);
    for (view_role side = SOURCE; side <= SINK; side++) {
        const traffic *t = &demand->sides[side];
        bytes += t->bytes * (1 + run_overheads[side] / t->run_bytes);
    }
    return bytes;
}

static double bandwidth_seconds(const device_family *family, const kernel_demand *demand)
{
    const cost_model *m = family->costs;
    double bytes = (double)demand->groups * weighted_tile_bytes(family, demand);
    double data_bytes = (double)demand->groups * (demand->sides[SOURCE].bytes + demand->sides[SINK].bytes);
    double seconds = memory_seconds(family, bytes, data_bytes);
    if (!demand->pipelined_passes)
        return seconds;

    /* All of a pipeline's traffic but its first read and its last write goes from one pass to the next. The
     * smaller the slabs, the more of that stays in the cache. */
    double handovers = demand->pipelined_passes - 1;
    double lost = handovers * demand->slab_bytes / m->spilling_bytes[demand->uses_ring];
    double kept = fmax(1 - lost - (demand->uses_ring ? handovers * m->ring_loss : 0), 0);
    double cached = kept * handovers / demand->pipelined_passes;
    return (1 - cached) * seconds + cached * bytes / m->handover_rate;
}

/* The bytes that one work-group's stages hand to each other. */
static double exchanged_bytes(const kernel_demand *demand)
{
    return (demand->stage_count - 1) * (double)demand->local_bytes;
}

/* The cycles for which one work-group occupies its compute unit's arithmetic, or its path to memory. */
static double busy_cycles(const device_family *family, const kernel_demand *demand)
{
    const hardware_facts *h = family->hardware;
    const cost_model *m = family->costs;

    /* A work-item that cannot have the registers it wants spills, and slows down in proportion. */
    double shortfall = (double)registers_wanted(h, demand) / (double)registers_available(h, demand, 1);
    double slowdown = fmax(shortfall, 1) * (demand->pipelined_passes ? m->pipeline_slowdown : 1);
    double arithmetic = (double)group_waves(h, demand) * demand->instructions *
                        family->speeds->instruction_cycles[demand->precision] * slowdown;

    const traffic *read = &demand->sides[SOURCE], *written = &demand->sides[SINK];
    double requests =
        read->cache_lines * m->cache_line_cycles[SOURCE] + written->cache_lines * m->cache_line_cycles[SINK] +
        written->requested_bytes * m->written_byte_cycles +
        (written->sector_bytes - written->bytes) * m->partial_byte_cycles +
        exchanged_bytes(demand) * m->local_byte_cycles + demand->remote_bytes * m->remote_byte_cycles;
    return fmax(arithmetic, requests) + m->unhidden_work * fmin(arithmetic, requests);
}

/* The cycles for which one work-group waits, while others can use its compute unit. */
static double idle_cycles(const cost_model *m, const kernel_demand *demand)
{
    return demand->instructions * m->dependency_cycles + demand->stage_count * m->stage_cycles +
           exchanged_bytes(demand) * m->exchanged_byte_cycles + demand->lookups * m->lookup_cycles +
           demand->exchanges * (m->exchange_cycles + demand->cluster_groups * m->member_cycles) +
           (demand->pipelined_passes ? m->ticket_cycles[demand->uses_ring] : 0);
}

/* A load holds a whole line of the L1 cache until it is answered, and that cache is what local memory leaves
 * of the compute unit's on-chip memory. So each time that the loads have filled it, they wait for one
 * latency. */
static double in_flight_seconds(const device_family *family, const kernel_demand *demand,
                                double groups_per_unit, double resident)
{
    const hardware_facts *h = family->hardware;
    const traffic *read = &demand->sides[SOURCE];
    double local_bytes =
        resident * (double)local_bytes_taken(h, demand) + family->costs->local_rounding_bytes;
    double l1_bytes = h->unit_storage_bytes - fmin(local_bytes, h->unit_local_bytes);
    double held_bytes = groups_per_unit * read->bytes * fmax(h->cache_line_bytes / read->run_bytes, 1);
    return held_bytes / l1_bytes * family->costs->latency_seconds;
}

/* The factor by which a kernel that is likely to spill must beat the others. */
static double spill_handicap(const device_limits *device, const kernel_demand *demand)
{
    enum { LEAST_HANDICAP = 4 };
    int limit = device->family->spill_free_registers;
    if (device->has_spilled)
        limit = limit * 2 / 3;
    int needed = demand->registers + demand->lasting_registers;
    return limit > 0 && needed > limit ? (double)LEAST_HANDICAP * needed / limit : 1;
}

/* A work-item that lacks registers keeps values in memory instead. If the problem's first plan did that, the
 * penalty begins as soon as a kernel wants more registers than it may have, and is steeper. */
static double spill_slowdown(const device_limits *device, const kernel_demand *demand)
{
    const cost_model *m = device->family->costs;
    if (m->spill_slowdown == 0)
        return 1;
    double pressure = (double)demand->peak_registers / register_allowance(device, demand);
    static const double slowdown_after_spill = 2;
    if (device->has_spilled)
        return 1 + slowdown_after_spill * fmax(pressure - 1, 0);
    return 1 + m->spill_slowdown * fmax(pressure - m->spill_pressure, 0);
}

/* A family that plans to avoid all spills accepts none. Where the costs allow for spills, the limit is a
 * quarter of the bytes of a work-item's points, which makes a kernel about 15% slower on an H100. */
bool spill_is_costly(const device_family *family, const kernel_demand *demand, size_t spilled_bytes)
{
    if (family->spill_free_registers > 0)
        return spilled_bytes > 0;
    size_t point_bytes = (size_t)demand->item_points * 2 * scalar_bytes(demand->precision);
    return family->costs->spill_slowdown > 0 && demand->groups > 0 && spilled_bytes > point_bytes / 4;
}

/* A cluster's work-groups start together and keep in step, so they fill each other's gaps less well. */
static double cluster_slowdown(const cost_model *m, const kernel_demand *demand)
{
    return demand->cluster_groups ? 1 + m->cluster_slowdown * log2(demand->cluster_groups) : 1;
}

static double crowding_handicap(const device_family *family, const kernel_demand *demand)
{
    bool is_alone = 2 * local_bytes_taken(family->hardware, demand) > family->hardware->unit_local_bytes;
    return is_alone ? 1 + family->lone_group_penalty : 1;
}

static double cube(double x)
{
    return x * x * x;
}

double pass_seconds(const device_limits *device, const kernel_demand *demand)
{
    const device_family *family = device->family;
    const cost_model *m = family->costs;
    if (demand->groups == 0)
        return launched_seconds(device, 0);
    /* The busiest compute unit does `groups_per_unit` work-groups, `resident` of them at a time. */
    int64_t room = resident_groups(family->hardware, demand);
    double groups_per_unit = (double)busiest_unit_groups(device, demand, room);
    double resident = fmin((double)room, groups_per_unit), turns = groups_per_unit / resident;
    turns += m->empty_place_share * (ceil(turns) - turns);
    double busy = busy_cycles(family, demand);

    double bandwidth = bandwidth_seconds(family, demand);
    double throughput =
        groups_per_unit * busy * cluster_slowdown(m, demand) / family->speeds->cycles_per_second;
    double chain = turns * (busy + idle_cycles(m, demand)) / family->speeds->cycles_per_second;
    double in_flight = in_flight_seconds(family, demand, groups_per_unit, resident);
    /* Waiting matters less when memory is the bottleneck, since other work-groups then keep it busy. */
    double exposed_chain = chain * (chain / (chain + m->hiding_bandwidth * bandwidth));
    double running = cbrt(cube(bandwidth) + cube(throughput) + cube(chain) + cube(in_flight)) +
                     m->unhidden_chain * exposed_chain + m->unhidden_flight * in_flight +
                     (demand->pipelined_passes ? m->pipeline_seconds : 0);
    return launched_seconds(device, running * spill_slowdown(device, demand) *
                                        spill_handicap(device, demand) * crowding_handicap(family, demand));
}
