/* Takes out of a row of cells what is too fine to draw. A rhythm of a few columns would beat against them as moire. */
#pragma once

#include "reduce/query/query.h"

/* The shares and the tone around one of `count` cells. A rhythm of four columns keeps a hundredth of its depth, and one
 * of twenty over four fifths. */
rs_cell rs_smoothed_cell(const rs_cell *cells, uint32_t count, uint32_t column);
