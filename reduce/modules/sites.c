#include "base/map.h"
#include "reduce/module.h"

typedef struct entry {
    uint32_t place;
    uint32_t region;
    int64_t calls;
    rs_time_sum time;
    rs_time longest;
} entry;

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {
        {"region", RS_COLUMN_TEXT}, {"function", RS_COLUMN_TEXT}, {"file", RS_COLUMN_TEXT},  {"line", RS_COLUMN_ID},
        {"calls", RS_COLUMN_COUNT}, {"time_s", RS_COLUMN_TIME},   {"max_s", RS_COLUMN_TIME},
    };
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

static void add(rs_map *entries, entry more)
{
    entries->value_size = sizeof(entry);
    entry *sums = rs_map_insert(entries, (uint64_t)more.place << 32 | more.region);
    *sums = (entry){more.place, more.region, sums->calls + more.calls, sums->time + more.time,
                    RS_MAX(sums->longest, more.longest)};
}

static void consume(void *state, const rs_reduction *job, const rs_batch *batch, rs_table *table)
{
    const rs_visit_row *visits = batch->rows;
    for (const rs_visit_row *visit = visits; visit < visits + batch->count; visit++)
        if (visit->site > 0)
            add(state, (entry){(uint32_t)visit->site - 1, (uint32_t)visit->region, 1 + visit->folded,
                               visit->interval.length, visit->interval.length});
}

static void merge(void *state, const void *later)
{
    size_t cursor = 0;
    for (const entry *more; (more = rs_map_next(later, &cursor, NULL));)
        add(state, *more);
}

static int compare_entries(const void *left, const void *right)
{
    const entry *one = left;
    const entry *other = right;
    if (one->time != other->time)
        return RS_COMPARE(other->time, one->time);
    return one->place != other->place ? RS_COMPARE(one->place, other->place) : RS_COMPARE(one->region, other->region);
}

static void finish(void *state, const rs_reduction *job, rs_table *table)
{
    RS_ARRAY(entry) entries = {0};
    size_t cursor = 0;
    for (const entry *sums; (sums = rs_map_next(state, &cursor, NULL));)
        RS_ARRAY_PUSH(entries, *sums);
    RS_ARRAY_SORT(entries, compare_entries);
    for (size_t index = 0; index < entries.count; index++) {
        const entry *sums = &entries.items[index];
        rs_code_place place = rs_index_place(job->index, sums->place);
        rs_table_add_row(table, (rs_value[]){
                                    {.text = rs_index_region(job->index, sums->region).name},
                                    {.text = place.function},
                                    {.text = place.file},
                                    {.integer = place.first_line ? place.first_line : RS_NO_INTEGER},
                                    {.integer = sums->calls},
                                    rs_time_value(sums->time),
                                    rs_time_value(sums->longest),
                                });
    }
    RS_ARRAY_RELEASE(entries);
}

const rs_module rs_module_sites = {
    .name = "sites",
    .help = "calls and time for each place in the source that calls MPI, the most time first",
    .if_empty = "No call in the window has a call site.",
    .needs = RS_NEEDS(VISITS),
    .state_size = sizeof(rs_map),
    .describe = describe,
    .consume = consume,
    .merge = merge,
    .finish = finish,
    .release = rs_module_release_map,
};
