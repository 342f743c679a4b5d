/* The markers of a window. The index lists them for the whole trace, in order of time. */
#include <stdio.h>

#include "reduce/query/local.h"

static size_t first_from(const rs_index *index, rs_time time)
{
    size_t low = 0;
    for (size_t high = index->marker_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (index->markers[middle].time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_asked_for(const rs_local_query *job, uint32_t location)
{
    return location == RS_NONE ||
           rs_rank_set_position(job->query->ranks, job->index->locations[location].rank) != RS_NONE;
}

bool rs_answer_markers(const rs_local_query *job, rs_error *error)
{
    const rs_index *index = job->index;
    rs_window window = job->query->window;
    rs_answer *answer = job->answer;
    rs_time_sum taken_column = -1;
    for (size_t number = first_from(index, window.from), end = first_from(index, window.to); number < end; number++) {
        const rs_marker_record *record = &index->markers[number];
        if (!is_asked_for(job, record->location))
            continue;
        rs_time_sum column =
            (rs_time_sum)(record->time - window.from) * job->query->columns / (window.to - window.from);
        if (column == taken_column) {
            answer->markers.items[answer->markers.count - 1].others++;
            continue;
        }
        taken_column = column;
        rs_marker marker = {.time = record->time, .location = record->location};
        snprintf(marker.name, sizeof marker.name, "%s", index->texts + record->name);
        RS_ARRAY_PUSH(answer->markers, marker);
    }
    return true;
}
