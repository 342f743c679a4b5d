/* The one door to Dear ImGui: areas, touches, a text field, and shapes and glyphs to draw panels with.
 *
 * Lengths are points, which the toolkit snaps to device pixels. Every `name` is a constant of the program, never text
 * from a trace. There is one toolkit at a time, and every call needs its OpenGL context. */
#pragma once

#include "app/panels/controls.h"
#include "scenes/graph.h"

typedef struct rs_toolkit rs_toolkit;

rs_toolkit *rs_toolkit_create(void);
void rs_toolkit_destroy(rs_toolkit **toolkit);

/* The window's framebuffer. */
typedef struct rs_screen {
    uint32_t width; /* device pixels */
    uint32_t height;
    float scale; /* device pixels to a point */
} rs_screen;

/* A pass takes one moment's controls through all panels. Only the last pass of a frame needs to be drawn. */
void rs_toolkit_begin_pass(rs_toolkit *toolkit, rs_screen screen, const rs_controls *controls);
void rs_toolkit_end_pass(rs_toolkit *toolkit);
void rs_toolkit_draw(rs_toolkit *toolkit);

typedef struct rs_font_recipe {
    float size;               /* of a line, in device pixels */
    const char *const *paths; /* ends with null; a character comes from the first that has it */
} rs_font_recipe;

/* Replaces all fonts, between passes. `ranges` has pairs of a first and a last character, then 0. */
bool rs_toolkit_load_fonts(rs_toolkit *toolkit, const rs_font_recipe *recipes, size_t count, const uint16_t *ranges);
bool rs_toolkit_has_glyph(const rs_toolkit *toolkit, unsigned font, uint16_t character);
float rs_toolkit_advance(const rs_toolkit *toolkit, unsigned font, uint16_t character);

typedef enum rs_area_kind {
    RS_AREA_FIXED,
    RS_AREA_SCROLLING,
    RS_AREA_FLOATING, /* over the areas before it */
    RS_AREA_FLOATING_SCROLLING,
    RS_AREA_PASSIVE, /* floating, and the mouse goes through it */
} rs_area_kind;

/* Everything below happens in an area, and is clipped to it. Returns where its content starts, after scrolling. */
float rs_toolkit_begin_area(rs_toolkit *toolkit, const char *name, rs_box box, rs_area_kind kind);

/* Tells a scrolling area where its content ends, and gives it a bar if that is out of sight. */
void rs_toolkit_extend_area(rs_toolkit *toolkit, float bottom);
void rs_toolkit_end_area(rs_toolkit *toolkit);
void rs_toolkit_color_controls(rs_toolkit *toolkit, rs_color text, rs_color bar, rs_color selection);

typedef struct rs_touch {
    bool hovered;
    bool held;           /* since it was pressed here, wherever the pointer is now */
    bool dragged;        /* held, and moved too far to be a click */
    bool dropped;        /* released after it was dragged */
    bool clicked;        /* released where it was pressed */
    bool double_clicked; /* and that for the second time */
    rs_point pressed_at;
} rs_touch;

/* What the mouse does to a box. Where boxes of one area overlap, the first gets it. */
rs_touch rs_toolkit_touch(rs_toolkit *toolkit, const char *name, size_t number, rs_box box);

/* A line of editable text without a frame, which holds the keyboard while it is shown. True if the text changed. */
bool rs_toolkit_field(rs_toolkit *toolkit, const char *name, rs_box box, unsigned font, char *text, size_t size);

void rs_toolkit_fill(rs_toolkit *toolkit, rs_box box, float radius, rs_color color);
void rs_toolkit_outline(rs_toolkit *toolkit, rs_box box, float radius, float width, rs_color color);
void rs_toolkit_gradient(rs_toolkit *toolkit, rs_box box, rs_color left, rs_color right);

/* A width of 0 fills the shape, which must then be convex and clockwise. */
void rs_toolkit_path(rs_toolkit *toolkit, const rs_point *points, size_t count, float width, rs_color color);

/* The pixels are read only when the stamp differs from the last one under that name. */
void rs_toolkit_image(rs_toolkit *toolkit, const char *name, rs_box box, const rs_image *image);

/* Its left edge is at `at`, and capitals are centred on that height. */
void rs_toolkit_glyph(rs_toolkit *toolkit, unsigned font, rs_point at, uint16_t character, rs_color color);
