/* The analyst's part of a stop: the filter, the highlight, the order of the ranks, the ruler and the charts. */
#pragma once

#include "scenes/tour/spelling.h"

/* The view is as rs_ground_view gave it. With no source in the ground, this only checks. */
bool rs_analysis_read(rs_view *view, const rs_stanza *section, const rs_tour_ground *ground, rs_error *error);
void rs_analysis_spell(rs_spelling *spelling, const rs_view *view, const rs_view *first);
