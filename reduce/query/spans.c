/* Single states and visits, with the waiting in them. */
#include "reduce/query/local.h"
#include "reduce/query/sieve.h"

static bool add_span(const rs_local_query *job, rs_span span)
{
    rs_answer *answer = job->answer;
    answer->truncated = job->query->kind != RS_QUERY_POINT && answer->spans.count >= job->query->limit;
    if (!answer->truncated)
        RS_ARRAY_PUSH(answer->spans, span);
    return !answer->truncated;
}

static rs_span plain_span(uint32_t location, const rs_state_row *row, uint32_t depth)
{
    return (rs_span){
        .start = row->interval.start,
        .end = rs_interval_end(&row->interval),
        .location = location,
        .region = (uint32_t)row->region,
        .depth = depth,
        .waited_for = RS_NONE,
        .since = row->interval.start,
    };
}

static void set_wait(const rs_local_query *job, rs_span *span, const rs_wait_row *wait)
{
    span->wait_kind = (rs_wait_kind)rs_weight_bucket(wait->interval.weight);
    span->waited_for = job->index->locations[wait->waited_for].rank;
    span->waiting =
        rs_window_overlap((rs_window){span->start, span->end}, wait->interval.start, rs_interval_end(&wait->interval));
}

/* The wait at the cursor, moved up to `time`, if it begins before `end`. */
static const rs_wait_row *wait_within(rs_cursor *waits, rs_time time, rs_time end)
{
    rs_cursor_skip(waits, time);
    const rs_wait_row *wait = rs_cursor_row(waits);
    return wait && wait->interval.start < end ? wait : NULL;
}

/* Cuts a state into its waiting and working parts. */
static bool add_state(const rs_local_query *job, rs_span state, rs_cursor *waits, rs_window window, rs_time shortest)
{
    while (state.start < state.end) {
        rs_span part = state;
        const rs_wait_row *wait = waits ? wait_within(waits, part.start, state.end) : NULL;
        if (wait && wait->interval.start > part.start) {
            part.end = wait->interval.start;
        } else if (wait) {
            part.end = RS_MIN(state.end, rs_interval_end(&wait->interval));
            set_wait(job, &part, wait);
        }
        bool wanted = part.end - part.start >= shortest && part.end > window.from && part.start < window.to;
        if (wanted && !add_span(job, part))
            return false;
        state.start = part.end;
    }
    return true;
}

/* The next row that is long enough. Where a whole page is shorter than that, any such row holds the instant that far
 * ahead, or begins after it: so the cursor jumps, and the cost is bounded by the window's length in those steps. */
static const rs_state_row *next_long_row(rs_cursor *cursor, rs_time shortest, rs_time end)
{
    const rs_state_row *row = rs_cursor_row(cursor);
    while (row && row->interval.start < end && row->interval.length < shortest) {
        if (cursor->row == 0 &&
            rs_track_page_start(&cursor->track, cursor->page + 1) < row->interval.start + shortest) {
            rs_cursor_skip(cursor, RS_MAX(row->interval.start + shortest - 1, rs_interval_end(&row->interval) + 1));
            row = rs_cursor_row(cursor);
        } else {
            row = rs_cursor_next(cursor);
        }
    }
    return row && row->interval.start < end ? row : NULL;
}

/* `depth` names a lane, or is RS_NONE for the states. False once the answer is full. */
static bool add_track(const rs_local_query *job, uint32_t location, uint32_t depth, rs_window window, rs_time shortest)
{
    rs_index *index = job->index;
    rs_cursor rows;
    rs_cursor waits;
    bool waits_open = false;
    rs_cursor_open(&rows,
                   depth == RS_NONE ? rs_track_of(index, location, RS_TRACK_STATES)
                                    : rs_track_of_lane(index, location, depth),
                   window.from);
    rs_sieve sieve = rs_sieve_of(job->shown, index, location);
    bool room = true;
    for (const rs_state_row *row; room && (row = next_long_row(&rows, shortest, window.to)); rs_cursor_next(&rows)) {
        rs_span span = plain_span(location, row, depth);
        span.muted =
            job->shown && !(depth == RS_NONE ? rs_sieve_keeps(&sieve, span.start, span.region)
                                             : rs_sieve_keeps_visit(&sieve, span.region, row->interval.length));
        bool in_mpi = rs_weight_bucket(row->interval.weight) == RS_ACTIVITY_MPI;
        if (in_mpi && !waits_open)
            rs_cursor_open(&waits, rs_track_of(index, location, RS_TRACK_WAITS), span.start);
        waits_open = waits_open || in_mpi;
        const rs_wait_row *wait = in_mpi && depth != RS_NONE ? wait_within(&waits, span.start, span.end) : NULL;
        if (wait)
            set_wait(job, &span, wait);
        room = depth == RS_NONE ? add_state(job, span, in_mpi ? &waits : NULL, window, shortest) : add_span(job, span);
    }
    rs_sieve_release(&sieve);
    return room;
}

bool rs_answer_states(const rs_local_query *job, rs_error *error)
{
    const rs_query *query = job->query;
    for (uint32_t offset = 0; offset < query->count; offset++) {
        if (rs_progress_cancelled(job->progress))
            return rs_fail_cancelled(error);
        if (!add_track(job, rs_local_rank(job, offset).first_location, RS_NONE, query->window, query->shortest))
            break;
    }
    return true;
}

bool rs_answer_calls(const rs_local_query *job, rs_error *error)
{
    const rs_query *query = job->query;
    uint32_t depths = job->index->locations[query->location].lane_count;
    bool room = add_track(job, query->location, RS_NONE, query->window, query->shortest);
    for (uint32_t depth = 0; room && depth < depths && depth + 1 < query->rows; depth++)
        room = add_track(job, query->location, depth, query->window, query->shortest);
    return true;
}

bool rs_answer_point(const rs_local_query *job, rs_error *error)
{
    uint32_t location = job->query->location;
    rs_window instant = {job->query->window.from, job->query->window.from + 1};
    for (uint32_t depth = 0; depth < job->index->locations[location].lane_count; depth++)
        add_track(job, location, depth, instant, 1);
    add_track(job, location, RS_NONE, instant, 1);
    return true;
}
