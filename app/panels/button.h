/* The one button: an icon, a text or both. */
#pragma once

#include "app/panels/icons.h"

typedef enum rs_button_look {
    RS_BUTTON_QUIET,  /* no ground until the pointer is over it */
    RS_BUTTON_RAISED, /* small, on a ground of its own */
    RS_BUTTON_ON,     /* a switch that is on, or the chosen tab */
    RS_BUTTON_MAIN,
    RS_BUTTON_DISABLED,
} rs_button_look;

typedef struct rs_button {
    const char *name; /* a constant which, with the number, tells it from the others of its area */
    size_t number;
    rs_icon icon;
    const char *text;
    rs_button_look look;
    const char *tip;
    const char *key; /* that does the same, for the tooltip */
    bool small;      /* as a raised one always is */
} rs_button;

#define RS_BETWEEN_BUTTONS 3.0F

float rs_button_width(rs_ui *ui, const rs_button *button);

/* These show it in a strip cut off one side of the row, and are true if it was clicked. */
bool rs_button_left(rs_ui *ui, rs_box *row, const rs_button *button);
bool rs_button_right(rs_ui *ui, rs_box *row, const rs_button *button);
