/* The lobby's pages, and what they share. */
#pragma once

#include "app/lobby/lobby.h"
#include "app/panels/button.h"
#include "app/panels/lettering.h"

/* The start screen's keys depend on how much of it fits. */
void rs_start_show(rs_ui *ui, rs_lobby *lobby, uint32_t key);

/* True if the key is used up; otherwise it is for the text field. */
bool rs_dialog_press(rs_lobby *lobby, uint32_t key);
void rs_dialog_show(rs_ui *ui, rs_lobby *lobby);

/* An ornament: ranks over time as a landscape, with the ridge of a slow one. */
void rs_ridges_draw(rs_ui *ui, rs_box box);

/* The height that the trouble takes at this width, which is 0 if there is none. */
float rs_lobby_trouble_height(rs_ui *ui, const rs_lobby *lobby, float width);
void rs_lobby_show_trouble(rs_ui *ui, const rs_lobby *lobby, rs_box box);

/* The end of a path is what tells it from others, so the start gives way. */
void rs_lobby_write_path(rs_ui *ui, rs_pen pen, rs_box box, const char *path);
