#include "reduce/patterns/stretches.h"

void rs_stretch_reader_open(rs_stretch_reader *reader, rs_index *index, uint32_t location, rs_time time, uint64_t lead)
{
    rs_track states = rs_track_of(index, location, RS_TRACK_STATES);
    uint64_t row = rs_track_count_before(&states, time);
    rs_cursor_open_at(&reader->states, states, row - RS_MIN(row, lead));
    const rs_interval_row *first = rs_cursor_row(&reader->states);
    rs_cursor_open(&reader->waits, rs_track_of(index, location, RS_TRACK_WAITS), first ? first->start : time);
    reader->previous = RS_NONE;
}

static rs_time waiting_within(rs_cursor *waits, rs_window time)
{
    rs_time waiting = 0;
    for (const rs_interval_row *wait = rs_cursor_row(waits); wait && wait->start < time.to;
         wait = rs_cursor_next(waits)) {
        waiting += rs_window_overlap(time, wait->start, rs_interval_end(wait));
        if (rs_interval_end(wait) > time.to)
            break;
    }
    return waiting;
}

bool rs_stretch_read(rs_stretch_reader *reader, rs_stretch *stretch)
{
    const rs_state_row *state = rs_cursor_row(&reader->states);
    if (!state)
        return false;
    *stretch = (rs_stretch){
        .start = state->interval.start,
        .region = (uint32_t)state->region,
        .previous = reader->previous,
        .activity = (rs_activity)rs_weight_bucket(state->interval.weight),
    };
    bool interrupted = false;
    do {
        rs_window time = {state->interval.start, rs_interval_end(&state->interval)};
        stretch->length = time.to - stretch->start;
        stretch->own += state->interval.length - waiting_within(&reader->waits, time);
        state = rs_cursor_next(&reader->states);
        for (interrupted = false; state && state->region == RS_REGION_TRACER; state = rs_cursor_next(&reader->states))
            interrupted = true;
    } while (interrupted && state && state->region == stretch->region);
    reader->previous = stretch->region;
    stretch->next = state ? (uint32_t)state->region : RS_NONE;
    return true;
}

static bool is_tracer(rs_track states, uint64_t number, rs_window *time)
{
    rs_cursor rows;
    rs_cursor_open_at(&rows, states, number);
    const rs_state_row *state = rs_cursor_row(&rows);
    if (!state || state->region != RS_REGION_TRACER)
        return false;
    *time = rs_window_hull(*time, (rs_window){state->interval.start, rs_interval_end(&state->interval)});
    return true;
}

/* With the tracer's work before and after it. */
static rs_window reach_of(const rs_stretch *stretch, rs_index *index, uint32_t location)
{
    rs_track states = rs_track_of(index, location, RS_TRACK_STATES);
    rs_window time = {stretch->start, stretch->start + stretch->length};
    for (uint64_t row = rs_track_count_before(&states, time.from); row > 0 && is_tracer(states, row - 1, &time);)
        row--;
    for (uint64_t row = rs_track_count_before(&states, time.to); is_tracer(states, row, &time);)
        row++;
    return time;
}

rs_stretch_place rs_stretch_locate(const rs_stretch *stretch, rs_index *index, uint32_t location)
{
    rs_stretch_place place = {true, true};
    rs_window time = reach_of(stretch, index, location);
    rs_cursor lane;
    for (uint32_t depth = 0; depth < index->locations[location].lane_count; depth++) {
        rs_cursor_open(&lane, rs_track_of_lane(index, location, depth), stretch->start);
        const rs_visit_row *visit = rs_cursor_row(&lane);
        while (visit && rs_interval_end(&visit->interval) <= stretch->start)
            visit = rs_cursor_next(&lane);
        if (!visit || visit->interval.start > stretch->start)
            break;
        place.follows_call = visit->interval.start < time.from;
        place.precedes_call = rs_interval_end(&visit->interval) > time.to;
    }
    return place;
}
