/* The mouse and the keyboard at one moment, as plain values. */
#pragma once

#include "base/units.h"

/* A key is the character that it types, or one of these, which lie beyond Unicode. */
enum {
    RS_KEY_ESCAPE = 0x110000,
    RS_KEY_ENTER,
    RS_KEY_BACKSPACE,
    RS_KEY_DELETE,
    RS_KEY_LEFT,
    RS_KEY_RIGHT,
    RS_KEY_UP,
    RS_KEY_DOWN,
    RS_KEY_HOME,
    RS_KEY_END,
    RS_KEY_PAGE_UP,
    RS_KEY_PAGE_DOWN,
    RS_KEY_F3,
    RS_KEY_F11,
    RS_KEY_F12,
    RS_KEY_TAB,

    /* Added to a key. Shift is not added to a typed character, and with Control a letter is in lower case. */
    RS_KEY_SHIFT = 1 << 24,
    RS_KEY_CONTROL = 1 << 25,
};

enum { RS_MOUSE_BUTTONS = 3 };

typedef enum rs_heading {
    RS_HEADING_AHEAD,
    RS_HEADING_LEFT,
    RS_HEADING_BACK,
    RS_HEADING_RIGHT,
    RS_HEADING_DOWN,
    RS_HEADING_UP,
} rs_heading;

/* The key of each. */
#define RS_HEADING_KEYS "wasdqe"

typedef struct rs_controls {
    rs_time clock; /* on rs_clock_now */
    bool inside;   /* the pointer is over the window, or drags from it */
    float x;       /* device pixels from the window's top left corner */
    float y;
    bool buttons[RS_MOUSE_BUTTONS];
    bool modified;     /* Shift or Control is held */
    unsigned steering; /* bit 1 << rs_heading for each key of flight that is held */

    /* What happens at this moment only. */
    float notches; /* of the wheel, away from the user */
    uint32_t key;  /* or 0 */
} rs_controls;

typedef enum rs_cursor { RS_CURSOR_ARROW, RS_CURSOR_HAND, RS_CURSOR_RESIZE, RS_CURSOR_TEXT, RS_CURSORS } rs_cursor;
