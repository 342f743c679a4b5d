/* What lets a picture explain itself: the heading, the caveat and the legend. */
#pragma once

#include "scenes/methods.h"

/* Draws those that the frame asks for, and returns the area that is left for the scene. */
rs_box rs_caption_draw(const rs_shot *shot, const rs_legend *legend);

/* After the scene, which has by then chosen its scales. */
void rs_caption_draw_legend(const rs_shot *shot, const rs_legend *legend);

/* 0 in a frame without one. */
float rs_caption_legend_height(const rs_shot *shot, const rs_legend *legend);
