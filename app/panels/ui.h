/* What every panel draws with, and what the panels of one pass leave for the tooltip and the bottom bar. */
#pragma once

#include "app/panels/fonts.h"
#include "scenes/boxes.h"
#include "scenes/scene.h"

/* The measures that give the panels one look, in points. */
#define RS_UI_MARGIN 14.0F
#define RS_UI_GAP 8.0F
#define RS_UI_RADIUS 6.0F
#define RS_UI_CONTROL 28.0F /* the height of a button */

/* The one menu that is open. */
typedef struct rs_open_menu {
    const char *name; /* null if none is */
    size_t number;
    rs_box anchor;
    size_t highlighted;
    uint32_t key; /* of the present pass */
    bool shown;   /* in the present pass */
} rs_open_menu;

typedef struct rs_ui {
    rs_toolkit *toolkit;
    rs_fonts fonts;
    rs_open_menu menu;

    /* Of the present pass. */
    const rs_palette *palette;
    rs_palette colors; /* to which that points */
    float scale;
    rs_box window;
    rs_controls controls;
    rs_point pointer;
    rs_point moved; /* since the pass before */

    /* Set by the panel under the pointer. */
    rs_cursor cursor;
    const char *hint;
    float tip_limit;    /* what lies right of this is not to be covered; 0 for nothing */
    rs_description tip; /* shown unless its title is empty */
} rs_ui;

bool rs_ui_open(rs_ui *ui, rs_error *error);
void rs_ui_release(rs_ui *ui);

/* The fonts must be up to date for the screen's scale. */
void rs_ui_begin_pass(rs_ui *ui, rs_screen screen, const rs_controls *controls, rs_theme theme);

/* Adds the tooltip. */
void rs_ui_end_pass(rs_ui *ui);

/* Adds a line to the tooltip. */
void rs_ui_add_fact(rs_ui *ui, const char *name, const char *value);

/* A touch that also sets the cursor and the hint while the pointer is over the box. */
rs_touch rs_ui_touch(rs_ui *ui, const char *name, size_t number, rs_box box, rs_cursor cursor, const char *hint);

/* The panels' ground with a share of a colour in it. */
rs_color rs_ui_tint(const rs_ui *ui, rs_color color, float share);

/* Lines one device pixel thick, along the top or the left of a box. */
void rs_ui_rule_above(rs_ui *ui, rs_box box);
void rs_ui_rule_beside(rs_ui *ui, rs_box box);

/* The ground of something that floats, with a border. */
void rs_ui_plate(rs_ui *ui, rs_box box);

/* A bar filled from the left to `share`. */
void rs_ui_meter(rs_ui *ui, rs_box box, double share, rs_color color);

/* A colour sample, in a strip cut off the left of the box. */
void rs_ui_swatch(rs_ui *ui, rs_box *box, rs_color from, rs_color to);
#define RS_UI_SWATCH 19.0F
