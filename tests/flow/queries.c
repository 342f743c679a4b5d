/* Pipelines and metrics through the query interface. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "reduce/pipeline.h"
#include "reduce/query/dataset.h"
#include "tests/support/halo.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"
#include "trace/store/store.h"

extern const rs_module rs_module_largest;

static const rs_flow_text SENT = {"sent.ini",
                                  "[source]\nmodule = messages\n"
                                  "[metric sent]\nvalue = 1\nrank = sender\ntime = send_s\ncombine = sum\n"};

static rs_answer *ask(const halo *run, const rs_query *query)
{
    rs_error error;
    rs_answer *answer = rs_source_ask(run->source, query, NULL, &error);
    cr_assert(answer, "%s", error.message);
    return answer;
}

Test(flow, an_answer_outlives_its_pipeline)
{
    halo run = halo_open("4 10");
    rs_query query = {RS_QUERY_PIPELINE, run.work, &run.ranks, .limit = 3, .pipeline = SENT};
    rs_answer *answer = ask(&run, &query);
    cr_assert(answer->truncated && answer->table.row_count == 3);
    cr_assert_str_eq(answer->table.name, "sent");
    cr_assert_eq(rs_table_get(&answer->table, 2, "value").integer, 1);
    rs_answer_destroy(&answer);
    rs_source_destroy(&run.source);
}

Test(flow, a_metric_that_counts_messages_equals_the_grid)
{
    halo run = halo_open("11 30 slow=3:50");
    uint64_t seed = 4;
    for (unsigned round = 0; round < 40; round++) {
        rs_time from = random_below(&seed, run.work.to);
        rs_query query = {RS_QUERY_GRID, {from, from + 1 + random_below(&seed, run.work.to)}, &run.ranks};
        query.first = (uint32_t)random_below(&seed, 5);
        query.count = 1 + (uint32_t)random_below(&seed, 6);
        query.rows = 1 + (uint32_t)random_below(&seed, 7);
        query.columns = 1 + (uint32_t)random_below(&seed, 50);
        rs_answer *grid = ask(&run, &query);
        query.kind = RS_QUERY_METRIC;
        query.metric = (rs_metric){RS_METRIC_PIPELINE, "sent", SENT};
        rs_answer *metric = ask(&run, &query);
        for (size_t cell = 0; cell < (size_t)query.rows * query.columns; cell++) {
            float sent = grid->cells[cell].messages;
            cr_assert(sent == 0 ? isnan(metric->values[cell]) : metric->values[cell] == sent);
            cr_assert_leq(sent, metric->scale.high);
        }
        rs_answer_destroy(&metric);
        rs_answer_destroy(&grid);
    }
    rs_source_destroy(&run.source);
}

static rs_index *open_index(const char *words)
{
    rs_error error;
    rs_store_options options = {.index_folder = scratch_path("indexes")};
    rs_index *index = rs_store_open(scratch_path(words), &options, false, NULL, &error);
    cr_assert(index, "%s", error.message);
    return index;
}

Test(flow, a_moving_view_does_not_run_the_pipeline_again)
{
    halo run = halo_open("4 10");
    rs_query query = {RS_QUERY_METRIC, run.work, &run.ranks, .metric = {RS_METRIC_PIPELINE, "sent", SENT}};
    rs_progress progress = {0};
    rs_local_query job = {.index = open_index("4 10"),
                          .query = &query,
                          .threads = 1,
                          .progress = &progress,
                          .memory = RS_MIB,
                          .datasets = rs_dataset_cache_create()};
    rs_error error;
    const rs_dataset *first = rs_dataset_borrow(&job, &error);
    cr_assert(first && first->data.count == rs_source_summary(run.source)->messages);
    rs_dataset_give_back(&job, first);

    /* From here on, a pipeline that runs fails. */
    progress.cancelled = true;
    query.window.to /= 2;
    cr_assert_eq(rs_dataset_borrow(&job, &error), first);
    rs_dataset_give_back(&job, first);
    query.bounds = query.window;
    cr_assert_null(rs_dataset_borrow(&job, &error));
    cr_assert_eq(error.kind, RS_ERROR_CANCELLED);

    rs_dataset_cache_destroy(&job.datasets);
    rs_index_destroy(&job.index);
    rs_source_destroy(&run.source);
}

Test(flow, the_manuals_module_finds_the_largest_message)
{
    halo run = halo_open("9 5");
    rs_index *index = open_index("9 5");
    rs_reduction job = {index, run.work, &run.ranks, .threads = 3};
    rs_table largest = {0};
    rs_error error;
    cr_assert(rs_pipeline_gather(&rs_module_largest, &job, "", &largest, &error));
    rs_query query = {RS_QUERY_PIPELINE, run.work, &run.ranks, .limit = 1,
                      .pipeline = {"top.ini", "[source]\nmodule = messages\n[top]\nby = bytes"}};
    rs_answer *top = ask(&run, &query);
    cr_assert_eq(rs_table_get(&largest, 0, "bytes").integer, rs_table_get(&top->table, 0, "bytes").integer);
    cr_assert_eq(rs_table_get(&largest, 0, "sender").integer, rs_table_get(&top->table, 0, "sender").integer);
    rs_answer_destroy(&top);
    rs_table_release(&largest);
    rs_index_destroy(&index);
    rs_source_destroy(&run.source);
}
