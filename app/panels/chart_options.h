/* The menu of a chart's options that list their words. */
#pragma once

#include "app/panels/desk.h"
#include "app/panels/ui.h"

/* The button, cut off the right of the row if the chart has such options, and then outside its area the menu. */
void rs_chart_options_show_button(rs_ui *ui, rs_desk *desk, const rs_scene *chart, rs_box *row);
void rs_chart_options_show_menu(rs_ui *ui, rs_desk *desk, const rs_scene *chart);
