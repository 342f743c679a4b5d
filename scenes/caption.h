/* What lets a picture explain itself: the heading, the caveat and the legend. */
#pragma once

#include "scenes/methods.h"

/* Draws those that the frame asks for, and returns the area that is left for the scene. */
rs_box rs_caption_draw(const rs_shot *shot);
