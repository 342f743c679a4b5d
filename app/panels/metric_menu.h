/* The menu in which the desk's chooser is worked. */
#pragma once

#include "app/panels/desk.h"
#include "app/panels/ui.h"

/* True if the key is used up; otherwise it is for the menu's text field. */
bool rs_metric_menu_press(rs_desk *desk, uint32_t key);

/* An area that drops from the button, and stays left of `right`. */
void rs_metric_menu_show(rs_ui *ui, rs_desk *desk, rs_box button, float right);

/* The framed text field of such a menu, with a prompt while it is empty. True if the text changed. */
bool rs_menu_field(rs_ui *ui, const char *name, rs_box field, const char *prompt, char *text, size_t size);
