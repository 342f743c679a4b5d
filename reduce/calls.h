/* Follows a location's call stack forward in time, rebuilt from its lanes at a constant cost for each visit.
 *
 * A visit's caller is the one that was innermost when it was entered, even if that one is left first. */
#pragma once

#include "base/memory.h"
#include "trace/store/track.h"

typedef struct rs_open_call {
    rs_visit_row visit; /* not clipped */
    uint32_t mark;      /* the user's own; 0 at first */
} rs_open_call;

typedef struct rs_calls {
    rs_cursor *lanes;
    uint32_t lane_count;
    rs_open_call *stack; /* outermost first */
    uint32_t depth;
} rs_calls;

/* The visits to come are all those that reach `from`, their callers, and a few that end just before. */
void rs_calls_open(rs_calls *calls, rs_index *index, uint32_t location, rs_time from);
void rs_calls_release(rs_calls *calls);

/* Enters the next visit that begins at `time` or earlier. Once there is none it returns null, and the top of the stack
 * is the innermost visit at that time. Times must not fall. */
rs_open_call *rs_calls_enter(rs_calls *calls, rs_time time);

/* Moves on to `time`, and gives the innermost open visit to the region, or null. */
rs_open_call *rs_calls_find(rs_calls *calls, rs_time time, uint32_t region);
