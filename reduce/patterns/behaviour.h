/* Each rank's behaviour as a point: its time in the main regions, its waiting and its traffic. */
#pragma once

#include "reduce/module.h"
#include "reduce/patterns/groups.h"

/* A point's features. The regions are those in which the ranks' times differ most. */
enum {
    RS_FEATURE_WAITING,
    RS_FEATURE_MESSAGES,
    RS_FEATURE_BYTES,
    RS_FEATURE_FIRST_REGION,
    RS_FEATURE_REGIONS = RS_FEATURE_LIMIT - RS_FEATURE_FIRST_REGION,
};

typedef struct rs_behaviour {
    rs_point *points;                     /* for each chosen rank */
    double units[RS_FEATURE_LIMIT];       /* a feature times its unit is nanoseconds, messages or bytes */
    uint32_t regions[RS_FEATURE_REGIONS]; /* RS_NONE where there are fewer */
} rs_behaviour;

/* Times are shares of the longest time of any rank. Reads the digests of the states twice, and the messages once. The
 * caller frees the points, also on failure. */
bool rs_behaviour_measure(const rs_reduction *job, rs_behaviour *behaviour, rs_error *error);
