/* The second input is held and sorted, and the first streams past it. */
#include <math.h>
#include <string.h>

#include "reduce/flow/columns.h"
#include "reduce/flow/operator.h"
#include "reduce/flow/quantity.h"

/* In the order of the words of `keep`. */
enum { KEEP_MATCHED, KEEP_ALL, KEEP_UNMATCHED };
#define KEEP_WORDS "matched|all|unmatched"

typedef struct joining {
    rs_selectors keys;       /* in the first input */
    rs_selectors other_keys; /* in the second */
    rs_selectors added;      /* the other columns of the second */
    unsigned keep;
} joining;

static const rs_option options[] = {
    RS_INPUT_OPTION,
    RS_WITH_OPTION,
    {"on", 0, "LIST", "the columns that must be equal: region, sender = rank (default: every row with every row)"},
    {"keep", 0, KEEP_WORDS, "which rows of the first input to keep (default: matched)"},
    {0},
};

static bool pair_keys(joining *self, const rs_flow_node *node, rs_arena *arena, rs_error *error)
{
    const rs_selectors *keys = &self->keys;
    self->other_keys = (rs_selectors){RS_ARENA_NEW(arena, rs_selector, keys->count), keys->count};
    for (size_t index = 0; index < keys->count; index++) {
        size_t *column = &self->other_keys.items[index].column;
        if (!rs_node_find_column(node->inputs[1], keys->items[index].other_name, keys->place, column, error))
            return false;
        rs_column one = node->inputs[0]->heading.columns.items[keys->items[index].column];
        rs_column other = node->inputs[1]->heading.columns.items[*column];
        if (!rs_quantity_unite(rs_quantity_of(one.type), rs_quantity_of(other.type), &(rs_quantity){0}))
            return rs_fail_at(error, keys->place, "'%s' is %s and '%s' is %s, so they are never equal", one.name,
                              rs_quantity_name(rs_quantity_of(one.type)), other.name,
                              rs_quantity_name(rs_quantity_of(other.type)));
    }
    return true;
}

static bool plan(rs_flow_node *node, rs_arena *arena, rs_error *error)
{
    joining *self = RS_ARENA_NEW(arena, joining, 1);
    node->plan = self;
    if (!rs_selectors_read(&self->keys, node, "on", RS_SELECTOR_PAIRED, arena, error) ||
        !pair_keys(self, node, arena, error) || !rs_stanza_word(node->section, "keep", KEEP_WORDS, &self->keep, error))
        return false;
    rs_node_inherit(node);
    const rs_table *other = &node->inputs[1]->heading;
    self->added.items = RS_ARENA_NEW(arena, rs_selector, other->columns.count);
    for (size_t index = 0; self->keep != KEEP_UNMATCHED && index < other->columns.count; index++) {
        rs_column column = other->columns.items[index];
        if (rs_selectors_find(&self->other_keys, index))
            continue;
        if (rs_table_column(&node->heading, column.name) != RS_NO_COLUMN)
            column.name = rs_arena_format(arena, "%s_%s", other->name, column.name);
        if (!rs_node_add_column(node, column, node->section->place, error))
            return false;
        self->added.items[self->added.count++].column = index;
    }
    return true;
}

typedef struct joiner {
    rs_flow_stage *stage;
    const joining *plan;
    rs_table others;
    size_t *order;
    rs_value *wanted; /* a row of `others`, of which only the keys are set */
} joiner;

static bool take_other(void *context, const rs_value *row, rs_error *error)
{
    joiner *self = context;
    rs_table_add_row(&self->others, row);
    return rs_flow_hold(self->stage, rs_rows_sorted_size(&self->others),
                        "Make the smaller table the one that 'with' names, filter it first", error);
}

/* False if no row can match: a key has no value, or is a fraction where the other's are whole. */
static bool set_wanted(const joiner *self, const rs_value *row)
{
    for (size_t index = 0; index < self->plan->keys.count; index++) {
        size_t from = self->plan->keys.items[index].column;
        size_t to = self->plan->other_keys.items[index].column;
        rs_column_type given = self->stage->node->heading.columns.items[from].type;
        rs_column_type needed = self->others.columns.items[to].type;
        self->wanted[to] = row[from];
        if (!rs_column_is_number(given))
            continue;
        double number = rs_value_number(given, row[from]);
        self->wanted[to] = rs_value_of(needed, number);
        if (rs_value_number(needed, self->wanted[to]) != number)
            return false;
    }
    return true;
}

static int compare_with_wanted(const joiner *self, size_t position)
{
    return rs_rows_compare(&self->others, &self->plan->other_keys, rs_table_row(&self->others, self->order[position]),
                           self->wanted);
}

static size_t first_not_below_wanted(const joiner *self)
{
    size_t low = 0;
    for (size_t high = self->others.row_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_with_wanted(self, middle) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* `other` is null for a row without a match. */
static bool emit_pair(const joiner *self, const rs_value *row, const rs_value *other, rs_error *error)
{
    rs_flow_stage *stage = self->stage;
    size_t count = stage->node->inputs[0]->heading.columns.count;
    memcpy(stage->row, row, count * sizeof *row);
    for (size_t index = 0; index < self->plan->added.count; index++) {
        size_t column = self->plan->added.items[index].column;
        stage->row[count + index] = other ? other[column] : rs_value_of(self->others.columns.items[column].type, NAN);
    }
    return rs_flow_emit(stage, stage->row, error);
}

static bool take(void *context, const rs_value *row, rs_error *error)
{
    const joiner *self = context;
    size_t count = self->others.row_count;
    size_t first = set_wanted(self, row) ? first_not_below_wanted(self) : count;
    size_t position = first;
    for (; position < count && compare_with_wanted(self, position) == 0; position++) {
        if (self->plan->keep == KEEP_UNMATCHED)
            return true;
        if (!emit_pair(self, row, rs_table_row(&self->others, self->order[position]), error))
            return false;
    }
    return position > first || self->plan->keep == KEEP_MATCHED || emit_pair(self, row, NULL, error);
}

static bool run(rs_flow_stage *stage, rs_error *error)
{
    joiner self = {stage, stage->node->plan};
    rs_table_copy_heading(&self.others, &stage->node->inputs[1]->heading);
    self.wanted = RS_NEW(rs_value, self.others.columns.count);
    bool done = rs_flow_read(stage, 1, take_other, &self, error);
    if (done) {
        self.order = rs_rows_sort(&self.others, &self.plan->other_keys);
        done = rs_flow_read(stage, 0, take, &self, error);
    }
    free(self.order);
    free(self.wanted);
    rs_table_release(&self.others);
    return done;
}

const rs_operator rs_operator_join = {
    .name = "join",
    .help = "each row with the matching rows of a second input",
    .options = options,
    .plan = plan,
    .run = run,
};
