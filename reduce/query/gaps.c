/* Where recording was off, found by halving the window, so that the events between gaps are never read. */
#include "reduce/query/local.h"

typedef struct gap_search {
    const rs_local_query *job;
    uint32_t location;
    rs_track states;
} gap_search;

static void add_gap(const gap_search *search, rs_window time)
{
    rs_answer *answer = search->job->answer;
    rs_span *last = answer->spans.count ? &answer->spans.items[answer->spans.count - 1] : NULL;
    if (last && last->location == search->location && last->end == time.from)
        last->end = time.to;
    else if (answer->spans.count == search->job->query->limit)
        answer->truncated = true;
    else
        RS_ARRAY_PUSH(answer->spans, (rs_span){time.from, time.to, search->location, RS_REGION_GAP, .depth = RS_NONE,
                                               .waited_for = RS_NONE});
}

/* Skips twice as far after each stretch that is all gap or has none, and half as far into one that is mixed. */
static void add_gaps(const gap_search *search)
{
    const rs_query *query = search->job->query;
    uint32_t stride = query->columns;
    for (uint32_t column = 0; column < query->columns && !search->job->answer->truncated;) {
        stride = RS_MIN(stride, query->columns - column);
        rs_window time = {rs_window_edge(query->window, column, query->columns),
                          rs_window_edge(query->window, column + stride, query->columns)};
        uint64_t sums[RS_SUMS];
        rs_track_total(&search->states, time, sums);
        uint64_t off = sums[RS_ACTIVITY_GAP];
        if (off > 0 && off < (uint64_t)(time.to - time.from) && stride > 1) {
            stride /= 2;
            continue;
        }
        if (off > 0)
            add_gap(search, time);
        column += stride;
        stride *= 2;
    }
}

bool rs_answer_gaps(const rs_local_query *job, rs_error *error)
{
    uint32_t ranks_a_row = RS_MAX(job->query->ranks_a_row, 1);
    for (uint64_t offset = 0; offset < job->query->count; offset += ranks_a_row) {
        if (rs_progress_cancelled(job->progress))
            return rs_fail_cancelled(error);
        uint32_t location = rs_local_rank(job, (uint32_t)offset).first_location;
        add_gaps(&(gap_search){job, location, rs_track_of(job->index, location, RS_TRACK_STATES)});
    }
    return true;
}
