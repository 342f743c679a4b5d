#include "reduce/search/lookup.h"

#include "reduce/query/local.h"

/* A member that needs nobody may run this many collectives ahead of the last, and still be found in them. */
enum { LONGEST_LEAD = 1 << 16 };

bool rs_lookup_interval(rs_track track, rs_time time, void *row)
{
    rs_cursor cursor;
    rs_cursor_open(&cursor, track, time);
    const rs_interval_row *found = rs_cursor_row(&cursor);
    while (found && found->start == time && found->length == 0)
        found = rs_cursor_next(&cursor);
    if (found && found->start <= time)
        memcpy(row, found, rs_track_columns(track.kind) * sizeof(int64_t));
    return found && found->start <= time;
}

bool rs_lookup_visit(rs_index *index, uint32_t location, uint32_t depth, rs_time time, rs_visit_row *visit)
{
    return depth < index->locations[location].lane_count &&
           rs_lookup_interval(rs_track_of_lane(index, location, depth), time, visit);
}

uint32_t rs_lookup_depth(rs_index *index, uint32_t location, rs_time time)
{
    uint32_t depth = index->locations[location].lane_count;
    for (rs_visit_row visit; depth > 0 && !rs_lookup_visit(index, location, depth - 1, time, &visit);)
        depth--;
    return depth;
}

static rs_span span_of(uint32_t location, uint32_t depth, const rs_interval_row *time, int64_t region)
{
    return (rs_span){time->start, rs_interval_end(time), location, (uint32_t)region, depth, .waited_for = RS_NONE};
}

rs_span rs_span_of_visit(uint32_t location, uint32_t depth, const rs_visit_row *visit)
{
    return span_of(location, depth, &visit->interval, visit->region);
}

rs_span rs_span_of_wait(const rs_index *index, uint32_t location, const rs_wait_row *wait)
{
    rs_span span = span_of(location, RS_NONE, &wait->interval, wait->region);
    span.wait_kind = (rs_wait_kind)rs_weight_bucket(wait->interval.weight);
    span.waited_for = index->locations[wait->waited_for].rank;
    span.waiting = wait->interval.length;
    return span;
}

rs_found rs_found_span(rs_span span)
{
    return (rs_found){RS_SUBJECT_CALL, span.location, {span.start, span.end}, .span = span};
}

rs_found rs_found_message(uint32_t location, const rs_message_row *row, bool sent)
{
    rs_message message = rs_local_message(sent ? RS_TRACK_SENT : RS_TRACK_RECEIVED, location, row);
    rs_window time = {RS_MIN(message.sent, message.received), RS_MAX(message.sent, message.received)};
    return (rs_found){RS_SUBJECT_MESSAGE, message.sender, time, .message = message};
}

static bool find_empty_visit(rs_index *index, const rs_subject *subject, rs_visit_row *visit)
{
    if (subject->depth >= index->locations[subject->location].lane_count)
        return false;
    rs_cursor cursor;
    rs_cursor_open(&cursor, rs_track_of_lane(index, subject->location, subject->depth), subject->time);
    const rs_visit_row *row = rs_cursor_row(&cursor);
    if (!row || row->interval.start != subject->time)
        return false;
    *visit = *row;
    return true;
}

/* A state is cut where its waits begin and end. */
static bool find_state(rs_index *index, uint32_t location, rs_time time, rs_span *span)
{
    rs_state_row state;
    if (!rs_lookup_interval(rs_track_of(index, location, RS_TRACK_STATES), time, &state))
        return false;
    *span = span_of(location, RS_NONE, &state.interval, state.region);
    if (rs_weight_bucket(state.interval.weight) != RS_ACTIVITY_MPI)
        return true;
    rs_cursor waits;
    rs_cursor_open(&waits, rs_track_of(index, location, RS_TRACK_WAITS), span->start);
    const rs_wait_row *wait = rs_cursor_row(&waits);
    for (; wait && rs_interval_end(&wait->interval) <= time; wait = rs_cursor_next(&waits))
        span->start = rs_interval_end(&wait->interval);
    if (wait && wait->interval.start <= time) {
        rs_span waiting = rs_span_of_wait(index, location, wait);
        waiting.start = RS_MAX(waiting.start, span->start);
        waiting.end = RS_MIN(waiting.end, span->end);
        waiting.waiting = waiting.end - waiting.start;
        *span = waiting;
    } else if (wait) {
        span->end = RS_MIN(span->end, wait->interval.start);
    }
    return true;
}

bool rs_lookup_span(rs_index *index, const rs_subject *subject, rs_span *span, uint64_t *folded)
{
    if (subject->depth == RS_NONE)
        return find_state(index, subject->location, subject->time, span);
    rs_visit_row visit;
    if (!(subject->empty ? find_empty_visit(index, subject, &visit)
                         : rs_lookup_visit(index, subject->location, subject->depth, subject->time, &visit)))
        return false;
    *span = rs_span_of_visit(subject->location, subject->depth, &visit);
    if (folded)
        *folded = (uint64_t)visit.folded;
    return true;
}

rs_found rs_lookup_stretch(rs_index *index, uint32_t location, rs_time time)
{
    rs_state_row state;
    if (!rs_lookup_interval(rs_track_of(index, location, RS_TRACK_STATES), time, &state))
        return (rs_found){0};
    uint32_t depth = rs_lookup_depth(index, location, time) - 1;
    rs_visit_row visit;
    if (rs_lookup_visit(index, location, depth, time, &visit) && visit.region == state.region &&
        visit.interval.length == state.interval.length)
        return rs_found_span(rs_span_of_visit(location, depth, &visit));
    return rs_found_span(span_of(location, RS_NONE, &state.interval, state.region));
}

static bool find_mpi_call(rs_index *index, uint32_t location, rs_time time, bool empty, rs_found *call)
{
    for (uint32_t depth = index->locations[location].lane_count; depth-- > 0;) {
        rs_subject subject = {RS_SUBJECT_CALL, location, depth, .time = time, .empty = empty};
        rs_span span;
        if (rs_lookup_span(index, &subject, &span, NULL) &&
            rs_index_region(index, span.region).activity == RS_ACTIVITY_MPI) {
            *call = rs_found_span(span);
            return true;
        }
    }
    return false;
}

rs_found rs_lookup_call(rs_index *index, uint32_t location, rs_time time, bool receives)
{
    rs_found call = {0};
    if (receives && find_mpi_call(index, location, time - 1, false, &call))
        return call;
    if (!find_mpi_call(index, location, time, true, &call) && !find_mpi_call(index, location, time, false, &call))
        find_mpi_call(index, location, time - 1, false, &call);
    return call;
}

bool rs_lookup_message(rs_index *index, const rs_subject *subject, rs_cursor *cursor)
{
    rs_cursor_open(cursor, rs_track_of(index, subject->location, RS_TRACK_SENT), subject->time);
    for (const rs_message_row *row = rs_cursor_row(cursor); row && row->time == subject->time;
         row = rs_cursor_next(cursor))
        if (row->peer == subject->peer && row->tag == subject->tag && row->time + row->flight == subject->end)
            return true;
    return false;
}

bool rs_lookup_collective(rs_index *index, const rs_subject *subject, rs_cursor *cursor)
{
    rs_found call = rs_lookup_call(index, subject->location, subject->time, false);
    if (call.kind == RS_SUBJECT_CALL && rs_lookup_collective_of(index, &call.span, cursor) &&
        ((const rs_collective_row *)rs_cursor_row(cursor))->time == subject->end)
        return true;
    rs_cursor_open(cursor, rs_track_of(index, subject->location, RS_TRACK_COLLECTIVES), subject->end);
    const rs_collective_row *row = rs_cursor_row(cursor);
    return row && row->time == subject->end;
}

static bool waits_for_collective(rs_index *index, const rs_span *call, rs_time *until)
{
    rs_cursor waits;
    rs_cursor_open(&waits, rs_track_of(index, call->location, RS_TRACK_WAITS), call->start);
    for (const rs_wait_row *wait = rs_cursor_row(&waits); wait && wait->interval.start < call->end;
         wait = rs_cursor_next(&waits)) {
        *until = rs_interval_end(&wait->interval);
        if (rs_weight_bucket(wait->interval.weight) == RS_WAIT_COLLECTIVE)
            return true;
    }
    return false;
}

bool rs_lookup_collective_of(rs_index *index, const rs_span *call, rs_cursor *cursor)
{
    rs_track track = rs_track_of(index, call->location, RS_TRACK_COLLECTIVES);
    rs_cursor_open(cursor, track, call->start);
    const rs_collective_row *row = rs_cursor_row(cursor);
    for (size_t lead = 0; row && lead < LONGEST_LEAD; lead++, row = rs_cursor_next(cursor))
        if (row->time - row->lead == call->start)
            return true;
    rs_time until;
    if (!waits_for_collective(index, call, &until))
        return false;
    rs_cursor_open(cursor, track, until);
    row = rs_cursor_row(cursor);
    return row && row->time - row->lead < call->start;
}
