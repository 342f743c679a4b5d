/* A stop's selection. `select` names a rank or what it does at a time, and means something on any trace. Whatever else
 * can be picked also gets `picked`, which holds its figures and counts only on the trace that it was written from. */
#pragma once

#include "scenes/tour/file.h"

/* The view has its window. With no source in the ground, this only checks. */
bool rs_selection_read(rs_view *view, const rs_stanza *section, const rs_tour_ground *ground, rs_error *error);
void rs_selection_write(FILE *stream, const rs_view *view, const rs_tour_ground *ground);

/* Reads a time of the ground's trace. `init` and `finalize` are its ends if it has no such calls. */
bool rs_ground_time(const rs_tour_ground *ground, const char *text, rs_time *time);

/* To the nanosecond, in the unit that fits: "1.204005s". */
rs_label rs_label_moment(rs_time time);
