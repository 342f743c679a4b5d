/* The benchmark's path through a trace: from the whole of it down to single calls, along, and back out.
 *
 * It is the same for every trace in relative terms. Its legs end in stops, which lie at every zoom of time and of
 * ranks, and at the extremes: a moment of all ranks, and the whole time of a few. In a spatial scene the camera
 * orbits all the while, and further legs play, follow the playhead and fly. */
#pragma once

#include "scenes/scene.h"
#include "trace/summary.h"

enum { RS_COURSE_STEPS_A_LEG = 6 };

typedef struct rs_course {
    double time_zoom; /* the factors from the whole view to the closest one */
    double rank_zoom;
    size_t leg_count;
} rs_course;

/* For a view that shows all of its bounds. */
rs_course rs_course_of(const rs_view *view, const rs_summary *summary);

/* Moves the view on by one frame of that leg, and leaves it playing if the leg plays. `stage` shows the view. */
void rs_course_step(const rs_course *course, size_t leg, rs_stage *stage, rs_view *view);
