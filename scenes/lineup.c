#include "scenes/lineup.h"

#include <math.h>

/* A grid of so many ranks and one column is still summed exactly. */
enum { RANKS_A_QUERY = 8192 };

typedef struct entry {
    uint32_t rank;
    uint32_t pin; /* its place among the pins, or RS_NONE */
    float key;
    const char *node;
} entry;

typedef struct lining {
    const rs_lineup_goal *goal;
    rs_progress *progress;
    rs_rank_set chosen; /* in rising order, as are the entries until they are sorted */
    entry *entries;
    rs_metric_scale scale;
} lining;

static rs_window window_of(const rs_lineup_goal *goal)
{
    return goal->order.window.from < goal->order.window.to ? goal->order.window : goal->bounds;
}

static bool choose(lining *self, rs_error *error)
{
    rs_query query = {.kind = RS_QUERY_RANKS, .ranks = self->goal->scope};
    snprintf(query.filter, sizeof query.filter, "%s", self->goal->filter);
    rs_answer *answer = rs_source_ask(self->goal->source, &query, self->progress, error);
    if (!answer)
        return false;
    self->chosen = answer->chosen;
    answer->chosen = (rs_rank_set){0};
    rs_answer_destroy(&answer);
    if (self->chosen.count > 0)
        return true;
    rs_rank_set_release(&self->chosen);
    return rs_fail_usage(error, "No rank would be left by %s", rs_terms_on_a_line(query.filter).text);
}

static bool measure_metric(lining *self, rs_error *error)
{
    const rs_lineup_goal *goal = self->goal;
    for (uint32_t first = 0; first < self->chosen.count; first += RANKS_A_QUERY) {
        uint32_t count = RS_MIN(self->chosen.count - first, RANKS_A_QUERY);
        rs_query grid = {.window = window_of(goal), &self->chosen, first, count, .rows = count, .columns = 1};
        rs_query query = rs_binding_query(goal->order.metric, grid, goal->bounds);
        rs_answer *answer = rs_source_ask(goal->source, &query, self->progress, error);
        if (!answer)
            return false;
        for (uint32_t row = 0; row < count; row++)
            self->entries[first + row].key = answer->values[row];
        self->scale = answer->scale;
        rs_answer_destroy(&answer);
    }
    /* The bars beside the ranks compare them with each other. */
    self->scale.low = self->scale.high = 0;
    for (uint32_t position = 0; position < self->chosen.count; position++) {
        self->scale.low = fmin(self->scale.low, self->entries[position].key);
        self->scale.high = fmax(self->scale.high, self->entries[position].key);
    }
    if (self->scale.high <= self->scale.low)
        self->scale.high = self->scale.low + 1;
    return true;
}

static bool find_clusters(lining *self, rs_error *error)
{
    rs_query query = {RS_QUERY_MODULE, window_of(self->goal), &self->chosen, .module = "clusters", .limit = UINT32_MAX};
    rs_answer *answer = rs_source_ask(self->goal->source, &query, self->progress, error);
    if (!answer)
        return false;
    for (size_t row = 0; row < answer->table.row_count; row++) {
        const rs_rank_list *members = rs_table_get(&answer->table, row, "ranks").ranks;
        for (size_t index = 0; index < members->count; index++)
            self->entries[rs_rank_set_position(&self->chosen, members->items[index])].key = (float)row;
    }
    rs_answer_destroy(&answer);
    return true;
}

static bool list_entries(lining *self, rs_error *error)
{
    const rs_source *source = self->goal->source;
    const rs_order *order = &self->goal->order;
    self->entries = RS_NEW(entry, self->chosen.count);
    for (uint32_t position = 0; position < self->chosen.count; position++) {
        uint32_t rank = rs_rank_set_at(&self->chosen, position);
        const char *node = rs_source_location(source, rs_source_rank(source, rank).first_location).node;
        self->entries[position] = (entry){rank, RS_NONE, .node = node};
    }
    for (uint32_t place = 0; place < order->pin_count; place++) {
        uint32_t position = rs_rank_set_position(&self->chosen, order->pins[place]);
        if (position != RS_NONE)
            self->entries[position].pin = place;
    }
    if (order->key == RS_ORDER_METRIC)
        return measure_metric(self, error);
    return order->key != RS_ORDER_CLUSTER || find_clusters(self, error);
}

static int compare_keys(const entry *one, const entry *other, rs_order_key key)
{
    switch (key) {
    case RS_ORDER_RANK:
        return RS_COMPARE(one->rank, other->rank);
    case RS_ORDER_NODE:
        /* So "n9" comes before "n10". */
        return strverscmp(one->node, other->node);
    case RS_ORDER_CLUSTER:
        return RS_COMPARE(one->key, other->key);
    default:
        return RS_COMPARE(other->key, one->key);
    }
}

static int compare_entries(const void *left, const void *right, void *context)
{
    const entry *one = left;
    const entry *other = right;
    const rs_order *order = context;
    if (one->pin != other->pin)
        return RS_COMPARE(one->pin, other->pin);
    if (isnan(one->key) != isnan(other->key))
        return isnan(one->key) ? 1 : -1;
    int sign = order->reversed ? compare_keys(other, one, order->key) : compare_keys(one, other, order->key);
    return sign ? sign : RS_COMPARE(one->rank, other->rank);
}

static rs_rank_set arrange(lining *self)
{
    rs_order order = self->goal->order;
    uint32_t count = self->chosen.count;
    qsort_r(self->entries, count, sizeof(entry), compare_entries, &order);
    uint32_t *members = RS_NEW(uint32_t, count);
    for (uint32_t position = 0; position < count; position++)
        members[position] = self->entries[position].rank;
    rs_rank_set ranks = rs_rank_set_arrange(members, count);
    rs_ranking *ranking = ranks.ranking;
    while (ranking->pinned < count && self->entries[ranking->pinned].pin != RS_NONE)
        ranking->pinned++;
    ranking->by_node = order.key == RS_ORDER_NODE;
    ranking->keys = order.key >= RS_ORDER_CLUSTER ? RS_NEW(float, count) : NULL;
    for (uint32_t position = 0; ranking->keys && position < count; position++)
        ranking->keys[position] = self->entries[position].key;
    if (order.key == RS_ORDER_METRIC)
        ranking->scale = memcpy(RS_NEW(rs_metric_scale, 1), &self->scale, sizeof self->scale);
    return ranks;
}

bool rs_lineup_make(rs_rank_set *ranks, const rs_lineup_goal *goal, rs_progress *progress, rs_error *error)
{
    lining self = {goal, progress};
    if (!choose(&self, error))
        return false;
    if (!rs_order_sorts(&goal->order) && goal->order.pin_count == 0) {
        *ranks = self.chosen;
        return true;
    }
    bool made = list_entries(&self, error);
    if (made)
        *ranks = arrange(&self);
    free(self.entries);
    rs_rank_set_release(&self.chosen);
    return made;
}

void rs_view_hold_ranks(rs_view *view, const rs_rank_set *ranks)
{
    const rs_pick *selection = &view->selection;
    bool of_rank = selection->kind != RS_PICK_NOTHING && selection->rank != RS_NONE;
    if ((of_rank && rs_rank_set_position(ranks, selection->rank) == RS_NONE) ||
        (selection->kind == RS_PICK_BUNDLE && view->rank_count != ranks->count))
        view->selection = (rs_pick){0};
    bool shows_all = view->count_shown >= view->rank_count;
    view->rank_count = ranks->count;
    view->count_shown = shows_all ? ranks->count : fmin(view->count_shown, ranks->count);
    view->first_shown = fmin(view->first_shown, ranks->count - view->count_shown);
}

void rs_view_carry_ranks(rs_view *view, const rs_rank_set *from, const rs_rank_set *to)
{
    rs_positions shown = rs_view_positions(view);
    uint32_t one = RS_NONE;
    uint32_t other = RS_NONE;
    for (uint32_t offset = 0; offset < shown.count && view->rank_count == from->count; offset++) {
        uint32_t position = rs_rank_set_position(to, rs_rank_set_at(from, shown.first + offset));
        if (position < rs_rank_set_pinned(to) || shown.first + offset < rs_rank_set_pinned(from))
            continue;
        one = one == RS_NONE ? position : one;
        other = position == RS_NONE ? other : position;
    }
    /* Its ends are positions. */
    if (view->selection.kind == RS_PICK_BUNDLE)
        view->selection = (rs_pick){0};
    rs_view_hold_ranks(view, to);
    uint32_t first = RS_MIN(one, other) == rs_rank_set_pinned(to) ? 0 : RS_MIN(one, other);
    if (one == RS_NONE || shown.count == from->count)
        rs_view_show_positions(view, (rs_positions){0, to->count});
    else
        rs_view_show_positions(view, (rs_positions){first, RS_MAX(one, other) + 1 - first});
}

void rs_view_sort(rs_view *view, rs_order_key key, const rs_binding *metric)
{
    bool shows_all = view->window.from == view->bounds.from && view->window.to == view->bounds.to;
    rs_order_sort_by(&view->order, key, metric, shows_all ? (rs_window){0} : view->window);
    rs_view_show_positions(view, (rs_positions){0, view->rank_count});
}
