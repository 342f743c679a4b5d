#include "base/map.h"
#include "reduce/module.h"

typedef struct entry {
    rs_time_sum kinds[RS_WAIT_KINDS];
    rs_time_sum total;
    uint32_t key; /* a rank or a region */
} entry;

typedef struct waits {
    rs_map entries;
} waits;

static const rs_option options[] = {{"by", 0, "rank|region", "one row a rank, or one an MPI call that waits"}, {0}};

static bool by_region(const char *option)
{
    return rs_option_is(option, "by", "region");
}

static rs_plan plan(const char *option)
{
    return (rs_plan){.needs = by_region(option) ? RS_NEEDS(WAITS) : RS_NEEDS(WAIT_TOTALS)};
}

static void describe(const rs_reduction *job, rs_table *table)
{
    const rs_column columns[] = {
        by_region(job->option) ? (rs_column){"region", RS_COLUMN_TEXT} : (rs_column){"rank", RS_COLUMN_ID},
        {"late_sender_s", RS_COLUMN_TIME},
        {"late_receiver_s", RS_COLUMN_TIME},
        {"collective_s", RS_COLUMN_TIME},
        {"total_s", RS_COLUMN_TIME},
    };
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

static void add(waits *self, uint32_t key, rs_wait_kind kind, rs_time_sum time)
{
    self->entries.value_size = sizeof(entry);
    entry *sums = rs_map_insert(&self->entries, key);
    sums->key = key;
    sums->kinds[kind] += time;
    sums->total += time;
}

static void consume(void *state, const rs_reduction *job, const rs_batch *batch, rs_table *table)
{
    if (batch->input == RS_FEED_WAIT_TOTALS) {
        const rs_wait_totals_row *totals = batch->rows;
        for (rs_wait_kind kind = 0; kind < RS_WAIT_KINDS; kind++)
            add(state, batch->rank, kind, totals->waiting[kind]);
        return;
    }
    const rs_wait_row *rows = batch->rows;
    for (const rs_wait_row *wait = rows; wait < rows + batch->count; wait++)
        add(state, (uint32_t)wait->region, rs_weight_bucket(wait->interval.weight), wait->interval.length);
}

static void merge(void *state, const void *later)
{
    size_t cursor = 0;
    for (const entry *more; (more = rs_map_next(&((const waits *)later)->entries, &cursor, NULL));)
        for (rs_wait_kind kind = 0; kind < RS_WAIT_KINDS; kind++)
            add(state, more->key, kind, more->kinds[kind]);
}

static int compare_keys(const void *left, const void *right)
{
    return RS_COMPARE(((const entry *)left)->key, ((const entry *)right)->key);
}

static int compare_totals(const void *left, const void *right)
{
    int order = RS_COMPARE(((const entry *)right)->total, ((const entry *)left)->total);
    return order ? order : compare_keys(left, right);
}

static void finish(void *state, const rs_reduction *job, rs_table *table)
{
    bool regions = by_region(job->option);
    RS_ARRAY(entry) sorted = {0};
    size_t cursor = 0;
    for (const entry *sums; (sums = rs_map_next(&((waits *)state)->entries, &cursor, NULL));)
        RS_ARRAY_PUSH(sorted, *sums);
    RS_ARRAY_SORT(sorted, regions ? compare_totals : compare_keys);
    for (size_t index = 0; index < sorted.count; index++) {
        const entry *sums = &sorted.items[index];
        rs_table_add_row(table, (rs_value[]){
                                    regions ? (rs_value){.text = rs_index_region(job->index, sums->key).name}
                                            : (rs_value){.integer = sums->key},
                                    rs_time_value(sums->kinds[RS_WAIT_LATE_SENDER]),
                                    rs_time_value(sums->kinds[RS_WAIT_LATE_RECEIVER]),
                                    rs_time_value(sums->kinds[RS_WAIT_COLLECTIVE]),
                                    rs_time_value(sums->total),
                                });
    }
    RS_ARRAY_RELEASE(sorted);
}

static void release(void *state)
{
    rs_map_release(&((waits *)state)->entries);
}

const rs_module rs_module_waits = {
    .name = "waits",
    .help = "time spent waiting for late senders, for late receivers and in collectives",
    .options = options,
    .plan = plan,
    .state_size = sizeof(waits),
    .describe = describe,
    .consume = consume,
    .merge = merge,
    .finish = finish,
    .release = release,
};
