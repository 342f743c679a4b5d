/* The desktop's window with its OpenGL context, and what the user does to it. Only it and keyboard.c know GLFW.
 * There is one display at a time, used by the main thread. */
#pragma once

#include "app/cli/look.h"
#include "app/panels/toolkit.h"
#include "render3d/stereo.h"

typedef struct rs_display rs_display;

/* The least that the panels need, in points. */
enum { RS_DISPLAY_LEAST_WIDTH = 1024, RS_DISPLAY_LEAST_HEIGHT = 600 };

bool rs_display_exists(void);

/* With a size of zero it has the one that is `liked`, if that is not zero and fits, and otherwise one that suits the
 * monitor. The context is current from here on. */
rs_display *rs_display_open(rs_size size, rs_size liked, rs_error *error);
void rs_display_destroy(rs_display **display);

/* From then on, everything is as large as the least room allows. */
void rs_display_enlarge_type(rs_display *display);

/* From then on the window holds a picture for each eye, and its screen and pointer are those of one such picture. */
bool rs_display_use_stereo(rs_display *display, rs_stereo_mode mode, rs_error *error);

/* Whether presenting waits for the monitor, as it does at first. A headset keeps its own pace. */
void rs_display_keep_pace(rs_display *display, bool keeps);

/* The scale is the desktop's, raised in a very large window and lowered in one too small for the panels. */
rs_screen rs_display_screen(const rs_display *display);

/* As rs_display_open takes it, and while the screen is filled that of before. */
rs_size rs_display_size(const rs_display *display);

#define RS_DISPLAY_FOREVER INT64_MAX

/* Sleeps until the user acts, rs_display_wake is called or the time is up. */
void rs_display_wait(rs_display *display, rs_time longest);

/* While there is a chore, every wait does that once in place of sleeping, unless it returns false. Null for none. */
void rs_display_set_chore(rs_display *display, bool (*chore)(void *context), void *context);

/* From any thread, while a display is open. */
void rs_display_wake(void *unused);

/* Takes the oldest moment at which the user acted. Every click and key is kept, however long a frame takes. */
bool rs_display_next(rs_display *display, rs_controls *controls);

/* The controls as the last moment taken left them. */
rs_controls rs_display_controls(const rs_display *display);

/* Files that were dropped on the window. */
typedef struct rs_drop {
    size_t count;
    const char *paths[2]; /* the first of them; null where there are fewer */
    rs_arena texts;
} rs_drop;

/* The last drop, once. Release its texts. */
bool rs_display_has_drop(const rs_display *display);
rs_drop rs_display_take_drop(rs_display *display);

void rs_display_close(rs_display *display);
bool rs_display_closed(const rs_display *display);
bool rs_display_hidden(const rs_display *display);

/* Takes the whole monitor that the window is on, or goes back to the window as it was. */
void rs_display_fill_screen(rs_display *display, bool fills);

/* Waits until all that was drawn so far is done, and gives the clock. */
rs_time rs_display_finish(rs_display *display);

/* Begins and ends a frame. */
void rs_display_clear(rs_display *display, rs_color color);
void rs_display_present(rs_display *display, rs_cursor cursor);

/* Within a frame: what follows is drawn for that eye. Unless the right one is faced, it gets the left one's picture. */
void rs_display_face(rs_display *display, rs_side side);

/* The frame that is drawn and not yet presented, its bottom row first. Release with free(). */
rs_color *rs_display_read(rs_display *display, rs_size *size);

/* In UTF-8. What is pasted lasts until the next call. */
void rs_display_copy(rs_display *display, const char *text);
const char *rs_display_paste(rs_display *display);
void rs_display_set_title(rs_display *display, const char *title);
