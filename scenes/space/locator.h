/* The small map in a corner: the scene from above with the camera, and the part of the run that the scene holds. */
#pragma once

#include "scenes/space/space.h"

/* Where it is. Empty unless the frame wants one and the view has left its first state. */
rs_box rs_locator_box(const rs_space *space, const rs_shot *shot);

void rs_locator_draw(const rs_space *space, const rs_shot *shot);
