/* The textures of the images that were drawn lately. The zero value is empty. */
#pragma once

#include <epoxy/gl.h>

#include "scenes/graph.h"

typedef struct rs_texture {
    GLuint name;
    uint64_t stamp;
    uint64_t last_frame;
} rs_texture;

typedef struct rs_textures {
    RS_ARRAY(rs_texture) kept;
    uint64_t frame;
} rs_textures;

/* A bound texture without pixels, clamped at its edges. */
GLuint rs_texture_create(GLint filter);

/* Uploads the image only if its stamp is new. */
void rs_textures_bind(rs_textures *textures, const rs_image *image);

/* Frees those that have gone unused for a few frames. */
void rs_textures_end_frame(rs_textures *textures);
void rs_textures_release(rs_textures *textures);
