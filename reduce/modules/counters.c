#include <math.h>

#include "base/map.h"
#include "reduce/pipeline.h"
#include "reduce/readings.h"

static const rs_option options[] = {
    {"by", 0, "rank|region|time", "one row a counter and rank, region, or rank and stretch of time"},
    {"bins", 0, "N", "how many stretches --by time has (default 20)"},
    {"counter", 0, "NAME", "only this counter"},
    {0},
};

typedef struct charge {
    uint32_t counter;
    uint32_t region;
    double growth;
    rs_time_sum time;
} charge;

typedef struct survey {
    const rs_reduction *job;
    rs_table *table;
    rs_map charges; /* by counter and region */
} survey;

#define ADD_COLUMNS(table, ...) \
    rs_table_add_columns(table, (const rs_column[]){__VA_ARGS__}, RS_COUNT(((const rs_column[]){__VA_ARGS__})))

static void describe(const rs_reduction *job, rs_table *table)
{
    bool by_region = rs_option_is(job->option, "by", "region");
    ADD_COLUMNS(table, by_region ? (rs_column){"region", RS_COLUMN_TEXT} : (rs_column){"rank", RS_COLUMN_ID});
    if (rs_option_is(job->option, "by", "time"))
        ADD_COLUMNS(table, {"time_s", RS_COLUMN_INSTANT}, {"duration_s", RS_COLUMN_TIME});
    ADD_COLUMNS(table, {"counter", RS_COLUMN_TEXT}, {"value", RS_COLUMN_NUMBER}, {"unit", RS_COLUMN_TEXT},
                {"kind", RS_COLUMN_TEXT}, {"per_second", RS_COLUMN_NUMBER});
}

enum { COUNTER_COLUMNS = 5 };

/* `row` holds the leading values, and has room for those of the counter. */
static void add_row(rs_table *table, rs_value *row, rs_counter counter, double value, rs_time_sum time)
{
    rs_value *rest = row + table->columns.count - COUNTER_COLUMNS;
    rest[0].text = counter.name;
    rest[1].number = value;
    rest[2].text = counter.unit;
    rest[3].text = counter.accumulates ? "growth" : "mean";
    rest[4].number = counter.accumulates && time > 0 ? value / rs_time_value(time).number : NAN;
    rs_table_add_row(table, row);
}

static bool read_in_time(void *context, rs_series_range range, rs_error *error)
{
    survey *self = context;
    const rs_reduction *job = self->job;
    uint32_t count =
        rs_option_is(job->option, "by", "time") ? rs_option_count(job->option, "bins", RS_DEFAULT_BINS) : 1;
    rs_blend *bins = rs_blends_of(job->index, range, job->window, count);
    rs_counter counter = rs_index_counter(job->index, range.first->counter);
    bool sound = true;
    for (uint32_t bin = 0; sound && bin < count; bin++) {
        rs_time start = rs_window_edge(job->window, bin, count);
        rs_value row[3 + COUNTER_COLUMNS] = {{.integer = range.first->rank},
                                             rs_time_value(start),
                                             rs_time_value(rs_window_edge(job->window, bin + 1, count) - start)};
        if (bins[bin].series > 0)
            add_row(self->table, row, counter, rs_blend_value(&bins[bin], counter), bins[bin].covered);
        sound = rs_reduction_pass_on(job, self->table, error);
    }
    free(bins);
    return sound;
}

static void charge_series(survey *self, const rs_series_record *series)
{
    const rs_reduction *job = self->job;
    rs_gauge gauge;
    rs_gauge_open(&gauge, job->index, series);
    rs_cursor states;
    rs_cursor_open(&states, rs_track_of(job->index, (uint32_t)series->location, RS_TRACK_STATES), job->window.from);
    for (const rs_state_row *state = rs_cursor_row(&states); state && state->interval.start < job->window.to;
         state = rs_cursor_next(&states)) {
        uint32_t region = (uint32_t)state->region;
        if (!rs_filter_keeps_region(job->filter, region))
            continue;
        rs_reading reading =
            rs_gauge_read(&gauge, (rs_window){RS_MAX(state->interval.start, job->window.from),
                                              RS_MIN(rs_interval_end(&state->interval), job->window.to)});
        if (isnan(reading.value))
            continue;
        charge *own = rs_map_insert(&self->charges, (uint64_t)series->counter << 32 | region);
        *own = (charge){series->counter, region, own->growth + reading.value, own->time + reading.covered};
    }
}

static bool read_by_region(void *context, rs_series_range range, rs_error *error)
{
    survey *self = context;
    if (rs_index_counter(self->job->index, range.first->counter).accumulates)
        for (const rs_series_record *series = range.first; series < range.end; series++)
            charge_series(self, series);
    return rs_reduction_pass_on(self->job, self->table, error);
}

static int compare_charges(const void *left, const void *right)
{
    const charge *one = left;
    const charge *other = right;
    if (one->counter != other->counter)
        return RS_COMPARE(one->counter, other->counter);
    int by_growth = RS_COMPARE(other->growth, one->growth);
    return by_growth != 0 ? by_growth : RS_COMPARE(one->region, other->region);
}

static void list_charges(const survey *self)
{
    RS_ARRAY(charge) charges = {0};
    size_t cursor = 0;
    for (const charge *own; (own = rs_map_next(&self->charges, &cursor, NULL));)
        RS_ARRAY_PUSH(charges, *own);
    RS_ARRAY_SORT(charges, compare_charges);
    for (size_t index = 0; index < charges.count; index++) {
        const charge *own = &charges.items[index];
        rs_value row[1 + COUNTER_COLUMNS] = {{.text = rs_index_region(self->job->index, own->region).name}};
        add_row(self->table, row, rs_index_counter(self->job->index, own->counter), own->growth, own->time);
    }
    RS_ARRAY_RELEASE(charges);
}

static bool run(const rs_reduction *job, rs_table *table, rs_error *error)
{
    rs_series_reader *read = rs_option_is(job->option, "by", "region") ? read_by_region : read_in_time;
    survey self = {job, table, RS_MAP_OF(charge)};
    bool sound = rs_readings_visit(job, read, &self, error);
    list_charges(&self);
    rs_map_release(&self.charges);
    return sound;
}

const rs_module rs_module_counters = {
    .name = "counters",
    .help = "hardware counters and sensors: their growth or mean, by rank, region or time",
    .options = options,
    .lacks = rs_readings_lacked,
    .describe = describe,
    .run = run,
};
