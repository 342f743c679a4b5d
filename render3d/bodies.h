/* Draws the opaque kinds of node that stand in the world: solids, balls and skins. */
#pragma once

#include "render3d/flat.h"

enum { RS_BODY_KINDS = RS_NODE_SKIN + 1 };

typedef struct rs_bodies {
    GLuint programs[RS_BODY_KINDS][2]; /* quick, and fine for a picture at rest */
    GLuint layouts[RS_BODY_KINDS];
    GLuint buffer;
} rs_bodies;

bool rs_bodies_init(rs_bodies *bodies, rs_error *error);
void rs_bodies_release(rs_bodies *bodies);

/* A skin's image is bound. */
void rs_bodies_draw(rs_bodies *bodies, const rs_node *node, const rs_eye *eye, const rs_lens *lens, bool quick);
