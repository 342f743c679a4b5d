/* Draws views of a study into memory, with no display. There is one easel at a time, and one thread uses it. */
#pragma once

#include "app/cli/study.h"
#include "scenes/scene.h"

typedef struct rs_easel rs_easel;

/* The study and the frame must outlive it. Fails where there is no OpenGL. */
rs_easel *rs_easel_create(const rs_study *study, const rs_frame *frame, rs_error *error);
void rs_easel_destroy(rs_easel **easel);

/* The picture is final, and its pixels last until the next call. */
bool rs_easel_draw(rs_easel *easel, const rs_view *view, rs_image *image, rs_error *error);
