/* Choosing the colours of states, functions and groups, on a plate that opens from the legend. It counts as the open
 * menu. */
#pragma once

#include "app/panels/desk.h"
#include "app/panels/ui.h"

/* In a strip cut off the right of the row. */
void rs_paints_show_button(rs_ui *ui, rs_box *row);

/* Call outside any area. */
void rs_paints_show(rs_ui *ui, rs_desk *desk);
