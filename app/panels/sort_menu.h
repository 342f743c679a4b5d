/* The menu of the ranks' orders, and pinning by key. */
#pragma once

#include "app/panels/desk.h"
#include "app/panels/ui.h"

void rs_sort_menu_open(rs_desk *desk, double unused);
void rs_desk_pin_selection(rs_desk *desk, double unused);

/* The button over the heading of a scene's rank labels. Call in the pane's area, before the scene takes the mouse. */
void rs_sort_menu_show_corner(rs_ui *ui, rs_desk *desk, size_t pane, rs_box box);

/* Call outside any area. Unless a corner was clicked, it drops from `anchor`. */
void rs_sort_menu_show(rs_ui *ui, rs_desk *desk, rs_box anchor);
