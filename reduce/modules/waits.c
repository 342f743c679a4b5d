#include <math.h>

#include "reduce/grouping.h"
#include "reduce/ledger.h"

/* The ledger's sums are those of each kind, and then this one. */
enum { TOTAL = RS_WAIT_KINDS };

static const rs_option options[] = {{"by", 0, "rank|region", "one row a rank, or one an MPI call that waits"}, {0}};

static rs_grouping grouping_of(const char *option)
{
    return rs_grouping_of(option) == RS_BY_REGION ? RS_BY_REGION : RS_BY_RANK;
}

static rs_plan plan(const char *option)
{
    return (rs_plan){.needs = grouping_of(option) == RS_BY_REGION ? RS_NEEDS(WAITS) : RS_NEEDS(WAIT_TOTALS)};
}

static const char *lacks(const rs_summary *summary)
{
    return summary->messages || summary->collectives ? NULL : "messages or collectives, from which waiting is found";
}

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {
        {"late_sender_s", RS_COLUMN_TIME},
        {"late_receiver_s", RS_COLUMN_TIME},
        {"collective_s", RS_COLUMN_TIME},
        {"total_s", RS_COLUMN_TIME},
    };
    rs_grouping_describe(grouping_of(job->option), table);
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

static void add(rs_ledger *ledger, uint32_t key, rs_wait_kind kind, rs_time time)
{
    rs_time_sum *sums = rs_ledger_sums(ledger, key, 0);
    sums[kind] += time;
    sums[TOTAL] += time;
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

static int compare_totals(const void *left, const void *right)
{
    const rs_ledger_entry *one = left;
    const rs_ledger_entry *other = right;
    int order = RS_COMPARE(other->sums[TOTAL], one->sums[TOTAL]);
    return order ? order : RS_COMPARE(one->major, other->major);
}

static void finish(void *state, const rs_reduction *job, rs_table *table)
{
    rs_ledger *ledger = state;
    rs_grouping by = grouping_of(job->option);
    if (by == RS_BY_REGION)
        RS_ARRAY_SORT(ledger->entries, compare_totals);
    const rs_summary *summary = rs_index_summary(job->index);
    bool without_mpi = lacks(summary) && summary->init < 0 && summary->finalize < 0;
    for (size_t index = 0; index < ledger->entries.count; index++) {
        const rs_ledger_entry *entry = &ledger->entries.items[index];
        rs_value row[1 + TOTAL + 1];
        for (size_t sum = 0; sum <= TOTAL; sum++)
            row[1 + sum] =
                without_mpi && !entry->sums[TOTAL] ? (rs_value){.number = NAN} : rs_time_value(entry->sums[sum]);
        rs_grouping_add_row(by, job->index, entry->major, row, table);
    }
}

const rs_module rs_module_waits = {
    .name = "waits",
    .help = "time spent waiting for late senders, for late receivers and in collectives",
    .options = options,
    .plan = plan,
    .state_size = sizeof(rs_ledger),
    .lacks = lacks,
    .misses = RS_LACKS_FOR_WAITS,
    .describe = describe,
    .consume = consume,
    .merge = rs_ledger_merge,
    .finish = finish,
    .release = rs_ledger_release,
};
