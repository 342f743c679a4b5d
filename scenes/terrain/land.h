/* The terrain's shape: waiting caused, smoothed over time and widened across ranks into ridges.
 *
 * A place on the land is `along` the time and `across` the ranks, both from 0 to 1. The zero value is empty. */
#pragma once

#include "scenes/blame.h"

typedef struct rs_land_mesh {
    uint32_t columns;
    uint32_t rows;
    float *column_at;
    float *row_at;
    float *heights; /* shares of the land's `top` */
} rs_land_mesh;

typedef struct rs_land {
    uint64_t serial; /* of the answer that it is made from */
    rs_query query;
    uint32_t period; /* the columns after which the waiting repeats; 1 if it does not */
    float spread;    /* the standard deviation of the smoothing, as a share of the window */
    float top;       /* the waiting caused at full height, in ranks */
    float step;      /* between round heights */
    /* For each of the query's rows, as many as the fine mesh has columns: its worst rank, and what that causes. */
    float *caused;
    uint32_t *culprits;
    rs_land_mesh fine;
    rs_land_mesh coarse;
} rs_land;

/* Does nothing if it is made from that answer already. No scale is lower than `serious`. */
void rs_land_shape(rs_land *land, const rs_answer *answer, float serious);
void rs_land_release(rs_land *land);

/* From 0 to 1. */
float rs_land_height(const rs_land *land, float along, float across);

/* The rank whose ridge is at the place, or on low ground the one that lies there. */
uint32_t rs_land_rank(const rs_land *land, float along, float across);

/* Where the ridge of a position that the land holds is high, by preference near the middle of the window. */
float rs_land_summit(const rs_land *land, uint32_t position);

/* The middle of a position. Outside 0 to 1 if the land does not hold it. */
float rs_land_across(const rs_land *land, uint32_t position);
float rs_land_along(const rs_land *land, rs_time time);
rs_time rs_land_time(const rs_land *land, float along);
