/* Turns the unlit kinds of node into projected triangles. No graphics calls. */
#pragma once

#include <cglm/struct.h>

#include "render3d/part.h"
#include "render3d/typeface.h"

typedef struct rs_corner {
    float position[4]; /* in clip space */
    float detail[4];   /* what flat.frag needs for the node's kind */
    rs_color color;
} rs_corner;

typedef RS_ARRAY(rs_corner) rs_corners;

/* From a layer's space to a part of a picture. */
typedef struct rs_lens {
    mat4s transform; /* to the part's clip space */
    mat4s whole;     /* to the picture's: it places lines and texts, so that they are rounded alike in every part */
    float width;     /* of the picture */
    float height;
    rs_part part;
    bool flat; /* the layer is the screen */

    /* Texts and the screen layer are laid out in the graph's own picture, and carried from there to a gaze's. */
    const rs_gaze *gaze; /* may be null */
    const rs_graph *graph;
    mat4s own;   /* from the layer's space to the clip space of the graph's own picture */
    mat4s carry; /* from the space of the graph's own eye to the clip space of the gaze's picture */
} rs_lens;

/* The gaze may be null. The part is one of its picture. */
rs_lens rs_lens_of(const rs_graph *graph, const rs_gaze *gaze, rs_layer layer, rs_part part);

/* The pixel of the graph's own picture at which a text's baseline begins, with its depth. False if it is behind the
 * eye. */
bool rs_lens_place_text(const rs_lens *lens, const rs_text *text, rs_typeface *typeface, rs_point *start);

/* Replaces the corners. */
void rs_corners_make(rs_corners *corners, const rs_node *node, const rs_lens *lens, rs_typeface *typeface);
