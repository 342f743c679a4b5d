#include "reduce/query/sieve.h"

void rs_sieve_release(rs_sieve *sieve)
{
    free(sieve->cursors);
    sieve->cursors = NULL;
}

static uint32_t lane_count(const rs_sieve *sieve)
{
    return sieve->index->locations[sieve->location].lane_count;
}

static bool keeps_rank(const rs_sieve *sieve)
{
    return rs_filter_keeps_rank(sieve->filter, sieve->index->locations[sieve->location].rank);
}

/* The visit at that depth, or after the lanes the state, which begins as a visit does. Null if there is none. */
static const rs_state_row *row_at(rs_sieve *sieve, uint32_t depth, rs_time time)
{
    if (!sieve->cursors)
        sieve->cursors = RS_NEW(rs_cursor, lane_count(sieve) + 1);
    rs_cursor *cursor = &sieve->cursors[depth];
    if (!cursor->track.index)
        rs_cursor_open(cursor,
                       depth < lane_count(sieve) ? rs_track_of_lane(sieve->index, sieve->location, depth)
                                                 : rs_track_of(sieve->index, sieve->location, RS_TRACK_STATES),
                       time);
    const rs_state_row *row = rs_cursor_row(cursor);
    if (row && rs_interval_end(&row->interval) <= time) {
        rs_cursor_skip(cursor, time);
        row = rs_cursor_row(cursor);
    }
    while (row && rs_interval_end(&row->interval) <= time)
        row = rs_cursor_next(cursor);
    return row && row->interval.start <= time ? row : NULL;
}

bool rs_sieve_keeps(rs_sieve *sieve, rs_time time, uint32_t region)
{
    if (!keeps_rank(sieve) || !rs_filter_keeps_region(sieve->filter, region))
        return false;
    if (!rs_filter_has(sieve->filter, RS_FILTER_DURATIONS))
        return true;
    for (uint32_t depth = lane_count(sieve); region >= RS_FIRST_NAMED_REGION && depth-- > 0;) {
        const rs_state_row *visit = row_at(sieve, depth, time);
        if (visit && visit->region == region)
            return rs_filter_keeps_visit(sieve->filter, region, visit->interval.length);
    }
    return false;
}

bool rs_sieve_keeps_moment(rs_sieve *sieve, rs_time time)
{
    if (!rs_filter_has(sieve->filter, RS_FILTER_VISITS))
        return keeps_rank(sieve);
    const rs_state_row *state = row_at(sieve, lane_count(sieve), time);
    return state && rs_sieve_keeps(sieve, time, (uint32_t)state->region);
}

bool rs_sieve_keeps_visit(const rs_sieve *sieve, uint32_t region, rs_time length)
{
    return keeps_rank(sieve) && rs_filter_keeps_visit(sieve->filter, region, length);
}
