/* Draws a graph with OpenGL 3.3 core. Every call needs the context that was current when the renderer was created. */
#pragma once

#include "render3d/part.h"

typedef struct rs_renderer rs_renderer;

rs_renderer *rs_renderer_create(rs_error *error);
void rs_renderer_destroy(rs_renderer **renderer);

/* Measures text as this renderer draws it. Valid as long as it is. */
rs_ruler rs_renderer_ruler(rs_renderer *renderer);

/* Halves the size until the driver can draw a part that large with anti-aliasing. */
void rs_renderer_fit(const rs_renderer *renderer, uint32_t *width, uint32_t *height);

/* If it has, its backing is not drawn. */
bool rs_graph_has_world(const rs_graph *graph);

/* Differs whenever the layer would look different. */
uint64_t rs_graph_stamp(const rs_graph *graph, rs_layer layer);

typedef struct rs_placement {
    int32_t left; /* the corner of what is drawn in the framebuffer, from its bottom left as in OpenGL */
    int32_t bottom;
    bool moving;         /* be quick: the world is not anti-aliased */
    rs_part part;        /* of the picture, which alone is drawn; zero for all of it */
    bool world_only;     /* leave out the screen layer and all texts; give one renderer always the same */
    const rs_gaze *gaze; /* null for the graph's own eye. The part is one of its picture */
} rs_placement;

/* Fills as many pixels as the part has of the bound framebuffer, which needs no depth buffer and must not be
 * multisampled. Leaves that framebuffer bound, and the scissor and depth tests off. An unchanged world costs one copy.
 */
void rs_renderer_draw(rs_renderer *renderer, const rs_graph *graph, rs_placement placement);
