/* Draws the flat parts of a graph with cairo, all but its texts. A unit of the context is a pixel of the graph. */
#pragma once

#include <cairo.h>

#include "scenes/graph.h"

/* The backing or the screen. */
void rs_shapes_draw_layer(cairo_t *cairo, const rs_graph *graph, rs_layer layer);

/* Stretched over `box` and cut to `clip`. One that has few runs of one colour becomes rectangles. */
void rs_shapes_draw_image(cairo_t *cairo, const rs_image *image, rs_box box, rs_box clip);

void rs_shapes_fill_box(cairo_t *cairo, rs_box box, rs_color color);
void rs_shapes_set_color(cairo_t *cairo, rs_color color);

enum { RS_QUAD_VERTICES = 6 };

/* Whether the node's vertices from `index` on are two triangles that make a quad, and then its corners in turn. */
bool rs_shapes_find_quad(const rs_node *node, size_t index, rs_vertex corners[4]);
