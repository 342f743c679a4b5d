/* Writes a scene as a picture, with no display. */
#pragma once

#include "app/cli/look.h"
#include "render3d/stereo.h"
#include "scenes/scene.h"

typedef struct rs_picture {
    rs_view view;
    const rs_study *second; /* a run that a still picture shows too, or null */
    rs_size size;           /* zero for the default: 1600 by 900 for a still picture */
    bool has_playhead;
    bool bare; /* as in rs_frame */
    rs_stereo stereo;
} rs_picture;

/* Its own size, or else `usual` for each eye. Two eyes' pictures share an even width. */
rs_size rs_picture_size(const rs_picture *picture, rs_size usual);

/* The PNG file appears whole or not at all. */
bool rs_picture_write(const rs_study *study, const rs_picture *picture, const char *path, rs_error *error);

/* Of a picture that stands alone: it has a title, the caveat and a legend, and type and detail that suit its size.
 * The texts are kept in the arena. */
rs_frame rs_picture_frame(const rs_study *study, rs_size size, rs_arena *texts);
