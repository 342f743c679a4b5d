#include "reduce/pipeline.h"
#include "reduce/topology/process_grid.h"

static const rs_option options[] = {{"by", 0, "rank|dimension", "one row a rank, or one a dimension of the grid"}, {0}};

static bool by_dimension(const rs_reduction *job)
{
    return rs_option_is(job->option, "by", "dimension");
}

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column of_ranks[] = {
        {"rank", RS_COLUMN_ID}, {"node", RS_COLUMN_TEXT}, {"x", RS_COLUMN_ID}, {"y", RS_COLUMN_ID}, {"z", RS_COLUMN_ID},
    };
    static const rs_column of_dimensions[] = {
        {"dimension", RS_COLUMN_TEXT}, {"size", RS_COLUMN_COUNT},      {"periodic", RS_COLUMN_TEXT},
        {"source", RS_COLUMN_TEXT},    {"explained", RS_COLUMN_SHARE},
    };
    if (by_dimension(job))
        rs_table_add_columns(table, of_dimensions, RS_COUNT(of_dimensions));
    else
        rs_table_add_columns(table, of_ranks, RS_COUNT(of_ranks));
}

static void list_dimensions(const rs_process_grid *grid, rs_table *table)
{
    static const char *const names[RS_GRID_DIMENSIONS] = {"x", "y", "z"};
    for (uint32_t dimension = 0; dimension < grid->shape.dimensions && dimension < RS_COUNT(names); dimension++)
        rs_table_add_row(table, (rs_value[]){
                                    {.text = names[dimension]},
                                    {.integer = grid->shape.sizes[dimension]},
                                    {.text = grid->shape.periodic & 1U << dimension ? "yes" : "no"},
                                    {.text = grid->declared ? "declared" : "inferred"},
                                    {.number = grid->explained},
                                });
}

static bool list_ranks(const rs_reduction *job, const rs_process_grid *grid, rs_table *table, rs_error *error)
{
    for (uint32_t position = 0; grid->cells && position < job->ranks->count; position++) {
        uint32_t rank = rs_rank_set_at(job->ranks, position);
        if (grid->cells[rank] == RS_NONE)
            continue;
        rs_grid_point point = rs_grid_point_of(&grid->shape, grid->cells[rank]);
        rs_table_add_row(table,
                         (rs_value[]){
                             {.integer = rank},
                             {.text = rs_index_location(job->index, job->index->ranks[rank].first_location).node},
                             {.integer = point.at[0]},
                             {.integer = point.at[1]},
                             {.integer = point.at[2]},
                         });
        if (!rs_reduction_pass_on(job, table, error))
            return false;
    }
    return true;
}

static bool run(const rs_reduction *job, rs_table *table, rs_error *error)
{
    rs_process_grid grid = rs_process_grid_find(job->index, job->window, job->filter);
    bool sound = true;
    if (by_dimension(job))
        list_dimensions(&grid, table);
    else
        sound = list_ranks(job, &grid, table, error);
    rs_process_grid_release(&grid);
    return sound;
}

const rs_module rs_module_topology = {
    .name = "topology",
    .help = "the process grid, as declared or as the messages show it",
    .options = options,
    .filters = RS_FILTER_MESSAGES,
    .if_empty = "no process grid is declared, and none fits the messages.",
    .misses = RS_LACKS_MESSAGES,
    .describe = describe,
    .run = run,
};
