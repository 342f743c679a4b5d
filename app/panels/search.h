/* The search: a part of a region's name leads to its longest call, and a number to that rank. */
#pragma once

#include "app/panels/desk.h"
#include "app/panels/ui.h"

/* Of a closed field that holds only its icon. */
#define RS_SEARCH_ICON_WIDTH 32.0F

/* For an open search. False if the key is one for editing the text. */
bool rs_search_press(rs_desk *desk, uint32_t key);

/* Within the present area. */
void rs_search_show_field(rs_ui *ui, rs_desk *desk, rs_box field);

/* An area below the field. */
void rs_search_show_matches(rs_ui *ui, rs_desk *desk, rs_box field);
