/* A choice of ranks. Pictures and grids address its members by position, from 0. They are in rising order of rank
 * unless the set was arranged. Modules and pipelines always get the rising twin, so no table depends on the order. */
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "trace/model.h"

typedef struct rs_rank_set {
    uint32_t count;
    uint32_t *members;          /* null when the set is every rank of the trace, in rising order */
    struct rs_ranking *ranking; /* null unless the set was arranged */
} rs_rank_set;

/* What an arranged set owns besides its members. */
typedef struct rs_ranking {
    rs_rank_set rising;
    uint32_t *positions; /* of each of the rising twin's members */
    uint32_t pinned;     /* the first positions, which stand apart from the order */
    bool by_node;
    /* For each position, what it was sorted by: a metric's value or NAN, or without a scale a cluster's number. Null
     * for an order by number or node. */
    float *keys;
    struct rs_metric_scale *scale;
} rs_ranking;

static inline rs_rank_set rs_rank_set_all(uint32_t rank_count)
{
    return (rs_rank_set){.count = rank_count};
}

/* Takes over the members, which are distinct and in any order. */
rs_rank_set rs_rank_set_arrange(uint32_t *members, uint32_t count);

/* A new arranged set of the members at these positions. */
rs_rank_set rs_rank_set_part(const rs_rank_set *set, uint32_t first, uint32_t count);

static inline uint32_t rs_rank_set_at(const rs_rank_set *set, uint32_t position)
{
    return set->members ? set->members[position] : position;
}

/* The same members in rising order. It lasts as long as the set. */
static inline const rs_rank_set *rs_rank_set_rising(const rs_rank_set *set)
{
    return set->ranking ? &set->ranking->rising : set;
}

static inline uint32_t rs_rank_set_pinned(const rs_rank_set *set)
{
    return set->ranking ? set->ranking->pinned : 0;
}

/* RS_NONE for a rank that is not a member. */
uint32_t rs_rank_set_position(const rs_rank_set *set, uint32_t rank);

/* Whatever their orders. */
bool rs_rank_set_same_members(const rs_rank_set *one, const rs_rank_set *other);

/* The members at these positions, of which there is at least one: "ranks 0 to 15", or if the set was arranged
 * "ranks 7, 2 … 11". */
rs_label rs_label_members(const rs_rank_set *set, uint32_t first, uint32_t count);

/* Reads a list such as "0-15,32,64-127:2". */
bool rs_rank_set_parse(rs_rank_set *set, const char *text, uint32_t rank_count, rs_error *error);

void rs_rank_set_release(rs_rank_set *set);
