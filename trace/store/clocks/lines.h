/* Gives each rank the offset and drift that lay its clock against the others. */
#pragma once

#include "trace/store/clocks/maps.h"
#include "trace/store/clocks/testimony.h"

/* Joins the ranks by the best estimates between two. The largest group whose clocks agree keeps its times. */
void rs_lines_estimate(const rs_testimony *testimony, rs_clock_line *lines);

/* Raises offsets until nothing is backward, if offsets can do that. Returns whether nothing is. */
bool rs_lines_settle(const rs_testimony *testimony, rs_clock_line *lines);
