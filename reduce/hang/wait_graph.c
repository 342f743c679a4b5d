#include "reduce/hang/wait_graph.h"

/* The edges of node n lead to ends[first[n]] up to ends[first[n + 1]]. */
typedef struct adjacency {
    size_t *first;
    uint32_t *ends;
} adjacency;

typedef struct search {
    size_t count;
    adjacency forward;
    adjacency backward;
    bool *stuck;
    uint32_t *stack;
} search;

uint32_t rs_wait_graph_add(rs_wait_graph *graph, rs_waiting_for waiting)
{
    RS_ARRAY_PUSH(graph->nodes, waiting);
    return (uint32_t)graph->nodes.count - 1;
}

void rs_wait_graph_link(rs_wait_graph *graph, uint32_t from, uint32_t to)
{
    RS_ARRAY_PUSH(graph->edges, (rs_wait_edge){from, to});
}

static adjacency arrange(const rs_wait_graph *graph, bool backward)
{
    adjacency lists = {RS_NEW(size_t, graph->nodes.count + 1), RS_NEW(uint32_t, graph->edges.count)};
    const rs_wait_edge *edges = graph->edges.items;
    for (size_t edge = 0; edge < graph->edges.count; edge++)
        lists.first[backward ? edges[edge].to : edges[edge].from]++;
    for (size_t node = 0; node < graph->nodes.count; node++)
        lists.first[node + 1] += lists.first[node];
    for (size_t edge = 0; edge < graph->edges.count; edge++)
        lists.ends[--lists.first[backward ? edges[edge].to : edges[edge].from]] =
            backward ? edges[edge].from : edges[edge].to;
    return lists;
}

static void find_stuck(const rs_wait_graph *graph, search *self)
{
    size_t *lacking = RS_NEW(size_t, self->count);
    size_t freed = 0;
    for (uint32_t node = 0; node < self->count; node++) {
        size_t edges = self->forward.first[node + 1] - self->forward.first[node];
        lacking[node] = graph->nodes.items[node] == RS_FOR_ANY ? RS_MIN(edges, 1) : edges;
        self->stuck[node] = edges > 0;
        if (edges == 0)
            self->stack[freed++] = node;
    }
    while (freed > 0) {
        uint32_t node = self->stack[--freed];
        for (size_t edge = self->backward.first[node]; edge < self->backward.first[node + 1]; edge++) {
            uint32_t waiter = self->backward.ends[edge];
            if (self->stuck[waiter] && --lacking[waiter] == 0) {
                self->stuck[waiter] = false;
                self->stack[freed++] = waiter;
            }
        }
    }
    free(lacking);
}

/* Lists the stuck nodes in the order in which a depth-first search finishes them, and returns how many there are. */
static size_t order_by_finish(search *self, uint32_t *order)
{
    size_t *followed = RS_NEW(size_t, self->count); /* edges, counted from 1 once the node is reached */
    size_t finished = 0;
    for (uint32_t root = 0; root < self->count; root++) {
        if (!self->stuck[root] || followed[root])
            continue;
        followed[root] = 1;
        self->stack[0] = root;
        for (size_t depth = 1; depth > 0;) {
            uint32_t node = self->stack[depth - 1];
            size_t edge = self->forward.first[node] + followed[node]++ - 1;
            if (edge == self->forward.first[node + 1]) {
                order[finished++] = self->stack[--depth];
            } else if (self->stuck[self->forward.ends[edge]] && !followed[self->forward.ends[edge]]) {
                followed[self->forward.ends[edge]] = 1;
                self->stack[depth++] = self->forward.ends[edge];
            }
        }
    }
    free(followed);
    return finished;
}

static void gather_knot(search *self, uint32_t leader, uint32_t *knots)
{
    knots[leader] = self->stack[0] = leader;
    for (size_t depth = 1; depth > 0;) {
        uint32_t node = self->stack[--depth];
        for (size_t edge = self->backward.first[node]; edge < self->backward.first[node + 1]; edge++) {
            uint32_t waiter = self->backward.ends[edge];
            if (self->stuck[waiter] && knots[waiter] == RS_NONE) {
                knots[waiter] = leader;
                self->stack[depth++] = waiter;
            }
        }
    }
}

/* The knots are the strongly connected components of the stuck nodes, found by Kosaraju's two searches. */
uint32_t *rs_wait_graph_knots(const rs_wait_graph *graph)
{
    size_t count = graph->nodes.count;
    search self = {count, arrange(graph, false), arrange(graph, true), RS_NEW(bool, count), RS_NEW(uint32_t, count)};
    find_stuck(graph, &self);
    uint32_t *knots = RS_NEW(uint32_t, count);
    for (size_t node = 0; node < count; node++)
        knots[node] = RS_NONE;
    uint32_t *order = RS_NEW(uint32_t, count);
    for (size_t left = order_by_finish(&self, order); left > 0; left--)
        if (knots[order[left - 1]] == RS_NONE)
            gather_knot(&self, order[left - 1], knots);
    free(order);
    free(self.forward.first);
    free(self.forward.ends);
    free(self.backward.first);
    free(self.backward.ends);
    free(self.stuck);
    free(self.stack);
    return knots;
}

void rs_wait_graph_release(rs_wait_graph *graph)
{
    RS_ARRAY_RELEASE(graph->nodes);
    RS_ARRAY_RELEASE(graph->edges);
}
