/* The words of a figure, which lie over all of its shapes. */
#pragma once

#include <cairo.h>
#include <stdio.h>

#include "render3d/typeface.h"

typedef struct rs_inscription {
    const rs_text *text; /* in its graph */
    rs_point start;      /* of its baseline, in the figure's pixels */
    float width;
} rs_inscription;

typedef RS_ARRAY(rs_inscription) rs_inscriptions;

/* Adds the texts of a graph that lies `top` pixels down. One that is cut off, or that a later plate would
 * hide any of, is left out. */
void rs_inscriptions_add(rs_inscriptions *inscriptions, const rs_graph *graph, float top, rs_typeface *typeface);

/* With the typeface's fonts, which a PDF embeds. */
void rs_inscriptions_draw(const rs_inscriptions *inscriptions, cairo_t *cairo, rs_typeface *typeface);

/* As a group of text elements, in a document in which a pixel is that long. */
void rs_inscriptions_print_svg(const rs_inscriptions *inscriptions, FILE *stream, double pixel);
