/* A chip says one way in which the view leaves something out or reorders it, and a click on it takes that back. */
#pragma once

#include "app/panels/button.h"
#include "app/panels/desk.h"

/* What a click takes back. */
enum {
    RS_CHIP_TERM = 1,
    RS_CHIP_FILTER = 2,
    RS_CHIP_HIGHLIGHT = 4,
    RS_CHIP_LISTED = 8, /* the ranks that the command line left out */
    RS_CHIP_HIDDEN = 16,
    RS_CHIP_ORDER = 32,
    RS_CHIP_PINS = 64,
};

typedef struct rs_chip {
    unsigned clears; /* RS_CHIP_ flags */
    size_t term;     /* where it begins in the filter */
    rs_label label;
    const char *tip;
} rs_chip;

rs_chip rs_chip_of_term(const char *filter, const char *term);
float rs_chip_width(rs_ui *ui, const rs_chip *chip);

/* `place` is rs_button_left or rs_button_right. True if it was clicked, and so has changed the view. */
bool rs_chip_show(rs_ui *ui, rs_desk *desk, const rs_chip *chip, bool (*place)(rs_ui *, rs_box *, const rs_button *),
                  rs_box *row);

/* All of the view's, cut off the right of the row. They merge until they fit into `room`. */
void rs_chips_show(rs_ui *ui, rs_desk *desk, rs_box *row, float room);
