#include <math.h>

#include "reduce/sweep/charges.h"
#include "reduce/sweep/tally.h"

enum { MOST_COLUMNS = 8 };

static const rs_option options[] = {
    {"by", 0, "cause|rank|region|time", "one row a rank and region, a rank, a region, or each bin's worst cause"},
    {"bins", 0, "N", "with --by time, the number of bins (default: 20)"},
    {0},
};

typedef struct bin {
    rs_tally_entry worst;
    double total;
} bin;

typedef struct causes {
    rs_region_tally tally; /* of the bin that the sweep is in */
    bin *bins;
    uint32_t bin_count; /* 1 unless by time */
    uint32_t present;
} causes;

static bool by_time(const rs_reduction *job)
{
    return rs_option_is(job->option, "by", "time");
}

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column times[] = {{"time_s", RS_COLUMN_INSTANT}, {"duration_s", RS_COLUMN_TIME}};
    static const rs_column costs[] = {
        {"caused_s", RS_COLUMN_TIME},
        {"direct_s", RS_COLUMN_TIME},
        {"propagated_s", RS_COLUMN_TIME},
        {"share", RS_COLUMN_SHARE},
    };
    rs_table_add_columns(table, times, by_time(job) ? RS_COUNT(times) : 0);
    rs_region_tally_describe(job, table);
    rs_table_add_columns(table, costs, RS_COUNT(costs));
}

static void close_bin(causes *self)
{
    rs_tally_entry *sorted = rs_region_tally_sorted(&self->tally);
    self->bins[self->present].worst = sorted[0];
    free(sorted);
    rs_region_tally_release(&self->tally);
}

static void take_charge(void *context, const rs_charge *charge)
{
    causes *self = context;
    while (self->present > 0 &&
           charge->time.to <= rs_window_edge(self->tally.job->window, self->present, self->bin_count)) {
        close_bin(self);
        self->present--;
    }
    double cost = charge->direct + charge->propagated;
    self->bins[self->present].total += cost;
    rs_region_tally_add(&self->tally, charge->location, charge->region, cost, charge->direct);
}

/* `values` has `count` values in it already. */
static void add_row(const causes *self, const rs_tally_entry *entry, double all, rs_value *values, size_t count,
                    rs_table *table)
{
    double caused = round(entry->total);
    double direct = round(entry->part);
    if (caused == 0)
        return;
    count += rs_region_tally_label(&self->tally, entry, values + count);
    values[count++].number = caused / RS_SECOND;
    values[count++].number = direct / RS_SECOND;
    values[count++].number = (caused - direct) / RS_SECOND;
    values[count].number = entry->total / all;
    rs_table_add_row(table, values);
}

static void add_bins(causes *self, rs_table *table)
{
    close_bin(self);
    rs_window window = self->tally.job->window;
    for (uint32_t number = 0; number < self->bin_count; number++) {
        rs_time start = rs_window_edge(window, number, self->bin_count);
        rs_time end = rs_window_edge(window, number + 1, self->bin_count);
        rs_value values[MOST_COLUMNS] = {{.number = rs_seconds(start)}, {.number = rs_seconds(end - start)}};
        add_row(self, &self->bins[number].worst, self->bins[number].total, values, 2, table);
    }
}

static void add_all(const causes *self, rs_table *table)
{
    rs_tally_entry *sorted = rs_region_tally_sorted(&self->tally);
    rs_value values[MOST_COLUMNS];
    for (size_t index = 0; index < self->tally.entries.count; index++)
        add_row(self, &sorted[index], self->bins[0].total, values, 0, table);
    free(sorted);
}

static bool run(const rs_reduction *job, rs_table *table, rs_error *error)
{
    uint32_t bin_count = by_time(job) ? rs_option_count(job->option, "bins", RS_DEFAULT_BINS) : 1;
    causes self = {rs_region_tally_for(job), RS_NEW(bin, bin_count), bin_count, bin_count - 1};
    bool done = rs_charge_waiting(job, NULL, take_charge, &self, error);
    if (done && by_time(job))
        add_bins(&self, table);
    else if (done)
        add_all(&self, table);
    rs_region_tally_release(&self.tally);
    free(self.bins);
    return done;
}

const rs_module rs_module_causes = {
    .name = "causes",
    .help = "the waiting that each rank and region causes, directly and through ranks that it makes late",
    .options = options,
    .if_empty = "no rank waits for another here.",
    .misses = RS_LACKS_FOR_WAITS,
    .describe = describe,
    .run = run,
};
