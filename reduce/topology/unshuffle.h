/* Lays ranks of any numbering on a grid, from the shape of their links alone: it walks straight from a corner along
 * each dimension, and fills in the rest square by square. The links must be those along the dimensions, without
 * diagonals. */
#pragma once

#include "reduce/topology/links.h"
#include "reduce/topology/process_grid.h"

/* A candidate with a cell for every rank, whose periods and worth are still to be found; or no grid. */
rs_process_grid rs_grid_unshuffle(const rs_links *links);
