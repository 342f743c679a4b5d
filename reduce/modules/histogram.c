#include "reduce/grouping.h"
#include "reduce/ledger.h"
#include "trace/store/track.h"

enum { RANKS_A_ROUND = 1024 };

/* The ledger's sums, under a group and a bin. Bin 0 holds the zeros. */
enum { MEMBERS, AMOUNT };

static const rs_option options[] = {
    {"of", 0, "duration|size", "the lengths of visits, or the sizes of messages"},
    {"by", 0, "region|rank", "one histogram for each, and not one of all"},
    {0},
};

static bool of_sizes(const char *option)
{
    return rs_option_is(option, "of", "size");
}

static rs_plan plan(const char *option)
{
    return (rs_plan){
        .needs = of_sizes(option) ? RS_NEEDS(MESSAGES) : RS_NEEDS(VISITS),
        .ranks_a_round = rs_grouping_of(option) == RS_BY_RANK ? RANKS_A_ROUND : 0,
    };
}

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column durations[] = {
        {"at_least_s", RS_COLUMN_TIME}, {"below_s", RS_COLUMN_TIME}, {"visits", RS_COLUMN_COUNT},
        {"share", RS_COLUMN_SHARE},     {"total_s", RS_COLUMN_TIME},
    };
    static const rs_column sizes[] = {
        {"at_least", RS_COLUMN_BYTES}, {"below", RS_COLUMN_BYTES}, {"messages", RS_COLUMN_COUNT},
        {"share", RS_COLUMN_SHARE},    {"bytes", RS_COLUMN_BYTES},
    };
    rs_grouping_describe(rs_grouping_of(job->option), table);
    rs_table_add_columns(table, of_sizes(job->option) ? sizes : durations, RS_COUNT(sizes));
}

/* Durations are cut at 1, 2, 5, 10, 20, ... nanoseconds. */
static uint32_t duration_bin(rs_time length)
{
    uint32_t bin = 0;
    for (; length >= 10; length /= 10)
        bin += 3;
    return bin + (uint32_t)((length >= 1) + (length >= 2) + (length >= 5));
}

static rs_time_sum lower_edge(uint32_t bin, bool sizes)
{
    static const int steps[] = {1, 2, 5};
    if (bin == 0)
        return 0;
    if (sizes)
        return (rs_time_sum)1 << (bin - 1);
    rs_time_sum edge = steps[(bin - 1) % RS_COUNT(steps)];
    for (size_t decade = (bin - 1) / RS_COUNT(steps); decade > 0; decade--)
        edge *= 10;
    return edge;
}

static void add(rs_ledger *ledger, uint32_t group, uint32_t bin, rs_time_sum amount)
{
    rs_time_sum *sums = rs_ledger_sums(ledger, group, bin);
    sums[MEMBERS]++;
    sums[AMOUNT] += amount;
}

static void add_messages(rs_ledger *ledger, const rs_reduction *job, const rs_batch *batch)
{
    rs_grouping by = rs_grouping_of(job->option);
    const rs_message_row *rows = batch->rows;
    rs_cursor states;
    if (by == RS_BY_REGION)
        rs_cursor_open(&states, rs_track_of(job->index, batch->location, RS_TRACK_STATES), rows->time);
    for (const rs_message_row *message = rows; message < rows + batch->count; message++) {
        const rs_state_row *state = NULL;
        if (by == RS_BY_REGION) {
            rs_cursor_skip(&states, message->time);
            state = rs_cursor_row(&states);
        }
        int64_t region = state && state->interval.start <= message->time ? state->region : RS_REGION_UNNAMED;
        uint64_t bytes = (uint64_t)message->bytes;
        add(ledger, rs_grouping_key(by, batch->rank, region), rs_bit_width(bytes), bytes);
    }
}

static void consume(void *state, const rs_reduction *job, const rs_batch *batch, rs_table *table)
{
    if (batch->input == RS_FEED_MESSAGES) {
        add_messages(state, job, batch);
        return;
    }
    rs_grouping by = rs_grouping_of(job->option);
    const rs_visit_row *rows = batch->rows;
    for (size_t row = 0; row < batch->count; row++) {
        /* As for the filter's term `duration`, a visit is as long as it is, whatever the window cuts off. */
        rs_time visible = rows[row].interval.length;
        rs_time cut = (row == 0 ? batch->cut_from_first : 0) + (row + 1 == batch->count ? batch->cut_from_last : 0);
        add(state, rs_grouping_key(by, batch->rank, rows[row].region), duration_bin(visible + cut), visible);
    }
}

static rs_value amount_value(rs_time_sum amount, bool sizes)
{
    return sizes ? (rs_value){.integer = (int64_t)RS_MIN(amount, INT64_MAX)} : rs_time_value(amount);
}

/* The empty bins between a group's first and last get rows too, so that its shape shows. */
static void add_group(const rs_reduction *job, const rs_ledger_entry *first, const rs_ledger_entry *end,
                      rs_table *table)
{
    static const rs_ledger_entry empty = {0};
    bool sizes = of_sizes(job->option);
    rs_time_sum members = 0;
    for (const rs_ledger_entry *entry = first; entry < end; entry++)
        members += entry->sums[MEMBERS];
    const rs_ledger_entry *next = first;
    for (uint32_t bin = first->minor; next < end; bin++) {
        const rs_time_sum *sums = (next->minor == bin ? next++ : &empty)->sums;
        rs_value row[] = {
            {0},
            amount_value(lower_edge(bin, sizes), sizes),
            amount_value(lower_edge(bin + 1, sizes), sizes),
            {.integer = (int64_t)sums[MEMBERS]},
            {.number = (double)sums[MEMBERS] / (double)members},
            amount_value(sums[AMOUNT], sizes),
        };
        rs_grouping_add_row(rs_grouping_of(job->option), job->index, first->major, row, table);
    }
}

static void finish(void *state, const rs_reduction *job, rs_table *table)
{
    rs_ledger *ledger = state;
    rs_ledger_sort(ledger);
    const rs_ledger_entry *entries = ledger->entries.items;
    for (size_t first = 0, end = 0; first < ledger->entries.count; first = end) {
        while (end < ledger->entries.count && entries[end].major == entries[first].major)
            end++;
        add_group(job, entries + first, entries + end, table);
    }
}

const rs_module rs_module_histogram = {
    .name = "histogram",
    .help = "how the lengths of visits or the sizes of messages are spread",
    .options = options,
    .plan = plan,
    .state_size = sizeof(rs_ledger),
    .misses = RS_LACKS_SIZES,
    .describe = describe,
    .consume = consume,
    .merge = rs_ledger_merge,
    .finish = finish,
    .release = rs_ledger_release,
};
