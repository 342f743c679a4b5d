#include "scenes/hangs.h"

#include <math.h>
#include <string.h>

static const char SLOT[] = "hangs";

void rs_hangs_hide(rs_asker *asker)
{
    rs_asker_withhold(asker, SLOT);
}

const rs_answer *rs_hangs_ask(const rs_stage_parameters *trace)
{
    const rs_summary *summary = rs_source_summary(trace->source);
    if (summary->problems[RS_PROBLEM_UNCLOSED_VISITS] == 0)
        return NULL;
    rs_query query = {.kind = RS_QUERY_MODULE,
                      .window = {0, summary->duration},
                      .ranks = trace->ranks,
                      .limit = summary->location_count,
                      .module = "hang"};
    return rs_asker_get(trace->asker, SLOT, 0, &query);
}

static uint32_t rank_in(const rs_table *table, size_t row)
{
    return (uint32_t)rs_table_get(table, row, "rank").integer;
}

/* A server of an earlier release sends no places. */
static rs_place_label place_in(const rs_table *table, size_t row)
{
    if (rs_table_column(table, "file") == RS_NO_COLUMN || rs_table_column(table, "line") == RS_NO_COLUMN)
        return (rs_place_label){""};
    int64_t line = rs_table_get(table, row, "line").integer;
    return rs_label_place(rs_table_get(table, row, "file").text, line == RS_NO_INTEGER ? 0 : (uint32_t)line);
}

bool rs_hangs_find(const rs_stage_parameters *trace, const rs_answer *answer, uint32_t first, uint32_t last,
                   rs_hang *hang)
{
    const rs_table *table = &answer->table;
    size_t row = 0;
    for (size_t end = table->row_count; row < end;) {
        size_t middle = row + (end - row) / 2;
        if (rank_in(table, middle) < first)
            row = middle + 1;
        else
            end = middle;
    }
    while (row < table->row_count && rank_in(table, row) <= last &&
           strncmp(rs_table_get(table, row, "region").text, "MPI_", strlen("MPI_")) != 0)
        row++;
    if (row == table->row_count || rank_in(table, row) > last)
        return false;
    uint32_t rank = rank_in(table, row);
    *hang = (rs_hang){
        .rank = rank,
        .location =
            rs_source_rank(trace->source, rank).first_location + (uint32_t)rs_table_get(table, row, "thread").integer,
        .time = {llround(rs_table_get(table, row, "since_s").number * (double)RS_SECOND),
                 rs_source_summary(trace->source)->duration},
        .function = rs_table_get(table, row, "region").text,
        .reason = rs_table_get(table, row, "reason").text,
        .waits_for = rs_table_get(table, row, "waits_for").ranks,
        .cycle = (uint32_t)rs_table_get(table, row, "cycle").integer,
        .place = place_in(table, row),
    };
    return true;
}

bool rs_hangs_find_among(const rs_stage_parameters *trace, const rs_answer *answer, rs_positions positions,
                         rs_hang *hang)
{
    const rs_rank_set *ranks = trace->ranks;
    uint32_t step = ranks->ranking ? 1 : positions.count;
    for (uint32_t first = positions.first; first < positions.first + positions.count; first += step)
        if (rs_hangs_find(trace, answer, rs_rank_set_at(ranks, first), rs_rank_set_at(ranks, first + step - 1), hang))
            return true;
    return false;
}
