/* The timeline's tools: what a drag does there. */
#pragma once

#include "app/panels/desk.h"
#include "app/panels/ui.h"

/* Takes up the rs_tool, or puts it down if it is in hand. The ruler takes its measurement with it. */
void rs_desk_toggle_tool(rs_desk *desk, double tool);

/* Their buttons and the critical path's, in a strip cut off the right of the row, if a timeline is shown. */
void rs_tools_show(rs_ui *ui, rs_desk *desk, rs_box *row);
