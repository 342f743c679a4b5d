/* The pipeline's editor: a form for the chosen node, which stands in place of the side panels. */
#pragma once

#include "app/panels/desk.h"
#include "app/panels/ui.h"

/* Call in every pass, after the panes. A click on a node opens the form. True if the form is shown. */
bool rs_flow_form_advance(rs_desk *desk);

/* The button that opens it, cut off the right of the row, if the chart is the pipeline. */
void rs_flow_form_show_button(rs_ui *ui, rs_desk *desk, const rs_scene *chart, rs_box *row);

void rs_panel_flow_form(rs_ui *ui, rs_desk *desk, rs_box box);

bool rs_flow_form_typing(const rs_desk *desk);

/* While it is typing. True if the key is used up; otherwise it is for the text field. */
bool rs_flow_form_press(rs_desk *desk, uint32_t key);
