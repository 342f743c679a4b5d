/* Answers RS_QUERY_METRIC: from a grid's cells, from the module of counters, or from a pipeline's dataset. */
#include <math.h>
#include <string.h>

#include "reduce/pipeline.h"
#include "reduce/query/dataset.h"

typedef struct built_in {
    const char *name;
    const char *title;
    const char *unit;
    rs_column_type type;
    size_t field;
    uint32_t omits;
    bool of_recorded_time; /* and not of the whole cell */
} built_in;

enum { ACTIVITY_ONLY = RS_OMIT_CAUSED | RS_OMIT_TRAFFIC };

static const built_in built_ins[] = {
    {"caused", "Waiting caused", "ranks", RS_COLUMN_NUMBER, offsetof(rs_cell, caused), RS_OMIT_TRAFFIC},
    {"waiting", "Waiting", "", RS_COLUMN_SHARE, offsetof(rs_cell, waiting), ACTIVITY_ONLY},
    {"computing", "Computing", "", RS_COLUMN_SHARE, offsetof(rs_cell, computing), ACTIVITY_ONLY},
    {"mpi", "In MPI, not waiting", "", RS_COLUMN_SHARE, offsetof(rs_cell, mpi), ACTIVITY_ONLY},
    {"efficiency", "Efficiency", "", RS_COLUMN_SHARE, offsetof(rs_cell, computing), ACTIVITY_ONLY, true},
    {"messages", "Messages sent", "", RS_COLUMN_NUMBER, offsetof(rs_cell, messages), RS_OMIT_CAUSED},
    {"collectives", "Collective calls", "", RS_COLUMN_NUMBER, offsetof(rs_cell, collectives), RS_OMIT_CAUSED},
};

const char *rs_metric_built_in(size_t index)
{
    return index < RS_COUNT(built_ins) ? built_ins[index].name : NULL;
}

const char *rs_metric_built_in_title(size_t index)
{
    return index < RS_COUNT(built_ins) ? built_ins[index].title : NULL;
}

/* An end that is NAN comes from the answer's values. */
static void set_scale(rs_answer *answer, const rs_metric_style *style)
{
    double least = 0;
    double most = -INFINITY;
    for (size_t index = 0; index < (size_t)answer->query.rows * answer->query.columns; index++) {
        least = fmin(least, answer->values[index]);
        most = fmax(most, answer->values[index]);
    }
    rs_metric_scale *scale = &answer->scale;
    *scale = (rs_metric_scale){.type = style->type,
                               .low = isnan(style->low) ? least : style->low,
                               .high = isnan(style->high) ? most : style->high};
    if (scale->high <= scale->low)
        scale->high = scale->low + fmax(fabs(scale->low), 1);
    snprintf(scale->title, sizeof scale->title, "%s", style->title);
    snprintf(scale->unit, sizeof scale->unit, "%s", style->unit);
}

/* Where nothing is recorded a rank has no value, but a thread is idle. */
static float value_of_cell(const built_in *metric, const rs_cell *cell, bool by_thread)
{
    float value;
    memcpy(&value, (const char *)cell + metric->field, sizeof value);
    float recorded = cell->computing + cell->mpi + cell->waiting + cell->muted;
    if (recorded == 0 && value == 0)
        return by_thread ? 0 : NAN;
    return metric->of_recorded_time ? value / recorded : value;
}

static bool measure_cells(const rs_local_query *job, rs_error *error)
{
    const built_in *metric = built_ins;
    while (strcmp(metric->name, job->query->metric.name) != 0)
        if (++metric == built_ins + RS_COUNT(built_ins))
            return rs_fail(error, "there is no metric '%s'", job->query->metric.name);
    rs_query query = *job->query;
    query.omits = metric->omits;
    rs_local_query grid = *job;
    grid.query = &query;
    if (!rs_answer_grid(&grid, error))
        return false;
    rs_answer *answer = job->answer;
    for (size_t index = 0; index < (size_t)query.rows * query.columns; index++)
        answer->values[index] =
            value_of_cell(metric, &answer->cells[index], rs_index_summary(job->index)->facts.by_thread);
    free(answer->cells);
    answer->cells = NULL;
    set_scale(answer, &(rs_metric_style){metric->title, metric->unit, metric->type,
                                         .high = metric->type == RS_COLUMN_SHARE ? 1 : NAN});
    answer->scale.adds_ranks = metric->type != RS_COLUMN_SHARE;
    answer->scale.adds_time = !(metric->omits & RS_OMIT_TRAFFIC);
    return true;
}

/* A raster with one row or one column gives it to all. */
static void write_values(const rs_local_query *job, const rs_raster *raster)
{
    const rs_query *query = job->query;
    for (uint32_t row = 0; row < query->rows; row++) {
        bool has_ranks = (uint64_t)row * rs_query_ranks_a_row(query) < query->count;
        for (uint32_t column = 0; column < query->columns; column++)
            job->answer->values[(size_t)row * query->columns + column] =
                has_ranks ? rs_raster_value(raster, row % raster->rows, column % raster->columns) : NAN;
    }
}

/* How many of the query's positions fall in its rows. */
static uint32_t positions_shown(const rs_query *query)
{
    return (uint32_t)RS_MIN(query->count, (uint64_t)query->rows * rs_query_ranks_a_row(query));
}

typedef struct counter_grid {
    const rs_query *query;
    rs_rank_set ranks;
    rs_raster raster;
    char unit[RS_METRIC_TEXT_SIZE];
} counter_grid;

/* A counter that grows gives its rate, which stays the same however wide the columns are. */
static bool add_counter_rows(void *context, const rs_table *rows, rs_error *error)
{
    counter_grid *grid = context;
    if (rows->row_count == 0)
        return true;
    rs_datum_columns columns = rs_datum_columns_of(rows);
    bool grows = strcmp(rs_table_get(rows, 0, "kind").text, "growth") == 0;
    columns.value = grows ? rs_table_column(rows, "per_second") : columns.value;
    const char *unit = rs_table_get(rows, 0, "unit").text;
    snprintf(grid->unit, sizeof grid->unit, "%s%s", *unit || !grows ? unit : "1", grows ? "/s" : "");
    for (size_t row = 0; row < rows->row_count; row++) {
        rs_datum datum;
        if (rs_datum_read(&datum, rows, row, &columns))
            rs_raster_add(&grid->raster,
                          rs_rank_set_position(&grid->ranks, datum.rank) / rs_query_ranks_a_row(grid->query), &datum);
    }
    return true;
}

static bool measure_counter(const rs_local_query *job, rs_error *error)
{
    const rs_query *query = job->query;
    const rs_module *module = rs_module_find("counters", error);
    counter_grid grid = {query};
    char option[RS_OPTIONS_SIZE] = "";
    rs_reduction run;
    if (!module || !rs_options_set(option, module->options, module->name, "by", "time", error) ||
        !rs_options_set(option, module->options, module->name, "bins", rs_label_exact(query->columns).text, error) ||
        !rs_options_set(option, module->options, module->name, "counter", query->metric.name, error) ||
        !rs_local_reduction(&run, job, add_counter_rows, &grid, error))
        return false;
    grid.ranks = rs_rank_set_part(query->ranks, query->first, positions_shown(query));
    rs_raster_init(&grid.raster, query->window, query->rows, query->columns, RS_COMBINE_MEAN);
    run.option = option;
    run.ranks = rs_rank_set_rising(&grid.ranks);
    bool done = grid.ranks.count == 0 || rs_pipeline_run(module, &run, error);
    write_values(job, &grid.raster);
    set_scale(job->answer,
              &(rs_metric_style){query->metric.name, grid.unit, RS_COLUMN_NUMBER, .low = NAN, .high = NAN});
    rs_raster_release(&grid.raster);
    rs_rank_set_release(&grid.ranks);
    rs_local_reduction_release(&run);
    return done;
}

static void add_rank(rs_raster *raster, uint32_t row, const rs_dataset *dataset, uint32_t rank)
{
    const rs_datum *data = dataset->data.items;
    rs_time earliest = raster->window.from - dataset->longest;
    size_t next = 0;
    for (size_t high = dataset->data.count; next < high;) {
        size_t middle = next + (high - next) / 2;
        if (data[middle].rank < rank || (data[middle].rank == rank && data[middle].time.from < earliest))
            next = middle + 1;
        else
            high = middle;
    }
    for (; next < dataset->data.count && data[next].rank == rank && data[next].time.from < raster->window.to; next++)
        rs_raster_add(raster, row, &data[next]);
}

static bool measure_pipeline(const rs_local_query *job, rs_error *error)
{
    const rs_query *query = job->query;
    const rs_dataset *dataset = rs_dataset_borrow(job, error);
    if (!dataset)
        return false;
    rs_metric_style style = *dataset->style;
    rs_raster raster;
    rs_raster_init(&raster, dataset->has_times ? query->window : (rs_window){0, 1},
                   dataset->has_ranks ? query->rows : 1, dataset->has_times ? query->columns : 1, style.combining);
    uint32_t count = dataset->has_ranks ? positions_shown(query) : 1;
    for (uint32_t position = 0; position < count && !rs_progress_cancelled(job->progress); position++)
        add_rank(&raster, position / rs_query_ranks_a_row(query), dataset,
                 dataset->has_ranks ? rs_rank_set_at(query->ranks, query->first + position) : 0);
    write_values(job, &raster);
    if (style.combining != RS_COMBINE_SUM) {
        style.low = isnan(style.low) ? fmin(dataset->least, 0) : style.low;
        style.high = isnan(style.high) ? dataset->most : style.high;
    }
    set_scale(job->answer, &style);
    job->answer->scale.adds_ranks = style.combining == RS_COMBINE_SUM && dataset->has_ranks;
    job->answer->scale.adds_time = style.combining == RS_COMBINE_SUM && dataset->has_times;
    rs_raster_release(&raster);
    rs_dataset_give_back(job, dataset);
    return !rs_progress_cancelled(job->progress) || rs_fail_cancelled(error);
}

bool rs_answer_metric(const rs_local_query *job, rs_error *error)
{
    job->answer->values = RS_NEW(float, (size_t)job->query->rows * job->query->columns);
    switch (job->query->metric.kind) {
    case RS_METRIC_COUNTER:
        return measure_counter(job, error) && rs_answer_highlights(job, error);
    case RS_METRIC_PIPELINE:
        return measure_pipeline(job, error) && rs_answer_highlights(job, error);
    default:
        return measure_cells(job, error);
    }
}
