/* Each visible rank's metrics through the visible window, and the axes that hold them all.
 *
 * The window is cut into steps of whole iterations. A knot is the mean over a few steps in a row, so a rank that is
 * moved from knot to knot glides, whatever happens within an iteration. */
#pragma once

#include <cglm/struct.h>

#include "scenes/methods.h"

typedef struct rs_courses {
    uint64_t stamp; /* 0 until there is one */
    rs_positions positions;
    rs_window window; /* the visible one, less a rest that fills no step */
    rs_time period;   /* of the run's main loop; 0 if nothing repeats */
    uint32_t knots;   /* knot number `knots` is the mean over the whole window */
    uint32_t steps_a_knot;
    bool measured[RS_CHANNEL_COUNT];
    bool bound[RS_CHANNEL_COUNT];
    rs_metric_scale scales[RS_CHANNEL_COUNT];
    RS_ARRAY(float) values[RS_CHANNEL_COUNT]; /* knot after knot, each with all ranks; NAN where there is none */
    bool highlights;
    RS_ARRAY(bool) dimmed; /* for each rank: nothing that it does in the window passes the highlight */
} rs_courses;

/* The channels along x, upward and along z. */
extern const rs_channel rs_courses_axes[3];

/* Follows the view. The last courses stay until all answers for the next are there. */
void rs_courses_ask(rs_courses *courses, const rs_shot *shot);
void rs_courses_release(rs_courses *courses);

rs_window rs_courses_knot_window(const rs_courses *courses, uint32_t knot);

/* The knot at that time, with a fraction between two. */
float rs_courses_moment(const rs_courses *courses, rs_time time);

/* `index` counts from the first visible rank. */
float rs_courses_value(const rs_courses *courses, rs_channel channel, uint32_t index, float moment);

/* From 0 to 1 along each axis. A missing value counts as an axis's low end. */
vec3s rs_courses_place(const rs_courses *courses, uint32_t index, float moment);
