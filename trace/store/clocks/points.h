/* The points of the maps: what the lines leave backward is repaired by shifting them, as by a controlled logical clock.
 */
#pragma once

#include "trace/store/clocks/maps.h"
#include "trace/store/clocks/testimony.h"

/* Lists each rank's points in order, with no shift yet. The maps have their lines. */
void rs_points_list(const rs_testimony *testimony, rs_clock_maps *maps);

/* Visits the points in causal order, and shifts each as far as what it depends on needs. A shift then fades. */
void rs_points_sweep(rs_testimony *testimony, rs_clock_maps *maps);

/* Spreads each rise of the shift over the time before it, as far as the sends in that time allow. */
void rs_points_smooth(const rs_testimony *testimony, rs_clock_maps *maps);
