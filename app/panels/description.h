/* A thing's title and exact values, in the tooltip. */
#pragma once

#include "app/panels/ui.h"

/* On a plate beside the pointer, whole within the window. It is an area of its own. */
void rs_description_float(rs_ui *ui, const rs_description *description);
