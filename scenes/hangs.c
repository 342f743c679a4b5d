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

/* Reads what is needed of every row without looking columns up by name. */
typedef struct glance {
    const rs_table *table;
    size_t rank;
    size_t region;
    size_t cycle;
    size_t awaited;
} glance;

static glance glance_at(const rs_table *table)
{
    return (glance){table, rs_table_column(table, "rank"), rs_table_column(table, "region"),
                    rs_table_column(table, "cycle"), rs_table_column(table, "awaited")};
}

static rs_hang outline_of(const glance *self, size_t row)
{
    const rs_value *values = rs_table_row(self->table, row);
    return (rs_hang){
        .rank = (uint32_t)values[self->rank].integer,
        .outside = strncmp(values[self->region].text, "MPI_", strlen("MPI_")) != 0,
        .at_fault = values[self->cycle].integer > 0 || values[self->awaited].integer == 0,
        .function = values[self->region].text,
        .cycle = (uint32_t)values[self->cycle].integer,
    };
}

/* A server of an earlier release sends no places. */
static rs_place_label place_in(const rs_table *table, size_t row)
{
    if (rs_table_column(table, "file") == RS_NO_COLUMN || rs_table_column(table, "line") == RS_NO_COLUMN)
        return (rs_place_label){""};
    int64_t line = rs_table_get(table, row, "line").integer;
    return rs_label_place(rs_table_get(table, row, "file").text, line == RS_NO_INTEGER ? 0 : (uint32_t)line);
}

static rs_time since_of(const rs_table *table, size_t row)
{
    return llround(rs_table_get(table, row, "since_s").number * (double)RS_SECOND);
}

bool rs_hangs_find(const rs_stage_parameters *trace, const rs_answer *answer, uint32_t first, uint32_t last,
                   rs_hang *hang)
{
    const rs_table *table = &answer->table;
    glance rows = glance_at(table);
    size_t row = 0;
    for (size_t end = table->row_count; row < end;) {
        size_t middle = row + (end - row) / 2;
        if (outline_of(&rows, middle).rank < first)
            row = middle + 1;
        else
            end = middle;
    }
    if (row == table->row_count || outline_of(&rows, row).rank > last)
        return false;
    for (size_t other = row; other < table->row_count && outline_of(&rows, other).rank <= last; other++) {
        if (outline_of(&rows, other).at_fault) {
            row = other;
            break;
        }
    }
    *hang = outline_of(&rows, row);
    hang->location =
        rs_source_rank(trace->source, hang->rank).first_location + (uint32_t)rs_table_get(table, row, "thread").integer;
    hang->time = (rs_window){since_of(table, row), rs_source_summary(trace->source)->duration};
    hang->reason = rs_table_get(table, row, "reason").text;
    hang->waits_for = rs_table_get(table, row, "waits_for").ranks;
    hang->place = place_in(table, row);
    return true;
}

bool rs_hangs_find_among(const rs_stage_parameters *trace, const rs_answer *answer, rs_positions positions,
                         rs_hang *hang)
{
    const rs_rank_set *ranks = trace->ranks;
    uint32_t step = ranks->ranking ? 1 : positions.count;
    bool found = false;
    for (uint32_t first = positions.first; first < positions.first + positions.count && !(found && hang->at_fault);
         first += step) {
        rs_hang other;
        if (rs_hangs_find(trace, answer, rs_rank_set_at(ranks, first), rs_rank_set_at(ranks, first + step - 1),
                          &other) &&
            (!found || other.at_fault)) {
            *hang = other;
            found = true;
        }
    }
    return found;
}

bool rs_hangs_begin_by(const rs_stage_parameters *trace, rs_time time)
{
    const rs_answer *answer = rs_hangs_ask(trace);
    if (!answer)
        return false;
    glance rows = glance_at(&answer->table);
    size_t row = 0;
    while (row < answer->table.row_count && outline_of(&rows, row).outside)
        row++;
    return row < answer->table.row_count && since_of(&answer->table, row) <= time;
}

rs_pick rs_hang_pick(const rs_hang *hang)
{
    return (rs_pick){RS_PICK_HANG, hang->rank, hang->location, RS_NONE, hang->time.from, hang->time};
}

static int telling_first(const void *left, const void *right)
{
    const rs_hang_group *one = left;
    const rs_hang_group *other = right;
    if (one->at_fault != other->at_fault)
        return RS_COMPARE(other->at_fault, one->at_fault);
    if (one->count != other->count)
        return RS_COMPARE(one->count, other->count);
    return one->ranks[0] != other->ranks[0] ? RS_COMPARE(one->ranks[0], other->ranks[0])
                                            : strcmp(one->function, other->function);
}

size_t rs_hangs_group(const rs_answer *answer, rs_hang_group *groups, size_t most)
{
    enum { MOST_FUNCTIONS = 16 };
    glance rows = glance_at(&answer->table);
    rs_hang_group all[MOST_FUNCTIONS];
    size_t count = 0;
    for (size_t row = 0; row < answer->table.row_count; row++) {
        rs_hang hang = outline_of(&rows, row);
        rs_hang_group *group = all;
        while (group < all + count && (group->at_fault != hang.at_fault || strcmp(group->function, hang.function) != 0))
            group++;
        if (group == all + MOST_FUNCTIONS)
            continue;
        if (group == all + count)
            all[count++] = (rs_hang_group){hang.function, hang.outside, hang.at_fault, .last = RS_NONE};
        if (group->last != hang.rank && group->count++ < RS_NAMED_HANGING_RANKS)
            group->ranks[group->count - 1] = hang.rank;
        group->last = hang.rank;
    }
    qsort(all, count, sizeof *all, telling_first);
    memcpy(groups, all, RS_MIN(count, most) * sizeof *all);
    return RS_MIN(count, most);
}
