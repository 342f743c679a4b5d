/* Fills a graph's backing into pixels in memory. No graphics calls. */
#pragma once

#include "render3d/part.h"

/* How the pixels are arranged, which the caller chooses. The zero value is empty. */
typedef struct rs_sheet {
    bool top_first;  /* else the bottom row comes first */
    bool blue_first; /* else red is a pixel's first byte */
    rs_part part;
    RS_ARRAY(uint32_t) pixels;
    RS_ARRAY(uint32_t) columns; /* of the image in hand, for each pixel across */
} rs_sheet;

/* Gives it that part of the graph's background, and draws the nodes of RS_LAYER_BACKING. */
void rs_sheet_fill(rs_sheet *sheet, const rs_graph *graph, rs_part part);
void rs_sheet_release(rs_sheet *sheet);
