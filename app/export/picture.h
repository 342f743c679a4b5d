/* Writes a scene as a picture, with no display. */
#pragma once

#include "app/cli/look.h"
#include "scenes/scene.h"

/* The zero value is the default of `render`, but for the scene. */
typedef struct rs_picture {
    const rs_scene *scene;
    rs_size size; /* zero for 1600 by 900 */
    rs_theme theme;
    bool has_playhead;
    rs_time playhead;
    rs_expansion expanded;
} rs_picture;

rs_view rs_picture_view(const rs_study *study, const rs_picture *picture);

/* The PNG file appears whole or not at all. */
bool rs_picture_write(const rs_study *study, const rs_picture *picture, const char *path, rs_error *error);
