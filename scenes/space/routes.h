/* The lines that cross from rank to rank: the critical path, and the chain from a selected wait back to its cause. */
#pragma once

#include "scenes/space/space.h"

void rs_route_draw_path(const rs_space *space, const rs_shot *shot);
void rs_route_draw_chain(rs_space *space, const rs_shot *shot);

/* Where the critical path is around that time, smoothed so that a camera can ride it. Leaves *at if that is unknown. */
void rs_route_place(const rs_space *space, const rs_shot *shot, rs_time time, rs_point *at);
