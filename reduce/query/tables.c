/* The queries that modules and pipelines answer. */
#include "reduce/flow/run.h"
#include "reduce/pipeline.h"
#include "reduce/query/local.h"

bool rs_local_reduction(rs_reduction *run, const rs_local_query *job, rs_rows_sink *sink, void *context,
                        rs_error *error)
{
    const rs_query *query = job->query;
    rs_filter *filter;
    if (!rs_filter_create(&filter, job->index, NULL, query->filter, error))
        return false;
    *run = (rs_reduction){
        .index = job->index,
        .window = query->window,
        .ranks = rs_rank_set_rising(query->ranks),
        .option = query->option,
        .filter = filter,
        .threads = job->threads,
        .progress = job->progress,
        .sink = sink,
        .context = context,
        .loan = job->loan,
    };
    return true;
}

void rs_local_reduction_release(rs_reduction *run)
{
    rs_filter *filter = (rs_filter *)run->filter;
    rs_filter_destroy(&filter);
    *run = (rs_reduction){0};
}

static bool run_module(const rs_local_query *job, const rs_reduction *run, rs_error *error)
{
    const rs_module *module = rs_module_find(job->query->module, error);
    return module && rs_pipeline_run(module, run, error);
}

static bool run_pipeline(const rs_local_query *job, const rs_reduction *run, rs_error *error)
{
    rs_flow *flow = rs_flow_parse(job->query->pipeline, error);
    const rs_flow_node *output = flow ? rs_flow_output(flow, job->query->output, error) : NULL;
    bool done = output && rs_flow_run(flow, output, run, job->memory, error);
    rs_flow_destroy(&flow);
    return done;
}

bool rs_stream_table(const rs_local_query *job, rs_rows_sink *sink, void *context, rs_error *error)
{
    rs_reduction run;
    if (!rs_local_reduction(&run, job, sink, context, error))
        return false;
    bool done = job->query->kind == RS_QUERY_PIPELINE ? run_pipeline(job, &run, error) : run_module(job, &run, error);
    rs_local_reduction_release(&run);
    return done;
}

static bool keep_first_rows(void *context, const rs_table *rows, rs_error *error)
{
    rs_answer *answer = context;
    rs_table *table = &answer->table;
    if (table->columns.count == 0)
        rs_table_copy_heading(table, rows);
    size_t room = answer->query.limit - table->row_count;
    for (size_t row = 0; row < RS_MIN(room, rows->row_count); row++)
        rs_table_add_row(table, rs_table_row(rows, row));
    answer->truncated = rows->row_count > room;
    return !answer->truncated || rs_fail_cancelled(error);
}

bool rs_answer_table(const rs_local_query *job, rs_error *error)
{
    rs_error stop;
    if (rs_stream_table(job, keep_first_rows, job->answer, &stop) || job->answer->truncated)
        return true;
    *error = stop;
    return false;
}

bool rs_answer_ranks(const rs_local_query *job, rs_error *error)
{
    job->answer->chosen = rs_filter_choose_ranks(job->filter, job->query->ranks);
    return true;
}

bool rs_local_sifts(const rs_local_query *job, const rs_filter *filter, unsigned subjects)
{
    const rs_query *query = job->query;
    if (rs_filter_has(filter, subjects) || !rs_filter_has(filter, RS_FILTER_RANKS))
        return rs_filter_has(filter, subjects);
    if (query->kind == RS_QUERY_LANES)
        return !rs_filter_keeps_rank(filter, job->index->locations[query->location].rank);
    for (uint32_t offset = 0; offset < query->count; offset++)
        if (!rs_filter_keeps_rank(filter, rs_rank_set_at(query->ranks, query->first + offset)))
            return true;
    return false;
}
