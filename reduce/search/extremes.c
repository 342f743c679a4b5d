/* The longest visit, the longest wait, and how a visit stands among its like. */
#include "base/parallel.h"
#include "reduce/search/answers.h"
#include "reduce/search/lookup.h"
#include "reduce/search/trawl.h"
#include "trace/store/digests.h"

/* The span with the most time in a window. The earliest wins a tie, and then that of the lowest location. */
typedef struct record {
    rs_window window;
    rs_time length; /* -1 at first */
    rs_span span;
} record;

static record *new_records(const rs_local_query *job)
{
    record *records = RS_NEW(record, job->threads);
    for (unsigned worker = 0; worker < job->threads; worker++)
        records[worker] = (record){job->query->window, -1};
    return records;
}

static void offer(record *best, rs_span span)
{
    rs_time length = rs_window_overlap(best->window, span.start, span.end);
    const rs_span *held = &best->span;
    bool earlier = span.start != held->start ? span.start < held->start : span.location < held->location;
    if (length > best->length || (length == best->length && earlier))
        *best = (record){best->window, length, span};
}

/* Frees the records. */
static void conclude(const rs_local_query *job, record *records)
{
    for (unsigned worker = 1; worker < job->threads; worker++)
        if (records[worker].length >= 0)
            offer(records, records[worker].span);
    *RS_NEW_RESULT(job, rs_found) = records->length >= 0 ? rs_found_span(records->span) : (rs_found){0};
    free(records);
}

static bool rule_out_run(void *state, const rs_haul *run)
{
    const record *best = state;
    return run->sums.longest < best->length ||
           (run->sums.longest == best->length && run->starts.from > best->span.start);
}

static void offer_visit(void *state, rs_lane_name lane, const rs_visit_row *visit)
{
    offer(state, rs_span_of_visit(lane.location, lane.depth, visit));
}

bool rs_answer_longest(const rs_local_query *job, rs_error *error)
{
    record *records = new_records(job);
    rs_trawl trawl;
    rs_trawl_open(&trawl, job, &job->query->sought);
    bool done = rs_trawl_run(&trawl, &(rs_catcher){rule_out_run, offer_visit, records, sizeof *records}, error);
    rs_trawl_release(&trawl);
    conclude(job, records);
    return done;
}

typedef struct wait_search {
    const rs_local_query *job;
    record *records;
} wait_search;

/* A wait is judged by the call that it is in. */
static bool keeps_wait(const wait_search *search, uint32_t location, const rs_wait_row *wait)
{
    if (!rs_filter_has(search->job->filter, RS_FILTER_DURATIONS))
        return rs_filter_keeps_region(search->job->filter, (uint32_t)wait->region);
    rs_window call = rs_lookup_call(search->job->index, location, wait->interval.start, false).time;
    return rs_filter_keeps_visit(search->job->filter, (uint32_t)wait->region, call.to - call.from);
}

static bool search_rank(void *context, size_t position, unsigned worker, rs_error *error)
{
    const wait_search *search = context;
    rs_index *index = search->job->index;
    record *best = &search->records[worker];
    rs_rank rank = rs_trawl_locations(search->job, position);
    for (uint32_t location = rank.first_location; location < rank.first_location + rank.location_count; location++) {
        rs_cursor waits;
        rs_cursor_open(&waits, rs_track_of(index, location, RS_TRACK_WAITS), best->window.from);
        for (const rs_wait_row *wait = rs_cursor_row(&waits); wait && wait->interval.start < best->window.to;
             wait = rs_cursor_next(&waits)) {
            if (rs_progress_cancelled(search->job->progress))
                return rs_fail_cancelled(error);
            if (wait->interval.length >= best->length && keeps_wait(search, location, wait))
                offer(best, rs_span_of_wait(index, location, wait));
        }
    }
    return true;
}

bool rs_answer_worst_wait(const rs_local_query *job, rs_error *error)
{
    wait_search search = {job, .records = new_records(job)};
    rs_parallel work = {job->threads, job->query->ranks->count, search_rank, &search, job->progress};
    bool done = rs_parallel_run(&work, error);
    conclude(job, search.records);
    return done;
}

typedef struct comparison {
    rs_time length; /* of the subject */
    uint64_t longer;
    rs_time_sum total;
    rs_digest_row sums; /* but for its total, which may not fit */
} comparison;

static void add_sums(comparison *self, rs_digest_row sums)
{
    self->total += sums.total;
    sums.total = sums.recursive = 0;
    rs_digest_add(&self->sums, &sums);
}

static bool compare_run(void *state, const rs_haul *run)
{
    comparison *self = state;
    if (run->sums.shortest <= self->length && run->sums.longest > self->length)
        return false;
    self->longer += run->sums.longest > self->length ? (uint64_t)run->sums.count : 0;
    add_sums(self, run->sums);
    return true;
}

static void compare_visit(void *state, rs_lane_name lane, const rs_visit_row *visit)
{
    compare_run(state, &(rs_haul){.sums = rs_digest_of_visit(visit)});
}

bool rs_answer_likeness(const rs_local_query *job, rs_error *error)
{
    rs_likeness *likeness = RS_NEW_RESULT(job, rs_likeness);
    rs_span visit;
    if (!rs_lookup_span(job->index, &job->query->subject, &visit, NULL))
        return true;
    comparison *parts = RS_NEW(comparison, job->threads);
    for (unsigned worker = 0; worker < job->threads; worker++)
        parts[worker].length = visit.end - visit.start;
    rs_sought like = {RS_SOUGHT_REGIONS, visit.region};
    rs_trawl trawl;
    rs_trawl_open(&trawl, job, &like);
    bool done = rs_trawl_run(&trawl, &(rs_catcher){compare_run, compare_visit, parts, sizeof *parts}, error);
    comparison all = {0};
    for (const comparison *part = parts; part < parts + job->threads; part++) {
        if (part->sums.count > 0)
            add_sums(&all, part->sums);
        all.longer += part->longer;
        all.total += part->total;
    }
    *likeness = (rs_likeness){(uint64_t)all.sums.count, all.longer, all.sums.shortest, all.sums.longest,
                              (double)all.total / (double)RS_SECOND / (double)RS_MAX(all.sums.count, 1)};
    rs_trawl_release(&trawl);
    free(parts);
    return done;
}
