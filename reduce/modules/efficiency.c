#include <math.h>

#include "reduce/module.h"

typedef struct useful_time {
    rs_time_sum total;
    rs_time most;
} useful_time;

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {
        {"runtime_s", RS_COLUMN_TIME},
        {"parallel", RS_COLUMN_SHARE},
        {"load_balance", RS_COLUMN_SHARE},
        {"communication", RS_COLUMN_SHARE},
    };
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

static void merge(void *state, const void *later)
{
    useful_time *useful = state;
    const useful_time *more = later;
    useful->total += more->total;
    useful->most = RS_MAX(useful->most, more->most);
}

static void consume(void *state, const rs_reduction *job, const rs_batch *batch, rs_table *table)
{
    const rs_totals_row *totals = batch->rows;
    merge(state, &(useful_time){totals->useful, totals->useful});
}

static double share(double part, rs_time whole)
{
    return whole > 0 ? part / (double)whole : NAN;
}

static void finish(void *state, const rs_reduction *job, rs_table *table)
{
    const useful_time *useful = state;
    rs_time runtime = job->window.to - job->window.from;
    double mean = (double)useful->total / job->ranks->count;
    rs_table_add_row(table, (rs_value[]){
                                {.number = rs_seconds(runtime)},
                                {.number = share(mean, runtime)},
                                {.number = share(mean, useful->most)},
                                {.number = share((double)useful->most, runtime)},
                            });
}

const rs_module rs_module_efficiency = {
    .name = "efficiency",
    .help = "parallel efficiency, as the product of load balance and communication efficiency",
    .needs = RS_NEEDS(TOTALS),
    .state_size = sizeof(useful_time),
    .describe = describe,
    .consume = consume,
    .merge = merge,
    .finish = finish,
};
