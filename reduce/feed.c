#include "reduce/feed.h"

#include <string.h>

#include "reduce/calls.h"
#include "trace/store/digests.h"

/* One location's way into the module. */
typedef struct feed {
    const rs_feeder *feeder;
    const rs_reduction *job;
    uint32_t rank;
    uint32_t location;
    rs_calls calls; /* open while states or waits are judged by the length of their visit */
} feed;

static bool deliver(const feed *to, rs_feed input, const void *rows, size_t count)
{
    return to->feeder->take(to->feeder->context, &(rs_batch){input, to->rank, count, rows, to->location});
}

static bool is_before(const rs_reduction *job, const rs_interval_row *row, bool interval)
{
    return row->start < job->window.from && (!interval || rs_interval_end(row) <= job->window.from);
}

static bool is_after(const rs_reduction *job, const rs_interval_row *row, bool interval)
{
    bool end_counts = job->window.to == rs_index_summary(job->index)->duration && (!interval || row->length == 0);
    return row->start >= job->window.to + end_counts;
}

bool rs_reduction_holds(const rs_reduction *job, const rs_interval_row *visit)
{
    return !is_before(job, visit, true) && !is_after(job, visit, true);
}

/* Returns the length that it takes off. */
static rs_time clip(rs_interval_row *row, rs_window window)
{
    rs_time whole = row->length;
    row->length = rs_window_overlap(window, row->start, rs_interval_end(row));
    row->start = RS_MAX(row->start, window.from);
    return whole - row->length;
}

/* A state or a wait shares the fate of the visit that it is part of. */
static bool keeps_part(feed *to, rs_time start, int64_t region)
{
    const rs_filter *filter = to->job->filter;
    if (!rs_filter_has(filter, RS_FILTER_DURATIONS))
        return rs_filter_keeps_region(filter, (uint32_t)region);
    const rs_open_call *call = rs_calls_find(&to->calls, RS_MAX(start, to->job->window.from), (uint32_t)region);
    return call && rs_filter_keeps_visit(filter, (uint32_t)region, call->visit.interval.length);
}

static bool keeps(feed *to, rs_feed input, const void *row)
{
    const rs_visit_row *visit = row;
    const rs_state_row *state = row;
    const rs_wait_row *wait = row;
    switch (input) {
    case RS_FEED_VISITS:
        return rs_filter_keeps_visit(to->job->filter, (uint32_t)visit->region, visit->interval.length);
    case RS_FEED_STATES:
        return keeps_part(to, state->interval.start, state->region);
    case RS_FEED_WAITS:
        return keeps_part(to, wait->interval.start, wait->region);
    case RS_FEED_MESSAGES:
        return rs_filter_keeps_message(to->job->filter, to->location, row);
    case RS_FEED_COLLECTIVES:
        return rs_filter_keeps_collective(to->job->filter, row);
    case RS_FEED_ACCESSES:
        return rs_filter_keeps_region(to->job->filter, (uint32_t)((const rs_access_row *)row)->region);
    default:
        return true;
    }
}

/* Moves the rows from `first` to `end` that pass the filter together, and returns their new end. */
static size_t sift(feed *to, rs_feed input, rs_page *page, size_t first, size_t end)
{
    size_t kept = first;
    for (size_t row = first; row < end; row++)
        if (keeps(to, input, rs_page_row(page, row)))
            memmove(page->values + kept++ * page->columns, rs_page_row(page, row), page->columns * sizeof(int64_t));
    return kept;
}

/* Feeds the digests of the pages from *number on, as far as there are such, and steps over those pages. */
static bool feed_digests(const feed *to, const rs_track *track, rs_cursor *digests, uint64_t *number)
{
    rs_feed input = track->kind == RS_TRACK_LANE ? RS_FEED_VISIT_DIGESTS : RS_FEED_STATE_DIGESTS;
    if (!digests || !(to->feeder->needs & 1U << input) || rs_filter_has(to->job->filter, RS_FILTER_DURATIONS))
        return true;
    for (uint64_t pages; (pages = rs_digest_find(digests, track, *number, to->job->window)); *number += pages) {
        const rs_digest_row *row = rs_cursor_row(digests);
        for (int64_t key = row->key; row && row->key == key; row = rs_cursor_next(digests))
            if (rs_filter_keeps_region(to->job->filter, (uint32_t)row->region) && !deliver(to, input, row, 1))
                return false;
    }
    return true;
}

/* `digests` may be null. */
static bool feed_pages(feed *to, rs_feed input, rs_track track, rs_cursor *digests)
{
    rs_window window = to->job->window;
    bool intervals = rs_track_holds_intervals(track.kind);
    rs_page page;
    for (uint64_t number = rs_track_seek(&track, window.from, 0); number < track.pages; number++) {
        if (!feed_digests(to, &track, digests, &number))
            return false;
        rs_track_read(&track, number, RS_ALL_COLUMNS, &page);
        size_t first = 0;
        size_t end = page.count;
        while (first < end && is_before(to->job, rs_page_row(&page, first), intervals))
            first++;
        while (first < end && is_after(to->job, rs_page_row(&page, end - 1), intervals))
            end--;
        bool last = end < RS_PAGE_ROWS;
        if (to->job->filter)
            end = sift(to, input, &page, first, end);
        rs_batch batch = {input, to->rank, end - first, rs_page_row(&page, first), to->location};
        if (intervals && first < end) {
            batch.cut_from_first = clip((rs_interval_row *)rs_page_row(&page, first), window);
            batch.cut_from_last = clip((rs_interval_row *)rs_page_row(&page, end - 1), window);
        }
        if (!to->feeder->take(to->feeder->context, &batch))
            return false;
        if (last)
            break;
    }
    return true;
}

static bool feed_track(feed *to, rs_feed input, rs_track_kind kind)
{
    if (!(to->feeder->needs & 1U << input))
        return true;
    rs_index *index = to->job->index;
    rs_cursor digests;
    rs_cursor_prepare(&digests, rs_track_of_digests(index, to->location, RS_NONE));
    if (rs_track_holds_intervals(kind) && rs_filter_has(to->job->filter, RS_FILTER_DURATIONS))
        rs_calls_open(&to->calls, index, to->location, to->job->window.from);
    bool fed = feed_pages(to, input, rs_track_of(index, to->location, kind), kind == RS_TRACK_STATES ? &digests : NULL);
    rs_calls_release(&to->calls);
    return fed;
}

static bool feed_visits(feed *to)
{
    rs_index *index = to->job->index;
    uint32_t depths = to->feeder->needs & RS_NEEDS(VISITS) ? index->locations[to->location].lane_count : 0;
    for (uint32_t depth = 0; depth < depths; depth++) {
        rs_cursor digests;
        rs_cursor_prepare(&digests, rs_track_of_digests(index, to->location, depth));
        if (!feed_pages(to, RS_FEED_VISITS, rs_track_of_lane(index, to->location, depth), &digests))
            return false;
    }
    return true;
}

/* A window from the last MPI_Init to the last MPI_Finalize holds the calls of a rank that started sooner too. */
static bool holds_counted(const rs_reduction *job, const rs_counted_row *row)
{
    const rs_summary *summary = rs_index_summary(job->index);
    rs_time end = summary->finalize < 0 ? row->time + row->length : RS_MIN(row->time + row->length, summary->finalize);
    return job->window.from <= RS_MAX(row->time, summary->init) && end <= job->window.to &&
           !rs_filter_has(job->filter, RS_FILTER_DURATIONS) &&
           rs_filter_keeps_region(job->filter, (uint32_t)row->region);
}

static bool feed_counted(const feed *to)
{
    rs_cursor cursor;
    rs_cursor_open_at(&cursor, rs_track_of(to->job->index, to->location, RS_TRACK_COUNTED), 0);
    for (const rs_counted_row *row = rs_cursor_row(&cursor); row; row = rs_cursor_next(&cursor))
        if (holds_counted(to->job, row) && !deliver(to, RS_FEED_COUNTED, row, 1))
            return false;
    return true;
}

static bool add_to_buckets(void *context, const rs_batch *batch)
{
    uint64_t *sums = context;
    size_t columns = rs_track_columns(batch->input == RS_FEED_STATES ? RS_TRACK_STATES : RS_TRACK_WAITS);
    for (size_t row = 0; row < batch->count; row++) {
        const rs_interval_row *interval = (const rs_interval_row *)((const int64_t *)batch->rows + row * columns);
        sums[rs_weight_bucket(interval->weight)] += (uint64_t)interval->length;
    }
    return true;
}

/* The index has the sums of all rows. Those of the rows that a filter keeps must be added up. */
static void total(const feed *to, rs_feed input, rs_track_kind kind, uint64_t sums[RS_SUMS])
{
    if (rs_filter_has(to->job->filter, RS_FILTER_VISITS)) {
        memset(sums, 0, RS_SUMS * sizeof *sums);
        rs_feeder adder = {to->job, 1U << input, add_to_buckets, sums};
        feed_track(&(feed){&adder, to->job, to->rank, to->location}, input, kind);
    } else {
        rs_track track = rs_track_of(to->job->index, to->location, kind);
        rs_track_total(&track, to->job->window, sums);
    }
}

typedef struct counted_totals {
    const rs_index *index;
    rs_totals_row row;
} counted_totals;

/* The time of MPI calls that were only counted lies in a gap. */
static bool add_counted(void *context, const rs_batch *batch)
{
    counted_totals *totals = context;
    const rs_counted_row *counted = batch->rows;
    if (rs_index_region(totals->index, (uint32_t)counted->region).activity == RS_ACTIVITY_MPI) {
        totals->row.mpi += counted->exclusive;
        totals->row.useful -= RS_MIN(counted->exclusive, totals->row.useful);
    }
    return true;
}

static bool feed_totals(const feed *to)
{
    uint64_t sums[RS_SUMS];
    total(to, RS_FEED_STATES, RS_TRACK_STATES, sums);
    counted_totals totals = {
        to->job->index,
        {.useful = (rs_time)(sums[RS_ACTIVITY_COMPUTING] + sums[RS_ACTIVITY_GAP]),
         .mpi = (rs_time)sums[RS_ACTIVITY_MPI]},
    };
    if (rs_index_summary(to->job->index)->counted_calls > 0)
        feed_counted(
            &(feed){&(rs_feeder){to->job, RS_NEEDS(COUNTED), add_counted, &totals}, to->job, to->rank, to->location});
    return deliver(to, RS_FEED_TOTALS, &totals.row, 1);
}

static bool feed_wait_totals(const feed *to)
{
    uint64_t sums[RS_SUMS];
    total(to, RS_FEED_WAITS, RS_TRACK_WAITS, sums);
    rs_wait_totals_row totals;
    for (rs_wait_kind kind = 0; kind < RS_WAIT_KINDS; kind++)
        totals.waiting[kind] = (rs_time)sums[kind];
    return deliver(to, RS_FEED_WAIT_TOTALS, &totals, 1);
}

static bool feed_location(feed *to)
{
    unsigned needs = to->feeder->needs;
    return feed_track(to, RS_FEED_STATES, RS_TRACK_STATES) && feed_visits(to) &&
           feed_track(to, RS_FEED_WAITS, RS_TRACK_WAITS) && feed_track(to, RS_FEED_MESSAGES, RS_TRACK_SENT) &&
           feed_track(to, RS_FEED_COLLECTIVES, RS_TRACK_COLLECTIVES) &&
           feed_track(to, RS_FEED_ACCESSES, RS_TRACK_ACCESSES) && (!(needs & RS_NEEDS(COUNTED)) || feed_counted(to)) &&
           (!(needs & RS_NEEDS(WAIT_TOTALS)) || feed_wait_totals(to)) &&
           (!(needs & RS_NEEDS(LOCATIONS)) || deliver(to, RS_FEED_LOCATIONS, NULL, 1));
}

bool rs_feed_rank(const rs_feeder *feeder, uint32_t rank)
{
    rs_rank threads = feeder->job->index->ranks[rank];
    feed to = {feeder, feeder->job, rank, threads.first_location};
    if ((feeder->needs & RS_NEEDS(TOTALS)) && !feed_totals(&to))
        return false;
    for (; to.location < threads.first_location + threads.location_count; to.location++)
        if (!feed_location(&to))
            return false;
    return true;
}
