/* Colours that tell a chart's regions apart, where the scenes give all of one state nearly the same. */
#pragma once

#include "scenes/charts/chart.h"

enum { RS_TINTS = 9 };

/* Those that are taken. The zero value has none. */
typedef struct rs_tints {
    unsigned taken[RS_STATES];
} rs_tints;

/* Warm for MPI and cool for computing, and unlike the last RS_TINTS - 1 that were taken. A region gets the same one in
 * every chart that takes them from the longest region down; with few regions in the trace, in any order. A name that
 * is no region's is grey, and a region with a dye has that. */
rs_color rs_tints_take(rs_tints *tints, const rs_plot *plot, const char *name);
