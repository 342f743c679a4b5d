/* A graph layout: gives each rank a cell of a disc, near those that it talks to.
 *
 * The first places are the two principal components of each rank's distances, in links, from a few far-flung pivots.
 * Then, round by round, each rank moves toward its peers, and all are spread over the disc again by halving ranks and
 * cells alike. The same links always give the same cells. Takes time linear in the links, and n log n in the ranks. */
#pragma once

#include "reduce/topology/links.h"

/* Each rank's cell in the square lattice that it sets `shape` to. Release with free(). */
uint32_t *rs_links_embed(const rs_links *links, rs_grid_shape *shape);
