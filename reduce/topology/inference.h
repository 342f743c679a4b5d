/* Finds the grid in a pattern of links, or finds that there is none.
 *
 * Slight links are set aside as stray. The candidates are then each shape whose row-major strides are common distances
 * between linked ranks, and failing those the one that unshuffle.h traces out. A candidate holds if nine tenths of the
 * links along each of its dimensions exist, and over three quarters of all messages go to a neighbour. A dimension is
 * periodic if the links that would close it exist too, which a size of 2 cannot show. Where every rank talks to every
 * other, there is no grid. Takes time linear in the links. */
#pragma once

#include "reduce/topology/links.h"
#include "reduce/topology/process_grid.h"

rs_process_grid rs_grid_infer(const rs_links *links);

/* What rs_process_grid's `explained` is for these links. */
double rs_grid_explained(const rs_links *links, const rs_process_grid *grid);
