/* The band with a tour's words, and the fading between its scenes. */
#pragma once

#include "scenes/methods.h"

/* In pixels, at the bottom of the picture. 0 if the frame has no narration. */
float rs_narration_height(const rs_shot *shot);

/* Last, over everything else. */
void rs_narration_draw(const rs_shot *shot);
