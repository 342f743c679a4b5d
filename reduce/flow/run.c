#include "reduce/flow/run.h"

#include "reduce/flow/operator.h"
#include "reduce/pipeline.h"

/* A node that several others read runs once if its table takes at most this part of the memory that is left. */
enum { MEMO_SHARE = 16 };

typedef struct memo {
    rs_table rows;
    bool whole;
    bool too_large;
} memo;

typedef struct rs_flow_state {
    const rs_flow *flow;
    const rs_reduction *job;
    uint64_t memory;
    uint64_t held;
    memo *memos; /* for each node */
} state;

static bool run_operator(state *run, const rs_flow_node *node, rs_row_sink *sink, void *context, rs_error *error)
{
    rs_flow_stage stage = {node, run->job, RS_NEW(rs_value, node->heading.columns.count), run, sink, context};
    const rs_operator *operation = node->operation;
    bool done =
        operation->take ? rs_flow_read(&stage, 0, operation->take, &stage, error) : operation->run(&stage, error);
    run->held -= stage.held;
    free(stage.row);
    return done;
}

typedef struct copier {
    state *run;
    memo *copy;
    rs_row_sink *sink;
    void *context;
} copier;

static bool copy_and_pass(void *context, const rs_value *row, rs_error *error)
{
    const copier *self = context;
    memo *copy = self->copy;
    if (!copy->too_large) {
        rs_table_add_row(&copy->rows, row);
        uint64_t left = self->run->memory - RS_MIN(self->run->held, self->run->memory);
        copy->too_large = rs_table_size(&copy->rows) > left / MEMO_SHARE;
        if (copy->too_large)
            rs_table_release(&copy->rows);
    }
    return self->sink(self->context, row, error);
}

static bool run_node(state *run, const rs_flow_node *node, rs_row_sink *sink, void *context, rs_error *error)
{
    memo *copy = &run->memos[node - run->flow->nodes.items];
    if (node->readers < 2 || copy->too_large)
        return run_operator(run, node, sink, context, error);
    if (!copy->whole) {
        rs_table_copy_heading(&copy->rows, &node->heading);
        copy->whole = run_operator(run, node, copy_and_pass, &(copier){run, copy, sink, context}, error);
        run->held += rs_table_size(&copy->rows);
        return copy->whole;
    }
    for (size_t row = 0; row < copy->rows.row_count; row++)
        if (!sink(context, rs_table_row(&copy->rows, row), error))
            return false;
    return true;
}

bool rs_flow_read(rs_flow_stage *stage, size_t input, rs_row_sink *take, void *context, rs_error *error)
{
    return run_node(stage->state, stage->node->inputs[input], take, context, error);
}

bool rs_flow_emit(void *context, const rs_value *row, rs_error *error)
{
    const rs_flow_stage *stage = context;
    return rs_progress_cancelled(stage->job->progress) ? rs_fail_cancelled(error)
                                                       : stage->sink(stage->context, row, error);
}

bool rs_flow_hold(rs_flow_stage *stage, uint64_t bytes, const char *remedy, rs_error *error)
{
    state *run = stage->state;
    run->held += bytes - stage->held;
    stage->held = bytes;
    const rs_stanza *section = stage->node->section;
    return run->held <= run->memory ||
           rs_fail_at(error, section->place,
                      "[%s] needs more than the %s of memory that it may use. %s, or raise --memory", section->name,
                      rs_label_bytes(run->memory).text, remedy);
}

typedef struct collector {
    const rs_reduction *job;
    rs_table part;
} collector;

static bool collect(void *context, const rs_value *row, rs_error *error)
{
    collector *self = context;
    rs_table_add_row(&self->part, row);
    return rs_reduction_pass_on(self->job, &self->part, error);
}

bool rs_flow_run(const rs_flow *flow, const rs_flow_node *output, const rs_reduction *job, uint64_t memory,
                 rs_error *error)
{
    state run = {flow, job, memory, .memos = RS_NEW(memo, flow->nodes.count)};
    collector result = {job};
    rs_table_copy_heading(&result.part, &output->heading);
    bool done = run_operator(&run, output, collect, &result, error) && job->sink(job->context, &result.part, error);
    rs_table_release(&result.part);
    for (size_t index = 0; index < flow->nodes.count; index++)
        rs_table_release(&run.memos[index].rows);
    free(run.memos);
    return done;
}
