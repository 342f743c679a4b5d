/* A framebuffer with colour and depth. The zero value has no size yet. */
#pragma once

#include <epoxy/gl.h>

#include "base/units.h"

typedef struct rs_target {
    GLuint framebuffer;
    GLuint color; /* textures */
    GLuint depth;
    GLsizei width;
    GLsizei height;
} rs_target;

/* Binds it, first making it anew if its size differs. `samples` is 0, or the same on every call. False if the driver
 * cannot make it. */
bool rs_target_bind(rs_target *target, uint32_t width, uint32_t height, GLsizei samples);

/* Halves the longer side until the driver can make a target of that size and draw on all of it. */
void rs_target_fit(uint32_t *width, uint32_t *height, GLsizei samples);

/* Copies it into the framebuffer that is bound for drawing, with its corner at `left` and `bottom`. */
void rs_target_copy(const rs_target *target, GLint left, GLint bottom, GLbitfield buffers);
void rs_target_release(rs_target *target);
