#include <math.h>

#include "reduce/pipeline.h"
#include "reduce/readings.h"

static const rs_option options[] = {
    {"as", 0, "rate|value", "of a counter that grows: its growth a second, or since its first sample"},
    {"bins", 0, "N", "cut the window into this many equal parts (default: 20)"},
    {"counter", 0, "NAME", "only this counter"},
    {"beside", 0, "FIRST-LAST", "a rank, or a range of them, whose own value or mean is given too"},
    {0},
};

/* One counter in one bin, over the ranks that have a value. */
typedef struct spread {
    double least;
    double most;
    double sum;
    double beside_sum;
    uint32_t least_rank;
    uint32_t most_rank;
    uint32_t ranks;
    uint32_t beside_ranks;
} spread;

typedef struct survey {
    const rs_reduction *job;
    rs_table *table;
    uint32_t bins;
    bool as_rate;
    rs_rank_range beside;
    spread **counters; /* each with its bins, or null until a rank has it */
} survey;

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {
        {"counter", RS_COLUMN_TEXT},  {"time_s", RS_COLUMN_INSTANT},  {"mean", RS_COLUMN_NUMBER},
        {"min", RS_COLUMN_NUMBER},    {"max", RS_COLUMN_NUMBER},      {"unit", RS_COLUMN_TEXT},
        {"min_rank", RS_COLUMN_ID},   {"max_rank", RS_COLUMN_ID},     {"ranks", RS_COLUMN_COUNT},
        {"beside", RS_COLUMN_NUMBER}, {"duration_s", RS_COLUMN_TIME},
    };
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

static void add(spread *all, uint32_t rank, double value, bool beside)
{
    if (all->ranks == 0 || value < all->least) {
        all->least = value;
        all->least_rank = rank;
    }
    if (all->ranks == 0 || value > all->most) {
        all->most = value;
        all->most_rank = rank;
    }
    all->sum += value;
    all->ranks++;
    all->beside_sum += beside ? value : 0;
    all->beside_ranks += beside;
}

static double growth_before(const rs_reduction *job, rs_series_range range)
{
    rs_blend *before = rs_blends_of(job->index, range, (rs_window){0, job->window.from}, 1);
    double growth = before->sum;
    free(before);
    return growth;
}

static bool read_rank(void *context, rs_series_range range, rs_error *error)
{
    survey *self = context;
    const rs_reduction *job = self->job;
    rs_counter counter = rs_index_counter(job->index, range.first->counter);
    spread **spreads = &self->counters[range.first->counter];
    if (!*spreads)
        *spreads = RS_NEW(spread, self->bins);
    double total = counter.accumulates && !self->as_rate ? growth_before(job, range) : 0;
    rs_blend *bins = rs_blends_of(job->index, range, job->window, self->bins);
    for (uint32_t bin = 0; bin < self->bins; bin++) {
        double value = rs_blend_value(&bins[bin], counter);
        total += bins[bin].sum;
        if (counter.accumulates)
            value = self->as_rate ? value / rs_seconds(bins[bin].covered) : total;
        if (bins[bin].series > 0 && isfinite(value))
            add(&(*spreads)[bin], range.first->rank, value, rs_rank_range_holds(self->beside, range.first->rank));
    }
    free(bins);
    return rs_reduction_pass_on(job, self->table, error);
}

static void add_rows(const survey *self, uint32_t number)
{
    rs_window window = self->job->window;
    rs_counter counter = rs_index_counter(self->job->index, number);
    bool rate = counter.accumulates && self->as_rate;
    char *unit = rs_text_new("%s%s", *counter.unit || !rate ? counter.unit : "1", rate ? "/s" : "");
    for (uint32_t bin = 0; bin < self->bins; bin++) {
        const spread *all = &self->counters[number][bin];
        rs_time from = rs_window_edge(window, bin, self->bins);
        bool any = all->ranks > 0;
        rs_table_add_row(self->table, (rs_value[]){
                                          {.text = counter.name},
                                          rs_time_value(from),
                                          {.number = any ? all->sum / all->ranks : NAN},
                                          {.number = any ? all->least : NAN},
                                          {.number = any ? all->most : NAN},
                                          {.text = unit},
                                          {.integer = any ? all->least_rank : RS_NO_INTEGER},
                                          {.integer = any ? all->most_rank : RS_NO_INTEGER},
                                          {.integer = all->ranks},
                                          {.number = all->beside_ranks ? all->beside_sum / all->beside_ranks : NAN},
                                          rs_time_value(rs_window_edge(window, bin + 1, self->bins) - from),
                                      });
    }
    free(unit);
}

static bool run(const rs_reduction *job, rs_table *table, rs_error *error)
{
    uint32_t count = job->index->header->counter_count;
    survey self = {job, table, rs_option_count(job->option, "bins", RS_DEFAULT_BINS),
                   !rs_option_is(job->option, "as", "value"), .counters = RS_NEW(spread *, RS_MAX(count, 1))};
    if (*rs_option_text(job->option, "beside").text)
        self.beside = rs_option_ranks(job->option, "beside", rs_index_summary(job->index)->rank_count);
    bool sound = rs_readings_visit(job, read_rank, &self, error);
    for (uint32_t number = 0; number < count; number++) {
        if (sound && self.counters[number]) {
            add_rows(&self, number);
            sound = rs_reduction_pass_on(job, table, error);
        }
        free(self.counters[number]);
    }
    free(self.counters);
    return sound;
}

const rs_module rs_module_counter_spread = {
    .name = "counter-spread",
    .help = "each counter over time: its mean, and the ranks that are lowest and highest",
    .options = options,
    .filters = RS_FILTER_RANKS,
    .lacks = rs_readings_lacked,
    .describe = describe,
    .run = run,
};
