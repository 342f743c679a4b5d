/* Marks the ranks of an unfinished run that are blocked, with an arrow from each to the rank that it waits for. */
#pragma once

#include "scenes/space/space.h"

void rs_blocked_draw(rs_space *space, const rs_shot *shot);

/* Null if none is near. */
const rs_pick *rs_blocked_pick(const rs_space *space, float x, float y);
