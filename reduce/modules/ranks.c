#include "reduce/module.h"

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {
        {"rank", RS_COLUMN_ID}, {"useful_s", RS_COLUMN_TIME}, {"mpi_s", RS_COLUMN_TIME}};
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

static void consume(void *state, const rs_reduction *job, const rs_batch *batch, rs_table *table)
{
    const rs_totals_row *totals = batch->rows;
    rs_table_add_row(table, (rs_value[]){
                                {.integer = batch->rank},
                                {.number = rs_seconds(totals->useful)},
                                {.number = rs_seconds(totals->mpi)},
                            });
}

const rs_module rs_module_ranks = {
    .name = "ranks",
    .help = "each rank's useful time and time in MPI",
    .needs = RS_NEEDS(TOTALS),
    .describe = describe,
    .consume = consume,
};
