/* The mix of states in each pixel of the timeline. Until it is there, the most fitting of what is known stands in: the
 * last answer, a coarse draft, and a backdrop of the whole trace. */
#pragma once

#include "scenes/timeline/layout.h"

void rs_grids_draw_ranks(const rs_layout *layout, const rs_shot *shot);

/* The lanes of one location. */
void rs_grids_draw_lanes(const rs_layout *layout, const rs_shot *shot, const rs_lane *first, const rs_lane *last);

/* The row of a lane's depth in an answer about its location. */
static inline uint32_t rs_grids_lane_row(uint32_t depth)
{
    return depth == RS_NONE ? 0 : depth + 1;
}
