/* The window's twin: an OpenGL context and a framebuffer that need no display. */
#pragma once

#include "scenes/graph.h"

typedef struct rs_offscreen rs_offscreen;

/* Makes its context current on this thread, with its framebuffer bound. */
rs_offscreen *rs_offscreen_create(uint32_t width, uint32_t height, rs_error *error);
void rs_offscreen_destroy(rs_offscreen **offscreen);

/* Gives the framebuffer another size, and binds it. What it showed is lost. */
bool rs_offscreen_resize(rs_offscreen *offscreen, uint32_t width, uint32_t height, rs_error *error);

/* What draws, in the driver's words: "llvmpipe (LLVM 15.0.6, 256 bits)". */
const char *rs_offscreen_driver(const rs_offscreen *offscreen);

/* Waits for the drawing. */
void rs_offscreen_finish(const rs_offscreen *offscreen);

/* Fails if the driver ran out of memory since the last check. */
bool rs_offscreen_check(const rs_offscreen *offscreen, rs_error *error);

/* Waits for the drawing, and checks it. The pixels last until the next call. */
bool rs_offscreen_read(rs_offscreen *offscreen, rs_image *image, rs_error *error);
