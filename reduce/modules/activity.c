#include <math.h>

#include "reduce/grouping.h"
#include "reduce/ledger.h"

enum { ROWS_A_ROUND = 1 << 15 };

/* The ledger's sums, under a group and a bin. Its MPI time includes the waiting. */
enum { COMPUTING, MPI, WAITING, UNRECORDED, MESSAGES, BYTES };

static const rs_option options[] = {
    {"bins", 0, "N", "cut the window into this many equal parts (default: 20)"},
    {"by", 0, "rank|region", "one series for each, and not one of all"},
    {"as", 0, "seconds|shares", "give times as seconds, or as shares of the ranks' time in the bin"},
    {"top", 0, "N", "with --by region: only so many regions, the largest first, and then the others as one"},
    {0},
};

static uint32_t bins_of(const char *option)
{
    return rs_option_count(option, "bins", RS_DEFAULT_BINS);
}

static bool as_shares(const char *option)
{
    return rs_option_is(option, "as", "shares");
}

static rs_plan plan(const char *option)
{
    rs_grouping by = rs_grouping_of(option);
    return (rs_plan){
        .needs = RS_NEEDS(STATES) | RS_NEEDS(WAITS) | (by == RS_BY_REGION ? 0 : RS_NEEDS(MESSAGES)) |
                 (by == RS_BY_RANK ? RS_NEEDS(LOCATIONS) : 0),
        .ranks_a_round = by == RS_BY_RANK ? RS_MAX(ROWS_A_ROUND / bins_of(option), 1) : 0,
    };
}

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column bin[] = {{"time_s", RS_COLUMN_INSTANT}, {"duration_s", RS_COLUMN_TIME}};
    static const rs_column seconds[] = {{"computing_s", RS_COLUMN_TIME},
                                        {"mpi_s", RS_COLUMN_TIME},
                                        {"waiting_s", RS_COLUMN_TIME},
                                        {"unrecorded_s", RS_COLUMN_TIME}};
    static const rs_column shares[] = {{"computing", RS_COLUMN_SHARE},
                                       {"mpi", RS_COLUMN_SHARE},
                                       {"waiting", RS_COLUMN_SHARE},
                                       {"unrecorded", RS_COLUMN_SHARE}};
    static const rs_column traffic[] = {{"messages", RS_COLUMN_COUNT}, {"bytes", RS_COLUMN_BYTES}};
    rs_grouping by = rs_grouping_of(job->option);
    rs_grouping_describe(by, table);
    rs_table_add_columns(table, bin, RS_COUNT(bin));
    rs_table_add_columns(table, as_shares(job->option) ? shares : seconds, RS_COUNT(seconds));
    rs_table_add_columns(table, traffic, by == RS_BY_REGION ? 0 : RS_COUNT(traffic));
}

/* The bin that a batch has reached. Its rows rise in time, so most fall in the bin of the one before. */
typedef struct binning {
    rs_window window;
    uint32_t count;
    uint32_t bin;
    rs_time end;
} binning;

static void reach(binning *bins, rs_time time)
{
    rs_time length = bins->window.to - bins->window.from;
    if (time < bins->end || length == 0)
        return;
    rs_time_sum bin = ((rs_time_sum)(time - bins->window.from + 1) * bins->count - 1) / length;
    bins->bin = (uint32_t)RS_MIN(bin, bins->count - 1);
    bins->end = rs_window_edge(bins->window, bins->bin + 1, bins->count);
}

static void spread(rs_ledger *ledger, binning *bins, uint32_t group, size_t sum, const rs_interval_row *interval)
{
    rs_time end = rs_interval_end(interval);
    for (rs_time time = interval->start; time < end; time = bins->end) {
        reach(bins, time);
        rs_ledger_sums(ledger, group, bins->bin)[sum] += RS_MIN(end, bins->end) - time;
    }
}

static void add_every_bin(rs_ledger *ledger, uint32_t group, uint32_t bins)
{
    for (uint32_t bin = 0; bin < bins; bin++)
        rs_ledger_sums(ledger, group, bin);
}

static void consume(void *state, const rs_reduction *job, const rs_batch *batch, rs_table *table)
{
    static const size_t sum_of[RS_BUCKETS] = {[RS_ACTIVITY_COMPUTING] = COMPUTING,
                                              [RS_ACTIVITY_MPI] = MPI,
                                              [RS_ACTIVITY_TRACER] = UNRECORDED,
                                              [RS_ACTIVITY_GAP] = UNRECORDED};
    if (batch->input != RS_FEED_MESSAGES && batch->location != job->index->ranks[batch->rank].first_location)
        return;
    rs_grouping by = rs_grouping_of(job->option);
    binning bins = {.window = job->window, .count = bins_of(job->option), .end = job->window.from};
    const rs_state_row *states = batch->rows;
    const rs_wait_row *waits = batch->rows;
    const rs_message_row *messages = batch->rows;
    for (size_t row = 0; row < batch->count; row++) {
        if (batch->input == RS_FEED_STATES) {
            spread(state, &bins, rs_grouping_key(by, batch->rank, states[row].region),
                   sum_of[rs_weight_bucket(states[row].interval.weight)], &states[row].interval);
        } else if (batch->input == RS_FEED_WAITS) {
            spread(state, &bins, rs_grouping_key(by, batch->rank, waits[row].region), WAITING, &waits[row].interval);
        } else if (batch->input == RS_FEED_MESSAGES) {
            reach(&bins, messages[row].time);
            rs_time_sum *sums = rs_ledger_sums(state, rs_grouping_key(by, batch->rank, RS_REGION_UNNAMED), bins.bin);
            sums[MESSAGES]++;
            sums[BYTES] += messages[row].bytes;
        } else {
            add_every_bin(state, batch->rank, bins.count);
        }
    }
}

/* The group is null for the regions that --top leaves over. */
static void add_row(const rs_reduction *job, const uint32_t *group, const rs_ledger_entry *entry, rs_table *table)
{
    enum { FIRST_TIME = 3 };
    rs_grouping by = rs_grouping_of(job->option);
    uint32_t bins = bins_of(job->option);
    rs_time from = rs_window_edge(job->window, entry->minor, bins);
    rs_time length = rs_window_edge(job->window, entry->minor + 1, bins) - from;
    const rs_time_sum *sums = entry->sums;
    rs_value row[] = {
        {.text = "(others)"},
        rs_time_value(from),
        rs_time_value(length),
        rs_time_value(sums[COMPUTING]),
        /* The tracer's own work can interrupt a call that waits. */
        rs_time_value(RS_MAX(sums[MPI] - sums[WAITING], 0)),
        rs_time_value(sums[WAITING]),
        rs_time_value(sums[UNRECORDED]),
        {.integer = (int64_t)sums[MESSAGES]},
        {.integer = (int64_t)sums[BYTES]},
    };
    if (as_shares(job->option)) {
        double whole = rs_seconds(length) * (by == RS_BY_RANK ? 1 : job->ranks->count);
        for (size_t column = FIRST_TIME; column <= FIRST_TIME + UNRECORDED; column++)
            row[column].number = whole > 0 ? row[column].number / whole : NAN;
    }
    if (group)
        rs_grouping_add_row(by, job->index, *group, row, table);
    else
        rs_table_add_row(table, row);
}

static int compare_totals(const void *left, const void *right)
{
    const rs_ledger_entry *one = left;
    const rs_ledger_entry *other = right;
    int by_time = RS_COMPARE(other->sums[0], one->sums[0]);
    return by_time != 0 ? by_time : RS_COMPARE(one->major, other->major);
}

static void add_top_rows(const rs_ledger *ledger, const rs_reduction *job, uint32_t top, rs_table *table)
{
    if (ledger->entries.count == 0)
        return;
    const rs_ledger_entry *end = ledger->entries.items + ledger->entries.count;
    rs_ledger totals = {0};
    for (const rs_ledger_entry *entry = ledger->entries.items; entry < end; entry++)
        *rs_ledger_sums(&totals, entry->major, 0) +=
            entry->sums[COMPUTING] + entry->sums[MPI] + entry->sums[UNRECORDED];
    RS_ARRAY_SORT(totals.entries, compare_totals);
    uint32_t *places = RS_NEW(uint32_t, rs_index_summary(job->index)->region_count);
    for (uint32_t place = 0; place < totals.entries.count; place++)
        places[totals.entries.items[place].major] = RS_MIN(place, top);

    rs_ledger folded = {0};
    for (const rs_ledger_entry *entry = ledger->entries.items; entry < end; entry++)
        rs_ledger_add(&folded, places[entry->major], entry->minor, entry->sums);
    rs_ledger_sort(&folded);
    for (size_t index = 0; index < folded.entries.count; index++) {
        const rs_ledger_entry *entry = &folded.entries.items[index];
        add_row(job, entry->major < top ? &totals.entries.items[entry->major].major : NULL, entry, table);
    }
    free(places);
    rs_ledger_release(&folded);
    rs_ledger_release(&totals);
}

static void finish(void *state, const rs_reduction *job, rs_table *table)
{
    rs_ledger *ledger = state;
    rs_grouping by = rs_grouping_of(job->option);
    uint32_t top = rs_option_count(job->option, "top", 0);
    if (by == RS_BY_REGION && top > 0 && ledger->entries.count > 0) {
        add_top_rows(ledger, job, top, table);
        return;
    }
    if (by == RS_BY_NOTHING)
        add_every_bin(ledger, 0, bins_of(job->option));
    rs_ledger_sort(ledger);
    for (size_t index = 0; index < ledger->entries.count; index++)
        add_row(job, &ledger->entries.items[index].major, &ledger->entries.items[index], table);
}

const rs_module rs_module_activity = {
    .name = "activity",
    .help = "computing, MPI, waiting and messages over time",
    .options = options,
    .plan = plan,
    .state_size = sizeof(rs_ledger),
    .describe = describe,
    .consume = consume,
    .merge = rs_ledger_merge,
    .finish = finish,
    .release = rs_ledger_release,
};
