/* The panel in which the desk's filter form is worked. What is ticked in it holds at once. */
#pragma once

#include "app/panels/desk.h"
#include "app/panels/ui.h"

void rs_filter_panel_toggle(rs_desk *desk, double unused);

/* True if the key is used up; otherwise it is for the panel's text field. */
bool rs_filter_panel_press(rs_desk *desk, uint32_t key);

/* An area below the button, at the window's right, where it hides least of the scene. */
void rs_filter_panel_show(rs_ui *ui, rs_desk *desk, rs_box button);
