/* Estimates the offset and drift between two ranks' clocks from the bounds of their link.
 *
 * Plotted against time, the high rank's lead lies below every bound that goes up to it and above every one that comes
 * down. Only the convex hulls of the two matter, so a corridor has a fixed size. */
#pragma once

#include "trace/store/clocks/testimony.h"

/* No clock is taken to drift by more than this against another. */
#define RS_DRIFT_LIMIT 0.01

enum { RS_HULL_CORNERS = 128 };

/* Relative to the link's first bound. */
typedef struct rs_corner {
    double time;
    double flight;
} rs_corner;

/* The bounds of one direction. */
typedef struct rs_wall {
    uint64_t count;
    size_t corner_count;
    double least_flight;
    double opening_flight; /* the least while the corridor was open */
    double least_blocked;
    rs_corner sum;
    rs_corner corners[RS_HULL_CORNERS];
} rs_wall;

typedef struct rs_corridor {
    rs_bound first;
    uint64_t count;
    uint64_t opening_count; /* of the bounds from the first on that one offset satisfies */
    double span;
    rs_wall walls[2]; /* by `downward` */
} rs_corridor;

/* The whole row is the key, so the best estimates come first. */
typedef struct rs_estimate {
    int64_t one_way;
    rs_time doubt; /* about how wrong it may be */
    int64_t low;
    int64_t high;
    rs_time low_time; /* one moment on both clocks */
    rs_time high_time;
    int64_t drift_ppt; /* of the high rank's clock */
} rs_estimate;

/* A corridor is empty while its count is 0. Bounds come in order. */
void rs_corridor_add(rs_corridor *corridor, const rs_bound *bound);

/* Returns whether the estimate satisfies every bound. `duration` is that of the run. */
bool rs_corridor_estimate(const rs_corridor *corridor, rs_time duration, rs_estimate *estimate);
