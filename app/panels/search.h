/* The search: a field in the top bar, the list of what its text may mean, and a section of the side panel that goes
 * through the matches of the one that was chosen. */
#pragma once

#include "app/panels/desk.h"
#include "app/panels/ui.h"

/* Of a closed field that holds only its icon. */
#define RS_SEARCH_ICON_WIDTH 32.0F

/* For an open search. False if the key is one for editing the text. */
bool rs_search_press(rs_desk *desk, uint32_t key);

/* Keeps an active search's hit up to date, and ends a search that has none. False until the hit is known. */
bool rs_search_settle(rs_desk *desk);

/* A sentence if the search went around an end to reach the match, and else empty. */
const char *rs_search_wrap_words(const rs_match *match);

/* Within the present area. */
void rs_search_show_field(rs_ui *ui, rs_desk *desk, rs_box field);

/* An area below the field. */
void rs_search_show_matches(rs_ui *ui, rs_desk *desk, rs_box field);
