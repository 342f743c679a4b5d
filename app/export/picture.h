/* Writes a scene as a picture, with no display. */
#pragma once

#include "app/cli/look.h"
#include "scenes/scene.h"

typedef struct rs_picture {
    rs_view view;
    rs_size size; /* zero for 1600 by 900 */
    bool has_playhead;
} rs_picture;

/* The PNG file appears whole or not at all. */
bool rs_picture_write(const rs_study *study, const rs_picture *picture, const char *path, rs_error *error);
