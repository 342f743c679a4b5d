#include "audio/hang.h"

#include <math.h>
#include <stdio.h>

enum { CALLS_READ = 256 };

static const double LARGEST_SHARE_OF_PLAYING = 0.3;

rs_query rs_hang_query(const rs_source *source, const rs_rank_set *ranks)
{
    return (rs_query){
        .kind = RS_QUERY_MODULE,
        .window = {0, rs_source_summary(source)->duration},
        .ranks = ranks,
        .count = ranks->count,
        .limit = CALLS_READ,
        .module = "hang",
    };
}

static size_t count_waiting_for(const rs_table *calls, uint32_t rank)
{
    size_t column = rs_table_column(calls, "waits_for");
    size_t count = 0;
    for (size_t row = 0; row < calls->row_count; row++) {
        const rs_rank_list *awaited = rs_table_row(calls, row)[column].ranks;
        count += awaited->count > 0 && awaited->items[0] == rank;
    }
    return count;
}

rs_cue rs_hang_cue(const rs_source *source, const rs_answer *answer)
{
    const rs_table *calls = &answer->table;
    const rs_summary *summary = rs_source_summary(source);
    /* A file that is cut short ends inside a call too. */
    bool certain = !rs_summary_lacks_events(summary);
    rs_cue cue = {.kind = RS_CUE_HANG, .rank = RS_NONE, .region = RS_NONE};
    size_t most_waiting = 0;
    for (size_t row = 0; row < calls->row_count; row++) {
        rs_time since = llround(rs_table_get(calls, row, "since_s").number * (double)RS_SECOND);
        cue.time = RS_CLAMP(since, cue.time, summary->duration);
        if (certain || rs_table_get(calls, row, "cycle").integer > 0)
            cue.strength = 1;
        const rs_rank_list *awaited = rs_table_get(calls, row, "waits_for").ranks;
        size_t waiting = awaited->count > 0 ? count_waiting_for(calls, awaited->items[0]) : 0;
        /* A call on a cycle goes before those that only stand by. */
        waiting += waiting > 0 && rs_table_get(calls, row, "cycle").integer > 0 ? calls->row_count : 0;
        if (row == 0 || waiting > most_waiting)
            snprintf(cue.name, sizeof cue.name, "%s", rs_table_get(calls, row, "region").text);
        if (waiting > most_waiting) {
            most_waiting = waiting;
            cue.rank = awaited->items[0];
        }
    }
    return cue;
}

rs_window rs_hang_make_room(rs_source *source, const rs_rank_set *ranks, rs_window window, double seconds)
{
    if (window.to < rs_source_summary(source)->duration)
        return window;
    rs_query query = rs_hang_query(source, ranks);
    /* Playing meets the same failure, and reports it. */
    rs_error ignored;
    rs_answer *answer = rs_source_ask(source, &query, NULL, &ignored);
    rs_cue hang = answer ? rs_hang_cue(source, answer) : (rs_cue){0};
    rs_answer_destroy(&answer);
    double share = fmin(RS_HANG_HEARD_S / seconds, LARGEST_SHARE_OF_PLAYING);
    if (hang.strength > 0)
        window.to = RS_MAX(window.to, window.from + llround((double)(hang.time - window.from) / (1 - share)));
    return window;
}
