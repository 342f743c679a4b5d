/* Where each rank of a trace stands in a picture: a cell of its own in a lattice, whichever way that was chosen. Its
 * size follows the ranks. */
#pragma once

#include "base/memory.h"
#include "trace/model.h"

typedef enum rs_placing {
    RS_PLACING_AUTO, /* the grid if there is one, else by node if there are several, else the graph */
    RS_PLACING_GRID,
    RS_PLACING_NODE,
    RS_PLACING_GRAPH,
    RS_PLACINGS,
} rs_placing;

/* The block of cells that one node's ranks fill, row by row. */
typedef struct rs_node_block {
    uint32_t rank; /* its first */
    uint32_t count;
    uint32_t corner[2];
    uint32_t sizes[2];
} rs_node_block;

/* Two ranks that exchange messages. */
typedef struct rs_plan_link {
    uint32_t ranks[2];
    float messages;
} rs_plan_link;

enum { RS_PLAN_LINKS = 4096 };

typedef struct rs_floor_plan {
    rs_placing placing;  /* never RS_PLACING_AUTO, and not the one wanted if the trace lacks a grid or messages */
    bool declared;       /* the grid is */
    rs_grid_shape shape; /* the grid; otherwise a lattice of two dimensions, with cells to spare */
    uint32_t rank_count;
    uint32_t *cells;               /* for each rank, or RS_NONE for one outside a declared grid */
    RS_ARRAY(rs_node_block) nodes; /* only by node */
    RS_ARRAY(rs_plan_link) links;  /* the busiest first, and RS_PLAN_LINKS at most */
    uint64_t all_links;
} rs_floor_plan;

struct rs_index;

/* From the messages that are sent in the window. */
rs_floor_plan rs_floor_plan_find(struct rs_index *index, rs_window window, rs_placing wanted);

rs_floor_plan rs_floor_plan_copy(const rs_floor_plan *plan);
void rs_floor_plan_release(rs_floor_plan *plan);
