/* Draws the background and RS_LAYER_BACKING. A software driver spends more than ten times as long on shading these
 * pixels as it takes to fill them in memory and copy them. The zero value is empty. */
#pragma once

#include <epoxy/gl.h>

#include "render3d/sheet.h"

typedef struct rs_backing {
    rs_sheet sheet;
    GLuint texture;
    GLuint framebuffer;
    uint64_t stamp;
} rs_backing;

/* Into the bound framebuffer, with the part's corner at `left` and `bottom`. With the last call's stamp it costs one
 * copy. */
void rs_backing_draw(rs_backing *backing, const rs_graph *graph, rs_part part, uint64_t stamp, GLint left,
                     GLint bottom);
void rs_backing_release(rs_backing *backing);
