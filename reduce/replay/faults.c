#include "reduce/replay/faults.h"

#include "base/map.h"
#include "trace/model.h"

/* At its centre the hot spot adds this share, and it fades to nothing at this share of the ranks to each side. */
static const double HOT_SPOT_PEAK = 0.8;
static const double HOT_SPOT_REACH = 0.1;

static double hot_spot(const rs_fault_site *site)
{
    double centre = (site->iteration + 0.5) / site->iterations * site->rank_count;
    double distance = (site->rank + 0.5 - centre) / RS_MAX(HOT_SPOT_REACH * site->rank_count, 1);
    double closeness = RS_MAX(1 - distance * distance, 0);
    return HOT_SPOT_PEAK * closeness * closeness;
}

/* From 0 to 1. */
static double chance(uint64_t seed, const rs_fault_site *site)
{
    uint64_t place = (uint64_t)site->rank << 32 | site->iteration;
    return (double)(uint32_t)rs_hash_mix(rs_hash_mix(rs_hash_mix(0, seed), place), site->serial) / UINT32_MAX;
}

rs_time rs_faults_stretch(const rs_faults *faults, const rs_fault_site *site, rs_time duration)
{
    double extra = faults->noise * chance(faults->seed, site) + (faults->drift ? hot_spot(site) : 0);
    for (size_t index = 0; index < faults->slow_ranks.count; index++)
        if (faults->slow_ranks.items[index].rank == site->rank)
            extra += faults->slow_ranks.items[index].share;
    duration += (rs_time)((double)duration * extra + 0.5);
    for (size_t index = 0; site->delayable && index < faults->delays.count; index++) {
        const rs_planted_delay *delay = &faults->delays.items[index];
        if (delay->rank == site->rank && delay->iteration == site->iteration)
            duration = RS_MIN(duration + delay->length, RS_TIME_LIMIT);
    }
    return duration;
}

void rs_faults_release(rs_faults *faults)
{
    RS_ARRAY_RELEASE(faults->slow_ranks);
    RS_ARRAY_RELEASE(faults->delays);
    *faults = (rs_faults){0};
}
