/* Draws the unlit kinds of node: triangles, lines and texts. */
#pragma once

#include <epoxy/gl.h>

#include "render3d/corners.h"

/* Marks read the world's depth from this texture unit; everything else is on unit 0. */
enum { RS_DEPTH_UNIT = 1 };

enum { RS_FLAT_KINDS = RS_NODE_TEXTS + 1 };

typedef struct rs_flat {
    GLuint programs[RS_FLAT_KINDS][2]; /* plain; and faint behind the world or, for texts, carried to a gaze */
    GLuint layout;
    GLuint buffer;
    GLuint atlas;
    rs_typeface *typeface;
    rs_corners corners;
} rs_flat;

bool rs_flat_init(rs_flat *flat, rs_error *error);
void rs_flat_release(rs_flat *flat);

/* `left` and `bottom` are the picture's corner in the framebuffer. */
void rs_flat_draw(rs_flat *flat, const rs_node *node, const rs_lens *lens, GLint left, GLint bottom);

/* Points a vertex attribute of the bound layout at a member of the bound buffer's items. */
void rs_attribute_set(GLuint index, GLint count, GLenum type, size_t item_size, size_t offset);
