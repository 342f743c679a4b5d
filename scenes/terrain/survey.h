/* What the terrain keeps of a grid's or a metric's answer. A worker makes it, so its size costs a frame nothing. */
#pragma once

#include "scenes/methods.h"
#include "scenes/terrain/land.h"

typedef struct rs_survey {
    uint64_t serial;
    rs_land land;
    const float *values; /* of the cells: the metric, or the waiting caused */
    rs_image cover;      /* the colours of the states, or of the metric */
    rs_metric_scale color_scale;
} rs_survey;

/* Of the visible window and ranks, by what is bound to the channel. It may be an earlier one, is null if there is none
 * yet, and is valid until the asker's next frame. */
const rs_survey *rs_survey_ask(const rs_shot *shot, rs_channel channel);

/* The mean of a position's row during a stretch of time; NAN if it has no value there. */
float rs_survey_mean(const rs_survey *survey, uint32_t position, rs_window time);
