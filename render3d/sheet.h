/* Fills a graph's backing into pixels in memory. No graphics calls. */
#pragma once

#include "scenes/graph.h"

/* How the pixels are arranged, which the caller chooses. The zero value is empty. */
typedef struct rs_sheet {
    bool top_first;  /* else the bottom row comes first */
    bool blue_first; /* else red is a pixel's first byte */
    uint32_t width;
    uint32_t height;
    RS_ARRAY(uint32_t) pixels;
    RS_ARRAY(uint32_t) columns; /* of the image in hand, for each pixel across */
} rs_sheet;

/* Gives it the graph's size and background, and draws the nodes of RS_LAYER_BACKING. */
void rs_sheet_fill(rs_sheet *sheet, const rs_graph *graph);
void rs_sheet_release(rs_sheet *sheet);
