/* Runs a node of a pipeline, and those that it depends on. Rows pass from node to node one at a time, on one thread and
 * in one order, so only the nodes that must remember rows take memory. The modules use all the job's threads. */
#pragma once

#include "reduce/flow/flow.h"
#include "reduce/module.h"

/* Takes the job's window, ranks, filter and sink. Fails if the nodes together would hold more than `memory` bytes. */
bool rs_flow_run(const rs_flow *flow, const rs_flow_node *output, const rs_reduction *job, uint64_t memory,
                 rs_error *error);

/* The row and its texts are valid during the call. */
typedef bool rs_row_sink(void *context, const rs_value *row, rs_error *error);

/* A node at work: what its operator sees. */
typedef struct rs_flow_stage {
    const rs_flow_node *node;
    const rs_reduction *job;
    rs_value *row; /* room for one of the node's rows */
    struct rs_flow_state *state;
    rs_row_sink *sink;
    void *context;
    uint64_t held;
} rs_flow_stage;

/* Passes each row of one of the node's inputs to `take`. */
bool rs_flow_read(rs_flow_stage *stage, size_t input, rs_row_sink *take, void *context, rs_error *error);

/* The context is the stage. */
rs_row_sink rs_flow_emit;

/* Says how many bytes the stage holds now. Fails, with the `remedy`, if they do not fit in the budget. */
bool rs_flow_hold(rs_flow_stage *stage, uint64_t bytes, const char *remedy, rs_error *error);
