/* What surrounds the charts in the window: their headings, the menu that opens them, and the splitter. */
#pragma once

#include "app/panels/layout.h"
#include "app/panels/ui.h"

void rs_panel_dock(rs_ui *ui, rs_desk *desk, const rs_window_layout *layout);

/* In the top bar: the button, cut off the right of the row, and then outside that area its menu. */
void rs_dock_show_button(rs_ui *ui, rs_desk *desk, rs_box *row);
void rs_dock_show_menu(rs_ui *ui, rs_desk *desk);

/* Actions. */
void rs_dock_open_menu(rs_desk *desk, double unused);
void rs_dock_copy_pointed(rs_desk *desk, double unused);

/* Call when the panes have been built. */
void rs_dock_advance_copy(rs_desk *desk);
