#include "reduce/flow/operators/metric.h"

#include <math.h>

#include "reduce/flow/formula.h"
#include "reduce/flow/operators/operators.h"

#define COMBINING_WORDS "mean|sum|min|max"

enum { RANK, TIME, DURATION, VALUE, PARTS };

typedef struct metric {
    rs_metric_style style;
    const rs_formula *parts[PARTS]; /* null for one that it lacks */
} metric;

static const rs_option options[] = {
    RS_INPUT_OPTION,
    {"value", 0, "FORMULA", "the quantity (default: the column value)"},
    {"rank", 0, "FORMULA", "whose it is (default: the column rank; without one, every rank's)"},
    {"time", 0, "FORMULA", "when (default: bin_s, time_s or start_s; without one, always)"},
    {"duration", 0, "FORMULA", "for how long (default: width_s after bin_s, else duration_s; without one, an instant)"},
    {"combine", 0, COMBINING_WORDS, "how values that share a cell become one (default: mean)"},
    {"title", 0, "TEXT", "for legends (default: the node's name)"},
    {"unit", 0, "TEXT", "for legends (default: that of the value)"},
    {"low", 0, "VALUE", "where a scale begins (default: 0, or the least value if that is less)"},
    {"high", 0, "VALUE", "where it ends (default: the largest value)"},
    {0},
};

/* Gives a part that the section does not set the input's column of that name, if it has one of a fitting type. */
static bool take_default(const rs_formula **part, const rs_table *input, const char *name, rs_column_type type,
                         rs_arena *arena)
{
    size_t column = rs_table_column(input, name);
    if (*part || column == RS_NO_COLUMN)
        return false;
    rs_formula *formula = RS_ARENA_NEW(arena, rs_formula, 1);
    *formula = (rs_formula){rs_quantity_of(input->columns.items[column].type), .column = column};
    *part = rs_quantity_fits(formula->quantity, type) ? formula : NULL;
    return *part != NULL;
}

static bool plan_parts(const rs_formula **parts, const rs_flow_node *node, rs_arena *arena, rs_error *error)
{
    const rs_stanza *section = node->section;
    const rs_table *input = &node->inputs[0]->heading;
    if (!rs_formula_read(&parts[VALUE], section, "value", RS_COLUMN_NUMBER, input, arena, error) ||
        !rs_formula_read(&parts[RANK], section, "rank", RS_COLUMN_ID, input, arena, error) ||
        !rs_formula_read(&parts[TIME], section, "time", RS_COLUMN_INSTANT, input, arena, error) ||
        !rs_formula_read(&parts[DURATION], section, "duration", RS_COLUMN_TIME, input, arena, error))
        return false;
    take_default(&parts[VALUE], input, "value", RS_COLUMN_NUMBER, arena);
    take_default(&parts[RANK], input, "rank", RS_COLUMN_ID, arena);
    if (take_default(&parts[TIME], input, "bin_s", RS_COLUMN_INSTANT, arena))
        take_default(&parts[DURATION], input, "width_s", RS_COLUMN_TIME, arena);
    else if (take_default(&parts[TIME], input, "time_s", RS_COLUMN_INSTANT, arena) ||
             take_default(&parts[TIME], input, "start_s", RS_COLUMN_INSTANT, arena))
        take_default(&parts[DURATION], input, "duration_s", RS_COLUMN_TIME, arena);
    return (parts[VALUE] || rs_stanza_need(section, "value", error)) &&
           (parts[TIME] || !parts[DURATION] || rs_stanza_need(section, "time", error));
}

static bool plan_style(rs_metric_style *style, const rs_flow_node *node, rs_column_type type, rs_error *error)
{
    const rs_stanza *section = node->section;
    const rs_setting *title = rs_stanza_find(section, "title");
    const rs_setting *unit = rs_stanza_find(section, "unit");
    unsigned combining = RS_COMBINE_MEAN;
    *style = (rs_metric_style){title ? title->prose : node->heading.name, unit ? unit->value : rs_column_unit(type),
                               rs_quantity_fractional(rs_quantity_of(type)).type, .low = NAN, .high = NAN};
    if (!rs_stanza_word(section, "combine", COMBINING_WORDS, &combining, error) ||
        !rs_formula_constant(section, "low", type, &style->low, error) ||
        !rs_formula_constant(section, "high", type, &style->high, error))
        return false;
    style->combining = combining;
    return !(style->low >= style->high) ||
           rs_fail_at(error, rs_stanza_find(section, "high")->place, "'high' must be above 'low'");
}

static bool plan(rs_flow_node *node, rs_arena *arena, rs_error *error)
{
    metric *self = RS_ARENA_NEW(arena, metric, 1);
    node->plan = self;
    if (!plan_parts(self->parts, node, arena, error) || !self->parts[VALUE])
        return false;
    rs_column columns[PARTS] = {{"rank", RS_COLUMN_ID},
                                {"time_s", RS_COLUMN_INSTANT},
                                {"duration_s", RS_COLUMN_TIME},
                                {"value", self->parts[VALUE]->quantity.type}};
    for (size_t part = 0; part < PARTS; part++)
        rs_table_add_columns(&node->heading, &columns[part], self->parts[part] != NULL);
    return plan_style(&self->style, node, columns[VALUE].type, error);
}

static bool take(void *context, const rs_value *row, rs_error *error)
{
    rs_flow_stage *stage = context;
    const metric *self = stage->node->plan;
    for (size_t part = 0, column = 0; part < PARTS; part++) {
        if (!self->parts[part])
            continue;
        rs_column_type type = stage->node->heading.columns.items[column].type;
        stage->row[column++] = rs_value_of(type, rs_formula_evaluate(self->parts[part], row).number);
    }
    return rs_flow_emit(stage, stage->row, error);
}

const rs_metric_style *rs_node_metric(const rs_flow_node *node)
{
    return node->operation == &rs_operator_metric ? &((const metric *)node->plan)->style : NULL;
}

const rs_operator rs_operator_metric = {
    .name = "metric",
    .help = "an output that gives a value for ranks and times",
    .options = options,
    .plan = plan,
    .take = take,
};
