#include "reduce/calls.h"

void rs_calls_open(rs_calls *calls, rs_index *index, uint32_t location, rs_time from)
{
    uint32_t count = index->locations[location].lane_count;
    *calls = (rs_calls){.lanes = RS_NEW(rs_cursor, count), .lane_count = count, .stack = RS_NEW(rs_open_call, count)};
    for (uint32_t depth = count; depth-- > 0;) {
        /* A caller may end at the very moment at which its callee begins. */
        rs_cursor_open(&calls->lanes[depth], rs_track_of_lane(index, location, depth), from - 1);
        const rs_interval_row *first = rs_cursor_row(&calls->lanes[depth]);
        if (first)
            from = RS_MIN(from, first->start);
    }
}

void rs_calls_release(rs_calls *calls)
{
    free(calls->lanes);
    free(calls->stack);
    *calls = (rs_calls){0};
}

rs_open_call *rs_calls_enter(rs_calls *calls, rs_time time)
{
    for (;; calls->depth--) {
        rs_time end = calls->depth ? rs_interval_end(&calls->stack[calls->depth - 1].visit.interval) : INT64_MAX;
        const rs_visit_row *next = calls->depth < calls->lane_count ? rs_cursor_row(&calls->lanes[calls->depth]) : NULL;
        if (next && next->interval.start <= time &&
            (next->interval.start < end || rs_interval_end(&next->interval) == end)) {
            calls->stack[calls->depth] = (rs_open_call){.visit = *next};
            rs_cursor_next(&calls->lanes[calls->depth]);
            return &calls->stack[calls->depth++];
        }
        if (calls->depth == 0 || end > time)
            return NULL;
    }
}

rs_open_call *rs_calls_find(rs_calls *calls, rs_time time, uint32_t region)
{
    while (rs_calls_enter(calls, time))
        continue;
    for (uint32_t depth = calls->depth; region >= RS_FIRST_NAMED_REGION && depth-- > 0;)
        if (calls->stack[depth].visit.region == region)
            return &calls->stack[depth];
    return NULL;
}
