/* The most abnormal states of a window. The index lists them for the whole trace, the worst first. */
#include "base/map.h"
#include "reduce/query/local.h"

bool rs_answer_abnormal(const rs_local_query *job, rs_error *error)
{
    const rs_query *query = job->query;
    rs_answer *answer = job->answer;
    rs_window window = query->window;
    rs_map taken = RS_MAP_OF(bool);
    rs_cursor cursor;
    rs_cursor_open_at(&cursor, rs_track_of_abnormal(job->index), 0);
    for (const rs_abnormal_row *row = rs_cursor_row(&cursor); row && !answer->truncated;
         row = rs_cursor_next(&cursor)) {
        if (rs_window_overlap(window, row->start, row->start + row->length) == 0)
            continue;
        uint32_t position = rs_rank_set_position(query->ranks, job->index->locations[row->location].rank);
        if (position == RS_NONE || position - query->first >= query->count)
            continue;
        rs_time offset = RS_MAX(row->start, window.from) - window.from;
        uint64_t column = (uint64_t)((rs_time_sum)offset * query->columns / (window.to - window.from));
        uint64_t cell = (uint64_t)((position - query->first) / rs_query_ranks_a_row(query)) * query->columns + column;
        bool *is_taken = rs_map_insert(&taken, cell);
        answer->truncated = !*is_taken && answer->oddities.count == query->limit;
        if (!*is_taken && !answer->truncated)
            RS_ARRAY_PUSH(answer->oddities, (rs_oddity){{row->start, row->start + row->length},
                                                        (uint32_t)row->location,
                                                        (uint32_t)row->region,
                                                        row->excess,
                                                        row->typical});
        *is_taken = true;
    }
    rs_map_release(&taken);
    return true;
}
