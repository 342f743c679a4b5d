#include "reduce/hang/standstill.h"
#include "reduce/hang/whereabouts.h"
#include "reduce/pipeline.h"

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
            rs_unfinished_call absence = rs_absence_of(job->index, own.first_location);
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
