/* The benchmark's path through a trace: from the whole of it down to single calls, along, and back out.
 *
 * It is the same for every trace in relative terms. Its legs end in stops, which lie at every zoom of time and of
 * ranks, and at the extremes: a moment of all ranks, and the whole time of a few. */
#pragma once

#include "scenes/view.h"
#include "trace/summary.h"

enum { RS_COURSE_LEGS = 24, RS_COURSE_STEPS_A_LEG = 6 };

/* The factors from the whole view to the closest one. */
typedef struct rs_course {
    double time_zoom;
    double rank_zoom;
} rs_course;

/* For a view that shows all of its bounds. */
rs_course rs_course_of(const rs_view *view, const rs_summary *summary);

/* Moves the view on by one frame of that leg. */
void rs_course_step(const rs_course *course, size_t leg, rs_view *view);
