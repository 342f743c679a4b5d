/* Who waits for whom, and which of them can never go on. The zero value is empty.
 *
 * A node waits for all the nodes that it has edges to, or for any one of them. One without edges is free. */
#pragma once

#include "base/memory.h"
#include "trace/model.h"

typedef enum rs_waiting_for { RS_FOR_ALL, RS_FOR_ANY } rs_waiting_for;

typedef struct rs_wait_edge {
    uint32_t from;
    uint32_t to;
} rs_wait_edge;

typedef struct rs_wait_graph {
    RS_ARRAY(rs_waiting_for) nodes;
    RS_ARRAY(rs_wait_edge) edges;
} rs_wait_graph;

/* Nodes are numbered from 0. */
uint32_t rs_wait_graph_add(rs_wait_graph *graph, rs_waiting_for waiting);
void rs_wait_graph_link(rs_wait_graph *graph, uint32_t from, uint32_t to);

/* For each node, RS_NONE if it could still be freed. Otherwise a node that stands for its knot: all that it waits for
 * and that wait for it in turn. Takes linear time. Release with free(). */
uint32_t *rs_wait_graph_knots(const rs_wait_graph *graph);
void rs_wait_graph_release(rs_wait_graph *graph);
