#include "reduce/flow/columns.h"
#include "reduce/flow/operator.h"

static const rs_option options[] = {
    RS_INPUT_OPTION,
    {"columns", 0, "LIST", "the columns to keep, in their new order: sender as rank, bytes (default: all)"},
    {"drop", 0, "LIST", "the columns to leave out"},
    {"rename", 0, "LIST", "new names: sender as rank"},
    {0},
};

/* The plan is the input's column for each of the node's. */
static bool plan(rs_flow_node *node, rs_arena *arena, rs_error *error)
{
    rs_selectors kept;
    rs_selectors dropped;
    rs_selectors renamed;
    if (!rs_selectors_read(&kept, node, "columns", RS_SELECTOR_RENAMED, arena, error) ||
        !rs_selectors_read(&dropped, node, "drop", RS_SELECTOR_PLAIN, arena, error) ||
        !rs_selectors_read(&renamed, node, "rename", RS_SELECTOR_RENAMED, arena, error))
        return false;
    const rs_table *input = &node->inputs[0]->heading;
    size_t count = kept.count ? kept.count : input->columns.count;
    size_t *origins = RS_ARENA_NEW(arena, size_t, count);
    node->plan = origins;
    for (size_t index = 0; index < count; index++) {
        rs_selector selector = kept.count ? kept.items[index] : (rs_selector){index, input->columns.items[index].name};
        if (rs_selectors_find(&dropped, selector.column))
            continue;
        const rs_selector *renaming = rs_selectors_find(&renamed, selector.column);
        rs_column column = {(renaming ? renaming : &selector)->other_name, input->columns.items[selector.column].type};
        if (!rs_node_add_column(node, column, renamed.count ? renamed.place : kept.place, error))
            return false;
        *origins++ = selector.column;
    }
    return true;
}

static bool take(void *context, const rs_value *row, rs_error *error)
{
    rs_flow_stage *stage = context;
    const size_t *origins = stage->node->plan;
    for (size_t column = 0; column < stage->node->heading.columns.count; column++)
        stage->row[column] = row[origins[column]];
    return rs_flow_emit(stage, stage->row, error);
}

const rs_operator rs_operator_select = {
    .name = "select",
    .help = "chooses, orders and renames columns",
    .options = options,
    .plan = plan,
    .take = take,
};

static const rs_option table_options[] = {
    RS_INPUT_OPTION,
    {"columns", 0, "LIST", "the columns to show, in their order: sender as rank, bytes (default: all)"},
    {"title", 0, "TEXT", "what it shows"},
    {0},
};

const rs_operator rs_operator_table = {
    .name = "table",
    .help = "an output. The first is printed unless another is asked for",
    .options = table_options,
    .plan = plan,
    .take = take,
};
