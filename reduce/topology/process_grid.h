/* The Cartesian grid that a run's ranks lie on: the one that the program declared, or else the one that its messages
 * show. Time and memory follow the ranks: of a long run, a sample of each rank's messages is read. */
#pragma once

#include "reduce/topology/links.h"

typedef struct rs_process_grid {
    rs_grid_shape shape; /* without dimensions if the pattern is no grid */
    uint32_t *cells;     /* for each rank, or RS_NONE for one outside a declared grid; null without a grid */
    bool declared;
    double explained; /* the share of messages that go to a neighbour, diagonal or not; NAN without messages */
} rs_process_grid;

/* From the messages that are sent in the window and pass the filter, which may be null. */
rs_process_grid rs_process_grid_find(rs_index *index, rs_window window, const rs_filter *filter);

/* The same from links that have been sampled. */
rs_process_grid rs_process_grid_of(const rs_index *index, const rs_links *links);
void rs_process_grid_release(rs_process_grid *grid);

/* Coordinates are 0 in the dimensions that the grid lacks. */
typedef struct rs_grid_point {
    uint32_t at[RS_GRID_DIMENSIONS];
} rs_grid_point;

static inline rs_grid_point rs_grid_point_of(const rs_grid_shape *shape, uint32_t cell)
{
    rs_grid_point point = {{0}};
    for (uint32_t dimension = shape->dimensions; dimension-- > 0; cell /= shape->sizes[dimension])
        point.at[dimension] = cell % shape->sizes[dimension];
    return point;
}
