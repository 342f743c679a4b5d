/* What the window shows of following a recording. */
#pragma once

#include "app/panels/desk.h"
#include "app/panels/ui.h"

/* The button that leads to the edge, or what has become of the run, cut off the left of the row. Nothing unless a
 * recording is followed. */
void rs_live_control_show(rs_ui *ui, rs_live *live, rs_box *row);

/* In place of all panels, until there is something to show. `reason` may be any bytes. */
void rs_panel_awaiting(rs_ui *ui, const char *name, const char *reason);
