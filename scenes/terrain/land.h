/* The terrain's shape: a grid's values, smoothed over time and widened across ranks into ridges.
 *
 * A place on the land is `along` the time and `across` the ranks, both from 0 to 1. It is a plain value. */
#pragma once

#include "scenes/blame.h"

enum {
    RS_LAND_COLUMNS = 240, /* quads */
    RS_LAND_LINES = 192,
    RS_LAND_SAMPLES = RS_LAND_COLUMNS + 1,
    RS_LAND_ROW_LIMIT = 513, /* of its query */
};

/* Of the highest ground at each time. */
typedef struct rs_crest {
    float highest;
    float lasting; /* it is this high for a good part of the window */
} rs_crest;

typedef struct rs_land {
    rs_query query;        /* of waiting caused if it is a grid's, and else of a metric */
    rs_metric_scale scale; /* from the ground to the full height */
    uint32_t period;       /* the columns after which the values repeat; 1 if they do not */
    float spread;          /* the standard deviation of the smoothing, as a share of the window */
    float knee;            /* above this value the scale is logarithmic; 0 if it is even throughout */
    rs_crest crest;
    rs_crest stall; /* of the waiting that neighbouring ranks suffer beyond the rest, in ranks */
    float quiet;    /* an amount of that which is unremarkable */
    /* For each of the query's rows: its smoothed value, which may be NAN, and its rank that causes the most waiting. */
    float levels[RS_LAND_ROW_LIMIT][RS_LAND_SAMPLES];
    uint32_t culprits[RS_LAND_ROW_LIMIT][RS_LAND_SAMPLES];
    float heights[RS_LAND_LINES + 1][RS_LAND_SAMPLES];
} rs_land;

/* `land` is zero. `values` has one for each cell: the answer's own, or its waiting caused. */
void rs_land_shape(rs_land *land, const rs_answer *answer, const float *values);

/* Ends the scale of waiting caused so that a healthy run is low. `serious` is as in rs_blame. */
void rs_land_set_scale(rs_land *land, float serious);

/* These two are shares of the full height. */
float rs_land_share(const rs_land *land, double value);
float rs_land_height(const rs_land *land, float along, float across);

/* The smoothed value of the row that holds a position; NAN if there is none. */
float rs_land_level(const rs_land *land, float along, uint32_t position);

/* The position whose ridge is at the place, or on low ground the one that lies there. */
uint32_t rs_land_position(const rs_land *land, float along, float across);

/* The position that lies there. */
uint32_t rs_land_lane(const rs_land *land, float across);

/* Where the ridge of a position that the land holds is high, by preference near the middle of the window. */
float rs_land_summit(const rs_land *land, uint32_t position);

/* The middle of a position. Outside 0 to 1 if the land does not hold it. */
float rs_land_across(const rs_land *land, uint32_t position);
float rs_land_along(const rs_land *land, rs_time time);
rs_time rs_land_time(const rs_land *land, float along);
