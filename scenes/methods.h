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
    /* Adds what it shows besides the states. */
    void (*legend)(const rs_palette *palette, rs_legend *legend);
    rs_soundscape (*soundscape)(const void *state); /* only in a spatial scene */
};

/* The zoom of one notch of the wheel. */
#define RS_NOTCH_FACTOR 1.3
