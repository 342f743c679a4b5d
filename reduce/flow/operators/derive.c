#include <string.h>

#include "reduce/flow/columns.h"
#include "reduce/flow/formula.h"
#include "reduce/flow/operator.h"

/* They end with one that has no formula. */
typedef struct step {
    const rs_formula *formula;
    size_t column;
} step;

static const rs_option options[] = {RS_INPUT_OPTION, {0}};

static bool plan(rs_flow_node *node, rs_arena *arena, rs_error *error)
{
    const rs_stanza *section = node->section;
    if (!rs_stanza_check(section, NULL, error))
        return false;
    rs_node_inherit(node);
    step *next = RS_ARENA_NEW(arena, step, section->settings.count + 1);
    node->plan = next;
    for (size_t index = 0; index < section->settings.count; index++) {
        const rs_setting *setting = &section->settings.items[index];
        if (strcmp(setting->key, "input") == 0)
            continue;
        next->formula = rs_formula_parse(setting, &(rs_scope){&node->heading}, arena, error);
        if (!next->formula)
            return false;
        rs_column column = {setting->key, next->formula->quantity.type};
        if (rs_table_column(&node->heading, column.name) == RS_NO_COLUMN &&
            !rs_node_add_column(node, column, setting->place, error))
            return false;
        next->column = rs_table_column(&node->heading, column.name);
        node->heading.columns.items[next++->column] = column;
    }
    return next != node->plan ||
           rs_fail_at(error, section->place, "[%s] needs a line `COLUMN = FORMULA`", section->name);
}

static bool take(void *context, const rs_value *row, rs_error *error)
{
    rs_flow_stage *stage = context;
    memcpy(stage->row, row, stage->node->inputs[0]->heading.columns.count * sizeof *row);
    for (const step *next = stage->node->plan; next->formula; next++)
        stage->row[next->column] = rs_formula_cell(next->formula, stage->row);
    return rs_flow_emit(stage, stage->row, error);
}

const rs_operator rs_operator_derive = {
    .name = "derive",
    .help = "adds or replaces a column for each line COLUMN = FORMULA",
    .options = options,
    .has_own_keys = true,
    .plan = plan,
    .take = take,
};
