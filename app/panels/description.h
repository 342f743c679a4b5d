/* A thing's title and exact values, in the tooltip and in the selection panel. */
#pragma once

#include "app/panels/ui.h"

/* Into a strip cut off the top of the box. */
void rs_description_write(rs_ui *ui, rs_box *box, const rs_description *description);

/* On a plate beside the pointer, whole within the window. It is an area of its own. */
void rs_description_float(rs_ui *ui, const rs_description *description);
