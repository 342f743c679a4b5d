/* The what-if panel, which takes the place of the side panels while it is open. */
#pragma once

#include "app/panels/desk.h"
#include "app/panels/ui.h"

void rs_panel_what_if(rs_ui *ui, rs_desk *desk, rs_box box);
