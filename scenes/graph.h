/* A picture as plain data: what a scene makes, and all that a renderer knows.
 *
 * A node is a batch, never one event. The world has y up. The screen counts device pixels from the picture's top left
 * corner. */
#pragma once

#include "base/memory.h"
#include "base/units.h"

/* sRGB, with straight alpha. */
typedef struct rs_color {
    uint8_t red;
    uint8_t green;
    uint8_t blue;
    uint8_t alpha;
} rs_color;

/* On the screen z is 0, but for what marks a place in the world: there it is how far ahead of the eye that place lies,
 * so that two eyes see the mark at its depth. */
typedef struct rs_point {
    float x;
    float y;
    float z;
} rs_point;

typedef struct rs_box {
    float left;
    float top;
    float right;
    float bottom;
} rs_box;

/* Two images with one stamp have the same pixels, so a renderer uploads them once. */
typedef struct rs_image {
    uint64_t stamp;
    uint32_t width;
    uint32_t height;
    const rs_color *pixels; /* from the top row down */
} rs_image;

typedef struct rs_vertex {
    rs_point at;
    rs_color color;
} rs_vertex;

/* Covers the pixels whose middles it holds. */
typedef struct rs_block {
    rs_box box;
    rs_color color;
} rs_block;

typedef struct rs_line {
    rs_point from;
    rs_point to;
    float width; /* in pixels, in the world too; with equal ends it is a round dot */
    rs_color color;
} rs_line;

/* A lit, opaque box along the world's axes. It costs six triangles. */
typedef struct rs_solid {
    rs_point low;
    rs_point high;
    rs_color color;
} rs_solid;

/* A lit, opaque sphere. It costs two triangles. */
typedef struct rs_ball {
    rs_point at;
    float radius; /* in the world; it is never drawn smaller than a pixel */
    rs_color color;
} rs_ball;

/* A corner of a triangle that shows part of an image. */
typedef struct rs_skin_vertex {
    rs_point at;
    float across; /* the place on the image, from 0 to 1 */
    float down;
    float light; /* multiplies its colour */
    float haze;  /* the share of the background's */
} rs_skin_vertex;

typedef struct rs_font_style {
    float size; /* the em, in pixels */
    bool strong;
} rs_font_style;

/* One line of text. It always faces the viewer and is never hidden. */
typedef struct rs_text {
    const char *text; /* any bytes, read as UTF-8 */
    rs_point anchor;
    float shift_x; /* pixels from the anchor */
    float shift_y;
    float align; /* which part of the text is there: 0 its left end, 1 its right. Its capitals are centred on it. */
    rs_font_style style;
    rs_color color;
} rs_text;

/* How a scene learns the width of a text in pixels from whoever will draw it. */
typedef struct rs_ruler {
    float (*measure)(void *context, const char *text, rs_font_style style);
    void *context;
} rs_ruler;

/* A lit surface over a rectangle of the ground: columns run along x and rows along z. Equal stamps, equal shapes. */
typedef struct rs_height_field {
    uint64_t stamp;
    uint32_t columns;
    uint32_t rows;
    const float *column_at; /* rising, from 0 to 1 */
    const float *row_at;
    const float *heights; /* row after row, from 0 to 1 */
    rs_point origin;
    rs_point size;
    /* What the surface's own colour gives way to, from low on a slope to the top. The first one's alpha says how far.
     */
    rs_color tints[3];
    float contour;   /* the height from one contour line to the next */
    float faintness; /* 1 makes it the background of what stands on it */
} rs_height_field;

typedef enum rs_node_kind {
    RS_NODE_SOLIDS,    /* solids, in the world */
    RS_NODE_BALLS,     /* balls, in the world */
    RS_NODE_SKIN,      /* skin, three by three and seen from both sides, coloured by image, in the world */
    RS_NODE_TRIANGLES, /* vertices, three by three */
    RS_NODE_LINES,     /* lines */
    RS_NODE_TEXTS,     /* texts */
    RS_NODE_IMAGE,     /* image, opaque and stretched over box, in the backing */
    RS_NODE_BLOCKS,    /* blocks, in the backing */
    RS_NODE_FIELD,     /* field, coloured by image, in the world */
} rs_node_kind;

/* Layers are drawn in this order, and a layer's nodes in theirs. */
typedef enum rs_layer {
    RS_LAYER_BACKING, /* images and blocks on the screen, at little cost however large; only without a world */
    RS_LAYER_WORLD,   /* solid things, which seldom change: a renderer keeps their picture */
    RS_LAYER_MARKS,   /* in the world, and faint where it hides them */
    RS_LAYER_SCREEN,  /* flat */
} rs_layer;

typedef struct rs_node {
    const char *name; /* a constant that says what it shows: "arrows" */
    rs_node_kind kind;
    rs_layer layer;
    rs_box clip;   /* on the screen */
    bool unveiled; /* marks that keep their strength where the world hides them */
    RS_ARRAY(rs_vertex) vertices;
    RS_ARRAY(rs_line) lines;
    RS_ARRAY(rs_text) texts;
    RS_ARRAY(rs_block) blocks;
    RS_ARRAY(rs_solid) solids;
    RS_ARRAY(rs_ball) balls;
    RS_ARRAY(rs_skin_vertex) skin;
    rs_image image;
    rs_box box;
    rs_height_field field;
} rs_node;

/* Matrices are in columns, as OpenGL has them. */
typedef struct rs_eye {
    float view[16];
    float projection[16];
    rs_point position;
    float focus; /* how far ahead lies what a stereo screen should show in its own plane */
} rs_eye;

typedef enum rs_side { RS_LEFT, RS_RIGHT, RS_SIDES } rs_side;

/* One of a pair of eyes, near a graph's own. One graph serves both, so they never disagree about a label. */
typedef struct rs_gaze {
    rs_eye eye;
    uint32_t width; /* of its picture */
    uint32_t height;
    rs_side side;
    bool immersed; /* in a headset there is no screen: nothing is clipped, and what has no depth is left out */
} rs_gaze;

typedef struct rs_graph {
    uint32_t width;
    uint32_t height;
    rs_color background;
    rs_eye eye; /* for the layers in the world */
    RS_ARRAY(rs_node) nodes;
} rs_graph;

static inline bool rs_box_holds(rs_box box, float x, float y)
{
    return x >= box.left && x < box.right && y >= box.top && y < box.bottom;
}

static inline bool rs_boxes_meet(rs_box one, rs_box other)
{
    return one.left < other.right && one.right > other.left && one.top < other.bottom && one.bottom > other.top;
}
