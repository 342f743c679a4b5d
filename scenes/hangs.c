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

static bool is_call(const char *region)
{
    return strncmp(region, "MPI_", strlen("MPI_")) == 0;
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
    while (row < table->row_count && rank_in(table, row) <= last && !is_call(rs_table_get(table, row, "region").text))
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

bool rs_hangs_begin_by(const rs_stage_parameters *trace, rs_time time)
{
    const rs_answer *answer = rs_hangs_ask(trace);
    rs_hang hang;
    return answer && rs_hangs_find(trace, answer, 0, RS_NONE, &hang) && hang.time.from <= time;
}

rs_pick rs_hang_pick(const rs_hang *hang)
{
    return (rs_pick){RS_PICK_HANG, hang->rank, hang->location, RS_NONE, hang->time.from, hang->time};
}

static int telling_first(const void *left, const void *right)
{
    const rs_hang_group *one = left;
    const rs_hang_group *other = right;
    if (one->on_cycle != other->on_cycle)
        return RS_COMPARE(other->on_cycle, one->on_cycle);
    if (one->count != other->count)
        return RS_COMPARE(one->count, other->count);
    return one->ranks[0] != other->ranks[0] ? RS_COMPARE(one->ranks[0], other->ranks[0])
                                            : strcmp(one->function, other->function);
}

size_t rs_hangs_group(const rs_answer *answer, rs_hang_group *groups, size_t most)
{
    enum { MOST_FUNCTIONS = 16 };
    const rs_table *table = &answer->table;
    size_t rank_column = rs_table_column(table, "rank");
    size_t region_column = rs_table_column(table, "region");
    size_t cycle_column = rs_table_column(table, "cycle");
    rs_hang_group all[MOST_FUNCTIONS];
    size_t count = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        const rs_value *values = rs_table_row(table, row);
        uint32_t rank = (uint32_t)values[rank_column].integer;
        rs_hang_group *group = all;
        while (group < all + count && strcmp(group->function, values[region_column].text) != 0)
            group++;
        if (group == all + MOST_FUNCTIONS || !is_call(values[region_column].text))
            continue;
        if (group == all + count)
            all[count++] = (rs_hang_group){values[region_column].text, .last = RS_NONE};
        group->on_cycle |= values[cycle_column].integer > 0;
        if (group->last != rank && group->count++ < RS_NAMED_HANGING_RANKS)
            group->ranks[group->count - 1] = rank;
        group->last = rank;
    }
    qsort(all, count, sizeof *all, telling_first);
    memcpy(groups, all, RS_MIN(count, most) * sizeof *all);
    return RS_MIN(count, most);
}
