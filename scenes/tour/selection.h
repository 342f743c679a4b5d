/* A stop's selection. `select` names a rank or what it does at a time, and means something on any trace. Whatever else
 * can be picked also gets `picked`, which holds its figures and counts only on the trace that it was written from. */
#pragma once

#include "scenes/tour/spelling.h"

/* The view has its window. With no source in the ground, this only checks. */
bool rs_selection_read(rs_view *view, const rs_stanza *section, const rs_tour_ground *ground, rs_error *error);

/* Takes the value of `picked`. Only this program writes that, so one that does not fit is passed over. */
void rs_selection_refine(rs_pick *selection, const char *text, const rs_tour_ground *ground);

/* A part of a chart is not kept. */
void rs_selection_spell(rs_spelling *spelling, const rs_view *view, const rs_tour_ground *ground);

/* To the nanosecond, in the unit that fits: "1.204005s". */
rs_label rs_label_moment(rs_time time);
