#include <string.h>

#include "reduce/hang/standstill.h"
#include "reduce/hang/whereabouts.h"
#include "reduce/pipeline.h"
#include "trace/store/track.h"

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {
        {"rank", RS_COLUMN_ID},         {"thread", RS_COLUMN_ID},     {"region", RS_COLUMN_TEXT},
        {"waits_for", RS_COLUMN_RANKS}, {"awaited", RS_COLUMN_COUNT}, {"since_s", RS_COLUMN_INSTANT},
        {"cycle", RS_COLUMN_ID},        {"reason", RS_COLUMN_TEXT},   {"last_call", RS_COLUMN_TEXT},
        {"function", RS_COLUMN_TEXT},   {"file", RS_COLUMN_TEXT},     {"line", RS_COLUMN_ID},
    };
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

/* A call that never returned goes on past any window's end. A window that takes in the end of what all ranks
 * cover also has those that begin later. */
static void add_row(const rs_reduction *job, const rs_unfinished_call *call, rs_last_call last, rs_table *table)
{
    bool later = call->since > job->window.to && job->window.to < rs_index_summary(job->index)->covered.to;
    if (later || !rs_filter_keeps_region(job->filter, call->region))
        return;
    uint32_t rank = job->index->locations[call->location].rank;
    rs_code_place place =
        last.place == RS_NONE ? (rs_code_place){.file = "", .function = ""} : rs_index_place(job->index, last.place);
    rs_table_add_row(table, (rs_value[]){
                                {.integer = rank},
                                {.integer = call->location - job->index->ranks[rank].first_location},
                                {.text = rs_index_region(job->index, call->region).name},
                                {.ranks = &call->waits_for},
                                {.integer = (int64_t)call->awaited},
                                {.number = rs_seconds(call->since)},
                                {.integer = call->cycle},
                                {.text = call->reason},
                                {.text = last.region == RS_NONE ? "" : rs_index_region(job->index, last.region).name},
                                {.text = place.function},
                                {.text = place.file},
                                {.integer = place.first_line ? place.first_line : RS_NO_INTEGER},
                            });
}

static bool is_poll(const char *function)
{
    return strncmp(function, "MPI_Test", strlen("MPI_Test")) == 0 || strcmp(function, "MPI_Iprobe") == 0 ||
           strcmp(function, "MPI_Improbe") == 0;
}

/* What becomes of a rank that is waited for, and is in no MPI call itself. */
static rs_unfinished_call describe_absence(rs_index *index, uint32_t location)
{
    rs_unfinished_call absence = {
        .location = location,
        .region = RS_REGION_UNNAMED,
        .since = rs_index_location(index, location).extent.to,
        .reason = "outside MPI: still computing, or crashed",
        .place = RS_NONE,
    };
    if (index->locations[location].extent.from > index->locations[location].extent.to) {
        absence.region = RS_REGION_GAP;
        absence.reason = "outside MPI, as far as is known: its events are missing";
    }
    for (uint32_t depth = 0; depth < index->locations[location].lane_count; depth++) {
        rs_track lane = rs_track_of_lane(index, location, depth);
        rs_cursor cursor;
        rs_cursor_open_at(&cursor, lane, lane.rows - 1);
        const rs_visit_row *visit = rs_cursor_row(&cursor);
        if (!visit)
            break;
        rs_region region = rs_index_region(index, (uint32_t)visit->region);
        if (rs_interval_end(&visit->interval) == absence.since && is_poll(region.name))
            absence.reason = "outside MPI just after a poll: between two polls, computing, or crashed";
        if (strcmp(region.name, "MPI_Finalize") == 0)
            absence.reason = "outside MPI: it has finished";
        else if (region.activity == RS_ACTIVITY_COMPUTING && rs_interval_end(&visit->interval) == absence.since)
            absence.region = (uint32_t)visit->region;
    }
    return absence;
}

static bool run(const rs_reduction *job, rs_table *table, rs_error *error)
{
    rs_standstill standstill = rs_standstill_find(job->index);
    const rs_unfinished_call *calls = standstill.calls.items;
    size_t count = standstill.calls.count;
    size_t next = 0;
    bool sound = true;
    for (uint32_t position = 0; sound && count > 0 && position < job->ranks->count; position++) {
        uint32_t rank = rs_rank_set_at(job->ranks, position);
        rs_rank own = job->index->ranks[rank];
        while (next < count && calls[next].location < own.first_location)
            next++;
        size_t first = next;
        for (; next < count && calls[next].location < own.first_location + own.location_count; next++)
            add_row(job, &calls[next], (rs_last_call){calls[next].region, calls[next].place}, table);
        if (next == first && standstill.waited_for[rank]) {
            rs_unfinished_call absence = describe_absence(job->index, own.first_location);
            add_row(job, &absence, rs_last_call_find(job->index, own.first_location), table);
        }
        sound = rs_reduction_pass_on(job, table, error);
    }
    rs_standstill_release(&standstill);
    return sound;
}

const rs_module rs_module_hang = {
    .name = "hang",
    .help = "in a run that did not finish: who waits for whom, and the cycles",
    .if_empty = "no rank is blocked in MPI at the end of the trace.",
    .describe = describe,
    .run = run,
};
