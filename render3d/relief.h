/* Draws height fields, lit and hazy with distance. It keeps the mesh of the last one. */
#pragma once

#include "render3d/flat.h"

typedef struct rs_relief {
    GLuint quick; /* programs */
    GLuint fine;
    GLuint layout;
    GLuint vertices;
    GLuint indices;
    GLsizei index_count;
    uint64_t stamp;
} rs_relief;

bool rs_relief_init(rs_relief *relief, rs_error *error);
void rs_relief_release(rs_relief *relief);

/* The texture that colours the field must be bound. */
void rs_relief_draw(rs_relief *relief, const rs_height_field *field, const rs_eye *eye, const rs_lens *lens,
                    bool quick);
