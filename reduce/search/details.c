/* All that the index knows of one call, message or collective. */
#include <math.h>
#include <stdio.h>

#include "reduce/hang/whereabouts.h"
#include "reduce/search/answers.h"
#include "reduce/search/lookup.h"
#include "reduce/search/meeting.h"
#include "trace/store/counters.h"

static rs_window window_of(const rs_span *span)
{
    return (rs_window){span->start, span->end};
}

static rs_time time_within(rs_track track, const rs_span *span)
{
    uint64_t sums[RS_SUMS];
    rs_track_total(&track, window_of(span), sums);
    uint64_t total = 0;
    for (size_t bucket = 0; bucket < RS_BUCKETS; bucket++)
        total += sums[bucket];
    return (rs_time)total;
}

static bool is_mpi(const rs_index *index, const rs_span *span)
{
    return rs_index_region(index, span->region).activity == RS_ACTIVITY_MPI;
}

/* A state stands for its visit, unless it is just the time between that visit's calls. */
static void find_whole(rs_index *index, rs_call_details *call)
{
    const rs_span *chosen = &call->chosen;
    call->whole = *chosen;
    call->depth = chosen->depth != RS_NONE ? chosen->depth : rs_lookup_depth(index, chosen->location, chosen->start);
    rs_visit_row visit;
    if (chosen->depth == RS_NONE && rs_lookup_visit(index, chosen->location, call->depth - 1, chosen->start, &visit) &&
        visit.region == chosen->region &&
        (is_mpi(index, chosen) || visit.interval.length == chosen->end - chosen->start)) {
        call->whole = rs_span_of_visit(chosen->location, --call->depth, &visit);
        call->folded = (uint64_t)visit.folded;
    }
}

static void add_callers(rs_index *index, rs_call_details *call)
{
    const rs_span *whole = &call->whole;
    call->place_of = whole->region;
    call->place = rs_index_region(index, whole->region).place;
    rs_visit_row own;
    if (whole->depth != RS_NONE && rs_lookup_visit(index, whole->location, whole->depth, whole->start, &own) &&
        own.region == whole->region && own.site > 0)
        call->place = (uint32_t)own.site - 1;
    if (call->place == RS_NONE && whole->start == whole->end)
        call->place = rs_place_of_unfinished(index, whole->location, whole->region, whole->start);
    for (uint32_t depth = call->depth; depth-- > 0 && call->caller_count < RS_DETAIL_CALLERS;) {
        rs_visit_row visit;
        if (!rs_lookup_visit(index, whole->location, depth, whole->start, &visit))
            continue;
        call->callers[call->caller_count++] = rs_found_span(rs_span_of_visit(whole->location, depth, &visit));
        if (call->place == RS_NONE) {
            call->place_of = (uint32_t)visit.region;
            call->place = rs_index_region(index, call->place_of).place;
        }
    }
}

static void add_times(rs_index *index, rs_call_details *call)
{
    const rs_span *whole = &call->whole;
    call->exclusive = whole->end - whole->start;
    if (whole->depth != RS_NONE && whole->depth + 1 < index->locations[whole->location].lane_count)
        call->exclusive -= time_within(rs_track_of_lane(index, whole->location, whole->depth + 1), whole);
    call->waiting = time_within(rs_track_of(index, whole->location, RS_TRACK_WAITS), whole);
    uint64_t sums[RS_SUMS];
    rs_track caused = rs_track_of(index, whole->location, RS_TRACK_CAUSED);
    rs_track_total(&caused, window_of(whole), sums);
    call->caused = (rs_time)sums[RS_SUM_AMOUNT];
}

static void add_access(rs_index *index, rs_call_details *call)
{
    rs_cursor accesses;
    rs_cursor_open(&accesses, rs_track_of(index, call->whole.location, RS_TRACK_ACCESSES), call->whole.start);
    const rs_access_row *access = rs_cursor_row(&accesses);
    call->accesses = access && access->time <= call->whole.end && access->region == call->whole.region;
    if (call->accesses) {
        call->access = (rs_access_kind)access->kind;
        call->target = access->target < 0 ? RS_NONE : (uint32_t)access->target;
        call->bytes = (uint64_t)access->bytes;
    }
}

/* A wait ends when the other side enters its call. */
static void add_wait(rs_index *index, rs_call_details *call)
{
    const rs_span *searched = call->chosen.waiting > 0 ? &call->chosen : &call->whole;
    rs_cursor waits;
    rs_cursor_open(&waits, rs_track_of(index, searched->location, RS_TRACK_WAITS), searched->start);
    uint32_t culprit = RS_NONE;
    for (const rs_wait_row *wait = rs_cursor_row(&waits); wait && wait->interval.start < searched->end;
         wait = rs_cursor_next(&waits))
        if (wait->interval.length > call->wait.waiting) {
            call->wait = rs_span_of_wait(index, searched->location, wait);
            culprit = (uint32_t)wait->waited_for;
        }
    if (culprit == RS_NONE)
        return;
    call->culprit = rs_lookup_call(index, culprit, call->wait.end, false);
    if (call->culprit.kind == RS_SUBJECT_MOMENT)
        call->culprit = rs_lookup_stretch(index, culprit, call->wait.end);
}

static bool holds_end(rs_index *index, const rs_span *call, rs_time time, bool sent)
{
    if (time > call->start && time < call->end)
        return true;
    rs_found owner = rs_lookup_call(index, call->location, time, !sent);
    return owner.kind == RS_SUBJECT_CALL && owner.time.from >= call->start && owner.time.to <= call->end;
}

static uint64_t add_messages(rs_index *index, rs_call_details *call, bool sent)
{
    const rs_span *whole = &call->whole;
    rs_track track = rs_track_of(index, whole->location, sent ? RS_TRACK_SENT : RS_TRACK_RECEIVED);
    uint64_t first = rs_track_count_before(&track, whole->start + !holds_end(index, whole, whole->start, sent));
    uint64_t end = rs_track_count_before(&track, whole->end + holds_end(index, whole, whole->end, sent));
    uint64_t count = end > first ? end - first : 0;
    rs_cursor cursor;
    rs_cursor_open_at(&cursor, track, first);
    uint64_t listed = is_mpi(index, whole) ? RS_MIN(count, RS_DETAIL_MESSAGES - call->message_count) : 0;
    for (const rs_message_row *row = rs_cursor_row(&cursor); row && listed-- > 0; row = rs_cursor_next(&cursor))
        call->messages[call->message_count++] = rs_found_message(whole->location, row, sent);
    return count;
}

static void add_growths(rs_index *index, rs_call_details *call)
{
    const rs_span *whole = &call->whole;
    rs_series_range range = rs_index_series(index, index->locations[whole->location].rank);
    for (const rs_series_record *series = range.first; series < range.end && call->growth_count < RS_DETAIL_COUNTERS;
         series++) {
        if (series->location != whole->location)
            continue;
        rs_gauge gauge;
        rs_gauge_open(&gauge, index, series);
        rs_counter counter = rs_index_counter(index, series->counter);
        rs_growth growth = {.accumulates = counter.accumulates, .value = rs_gauge_read(&gauge, window_of(whole)).value};
        snprintf(growth.name, sizeof growth.name, "%s", counter.name);
        snprintf(growth.unit, sizeof growth.unit, "%s", counter.unit);
        if (isfinite(growth.value))
            call->growths[call->growth_count++] = growth;
    }
}

/* A call that never returned has no length if it is its thread's last event, and then no state leads to it. */
static bool find_empty_last_call(rs_index *index, const rs_subject *subject, rs_call_details *call)
{
    if (subject->depth != RS_NONE || subject->time != rs_index_location(index, subject->location).extent.to)
        return false;
    for (uint32_t depth = index->locations[subject->location].lane_count; depth-- > 0;) {
        rs_subject visit = {RS_SUBJECT_CALL, subject->location, depth, .time = subject->time, .empty = true};
        if (rs_lookup_span(index, &visit, &call->chosen, &call->folded) && is_mpi(index, &call->chosen))
            return true;
    }
    return false;
}

static bool detail_call(const rs_local_query *job, rs_details *details)
{
    rs_index *index = job->index;
    rs_call_details *call = &details->call;
    const rs_subject *subject = &job->query->subject;
    if (!find_empty_last_call(index, subject, call) && !rs_lookup_span(index, subject, &call->chosen, &call->folded))
        return false;
    find_whole(index, call);
    add_callers(index, call);
    add_times(index, call);
    add_access(index, call);
    call->received = add_messages(index, call, false);
    call->sent = add_messages(index, call, true);
    add_growths(index, call);
    if (!is_mpi(index, &call->whole))
        return true;
    add_wait(index, call);
    rs_cursor cursor;
    if (rs_lookup_collective_of(index, &call->whole, &cursor))
        rs_meeting_of(job, call->whole.location, rs_cursor_row(&cursor), &details->meeting);
    return true;
}

static bool detail_message(const rs_local_query *job, rs_message_details *details)
{
    const rs_subject *subject = &job->query->subject;
    rs_cursor cursor;
    if (!rs_lookup_message(job->index, subject, &cursor))
        return false;
    rs_message message = rs_local_message(RS_TRACK_SENT, subject->location, rs_cursor_row(&cursor));
    *details = (rs_message_details){message, rs_lookup_call(job->index, message.sender, message.sent, false),
                                    rs_lookup_call(job->index, message.receiver, message.received, true)};
    return true;
}

static bool detail_collective(const rs_local_query *job, rs_meeting *meeting)
{
    rs_cursor cursor;
    if (!rs_lookup_collective(job->index, &job->query->subject, &cursor))
        return false;
    rs_meeting_of(job, job->query->subject.location, rs_cursor_row(&cursor), meeting);
    return true;
}

bool rs_answer_details(const rs_local_query *job, rs_error *error)
{
    rs_details *details = RS_NEW_RESULT(job, rs_details);
    rs_subject_kind kind = job->query->subject.kind;
    if ((kind == RS_SUBJECT_CALL && detail_call(job, details)) ||
        (kind == RS_SUBJECT_MESSAGE && detail_message(job, &details->message)) ||
        (kind == RS_SUBJECT_COLLECTIVE && detail_collective(job, &details->meeting)))
        details->kind = kind;
    return !rs_progress_cancelled(job->progress) || rs_fail_cancelled(error);
}
