/* What gives each rank's column its height and colour.
 *
 * The visible time is cut into steps of whole iterations. In each, a rank's excess is how much more it computes than
 * the median rank, as a share of that rank's usual load. At the playhead the two nearest steps are mixed; without one,
 * all are. */
#pragma once

#include "scenes/methods.h"

enum { RS_LOAD_STEPS = 96 };

typedef struct rs_load {
    float value;  /* the excess, or the metric that is bound to height */
    float height; /* from 0 to 1 */
    rs_color color;
    float color_value; /* of the metric that is bound to colour */
} rs_load;

/* A step in which a rank stands out. */
typedef struct rs_episode {
    uint32_t rank;
    rs_window time;
    rs_load load;
    bool waits; /* by its waiting; `load` then holds the share of time that it waits more than the median rank */
} rs_episode;

typedef struct rs_loads {
    uint64_t stamp; /* differs whenever `now` does */
    const rs_rank_set *ranks;
    rs_positions positions;
    rs_load *now;              /* for each position; null until there is an answer */
    RS_ARRAY(uint32_t) raised; /* the ranks whose height is worth a column of its own */
    uint32_t heaviest;         /* the rank whose excess over all steps is notable and the largest, or RS_NONE */
    rs_window time;            /* that `now` is the mean of */
    bool at_playhead;
    bool of_excess; /* no metric gives the heights */
    float typical;  /* the share of that time in which the median rank computes */
    rs_metric_scale heights;
    rs_metric_scale colors;        /* without a title unless a metric gives them */
    RS_ARRAY(rs_episode) episodes; /* the most striking first; only while time is stacked */
    uint64_t episodes_stamp;
} rs_loads;

/* `iteration` is the length of one, or 0. */
void rs_loads_ask(rs_loads *loads, const rs_shot *shot, rs_time iteration);
void rs_loads_release(rs_loads *loads);

/* Null for a rank that is not shown, and for RS_NONE. */
const rs_load *rs_loads_of(const rs_loads *loads, uint32_t rank);

/* "+50%", or the metric's value with its unit. */
rs_label rs_loads_label(const rs_loads *loads, float value);
