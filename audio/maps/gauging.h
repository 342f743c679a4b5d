/* Measures a map's gauges, block by block. */
#pragma once

#include "audio/maps/supply.h"

/* Start with the zero value. */
typedef struct rs_gauging {
    double each[RS_GAUGE_LIMIT][RS_SOLOIST_LIMIT]; /* the values of those that keep ranks apart */
    bool beyond[RS_GAUGE_LIMIT];                   /* the threshold */
    double tally[RS_GAUGE_LIMIT];                  /* since the last stroke */
} rs_gauging;

/* Fills the measures from RS_HEARD_METRIC_COUNT on; those before must be this block's. False if a metric's data have
 * not arrived, and its measure then stays as it is. Where the trace gives a metric no value, that is NAN. */
bool rs_gauging_measure(rs_gauging *gauging, const rs_sound_map *map, const bool used[RS_MEASURE_LIMIT],
                        const rs_excerpt *excerpt, const rs_passage *passage,
                        rs_sound_value measures[RS_MEASURE_LIMIT]);
