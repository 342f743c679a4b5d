/* What stands left of the timeline's rank labels: brackets around nodes or clusters, or the values that the ranks are
 * sorted by; the pins; and the corner above them, in which the window offers the order. */
#pragma once

#include "scenes/timeline/timeline.h"

void rs_gutter_draw(const rs_timeline *timeline, const rs_shot *shot);

/* Writes a metric's value beside a row that has a label. */
void rs_gutter_write_value(const rs_layout *layout, const rs_shot *shot, uint32_t position);

rs_box rs_gutter_corner(const void *state);

/* These give false or null where the gutter has nothing of its own. */
bool rs_gutter_pick(const rs_timeline *timeline, float x, float y, rs_pick *pick);
const char *rs_gutter_hint(const rs_timeline *timeline, float x, float y);
bool rs_gutter_click(const rs_timeline *timeline, rs_view *view, const rs_input *click);
