#include "reduce/search/meeting.h"

#include "reduce/search/lookup.h"

typedef RS_ARRAY(rs_arrival) arrivals;

static bool find_part(rs_index *index, uint32_t location, const rs_collective_row *other, rs_collective_row *part)
{
    if (index->locations[location].tracks[RS_TRACK_COLLECTIVES].rows == 0)
        return false;
    rs_cursor cursor;
    rs_cursor_open(&cursor, rs_track_of(index, location, RS_TRACK_COLLECTIVES), other->time);
    for (const rs_collective_row *row = rs_cursor_row(&cursor); row && row->time == other->time;
         row = rs_cursor_next(&cursor))
        if (row->communicator == other->communicator && row->instance == other->instance) {
            *part = *row;
            return true;
        }
    return false;
}

static bool find_wait(rs_track waits, rs_time time, rs_wait_row *wait)
{
    return rs_lookup_interval(waits, time, wait) && rs_weight_bucket(wait->interval.weight) == RS_WAIT_COLLECTIVE;
}

/* A member waits from its entry on, or, if its call does not block, in a later one until the needed member enters. */
static rs_time waiting_of(rs_index *index, const rs_arrival *member, rs_time needed)
{
    rs_track waits = rs_track_of(index, member->location, RS_TRACK_WAITS);
    rs_wait_row wait;
    bool found =
        find_wait(waits, member->entered, &wait) ||
        (needed > member->entered && find_wait(waits, needed - 1, &wait) && rs_interval_end(&wait.interval) == needed);
    return found ? wait.interval.length : 0;
}

static void add_waiting(const rs_local_query *job, const arrivals *members, rs_meeting *meeting)
{
    const rs_collective *collective = &meeting->found.collective;
    rs_time needed = meeting->last.entered;
    for (size_t member = 0; collective->kind == RS_COLLECTIVE_ONE_TO_ALL && member < members->count; member++)
        if (job->index->locations[members->items[member].location].rank == collective->root)
            needed = members->items[member].entered;
    for (size_t member = 0; member < members->count && !rs_progress_cancelled(job->progress); member++) {
        rs_time waiting = waiting_of(job->index, &members->items[member], needed);
        meeting->waiters += waiting > 0;
        meeting->waiting_seconds += rs_seconds(waiting);
        meeting->longest_wait = RS_MAX(meeting->longest_wait, waiting);
    }
}

static void conclude(rs_index *index, rs_meeting *meeting)
{
    const rs_arrival *first = &meeting->first;
    const rs_arrival *last = &meeting->last;
    meeting->first_call = rs_lookup_call(index, first->location, first->entered, false);
    meeting->last_call = rs_lookup_call(index, last->location, last->entered, false);
    meeting->found.time = (rs_window){first->entered, RS_MAX(last->entered, meeting->last_call.time.to)};
    rs_collective *collective = &meeting->found.collective;
    collective->first_entered = first->entered;
    collective->last_entered = last->entered;
    collective->first_location = first->location;
    collective->region = meeting->first_call.span.region;
}

void rs_meeting_of(const rs_local_query *job, uint32_t location, const rs_collective_row *row, rs_meeting *meeting)
{
    rs_index *index = job->index;
    *meeting = (rs_meeting){.found = {RS_SUBJECT_COLLECTIVE, location}};
    rs_collective *collective = &meeting->found.collective;
    *collective = (rs_collective){.kind = (rs_collective_kind)row->kind,
                                  .root = RS_NONE,
                                  .communicator = rs_local_communicator(row->communicator)};
    arrivals members = {0};
    uint32_t count = rs_index_summary(index)->location_count;
    for (uint32_t other = 0; other < count && !rs_progress_cancelled(job->progress); other++) {
        rs_collective_row part;
        if (!find_part(index, other, row, &part))
            continue;
        rs_arrival member = {other, part.time - part.lead};
        if (members.count == 0 || member.entered < meeting->first.entered)
            meeting->first = member;
        if (members.count == 0 || member.entered > meeting->last.entered)
            meeting->last = member;
        if (part.root >= 0)
            collective->root = (uint32_t)part.root;
        collective->bytes += (uint64_t)part.bytes;
        collective->members++;
        RS_ARRAY_PUSH(members, member);
    }
    add_waiting(job, &members, meeting);
    conclude(index, meeting);
    RS_ARRAY_RELEASE(members);
}
