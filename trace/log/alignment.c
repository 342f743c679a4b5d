#include "trace/log/alignment.h"

#include <math.h>

/* Two comparisons give a rate only if they lie this many round trips apart, and so within a part in as many. */
enum { FEWEST_TRIPS_APART = 100 };

/* The streams whose ticks compare. All must use one line, or messages between them would seem to run backward. */
typedef struct domain {
    const rs_log_live_header *leader;
    const rs_log_live_header *longest; /* the stream whose samples lie furthest apart */
} domain;

static const rs_log_sample *latest_sample(const rs_log_live_header *header)
{
    return &header->recent[header->latest & 1];
}

static uint64_t sampled_ticks(const rs_log_live_header *header)
{
    return latest_sample(header)->ticks - header->first.ticks;
}

static rs_time difference(uint64_t later, uint64_t earlier)
{
    return RS_CLAMP((rs_time)(later - earlier), -RS_TIME_LIMIT, RS_TIME_LIMIT);
}

/* The rate comes from the monotonic clock, which is never stepped. */
static rs_log_clock own_clock(const rs_log_live_header *header, rs_time origin)
{
    rs_log_clock clock = {header->first.ticks, origin, RS_LOG_NANOSECONDS.rate};
    rs_time_sum span = latest_sample(header)->monotonic_ns - header->first.monotonic_ns;
    if (sampled_ticks(header) > 0 && span > 0)
        clock.rate = (uint64_t)RS_MAX((span << RS_LOG_RATE_SHIFT) / sampled_ticks(header), 1);
    return clock;
}

/* A killed run has only the first comparison, and keeps the rate of its own clock. */
static void correct(rs_log_domain *fitted, const rs_log_comparison comparisons[2], const rs_log_clock *reference)
{
    rs_log_clock *clock = &fitted->clock;
    const rs_log_comparison *first = &comparisons[0];
    const rs_log_comparison *last = comparisons[1].ticks > first->ticks ? &comparisons[1] : first;
    rs_time start = rs_log_clock_time(reference, first->reference_ticks);
    rs_time span = rs_log_clock_time(reference, last->reference_ticks) - start;
    uint64_t round_trip = RS_MAX(first->round_trip, last->round_trip) % RS_TIME_LIMIT;
    fitted->uncertainty = RS_MAX(rs_log_clock_span(clock, (int64_t)round_trip) / 2, 1);
    if (span > 0 && (last->ticks - first->ticks) / FEWEST_TRIPS_APART > round_trip)
        clock->rate = (uint64_t)RS_MAX(((rs_time_sum)span << RS_LOG_RATE_SHIFT) / (last->ticks - first->ticks), 1);
    clock->origin = rs_log_clock_time(&(rs_log_clock){first->ticks, start, clock->rate}, clock->origin_ticks);
}

/* Without a comparison, the time of day gives the nodes a common origin. Uncorrected, the domains of one kernel keep
 * the readings of their monotonic clocks. */
static rs_log_domain fit(domain own, const rs_log_live_header *reference, const rs_log_clock *reference_clock)
{
    const rs_log_live_header *header = own.longest;
    rs_log_domain fitted = {own_clock(header, difference(header->first.realtime_ns, reference->first.realtime_ns))};
    if (!reference_clock || own.leader->comparisons[0].ticks == 0)
        return fitted;
    fitted.uncorrected = fitted.clock;
    if (header->machine == reference->machine)
        fitted.uncorrected.origin = difference(header->first.monotonic_ns, reference->first.monotonic_ns);
    correct(&fitted, own.leader->comparisons, reference_clock);
    return fitted;
}

static bool is_clamped(const rs_log_clock *clock)
{
    return llabs(clock->origin) == RS_TIME_LIMIT;
}

void rs_log_align(const rs_log_live_header *headers, size_t count, rs_log_catalog *catalog, uint32_t *numbers)
{
    RS_ARRAY(domain) domains = {0};
    rs_map places = RS_MAP_OF(uint32_t);
    for (size_t index = 0; index < count; index++) {
        uint32_t *from_one = rs_map_insert(&places, headers[index].domain);
        if (domains.count == 0 || *from_one == 0) {
            RS_ARRAY_PUSH(domains, (domain){&headers[index], &headers[index]});
            *from_one = (uint32_t)domains.count;
        }
        numbers[index] = *from_one - 1;
        domain *own = &domains.items[numbers[index]];
        if (sampled_ticks(&headers[index]) > sampled_ticks(own->longest))
            own->longest = &headers[index];
    }
    for (size_t number = 0; number < domains.count; number++) {
        bool comparable = number > 0 && headers[0].rank == 0;
        rs_log_domain fitted = fit(domains.items[number], headers, comparable ? &catalog->clocks.items[0].clock : NULL);
        catalog->problems[RS_PROBLEM_CLAMPED_CLOCKS] += is_clamped(&fitted.clock);
        RS_ARRAY_PUSH(catalog->clocks, fitted);
    }
    rs_map_release(&places);
    RS_ARRAY_RELEASE(domains);
}

void rs_log_describe_clocks(const rs_log_catalog *catalog, bool corrected, rs_run_facts *facts)
{
    facts->clocks = catalog->clocks.count > 1 ? (uint32_t)catalog->clocks.count : 0;
    for (size_t index = 0; corrected && index < catalog->clocks.count; index++) {
        const rs_log_domain *own = &catalog->clocks.items[index];
        if (own->uncorrected.rate == 0)
            continue;
        double drift = fabs((double)own->uncorrected.rate / (double)RS_MAX(own->clock.rate, 1) - 1);
        facts->measured_clocks++;
        rs_time offset =
            is_clamped(&own->uncorrected) ? RS_TIME_LIMIT : llabs(own->uncorrected.origin - own->clock.origin);
        facts->largest_offset = RS_MAX(facts->largest_offset, offset);
        facts->offset_uncertainty = RS_MAX(facts->offset_uncertainty, own->uncertainty);
        facts->largest_drift_ppb = RS_MAX(facts->largest_drift_ppb, llround(fmin(drift, 1e9) * 1e9));
    }
}
