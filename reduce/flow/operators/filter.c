#include "reduce/flow/columns.h"
#include "reduce/flow/formula.h"
#include "reduce/flow/operator.h"

static const rs_option options[] = {
    RS_INPUT_OPTION, {"where", 0, "FORMULA", "the condition that a row must meet"}, {0}};

static bool plan(rs_flow_node *node, rs_arena *arena, rs_error *error)
{
    rs_node_inherit(node);
    const rs_formula *condition;
    if (!rs_stanza_need(node->section, "where", error) ||
        !rs_formula_read(&condition, node->section, "where", RS_COLUMN_TRUTH, &node->heading, arena, error))
        return false;
    node->plan = condition;
    return true;
}

static bool take(void *context, const rs_value *row, rs_error *error)
{
    rs_flow_stage *stage = context;
    return rs_formula_evaluate(stage->node->plan, row).number != 1 || rs_flow_emit(stage, row, error);
}

const rs_operator rs_operator_filter = {
    .name = "filter",
    .help = "the rows that meet a condition",
    .options = options,
    .plan = plan,
    .take = take,
};
