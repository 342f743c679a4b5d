/* Judges what one location does by a filter, forward in time. A state or a wait shares the fate of its visit. */
#pragma once

#include "reduce/filter.h"
#include "trace/store/track.h"

typedef struct rs_sieve {
    const rs_filter *filter;
    rs_index *index;
    uint32_t location;
    rs_cursor *cursors; /* null until a visit must be looked up: one for each lane, and then the states' */
} rs_sieve;

/* Costs nothing. The filter may be null. */
static inline rs_sieve rs_sieve_of(const rs_filter *filter, rs_index *index, uint32_t location)
{
    return (rs_sieve){filter, index, location};
}

void rs_sieve_release(rs_sieve *sieve);

/* The state or the wait in that region at that time, and whatever state there is then. Times must not fall. */
bool rs_sieve_keeps(rs_sieve *sieve, rs_time time, uint32_t region);
bool rs_sieve_keeps_moment(rs_sieve *sieve, rs_time time);

bool rs_sieve_keeps_visit(const rs_sieve *sieve, uint32_t region, rs_time length);
