/* Sorts points into groups that are alike, and chooses how many. It is deterministic, and linear in the points.
 *
 * It splits a group along the feature with the widest gap between its members, for as long as there is a gap worth the
 * name. So one point far from the rest is a group of its own, and a cloud without gaps stays whole unless it is wide.
 */
#pragma once

#include "base/units.h"

enum { RS_GROUP_LIMIT = 12, RS_FEATURE_LIMIT = 16 };

/* Each feature is from 0 to 1. */
typedef struct rs_point {
    float features[RS_FEATURE_LIMIT];
} rs_point;

typedef struct rs_group {
    uint32_t size;
    uint32_t representative; /* the point nearest to the centre */
    rs_point centre;
} rs_group;

typedef struct rs_groups {
    uint32_t count;
    rs_group items[RS_GROUP_LIMIT]; /* the largest first */
} rs_groups;

/* There is at least one point. `group_of` gets each one's group. */
rs_groups rs_groups_find(const rs_point *points, uint32_t count, float least_gap, uint8_t *group_of);

/* The most that they differ in one feature. */
float rs_point_distance(const rs_point *one, const rs_point *other);
