#include <math.h>

#include "reduce/modules/modules.h"
#include "reduce/pipeline.h"
#include "reduce/replay/loan.h"

/* A window with more is not replayed where the answer is to be quick: this many take about a fifth of a second. */
static const double QUICK_VISITS = 2e6;

const rs_option rs_efficiency_options[] = {
    {"replay", 0, "yes|quick|no", "find serialisation and transfer: always, only in up to 2 million visits, or not"},
    {0},
};

typedef struct useful_time {
    rs_time_sum total;
    rs_time most;
} useful_time;

static void describe_totals(const rs_reduction *job, rs_table *table)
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

static const rs_module totals_module = {
    .name = "efficiency",
    .needs = RS_NEEDS(TOTALS),
    .state_size = sizeof(useful_time),
    .describe = describe_totals,
    .consume = consume,
    .merge = merge,
    .finish = finish,
};

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {{"serialisation", RS_COLUMN_SHARE}, {"transfer", RS_COLUMN_SHARE}};
    describe_totals(job, table);
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

/* A replay knows no filter, and needs to see who waits for whom. */
static bool is_replayed(const rs_reduction *job)
{
    const rs_summary *summary = rs_index_summary(job->index);
    double part =
        share((double)(job->window.to - job->window.from), summary->duration) * job->ranks->count / summary->rank_count;
    if (rs_option_is(job->option, "replay", "no") ||
        (rs_option_is(job->option, "replay", "quick") && part * (double)summary->visits > QUICK_VISITS))
        return false;
    return part > 0 && !rs_filter_has(job->filter, RS_FILTER_VISITS) && !summary->facts.totals_only &&
           !(summary->facts.lacks & (RS_LACKS_MESSAGES | RS_LACKS_COLLECTIVES)) &&
           summary->messages + summary->collectives > 0;
}

static bool replay_ideally(const rs_reduction *job, rs_time *runtime, rs_error *error)
{
    rs_machine_file *ideal = rs_machine_file_open("ideal", error);
    rs_script *own = NULL;
    const rs_script *script = ideal ? rs_script_borrow(job, &own, error) : NULL;
    bool done = script && rs_replay_runtime(script, &(rs_question){ideal, .progress = job->progress}, runtime, error);
    rs_script_destroy(&own);
    rs_machine_file_destroy(&ideal);
    return done;
}

static bool run(const rs_reduction *job, rs_table *table, rs_error *error)
{
    rs_table totals = {0};
    rs_time ideal = 0;
    bool done = rs_pipeline_gather(&totals_module, job, "", &totals, error) &&
                (!is_replayed(job) || replay_ideally(job, &ideal, error));
    if (done) {
        const rs_value *row = rs_table_row(&totals, 0);
        double transfer = ideal > 0 ? share((double)ideal, job->window.to - job->window.from) : NAN;
        double communication = rs_table_get(&totals, 0, "communication").number;
        rs_table_add_row(
            table,
            (rs_value[]){row[0], row[1], row[2], row[3], {.number = communication / transfer}, {.number = transfer}});
    }
    rs_table_release(&totals);
    return done;
}

const rs_module rs_module_efficiency = {
    .name = "efficiency",
    .help = "parallel efficiency, as the product of load balance, serialisation and transfer efficiency",
    .options = rs_efficiency_options,
    .filters = RS_FILTER_VISITS,
    .describe = describe,
    .run = run,
};
