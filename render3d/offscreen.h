/* The window's twin: an OpenGL context and a framebuffer that need no display. */
#pragma once

#include "scenes/graph.h"

typedef struct rs_offscreen rs_offscreen;

/* Makes its context current on this thread, with its framebuffer bound. */
rs_offscreen *rs_offscreen_create(uint32_t width, uint32_t height, rs_error *error);
void rs_offscreen_destroy(rs_offscreen **offscreen);

/* Waits for the drawing. The pixels last until the next call. Fails if the driver ran out of memory meanwhile. */
bool rs_offscreen_read(rs_offscreen *offscreen, rs_image *image, rs_error *error);
