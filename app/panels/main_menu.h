/* The menu under the logo: opening, comparing, and taking the view elsewhere. */
#pragma once

#include "app/panels/desk.h"

void rs_main_menu_show_button(rs_ui *ui, rs_box box);

/* Call outside any area. */
void rs_main_menu_show(rs_ui *ui, rs_desk *desk);
