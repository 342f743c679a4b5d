/* An OpenXR headset: its session, its frames, and the pictures that it shows. Every call needs the window's OpenGL
 * context, which must be one of GLX. A call that fails does nothing more, and the next frame reports it. */
#pragma once

#include "scenes/wearer.h"

typedef struct rs_headset rs_headset;

/* Flat pictures that hang in the room. The headset samples them itself, which keeps small type sharp. */
enum { RS_SLATES = 2, RS_SLATE_WIDTH = 800, RS_SLATE_HEIGHT = 1000 };

/* A failure's message is a clause: "no headset is connected". */
rs_headset *rs_headset_open(rs_error *error);

/* Asks the runtime to end the session, and waits a moment for that. */
void rs_headset_destroy(rs_headset **headset);

typedef enum rs_headset_turn {
    RS_HEADSET_IDLE,   /* nobody wears it. Ask again soon */
    RS_HEADSET_UNSEEN, /* a frame was waited for, but no picture is wanted */
    RS_HEADSET_SEEN,   /* a frame has begun, and `wearer` is as it will be when that is shown. End it */
    RS_HEADSET_GONE,   /* for good; `why` has a clause */
} rs_headset_turn;

rs_headset_turn rs_headset_begin_frame(rs_headset *headset, rs_wearer *wearer, rs_error *why);

/* Between each pair, the picture's framebuffer is bound. An eye's may be smaller than the wearer's size. */
void rs_headset_begin_eye(rs_headset *headset, rs_side side, uint32_t width, uint32_t height);
void rs_headset_end_eye(rs_headset *headset, rs_side side);
void rs_headset_begin_slate(rs_headset *headset, size_t slate);
void rs_headset_end_slate(rs_headset *headset, size_t slate);

typedef struct rs_slate_place {
    rs_pose pose; /* of its middle; it faces +z */
    float width;  /* metres; 0 hides it */
} rs_slate_place;

/* A slate shows the picture that it was last given. Leaves the window's framebuffer bound. */
void rs_headset_end_frame(rs_headset *headset, const rs_slate_place slates[RS_SLATES]);

/* Fills a part of the bound framebuffer, from its bottom left, with the middle of the left eye's last picture. */
void rs_headset_mirror(const rs_headset *headset, int32_t left, int32_t bottom, int32_t width, int32_t height);
