/* What a click in a picture answers, as shapes that lie over it. They come from the scene's own picking. */
#pragma once

#include <stdio.h>

#include "app/export/tableau.h"

typedef enum rs_target_kind { RS_TARGET_NONE, RS_TARGET_RANK, RS_TARGET_MOMENT } rs_target_kind;

/* A page offers this many moments, which share the visible time evenly. */
enum { RS_MOMENTS = 100 };

rs_time rs_moment_at(rs_window window, size_t moment);

/* An SVG element for the picture last built, with a path for each rank or moment that it shows. */
void rs_targets_write(FILE *page, const rs_tableau *tableau, const rs_frame *frame, rs_window window,
                      rs_target_kind kind, const char *class_name);
