/* The marks on abnormal visits. Every scene and panel shows the same ones, in the same order. */
#pragma once

#include "scenes/scene.h"

struct rs_canvas;

enum { RS_PIN_LIMIT = 16 };

typedef struct rs_pin {
    rs_pick pick; /* its time is the middle of the visit's visible part */
    float radius; /* larger for a worse one */
    bool placed;  /* a scene sets these three */
    bool veiled;  /* it is behind something, and drawn faint */
    rs_point at;
} rs_pin;

typedef struct rs_pins {
    size_t count;
    bool more;                  /* lesser ones were left out */
    bool nameless;              /* the worst gets no tag */
    rs_pin items[RS_PIN_LIMIT]; /* the most abnormal first */
} rs_pins;

/* Those of the view's window and ranks. False while an earlier answer stands in, or there is none. */
bool rs_pins_ask(rs_pins *pins, const rs_stage_parameters *trace, const rs_view *view, float scale);

/* Draws those that are placed, and names one that is far worse than all others, clear of the boxes that are `taken`.
 * Returns that tag's box, or an empty one. */
rs_box rs_pins_draw(const rs_pins *pins, struct rs_canvas *canvas, rs_box clip, const rs_box *taken,
                    size_t taken_count);

/* Faint if the pin is veiled. */
rs_color rs_pin_color(const rs_pin *pin, rs_color color);

/* Null if none is near. */
const rs_pin *rs_pins_at(const rs_pins *pins, float x, float y);

/* With a rim in the background's colour, so that it shows on any state. */
void rs_draw_diamond(struct rs_canvas *canvas, rs_point middle, float radius, rs_color color);
