/* The sections of the side panel. Each takes a strip off the top of a column. */
#pragma once

#include "app/panels/desk.h"
#include "app/panels/lettering.h"

void rs_section_caveat(rs_ui *ui, const rs_desk *desk, rs_box *column);
void rs_section_search(rs_ui *ui, rs_desk *desk, rs_box *column);
void rs_section_selection(rs_ui *ui, rs_desk *desk, rs_box *column);
void rs_section_findings(rs_ui *ui, rs_desk *desk, rs_box *column);
void rs_section_efficiency(rs_ui *ui, rs_desk *desk, rs_box *column);
void rs_section_culprits(rs_ui *ui, rs_desk *desk, rs_box *column);
void rs_section_abnormal(rs_ui *ui, rs_desk *desk, rs_box *column);

/* It lists as many regions as fit above the column's bottom, and a few at least. */
void rs_section_profile(rs_ui *ui, rs_desk *desk, rs_box *column);

float rs_section_legend_height(rs_ui *ui, const rs_desk *desk, rs_box column);
void rs_section_legend(rs_ui *ui, rs_desk *desk, rs_box *column);

/* The legend as an area, in a strip cut off the bottom. */
void rs_panel_legend(rs_ui *ui, rs_desk *desk, rs_box *side);

#define RS_SECTION_HEADING 36.0F

/* Returns the part of its line that the title leaves free. */
rs_box rs_section_heading(rs_ui *ui, rs_box *column, const char *title);

/* A faint sentence. */
void rs_section_remark(rs_ui *ui, rs_box *column, const char *text);

/* In one line. Where the words have no room, a sign stands for them. */
void rs_section_write_caveat(rs_ui *ui, rs_box row, const char *caveat);

/* What goes on below the box fades out instead of being cut. */
void rs_section_fade_bottom(rs_ui *ui, rs_box box);

typedef enum rs_wish { RS_WISH_NOTHING, RS_WISH_SHOW, RS_WISH_HEAR } rs_wish;

/* The buttons Show and Hear, cut off the right of the row. `name` is a constant. */
rs_wish rs_section_wish(rs_ui *ui, rs_box *row, const char *name, size_t number);

/* The examined window, as far as the first run goes. A section that asks about it is not shown while it is empty. */
rs_window rs_section_time(const rs_desk *desk);

/* The slot's newest answer to a query about that time and the chosen ranks. If that is not yet about the
 * visible window, the line of the heading says so. Null if there is none. */
const rs_answer *rs_section_ask(rs_ui *ui, rs_desk *desk, const char *slot, rs_query query, rs_box *heading);
