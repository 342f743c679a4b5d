#include "trace/store/counters.h"

#include <math.h>
#include <string.h>

#include "base/map.h"
#include "base/text.h"
#include "reduce/pipeline.h"

enum { DEFAULT_BINS = 20 };

static const rs_option options[] = {
    {"by", 0, "rank|region|time", "one row a counter and rank, region, or rank and stretch of time"},
    {"bins", 0, "N", "how many stretches --by time has (default 20)"},
    {"counter", 0, "NAME", "only this counter"},
    {0},
};

/* What one rank's series of a counter give together. */
typedef struct blend {
    double sum;
    uint32_t series;
    rs_time covered; /* the longest of theirs */
} blend;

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

/* Takes the series of one rank and counter. */
typedef bool series_reader(survey *self, rs_series_range range, rs_error *error);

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

static void blend_series(const rs_reduction *job, const rs_series_record *series, blend *bins, uint32_t count)
{
    rs_gauge gauge;
    rs_gauge_open(&gauge, job->index, series);
    for (uint32_t bin = 0; bin < count; bin++) {
        rs_window part = {rs_window_edge(job->window, bin, count), rs_window_edge(job->window, bin + 1, count)};
        rs_reading reading = rs_gauge_read(&gauge, part);
        if (!isnan(reading.value))
            bins[bin] = (blend){bins[bin].sum + reading.value, bins[bin].series + 1,
                                RS_MAX(bins[bin].covered, reading.covered)};
    }
}

static bool read_in_time(survey *self, rs_series_range range, rs_error *error)
{
    const rs_reduction *job = self->job;
    uint32_t count = rs_option_is(job->option, "by", "time") ? rs_option_count(job->option, "bins", DEFAULT_BINS) : 1;
    blend *bins = RS_NEW(blend, count);
    for (const rs_series_record *series = range.first; series < range.end; series++)
        blend_series(job, series, bins, count);
    rs_counter counter = rs_index_counter(job->index, range.first->counter);
    bool sound = true;
    for (uint32_t bin = 0; sound && bin < count; bin++) {
        rs_time start = rs_window_edge(job->window, bin, count);
        rs_value row[3 + COUNTER_COLUMNS] = {{.integer = range.first->rank},
                                             rs_time_value(start),
                                             rs_time_value(rs_window_edge(job->window, bin + 1, count) - start)};
        if (bins[bin].series > 0)
            add_row(self->table, row, counter, bins[bin].sum / (counter.accumulates ? 1 : bins[bin].series),
                    bins[bin].covered);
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

static bool read_by_region(survey *self, rs_series_range range, rs_error *error)
{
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

static bool check_name(const rs_index *index, const char *name, rs_error *error)
{
    rs_suggestion suggestion = {.typed = name};
    for (uint32_t counter = 0; counter < index->header->counter_count; counter++) {
        if (strcmp(rs_index_counter(index, counter).name, name) == 0)
            return true;
        rs_suggestion_offer(&suggestion, rs_index_counter(index, counter).name);
    }
    if (suggestion.best)
        return rs_fail_usage(error, "the trace has no counter '%s'. Did you mean '%s'?", name, suggestion.best);
    return rs_fail_usage(error, "the trace has no counter '%s'. `rankscape reduce TRACE counters` lists them", name);
}

static bool run(const rs_reduction *job, rs_table *table, rs_error *error)
{
    rs_option_value wanted = rs_option_text(job->option, "counter");
    series_reader *read = rs_option_is(job->option, "by", "region") ? read_by_region : read_in_time;
    survey self = {job, table, RS_MAP_OF(charge)};
    bool sound = !*wanted.text || check_name(job->index, wanted.text, error);
    for (uint32_t position = 0; sound && position < job->ranks->count; position++) {
        rs_series_range all = rs_index_series(job->index, rs_rank_set_at(job->ranks, position));
        for (rs_series_range like = {all.first, all.first}; sound && like.first < all.end; like.first = like.end) {
            while (like.end < all.end && like.end->counter == like.first->counter)
                like.end++;
            if (!*wanted.text || strcmp(rs_index_counter(job->index, like.first->counter).name, wanted.text) == 0)
                sound = read(&self, like, error);
        }
    }
    list_charges(&self);
    rs_map_release(&self.charges);
    return sound;
}

static const char *lacks(const rs_summary *summary)
{
    return summary->series == 0 ? "counters" : NULL;
}

const rs_module rs_module_counters = {
    .name = "counters",
    .help = "hardware counters and sensors: their growth or mean, by rank, region or time",
    .options = options,
    .lacks = lacks,
    .describe = describe,
    .run = run,
};
