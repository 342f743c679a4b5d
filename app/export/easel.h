/* Draws views of a study into memory, with no display. There is one easel at a time, and one thread uses it.
 *
 * A large picture is drawn in tiles, so neither the driver's limits nor its memory bound the size. */
#pragma once

#include "app/export/tableau.h"

typedef struct rs_easel rs_easel;

/* The study and the frame must outlive it. All of the frame but its size may change between pictures. Fails where
 * there is no OpenGL. */
rs_easel *rs_easel_create(const rs_study *study, const rs_frame *frame, rs_error *error);

/* The frame is that of one eye's picture, and the whole must have an even width unless it is an anaglyph. */
rs_easel *rs_easel_create_stereo(const rs_study *study, const rs_frame *frame, rs_stereo stereo, rs_error *error);
void rs_easel_destroy(rs_easel **easel);

/* Takes a picture strip by strip, from the top down. A strip is as wide as the picture. */
typedef struct rs_strip_sink {
    bool (*take)(void *context, const rs_image *strip, rs_error *error);
    void *context;
} rs_strip_sink;

/* The picture is final. Only one strip of it is in memory at a time. */
bool rs_easel_pour(rs_easel *easel, const rs_view *view, rs_strip_sink sink, rs_error *error);

/* The same in one piece. Its pixels last until the next call. */
bool rs_easel_draw(rs_easel *easel, const rs_view *view, rs_image *image, rs_error *error);

rs_tableau *rs_easel_tableau(const rs_easel *easel);

/* It shows the last picture's scene. */
const rs_stage *rs_easel_stage(const rs_easel *easel);
