/* Reads any location's states and waits in any order, through a cache of decoded pages. One thread uses a reader. */
#pragma once

#include "base/memory.h"
#include "trace/store/track.h"

typedef struct rs_reader rs_reader;

rs_reader *rs_reader_create(rs_index *index);
void rs_reader_destroy(rs_reader **reader);

/* How many of the location's waits begin before `time`. */
uint64_t rs_reader_waits_before(rs_reader *reader, uint32_t location, rs_time time);

/* A wait on a damaged page reads as one of no length. */
rs_wait_row rs_reader_wait(rs_reader *reader, uint32_t location, uint64_t number);

/* The last state that begins before `time`, or else one of no length at that time. */
rs_state_row rs_reader_state_before(rs_reader *reader, uint32_t location, rs_time time);

/* Time by region. Clearing it costs only the regions that were added to. */
typedef struct rs_region_times {
    rs_time *of; /* for each region of the trace */
    bool *listed;
    RS_ARRAY(uint32_t) regions; /* those that were added to, in that order */
} rs_region_times;

rs_region_times rs_region_times_for(const rs_index *index);
void rs_region_times_clear(rs_region_times *times);
void rs_region_times_release(rs_region_times *times);

static inline void rs_region_times_add(rs_region_times *times, uint32_t region, rs_time time)
{
    if (!times->listed[region])
        RS_ARRAY_PUSH(times->regions, region);
    times->listed[region] = true;
    /* Only a damaged trace has threads that add up to centuries. */
    times->of[region] = RS_CLAMP(times->of[region] + time, -4 * RS_TIME_LIMIT, 4 * RS_TIME_LIMIT);
}

/* Adds the location's states within the window, at a cost that grows with the logarithm of their number. */
void rs_reader_add_states(rs_reader *reader, uint32_t location, rs_window window, rs_region_times *times);
