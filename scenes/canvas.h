/* Draws into a graph. Things go into the open group, within which texts lie over lines, and lines over triangles. */
#pragma once

#include "scenes/palette.h"

typedef struct rs_canvas {
    rs_graph graph;
    rs_arena texts;
    rs_ruler ruler;
    const rs_palette *palette;
    rs_palette colors;  /* to which that points */
    float scale;        /* pixels to a point */
    rs_node group;      /* the name, layer and clip of new nodes */
    size_t group_start; /* its first node */
} rs_canvas;

typedef enum rs_text_role { RS_TEXT_SMALL, RS_TEXT_BODY, RS_TEXT_STRONG, RS_TEXT_TITLE } rs_text_role;

/* Empties the graph. */
void rs_canvas_begin(rs_canvas *canvas, uint32_t width, uint32_t height, float scale, rs_theme theme);
void rs_canvas_release(rs_canvas *canvas);

rs_box rs_canvas_whole(const rs_canvas *canvas);

/* A length in points as whole pixels, and at least one. */
float rs_canvas_pixels(const rs_canvas *canvas, float points);
rs_font_style rs_canvas_type(const rs_canvas *canvas, rs_text_role role);
float rs_canvas_measure(const rs_canvas *canvas, const char *text, rs_font_style style);

/* A printable copy that is cut, with an ellipsis, to the width. Empty if too little would be left to be of use. */
const char *rs_canvas_fit(rs_canvas *canvas, const char *text, rs_font_style style, float width);

/* A copy of as many of the text's first words as fit the width, and at least one. */
const char *rs_canvas_break(rs_canvas *canvas, const char *text, rs_font_style style, float width);

void rs_canvas_group(rs_canvas *canvas, const char *name, rs_layer layer, rs_box clip);

void rs_canvas_triangle(rs_canvas *canvas, rs_vertex first, rs_vertex second, rs_vertex third);

/* The corners go round it. */
void rs_canvas_quad(rs_canvas *canvas, const rs_vertex corners[4]);
void rs_canvas_gradient(rs_canvas *canvas, rs_box box, rs_color left, rs_color right);
void rs_canvas_box(rs_canvas *canvas, rs_box box, rs_color color);

/* A box behind the words about a place in the world, at the depth of that place. */
void rs_canvas_plate(rs_canvas *canvas, rs_box box, float depth, rs_color color);

/* Just inside the box. */
void rs_canvas_outline(rs_canvas *canvas, rs_box box, float width, rs_color color);
void rs_canvas_line(rs_canvas *canvas, rs_point from, rs_point to, float width, rs_color color);

/* Copies the text, and leaves out an empty one. */
void rs_canvas_text(rs_canvas *canvas, rs_text text);

/* The same on the screen, for the common case. */
void rs_canvas_write(rs_canvas *canvas, const char *text, rs_point anchor, float align, rs_text_role role,
                     rs_color color);

/* A word or two on a rounded plate, centred on the anchor and kept within the group's clip. Returns the plate. */
rs_box rs_canvas_tag(rs_canvas *canvas, const char *text, rs_point anchor, rs_color plate);

/* An upright box of one colour that, like an image, goes into the backing whatever the group's layer is. */
void rs_canvas_block(rs_canvas *canvas, rs_box box, rs_color color);

/* The pixels and the field's arrays must last as long as the graph. */
void rs_canvas_image(rs_canvas *canvas, rs_image image, rs_box box);
void rs_canvas_field(rs_canvas *canvas, rs_height_field field, rs_image image);

/* These three go into the world layer. */
void rs_canvas_solid(rs_canvas *canvas, rs_solid solid);
void rs_canvas_ball(rs_canvas *canvas, rs_ball ball);

/* The corners go round it. A group has one image, which must last as long as the graph. */
void rs_canvas_skin(rs_canvas *canvas, rs_image image, const rs_skin_vertex corners[4]);

/* Copies a name from a trace as valid UTF-8 without control characters, cut to `size` bytes with an ellipsis. */
void rs_name_clean(char *clean, size_t size, const char *name);
