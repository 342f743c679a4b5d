/* The panels of the window. Each draws itself into a box and changes the desk as the user works it; none waits for
 * the trace. */
#pragma once

#include "app/panels/desk.h"
#include "app/panels/layout.h"
#include "app/panels/ui.h"

/* One pass through all of them, with the moment's key. The scenes themselves are not drawn here. */
void rs_panels_pass(rs_ui *ui, rs_desk *desk, rs_screen screen, rs_controls controls);

/* Instead of them, while a trace is being opened. */
void rs_panel_opening(rs_ui *ui, const char *name, const rs_progress *progress);

/* Each of these is an area. */
void rs_panel_top_bar(rs_ui *ui, rs_desk *desk, rs_box box);
void rs_panel_overview(rs_ui *ui, rs_desk *desk, rs_box box);
void rs_panel_toolbar(rs_ui *ui, rs_desk *desk, rs_box box);
void rs_panel_pane(rs_ui *ui, rs_desk *desk, size_t pane, rs_box box);
void rs_panel_run_headings(rs_ui *ui, rs_desk *desk, const rs_box boxes[RS_RUNS]);
void rs_panel_side(rs_ui *ui, rs_desk *desk, rs_box box);
void rs_panel_bottom_bar(rs_ui *ui, rs_desk *desk, rs_box box);
void rs_panel_help(rs_ui *ui, rs_desk *desk);
