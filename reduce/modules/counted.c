#include "reduce/module.h"

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {
        {"rank", RS_COLUMN_ID},     {"region", RS_COLUMN_TEXT},      {"within", RS_COLUMN_TEXT},
        {"calls", RS_COLUMN_COUNT}, {"inclusive_s", RS_COLUMN_TIME}, {"exclusive_s", RS_COLUMN_TIME},
        {"from_s", RS_COLUMN_TIME}, {"to_s", RS_COLUMN_TIME},
    };
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

static void consume(void *state, const rs_reduction *job, const rs_batch *batch, rs_table *table)
{
    const rs_counted_row *rows = batch->rows;
    for (const rs_counted_row *row = rows; row < rows + batch->count; row++)
        rs_table_add_row(table, (rs_value[]){
                                    {.integer = batch->rank},
                                    {.text = rs_index_region(job->index, (uint32_t)row->region).name},
                                    {.text = rs_index_region(job->index, (uint32_t)row->host).name},
                                    {.integer = row->calls},
                                    rs_time_value(row->inclusive),
                                    rs_time_value(row->exclusive),
                                    rs_time_value(row->time),
                                    rs_time_value(row->time + row->length),
                                });
}

const rs_module rs_module_counted = {
    .name = "counted",
    .help = "the calls of which a recording kept only totals",
    .if_empty = "No call was only counted within the window.",
    .filters = RS_FILTER_REGIONS,
    .needs = RS_NEEDS(COUNTED),
    .describe = describe,
    .consume = consume,
};
