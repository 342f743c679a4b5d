#include "reduce/flow/columns.h"
#include "reduce/flow/formula.h"
#include "reduce/flow/operator.h"

static const rs_option options[] = {
    RS_INPUT_OPTION, {"where", 0, "FORMULA", "the condition that a row must meet"}, {0}};

static bool plan(rs_flow_node *node, rs_arena *arena, rs_error *error)
{
    rs_node_inherit(node);
    const rs_setting *where = rs_stanza_need(node->section, "where", error);
    const rs_formula *condition = where ? rs_formula_parse(where, &(rs_scope){&node->heading}, arena, error) : NULL;
    node->plan = condition;
    if (condition && condition->quantity.type != RS_COLUMN_TRUTH)
        return rs_fail_at(error, where->place, "'where' takes a condition such as bytes > 4KiB, and this is %s",
                          rs_quantity_name(condition->quantity));
    return condition != NULL;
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
