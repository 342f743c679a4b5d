/* Two pictures, one for each eye, made into one for a 3D screen or for coloured glasses. */
#pragma once

#include "scenes/graph.h"

typedef enum rs_stereo_mode {
    RS_STEREO_NONE,
    RS_STEREO_SIDE_BY_SIDE, /* each eye's picture is half as wide as the whole */
    RS_STEREO_SQUEEZED,     /* each is as wide as the whole, and squeezed into a half, as 3D televisions take it */
    RS_STEREO_ANAGLYPH,     /* red for the left eye, and cyan for the right */
    RS_STEREO_MODES,
} rs_stereo_mode;

typedef struct rs_stereo {
    rs_stereo_mode mode;
    float
        eye_distance; /* as a share of the distance to what lies in the screen's plane; below 0 the eyes are swapped */
} rs_stereo;

static inline bool rs_stereo_is_halved(rs_stereo_mode mode)
{
    return mode == RS_STEREO_SIDE_BY_SIDE || mode == RS_STEREO_SQUEEZED;
}

/* Of an eye's picture, in a whole of that width. */
uint32_t rs_stereo_eye_width(rs_stereo_mode mode, uint32_t whole);

/* The eyes are parallel, and their frustums are sheared to meet at the graph's focus, so no point shifts upward. */
rs_gaze rs_stereo_gaze(const rs_graph *graph, float eye_distance, rs_side side);

/* Every call needs the OpenGL context that was current when it was created. */
typedef struct rs_stereoscope rs_stereoscope;

rs_stereoscope *rs_stereoscope_create(rs_stereo_mode mode, rs_error *error);
void rs_stereoscope_destroy(rs_stereoscope **scope);

/* Binds the framebuffer of an eye's picture. The first call after a showing notes which one was bound before. */
void rs_stereoscope_face(rs_stereoscope *scope, rs_side side, uint32_t width, uint32_t height);

/* Puts a cross for the pointer in both pictures, so many pixels from their top left corner. */
void rs_stereoscope_mark(rs_stereoscope *scope, float x, float y, float scale);

/* Binds that framebuffer again and puts the whole in its bottom left corner. Unless the pictures are `paired`, both
 * eyes get the left one, in its own colours. */
void rs_stereoscope_show(rs_stereoscope *scope, bool paired);
