#include "app/cli/metric_table.h"

#include <float.h>
#include <string.h>

#include "app/cli/filters.h"
#include "app/cli/say.h"

/* Grids of this size are exact more often than large ones, and take little memory. */
enum { DEFAULT_BINS = 20, CELLS_A_QUERY = 4096 };

const rs_option rs_metric_options[] = {
    {"name", 0, "METRIC", "of `metric`: waiting, caused and the like, counter:NAME or PIPELINE:NAME"},
    {"bins", 0, "N", "cut the window into this many equal parts (default: 20)"},
    {"rows", 0, "N", "merge the ranks into at most this many groups"},
    {0},
};

/* Without the digits that a float never had. */
static double as_written(float value)
{
    rs_label label;
    snprintf(label.text, sizeof label.text, "%.*g", FLT_DIG + 1, (double)value);
    return strtod(label.text, NULL);
}

static void add_grid_row(rs_table *table, const rs_answer *grid, uint32_t row, bool merged)
{
    const rs_query *query = &grid->query;
    uint32_t offset = row * query->ranks_a_row;
    uint32_t count = RS_MIN(query->ranks_a_row, query->count - offset);
    rs_value values[] = {
        {.integer = rs_rank_set_at(query->ranks, query->first + offset)},
        {.integer = rs_rank_set_at(query->ranks, query->first + offset + count - 1)},
        {0},
        {0},
        {0},
    };
    rs_value *cell = values + 1 + merged;
    for (uint32_t column = 0; column < query->columns; column++) {
        rs_time from = rs_window_edge(query->window, column, query->columns);
        cell[0].number = rs_seconds(from);
        cell[1].number = rs_seconds(rs_window_edge(query->window, column + 1, query->columns) - from);
        cell[2].number = as_written(grid->values[(size_t)row * query->columns + column]);
        rs_table_add_row(table, values);
    }
}

static bool print_grid(const rs_answer *grid, bool merged, rs_table_printer *printer, rs_error *error)
{
    rs_table table = {.name = "metric"};
    rs_table_add_columns(&table, (rs_column[]){{"rank", RS_COLUMN_ID}, {"last_rank", RS_COLUMN_ID}},
                         1 + (size_t)merged);
    rs_column cell[] = {{"time_s", RS_COLUMN_INSTANT}, {"duration_s", RS_COLUMN_TIME}, {"value", grid->scale.type}};
    rs_table_add_columns(&table, cell, RS_COUNT(cell));
    for (uint32_t row = 0; row < grid->query.rows; row++)
        add_grid_row(&table, grid, row, merged);
    if (!printer->begun && !printer->style)
        rs_say("the column `value` holds %s%s%s.", grid->scale.title, *grid->scale.unit ? ", in " : "",
               grid->scale.unit);
    bool printed = rs_table_print_rows(printer, &table, error);
    rs_table_release(&table);
    return printed;
}

/* What a built-in metric counts, or takes the time of. */
static unsigned subject_of(const rs_metric *metric)
{
    if (strcmp(metric->name, "messages") == 0)
        return RS_FILTER_MESSAGES;
    return strcmp(metric->name, "collectives") == 0 ? RS_FILTER_COLLECTIVES : RS_FILTER_VISITS;
}

/* `rows` is 0 for a row a rank. */
static bool print_grids(const rs_study *study, rs_query *query, uint64_t rows, rs_table_printer *printer,
                        rs_error *error)
{
    uint32_t total = study->ranks.count;
    query->window = query->bounds = study->window;
    query->ranks = &study->ranks;
    query->ranks_a_row = rows ? (uint32_t)((total + rows - 1) / rows) : 1;
    memcpy(query->filter, study->filter, sizeof query->filter);
    if (query->metric.kind == RS_METRIC_CELLS)
        rs_filters_say_unused(study->filter, query->metric.name, RS_FILTER_RANKS | subject_of(&query->metric));
    uint64_t step = (uint64_t)RS_MAX(CELLS_A_QUERY / query->columns, 1) * query->ranks_a_row;
    bool printed = true;
    for (; printed && query->first < total; query->first += query->count) {
        query->count = (uint32_t)RS_MIN(step, total - query->first);
        query->rows = (query->count + query->ranks_a_row - 1) / query->ranks_a_row;
        rs_answer *grid = rs_source_ask(study->source, query, NULL, error);
        printed = grid && print_grid(grid, rows > 0, printer, error);
        rs_answer_destroy(&grid);
    }
    return printed;
}

bool rs_metric_table_print(const char *trace, const rs_arguments *arguments, rs_table_printer *printer, rs_error *error)
{
    const char *name = rs_arguments_text(arguments, "name");
    uint64_t bins = DEFAULT_BINS;
    uint64_t rows = 0;
    if (!name)
        return rs_fail_usage(error, "metric needs --name, as in `rankscape reduce run.rks metric --name waiting`");
    if (!rs_arguments_count(arguments, "bins", 1, RS_OPTION_COUNT_LIMIT, &bins, error) ||
        !rs_arguments_count(arguments, "rows", 1, RS_RANK_LIMIT, &rows, error))
        return false;
    rs_query query = {.kind = RS_QUERY_METRIC, .columns = (uint32_t)bins};
    rs_arena texts = {0};
    rs_study study = {0};
    bool printed = rs_metric_resolve(&query.metric, name, &texts, error) &&
                   rs_study_open(&study, trace, arguments, RS_STUDY_WHOLE, NULL, error) &&
                   print_grids(&study, &query, rows, printer, error);
    rs_study_release(&study);
    rs_arena_release(&texts);
    return printed;
}
