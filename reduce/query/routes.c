/* The queries that cross from location to location: the critical path, and the chain behind a wait. */
#include "reduce/query/local.h"
#include "reduce/sweep/lateness.h"
#include "reduce/sweep/path.h"

/* A location that waits for less of the window is not waiting there. */
enum { WAITING_DIVISOR = 5 };

/* Where more of the path is in short legs, the long ones alone would misrepresent it. */
enum { UNLISTED_DIVISOR = 8 };

typedef struct column_leader {
    uint32_t location;
    rs_time length;
} column_leader;

typedef struct sketch {
    const rs_query *query;
    rs_answer *answer;
    column_leader *leaders; /* the longest leg in each column */
    rs_time listed;         /* the time in the legs that are long enough to be listed */
} sketch;

static rs_span leg_of(uint32_t location, rs_window time)
{
    return (rs_span){time.from, time.to, location, .depth = RS_NONE, .waited_for = RS_NONE};
}

static void take_leg(void *context, uint32_t location, rs_window time)
{
    sketch *self = context;
    const rs_query *query = self->query;
    rs_time length = query->window.to - query->window.from;
    if (time.to - time.from >= length / query->columns / 2) {
        RS_ARRAY_PUSH(self->answer->spans, leg_of(location, time));
        self->listed += time.to - time.from;
    }
    for (uint32_t column = (uint32_t)((rs_time_sum)(time.from - query->window.from) * query->columns / length);
         column < query->columns && rs_window_edge(query->window, column, query->columns) < time.to; column++) {
        rs_time within = rs_window_overlap(time, rs_window_edge(query->window, column, query->columns),
                                           rs_window_edge(query->window, column + 1, query->columns));
        if (within > self->leaders[column].length)
            self->leaders[column] = (column_leader){location, within};
    }
}

static void list_leaders(const sketch *self)
{
    const rs_query *query = self->query;
    rs_answer *answer = self->answer;
    answer->spans.count = 0;
    for (uint32_t column = 0; column < query->columns; column++) {
        column_leader leader = self->leaders[column];
        rs_window time = {rs_window_edge(query->window, column, query->columns),
                          rs_window_edge(query->window, column + 1, query->columns)};
        rs_span *last = answer->spans.count ? &answer->spans.items[answer->spans.count - 1] : NULL;
        if (leader.length > 0 && last && last->location == leader.location)
            last->end = time.to;
        else if (leader.length > 0)
            RS_ARRAY_PUSH(answer->spans, leg_of(leader.location, time));
    }
}

static int by_start(const void *left, const void *right)
{
    return RS_COMPARE(((const rs_span *)left)->start, ((const rs_span *)right)->start);
}

bool rs_answer_path(const rs_local_query *job, rs_error *error)
{
    sketch self = {job->query, job->answer, RS_NEW(column_leader, job->query->columns)};
    rs_reader *reader = rs_reader_create(job->index);
    rs_reduction reduction = {.index = job->index, .window = job->query->window, .progress = job->progress};
    bool done = rs_follow_critical_path(&reduction, reader, take_leg, &self, error);
    rs_time length = rs_window_overlap(job->query->window, 0, rs_index_summary(job->index)->duration);
    job->answer->estimated = self.listed < length;
    if (self.listed < length - length / UNLISTED_DIVISOR)
        list_leaders(&self);
    RS_ARRAY_SORT(job->answer->spans, by_start);
    rs_reader_destroy(&reader);
    free(self.leaders);
    return done;
}

/* Of the waits that overlap the window and end by `latest`. False if there is none. */
static bool find_longest_wait(rs_reader *reader, uint32_t location, rs_window window, rs_time latest, uint64_t *number)
{
    enum { MOST_WAITS = 1 << 16 };
    rs_time longest = 0;
    uint64_t end = rs_reader_waits_before(reader, location, window.to);
    for (uint64_t next = end; next-- > 0 && end - next <= MOST_WAITS;) {
        rs_interval_row wait = rs_reader_wait(reader, location, next).interval;
        if (rs_interval_end(&wait) <= window.from)
            break;
        if (wait.length > longest && rs_interval_end(&wait) <= latest) {
            longest = wait.length;
            *number = next;
        }
    }
    return longest > 0;
}

/* The longest stay in the region among the last states of that time. */
static rs_span cause_of(rs_reader *reader, uint32_t location, uint32_t region, rs_window since)
{
    enum { MOST_STATES = 1 << 12 };
    rs_span cause = leg_of(location, since);
    rs_time longest = 0;
    rs_time time = since.to;
    for (size_t seen = 0; seen < MOST_STATES && time > since.from; seen++) {
        rs_state_row state = rs_reader_state_before(reader, location, time);
        if (state.interval.length == 0)
            break;
        time = state.interval.start;
        if (state.region == region && state.interval.length > longest) {
            longest = state.interval.length;
            cause = leg_of(location, (rs_window){time, time + longest});
        }
    }
    cause.region = region;
    return cause;
}

static bool waits_much(const rs_local_query *job)
{
    rs_track waits = rs_track_of(job->index, job->query->location, RS_TRACK_WAITS);
    uint64_t sums[RS_SUMS];
    rs_track_total(&waits, job->query->window, sums);
    uint64_t waiting = sums[RS_WAIT_LATE_SENDER] + sums[RS_WAIT_LATE_RECEIVER] + sums[RS_WAIT_COLLECTIVE];
    return waiting > (uint64_t)(job->query->window.to - job->query->window.from) / WAITING_DIVISOR;
}

bool rs_answer_chain(const rs_local_query *job, rs_error *error)
{
    rs_answer *answer = job->answer;
    rs_examiner examiner = rs_examiner_for(job->index, (rs_window){0, rs_index_summary(job->index)->duration});
    uint32_t location = job->query->location;
    uint64_t number = 0;
    bool going =
        waits_much(job) && find_longest_wait(examiner.reader, location, job->query->window, INT64_MAX, &number);
    while (going && answer->spans.count < job->query->limit) {
        rs_wait_row wait = rs_reader_wait(examiner.reader, location, number);
        rs_lateness lateness;
        rs_examine_wait(&examiner, location, number, &lateness);
        rs_span link = leg_of(location, (rs_window){wait.interval.start, rs_interval_end(&wait.interval)});
        location = (uint32_t)wait.waited_for;
        link.region = (uint32_t)wait.region;
        link.wait_kind = rs_weight_bucket(wait.interval.weight);
        link.waited_for = job->index->locations[location].rank;
        link.waiting = wait.interval.length;
        RS_ARRAY_PUSH(answer->spans, link);
        uint32_t region = lateness.reasons[0].region;
        location = lateness.reasons[0].location;
        going = region == RS_NONE &&
                find_longest_wait(examiner.reader, location, lateness.since, lateness.since.to, &number);
        if (!going)
            RS_ARRAY_PUSH(answer->spans, cause_of(examiner.reader, location,
                                                  region == RS_NONE ? RS_REGION_UNNAMED : region, lateness.since));
    }
    answer->truncated = going;
    rs_examiner_release(&examiner);
    return true;
}
