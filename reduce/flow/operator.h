/* What a node of a pipeline does. Each is one constant descriptor in the table of operators/operators.h. */
#pragma once

#include "reduce/flow/flow.h"
#include "reduce/flow/run.h"

typedef struct rs_operator {
    const char *name;
    const char *help;
    /* It has the inputs that RS_INPUT_OPTION and then RS_WITH_OPTION stand for, if these come first. */
    const rs_option *options;
    bool has_own_keys; /* besides its options, such as new columns. It checks the section's keys itself */

    /* Reads the node's section, once its inputs have their columns, and sets its own columns and its plan. */
    bool (*plan)(rs_flow_node *node, rs_arena *arena, rs_error *error);

    /* One of these two emits its rows, which may depend on nothing but the inputs' rows and the job's window. The first
     * is for an operator that remembers nothing: it gets each row of its input, and the stage as its context. */
    rs_row_sink *take;
    bool (*run)(rs_flow_stage *stage, rs_error *error);
} rs_operator;

#define RS_INPUT_OPTION                                                             \
    {                                                                               \
        "input", 0, "NODE", "the node whose rows it takes (default: the one above)" \
    }
#define RS_WITH_OPTION                        \
    {                                         \
        "with", 0, "NODE", "the second input" \
    }

/* Null after the last. */
const rs_operator *rs_operator_at(size_t index);
