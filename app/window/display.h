/* The desktop's window with its OpenGL context, and what the user does to it. The only code that knows GLFW.
 * There is one display at a time, used by the main thread. */
#pragma once

#include "app/panels/toolkit.h"

typedef struct rs_display rs_display;

/* The least that the panels need, in points. */
enum { RS_DISPLAY_LEAST_WIDTH = 1024, RS_DISPLAY_LEAST_HEIGHT = 600 };

bool rs_display_exists(void);

/* A size of zero suits the monitor. The context is current from here on. */
rs_display *rs_display_open(uint32_t width, uint32_t height, rs_error *error);
void rs_display_destroy(rs_display **display);

/* The scale is the desktop's, raised in a very large window and lowered in one too small for the panels. */
rs_screen rs_display_screen(const rs_display *display);

#define RS_DISPLAY_FOREVER INT64_MAX

/* Sleeps until the user acts, rs_display_wake is called or the time is up. */
void rs_display_wait(rs_display *display, rs_time longest);

/* From any thread, while a display is open. */
void rs_display_wake(void *unused);

/* Takes the oldest moment at which the user acted. Every click and key is kept, however long a frame takes. */
bool rs_display_next(rs_display *display, rs_controls *controls);

/* The controls as the last moment taken left them. */
rs_controls rs_display_controls(const rs_display *display);
bool rs_display_closed(const rs_display *display);
bool rs_display_hidden(const rs_display *display);

/* Takes the whole monitor that the window is on, or goes back to the window as it was. */
void rs_display_fill_screen(rs_display *display, bool fills);

/* Waits until all that was drawn so far is done, and gives the clock. */
rs_time rs_display_finish(rs_display *display);

/* Begins and ends a frame. */
void rs_display_clear(rs_display *display, rs_color color);
void rs_display_present(rs_display *display, rs_cursor cursor);

/* In UTF-8. */
void rs_display_copy(rs_display *display, const char *text);
void rs_display_set_title(rs_display *display, const char *title);
