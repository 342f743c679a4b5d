/* The way from one view of a trace to another. */
#pragma once

#include "scenes/view.h"

/* True if the two show different things, so that one must fade into the other. */
bool rs_travel_cuts(const rs_view *from, const rs_view *to);

/* Longer for a longer way, within limits. */
double rs_travel_seconds(const rs_view *from, const rs_view *to);

/* The view when `share` of the time is gone. It starts and ends gently, and nothing plays. Windows change by equal
 * factors in equal times, and widen on the way between far places. What cannot change gradually does so halfway. */
rs_view rs_travel_at(const rs_view *from, const rs_view *to, double share);

/* From 0 to 1 as `share` goes from 0 to 1, with no speed at either end. */
double rs_eased(double share);
