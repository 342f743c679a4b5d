/* Sorting, and top, which is a sort that throws rows away as it goes. */
#include "reduce/flow/columns.h"
#include "reduce/flow/operator.h"

enum { DEFAULT_TOP_ROWS = 10, ROWS_BETWEEN_PRUNINGS = 1024 };

typedef struct ordering {
    rs_selectors per;
    rs_selectors order; /* by `per`, then by `by` */
    uint64_t limit;     /* for each value of `per`; 0 for none */
} ordering;

static bool plan_order(rs_flow_node *node, uint64_t limit, rs_selector_form form, rs_arena *arena, rs_error *error)
{
    ordering *self = RS_ARENA_NEW(arena, ordering, 1);
    node->plan = self;
    self->limit = limit;
    rs_node_inherit(node);
    rs_selectors by;
    if (!rs_stanza_need(node->section, "by", error) || !rs_selectors_read(&by, node, "by", form, arena, error) ||
        !rs_selectors_read(&self->per, node, "per", RS_SELECTOR_RISING, arena, error))
        return false;
    size_t count = self->per.count + by.count;
    self->order = (rs_selectors){RS_ARENA_NEW(arena, rs_selector, count), count};
    for (size_t index = 0; index < count; index++)
        self->order.items[index] = index < self->per.count ? self->per.items[index] : by.items[index - self->per.count];
    return rs_stanza_count(node->section, "count", 1, UINT32_MAX, &self->limit, error);
}

static bool plan_sort(rs_flow_node *node, rs_arena *arena, rs_error *error)
{
    return plan_order(node, 0, RS_SELECTOR_RISING, arena, error);
}

static bool plan_top(rs_flow_node *node, rs_arena *arena, rs_error *error)
{
    return plan_order(node, DEFAULT_TOP_ROWS, RS_SELECTOR_FALLING, arena, error);
}

typedef struct sorter {
    rs_flow_stage *stage;
    const ordering *plan;
    rs_table rows;
    size_t pruned; /* so many of the first rows were kept by the last pruning, and are in order */
} sorter;

/* Passes on the rows that are within the limit, in order. */
static bool pass_best(const sorter *self, rs_row_sink *sink, void *context, rs_error *error)
{
    const ordering *plan = self->plan;
    size_t *order = rs_rows_sort(&self->rows, &plan->order);
    const rs_value *previous = NULL;
    uint64_t place = 0;
    bool passed = true;
    for (size_t index = 0; passed && index < self->rows.row_count; index++) {
        const rs_value *row = rs_table_row(&self->rows, order[index]);
        place = previous && rs_rows_compare(&self->rows, &plan->per, previous, row) == 0 ? place + 1 : 0;
        previous = row;
        passed = (plan->limit > 0 && place >= plan->limit) || sink(context, row, error);
    }
    free(order);
    return passed;
}

static bool keep(void *context, const rs_value *row, rs_error *error)
{
    rs_table_add_row(context, row);
    return true;
}

static void prune(sorter *self)
{
    rs_table best = {0};
    rs_table_copy_heading(&best, &self->rows);
    pass_best(self, keep, &best, NULL);
    rs_table_release(&self->rows);
    self->rows = best;
    self->pruned = best.row_count;
}

static bool take(void *context, const rs_value *row, rs_error *error)
{
    sorter *self = context;
    const ordering *plan = self->plan;
    if (plan->limit == 0) {
        rs_table_add_row(&self->rows, row);
        return rs_flow_hold(self->stage, rs_rows_sorted_size(&self->rows), "Filter the rows first, use [top]", error);
    }
    if (plan->per.count == 0 && self->pruned == plan->limit &&
        rs_rows_compare(&self->rows, &plan->order, row, rs_table_row(&self->rows, self->pruned - 1)) >= 0)
        return true;
    rs_table_add_row(&self->rows, row);
    if (self->rows.row_count >= 2 * self->pruned + ROWS_BETWEEN_PRUNINGS)
        prune(self);
    /* Pruning makes a copy. */
    return rs_flow_hold(self->stage, 2 * rs_rows_sorted_size(&self->rows), "Keep fewer rows", error);
}

static bool run(rs_flow_stage *stage, rs_error *error)
{
    sorter self = {stage, stage->node->plan};
    rs_table_copy_heading(&self.rows, &stage->node->heading);
    bool done = rs_flow_read(stage, 0, take, &self, error) && pass_best(&self, rs_flow_emit, stage, error);
    rs_table_release(&self.rows);
    return done;
}

static const rs_option sort_options[] = {
    RS_INPUT_OPTION,
    {"by", 0, "LIST", "columns, each least first unless `descending` follows it"},
    {0},
};

const rs_operator rs_operator_sort = {
    .name = "sort",
    .help = "all rows, in order",
    .options = sort_options,
    .plan = plan_sort,
    .run = run,
};

static const rs_option top_options[] = {
    RS_INPUT_OPTION,
    {"by", 0, "LIST", "columns, each largest first unless `ascending` follows it"},
    {"count", 0, "N", "how many rows to keep (default: 10)"},
    {"per", 0, "LIST", "keep so many for each value of these columns"},
    {0},
};

const rs_operator rs_operator_top = {
    .name = "top",
    .help = "the rows with the largest values, in order",
    .options = top_options,
    .plan = plan_top,
    .run = run,
};
