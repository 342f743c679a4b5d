/* What a scene implements, and what it is given. Only scenes/ includes this. */
#pragma once

#include "scenes/blame.h"
#include "scenes/canvas.h"
#include "scenes/scene.h"

/* Everything that goes into one picture. */
typedef struct rs_shot {
    rs_canvas *canvas;
    const rs_stage_parameters *trace;
    const rs_view *view;
    const rs_frame *frame;
    rs_blame blame;
    const rs_input *drag; /* the last input of a drag that is under way in a flat scene, or null */
} rs_shot;

/* A scene's state starts as zeros and lasts as long as the stage. It keeps caches, and all that the methods other than
 * `build` need to know of the last picture: answers do not outlive their frame. */
struct rs_scene_methods {
    size_t state_size;
    void (*build)(void *state, const rs_shot *shot, rs_box area);
    void (*release)(void *state);
    rs_pick (*pick)(const void *state, float x, float y);
    const char *(*hint)(const void *state, float x, float y);
    /* False leaves a click to the stage, which selects, and on a double click also calls `frame`. */
    bool (*input)(const void *state, rs_view *view, const rs_input *input);
    /* Brings the selection, which takes up `window`, into plain sight. */
    void (*frame)(const void *state, rs_view *view, rs_window window);
    /* Lists what it shows. It is also called before the first picture. */
    void (*legend)(const void *state, const rs_view *view, rs_legend *legend);
    /* May be null. Where a click should offer the orders of the ranks. */
    rs_box (*corner)(const void *state);
};

/* Adds the states, their mix, and the mark of an abnormal visit. */
void rs_legend_add_states(rs_legend *legend, const rs_view *view);

/* Adds an entry that is no state. The name may be any bytes. */
void rs_legend_add(rs_legend *legend, rs_legend_shape shape, const char *name, const char *meaning, rs_color one,
                   rs_color other);

/* Adds the entry that switches an overlay off and on. */
void rs_legend_add_overlay(rs_legend *legend, const rs_view *view, rs_overlay overlay, rs_legend_shape shape,
                           const char *meaning, rs_color color);

/* The triangles that the picture can afford. A line, a ball and a letter are two, and a solid six. */
uint32_t rs_shot_triangles(const rs_shot *shot);

/* The zoom of one notch of the wheel. */
#define RS_NOTCH_FACTOR 1.3
