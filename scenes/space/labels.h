/* Keeps the labels of a spatial scene off each other: the first to ask for a place has it. */
#pragma once

#include "scenes/canvas.h"
#include "scenes/space/orbit.h"

enum { RS_LABEL_LIMIT = 192 };

typedef struct rs_labels {
    rs_box bounds;
    size_t count;
    rs_box taken[RS_LABEL_LIMIT];
} rs_labels;

void rs_labels_begin(rs_labels *labels, rs_box bounds);

/* False if the box is out of bounds, or touches one that is taken. */
bool rs_labels_claim(rs_labels *labels, rs_box box);

/* Sets a text `gap` points off its anchor in the world, in a unit direction on the screen, if there is room. The open
 * group must be in the layer of marks. */
bool rs_labels_set(rs_labels *labels, rs_canvas *canvas, const rs_orbit *orbit, rs_text text, vec2s direction,
                   float gap);

/* In the type of ticks, and of the titles of axes. */
rs_text rs_tick_text(const rs_canvas *canvas, const char *text, rs_point anchor);
rs_text rs_title_text(const rs_canvas *canvas, const char *text, rs_point anchor);
