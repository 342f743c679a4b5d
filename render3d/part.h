/* A rectangle of a picture, for one that is too large to be drawn at once. */
#pragma once

#include "scenes/graph.h"

/* Pixels from the picture's top left corner. */
typedef struct rs_part {
    uint32_t left;
    uint32_t top;
    uint32_t width;
    uint32_t height;
} rs_part;

/* The zero part stands for the whole picture. */
static inline rs_part rs_part_of(const rs_graph *graph, rs_part part)
{
    return part.width ? part : (rs_part){0, 0, graph->width, graph->height};
}
