/* A panel that hangs in the room, written from the top down and worked with a hand's beam. Lengths are in points. */
#pragma once

#include "render3d/headset/headset.h"
#include "render3d/renderer.h"
#include "scenes/boxes.h"
#include "scenes/canvas.h"
#include "scenes/visitor.h"

typedef struct rs_slate_pointer {
    bool over;
    rs_point at; /* pixels */
    bool clicks;
    bool holds;
} rs_slate_pointer;

typedef struct rs_slate {
    rs_slate_place place;
    rs_slate_pointer pointer;
    rs_canvas canvas;
    rs_box rest;    /* the pixels that are still free */
    uint64_t stamp; /* of the picture that the headset has */
} rs_slate;

/* The pixel at which a ray in the room meets its face, and the ray's length to there. */
bool rs_slate_meet(const rs_slate *slate, rs_ray ray, rs_point *at, float *length);

void rs_slate_begin(rs_slate *slate, rs_ruler ruler, rs_theme theme);

/* Draws the pointer. */
void rs_slate_end(rs_slate *slate);

/* Takes a strip from the top of the rest. */
rs_box rs_slate_row(rs_slate *slate, float height);
bool rs_slate_has_room(const rs_slate *slate, float height);

/* One line in a box, cut to its width. The texts of these may be any bytes. */
void rs_slate_write(rs_slate *slate, rs_box box, const char *text, float align, rs_text_role role, rs_color color);

/* Wraps, and ends in an ellipsis after `most` lines or at the slate's end. */
void rs_slate_paragraph(rs_slate *slate, const char *text, rs_text_role role, rs_color color, size_t most);

bool rs_slate_is_under(const rs_slate *slate, rs_box box);

/* True if it is clicked. */
bool rs_slate_button(rs_slate *slate, rs_box box, const char *text, bool chosen);
