/* The ground, the walls and the labelled axes of a scene's box. The labels keep to the edges nearest the eye, and the
 * walls to the farthest. */
#pragma once

#include "base/text.h"
#include "scenes/space/space.h"

typedef enum rs_dimension { RS_ALONG_X, RS_UPWARD, RS_ALONG_Z, RS_DIMENSIONS } rs_dimension;

enum { RS_TICK_LIMIT = 64 };

typedef struct rs_tick {
    float at;      /* from 0 to 1 */
    bool stressed; /* names something, and has no line; add it before the others, which then give way to it */
    rs_label text;
} rs_tick;

typedef struct rs_axis {
    const char *title; /* printable; null leaves the axis out, and for RS_UPWARD the walls too */
    size_t count;
    rs_tick ticks[RS_TICK_LIMIT];
} rs_axis;

typedef struct rs_axes {
    rs_axis of[RS_DIMENSIONS];
    float ground; /* the ground's height as a share of the box's: 0, or below it under a slab */
    bool grid;    /* the ticks' lines cross the ground, for a scene that does not cover it */
} rs_axes;

/* How many steps fit along an edge of the box if they are `spacing` points apart on the screen; at least two. */
float rs_axis_room(const rs_space *space, const rs_canvas *canvas, rs_dimension dimension, float spacing);

/* A tick outside 0 to 1 is left out. */
void rs_axis_add(rs_axis *axis, float at, const char *text, bool stressed);

/* These add round ticks, as many as have room along that dimension. */
void rs_axis_add_times(rs_axes *axes, rs_dimension dimension, const rs_space *space, const rs_canvas *canvas,
                       rs_window window);
void rs_axis_add_values(rs_axes *axes, rs_dimension dimension, const rs_space *space, const rs_canvas *canvas,
                        const rs_metric_scale *scale);
/* Also names the rank at fault. */
void rs_axis_add_ranks(rs_axes *axes, rs_dimension dimension, const rs_space *space, const rs_shot *shot,
                       rs_positions positions);

void rs_axes_draw(const rs_axes *axes, rs_space *space, rs_canvas *canvas);
