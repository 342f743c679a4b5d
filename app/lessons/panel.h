/* The lesson's page, in place of the side panels. */
#pragma once

#include "app/panels/layout.h"

/* Returns whether it took the key. */
bool rs_lesson_press(rs_desk *desk, uint32_t key);

void rs_panel_lesson(rs_ui *ui, rs_desk *desk, const rs_window_layout *layout);
