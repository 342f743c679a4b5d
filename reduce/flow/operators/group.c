#include <string.h>

#include "base/map.h"
#include "reduce/flow/accumulator.h"
#include "reduce/flow/columns.h"
#include "reduce/flow/operator.h"

/* A map is between a quarter and half full, and exists twice while it grows. */
enum { MAP_BYTES_A_GROUP = 192 };

typedef struct grouping {
    rs_selectors by;
    const rs_formula **results; /* for the columns after the keys */
    rs_formula *aggregates;
    size_t aggregate_count;
} grouping;

static const rs_option options[] = {
    RS_INPUT_OPTION,
    {"by", 0, "LIST", "the columns that the rows of a group share (default: all rows are one group)"},
    {0},
};

static bool plan_results(grouping *self, rs_flow_node *node, const rs_scope *scope, rs_arena *arena, rs_error *error)
{
    const rs_stanza *section = node->section;
    const rs_formula **result = self->results = rs_arena_allocate(arena, section->settings.count, sizeof(void *));
    for (size_t index = 0; index < section->settings.count; index++) {
        const rs_setting *setting = &section->settings.items[index];
        if (strcmp(setting->key, "input") == 0 || strcmp(setting->key, "by") == 0)
            continue;
        *result = rs_formula_parse(setting, scope, arena, error);
        if (!*result ||
            !rs_node_add_column(node, (rs_column){setting->key, (*result++)->quantity.type}, setting->place, error))
            return false;
    }
    return true;
}

static bool plan(rs_flow_node *node, rs_arena *arena, rs_error *error)
{
    const rs_table *input = &node->inputs[0]->heading;
    grouping *self = RS_ARENA_NEW(arena, grouping, 1);
    node->plan = self;
    if (!rs_stanza_check(node->section, NULL, error) ||
        !rs_selectors_read(&self->by, node, "by", RS_SELECTOR_RENAMED, arena, error))
        return false;
    for (size_t index = 0; index < self->by.count; index++) {
        rs_selector key = self->by.items[index];
        if (!rs_node_add_column(node, (rs_column){key.other_name, input->columns.items[key.column].type},
                                self->by.place, error))
            return false;
    }
    rs_table keys = {0};
    rs_table_copy_heading(&keys, &node->heading);
    rs_formulas aggregates = {0};
    bool planned = plan_results(self, node, &(rs_scope){&keys, input, &aggregates}, arena, error);
    self->aggregates = RS_ARENA_NEW(arena, rs_formula, aggregates.count);
    for (; self->aggregate_count < aggregates.count; self->aggregate_count++)
        self->aggregates[self->aggregate_count] = aggregates.items[self->aggregate_count];
    RS_ARRAY_RELEASE(aggregates);
    rs_table_release(&keys);
    return planned;
}

typedef struct groups {
    rs_flow_stage *stage;
    const grouping *plan;
    rs_table keys;                         /* a row a group */
    rs_selectors order;                    /* all of its columns */
    rs_map numbers;                        /* of the groups, from 1, by the hash of their keys */
    RS_ARRAY(rs_accumulator) accumulators; /* group after group */
    uint64_t accumulator_bytes;
} groups;

static size_t find_group(groups *self, const rs_value *key)
{
    uint64_t hash = 0;
    for (size_t index = 0; index < self->order.count; index++)
        hash = rs_value_hash(hash, self->keys.columns.items[index].type, key[index]);
    size_t *number = rs_map_insert(&self->numbers, hash);
    while (*number && self->order.count > 0 &&
           rs_rows_compare(&self->keys, &self->order, rs_table_row(&self->keys, *number - 1), key) != 0)
        number = rs_map_insert(&self->numbers, ++hash);
    if (!*number) {
        rs_table_add_row(&self->keys, key);
        *number = self->keys.row_count;
        for (size_t index = 0; index < self->plan->aggregate_count; index++)
            RS_ARRAY_PUSH(self->accumulators, (rs_accumulator){0});
    }
    return *number - 1;
}

static bool take(void *context, const rs_value *row, rs_error *error)
{
    groups *self = context;
    const grouping *plan = self->plan;
    rs_value *key = self->stage->row;
    for (size_t index = 0; index < plan->by.count; index++)
        key[index] = row[plan->by.items[index].column];
    size_t first = find_group(self, key) * plan->aggregate_count;
    for (size_t index = 0; index < plan->aggregate_count; index++)
        self->accumulator_bytes +=
            rs_accumulator_add(&self->accumulators.items[first + index], &plan->aggregates[index], row);
    uint64_t bytes = rs_rows_sorted_size(&self->keys) + self->keys.row_count * MAP_BYTES_A_GROUP +
                     self->accumulators.count * sizeof(rs_accumulator) + self->accumulator_bytes;
    return rs_flow_hold(self->stage, bytes, "Group by fewer columns or wider bins", error);
}

/* `scope` is room for the keys and the aggregates. */
static bool emit_group(groups *self, size_t group, rs_value *scope, rs_error *error)
{
    const grouping *plan = self->plan;
    rs_flow_stage *stage = self->stage;
    size_t key_count = plan->by.count;
    for (size_t index = 0; index < key_count; index++)
        stage->row[index] = scope[index] = rs_table_row(&self->keys, group)[index];
    for (size_t index = 0; index < plan->aggregate_count; index++) {
        const rs_formula *call = &plan->aggregates[index];
        double result = rs_accumulator_result(&self->accumulators.items[group * plan->aggregate_count + index], call);
        scope[key_count + index] = rs_value_of(call->quantity.type, result);
    }
    for (size_t column = key_count; column < stage->node->heading.columns.count; column++)
        stage->row[column] = rs_formula_cell(plan->results[column - key_count], scope);
    return rs_flow_emit(stage, stage->row, error);
}

static bool emit_groups(groups *self, rs_error *error)
{
    size_t *order = self->order.count ? rs_rows_sort(&self->keys, &self->order) : RS_NEW(size_t, 1);
    rs_value *scope = RS_NEW(rs_value, self->order.count + self->plan->aggregate_count);
    bool emitted = true;
    for (size_t index = 0; emitted && index < self->keys.row_count; index++)
        emitted = emit_group(self, order[index], scope, error);
    free(scope);
    free(order);
    return emitted;
}

static bool run(rs_flow_stage *stage, rs_error *error)
{
    const grouping *plan = stage->node->plan;
    groups self = {stage, plan, .order = {RS_NEW(rs_selector, plan->by.count), plan->by.count},
                   .numbers = RS_MAP_OF(size_t)};
    rs_table_add_columns(&self.keys, stage->node->heading.columns.items, plan->by.count);
    for (size_t index = 0; index < plan->by.count; index++)
        self.order.items[index].column = index;
    /* The one group of all rows exists even if there are none. */
    if (plan->by.count == 0)
        find_group(&self, stage->row);

    bool done = rs_flow_read(stage, 0, take, &self, error) && emit_groups(&self, error);
    for (size_t index = 0; index < self.accumulators.count; index++)
        rs_accumulator_release(&self.accumulators.items[index], &plan->aggregates[index % plan->aggregate_count]);
    RS_ARRAY_RELEASE(self.accumulators);
    rs_map_release(&self.numbers);
    rs_table_release(&self.keys);
    free(self.order.items);
    return done;
}

const rs_operator rs_operator_group = {
    .name = "group",
    .help = "a row for each group, with a column for each line COLUMN = FORMULA of aggregates",
    .options = options,
    .has_own_keys = true,
    .plan = plan,
    .run = run,
};
