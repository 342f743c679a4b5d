#include "reduce/patterns/groups.h"

#include <math.h>
#include <stdlib.h>

/* A gap narrower than a bin goes unseen. */
enum { BINS = 256 };

/* A group that spreads wider than this in a feature is cut in the middle, gap or none. */
static const float WIDEST = 0.3F;

typedef struct cloud {
    const rs_point *points;
    uint32_t count;
    uint8_t *group_of;
    float least_gap;
} cloud;

typedef struct split {
    float merit; /* 0 for none; every gap has more than any cut in the middle */
    uint32_t feature;
    float threshold;
} split;

typedef struct bin {
    bool used;
    float lowest;
    float highest;
} bin;

static split split_feature(const bin bins[BINS], uint32_t feature, float least_gap)
{
    split best = {0};
    const bin *first = NULL;
    const bin *last = NULL;
    for (const bin *next = bins; next < bins + BINS; next++) {
        if (!next->used)
            continue;
        float gap = last ? next->lowest - last->highest : 0;
        if (last && gap >= least_gap && 1 + gap > best.merit)
            best = (split){1 + gap, feature, last->highest};
        first = first ? first : next;
        last = next;
    }
    if (best.merit == 0 && first && last->highest - first->lowest > WIDEST)
        best = (split){last->highest - first->lowest, feature, (first->lowest + last->highest) / 2};
    return best;
}

static split best_split(const cloud *all, uint32_t group)
{
    bin bins[RS_FEATURE_LIMIT][BINS] = {0};
    for (uint32_t point = 0; point < all->count; point++) {
        for (size_t feature = 0; all->group_of[point] == group && feature < RS_FEATURE_LIMIT; feature++) {
            float value = all->points[point].features[feature];
            bin *place = &bins[feature][RS_CLAMP((int)(value * BINS), 0, BINS - 1)];
            *place = place->used ? (bin){true, RS_MIN(place->lowest, value), RS_MAX(place->highest, value)}
                                 : (bin){true, value, value};
        }
    }
    split best = {0};
    for (uint32_t feature = 0; feature < RS_FEATURE_LIMIT; feature++) {
        split next = split_feature(bins[feature], feature, all->least_gap);
        best = next.merit > best.merit ? next : best;
    }
    return best;
}

/* Returns the number of groups. */
static uint32_t divide(const cloud *all)
{
    split splits[RS_GROUP_LIMIT] = {best_split(all, 0)};
    uint32_t count = 1;
    for (; count < RS_GROUP_LIMIT; count++) {
        uint32_t group = 0;
        for (uint32_t other = 1; other < count; other++)
            group = splits[other].merit > splits[group].merit ? other : group;
        split chosen = splits[group];
        if (chosen.merit == 0)
            break;
        for (uint32_t point = 0; point < all->count; point++)
            if (all->group_of[point] == group && all->points[point].features[chosen.feature] > chosen.threshold)
                all->group_of[point] = (uint8_t)count;
        splits[group] = best_split(all, group);
        splits[count] = best_split(all, count);
    }
    return count;
}

float rs_point_distance(const rs_point *one, const rs_point *other)
{
    float distance = 0;
    for (size_t feature = 0; feature < RS_FEATURE_LIMIT; feature++)
        distance = RS_MAX(distance, fabsf(one->features[feature] - other->features[feature]));
    return distance;
}

static rs_group sum_up(const cloud *all, uint32_t number)
{
    rs_group group = {0};
    double sums[RS_FEATURE_LIMIT] = {0};
    for (uint32_t point = 0; point < all->count; point++) {
        if (all->group_of[point] != number)
            continue;
        group.size++;
        for (size_t feature = 0; feature < RS_FEATURE_LIMIT; feature++)
            sums[feature] += all->points[point].features[feature];
    }
    for (size_t feature = 0; feature < RS_FEATURE_LIMIT; feature++)
        group.centre.features[feature] = (float)(sums[feature] / group.size);
    float nearest = INFINITY;
    for (uint32_t point = 0; point < all->count; point++) {
        float distance =
            all->group_of[point] == number ? rs_point_distance(&all->points[point], &group.centre) : INFINITY;
        if (distance < nearest) {
            nearest = distance;
            group.representative = point;
        }
    }
    return group;
}

static int compare_groups(const void *left, const void *right)
{
    const rs_group *one = left;
    const rs_group *other = right;
    return one->size != other->size ? RS_COMPARE(other->size, one->size)
                                    : RS_COMPARE(one->representative, other->representative);
}

rs_groups rs_groups_find(const rs_point *points, uint32_t count, float least_gap, uint8_t *group_of)
{
    for (uint32_t point = 0; point < count; point++)
        group_of[point] = 0;
    cloud all = {points, count, group_of, least_gap};
    rs_groups groups = {divide(&all)};
    for (uint32_t number = 0; number < groups.count; number++)
        groups.items[number] = sum_up(&all, number);
    qsort(groups.items, groups.count, sizeof *groups.items, compare_groups);

    uint8_t places[RS_GROUP_LIMIT] = {0};
    for (uint32_t place = 0; place < groups.count; place++)
        places[group_of[groups.items[place].representative]] = (uint8_t)place;
    for (uint32_t point = 0; point < count; point++)
        group_of[point] = places[group_of[point]];
    return groups;
}
