/* What tells a chart's colours and parts apart, in the picture itself. */
#pragma once

#include "scenes/charts/chart.h"

/* Takes a line off the top of the area for a faint text, and for as many of the legend's entries as fit after it if
 * the picture has no legend of its own. Either may be null. The text may be any bytes. */
void rs_plot_key(rs_plot *plot, rs_box *area, const char *text, const rs_legend *legend);

/* For what a chart's `pick` finds, which is none of the listed figures. The title may be any bytes. */
rs_pick rs_pick_of_part(const char *title, rs_color color);

/* Turns the highlight on, or off if it is that already. */
void rs_chart_toggle_highlight(rs_view *view, const char *terms);
