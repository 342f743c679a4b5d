/* A choice of ranks. Pictures and grids address its members by position, from 0 in rising order of rank. */
#pragma once

#include "base/error.h"
#include "trace/model.h"

typedef struct rs_rank_set {
    uint32_t count;
    uint32_t *members; /* null when the set is every rank of the trace */
} rs_rank_set;

static inline rs_rank_set rs_rank_set_all(uint32_t rank_count)
{
    return (rs_rank_set){.count = rank_count};
}

static inline uint32_t rs_rank_set_at(const rs_rank_set *set, uint32_t position)
{
    return set->members ? set->members[position] : position;
}

/* RS_NONE for a rank that is not a member. */
uint32_t rs_rank_set_position(const rs_rank_set *set, uint32_t rank);

/* Reads a list such as "0-15,32,64-127:2". */
bool rs_rank_set_parse(rs_rank_set *set, const char *text, uint32_t rank_count, rs_error *error);

void rs_rank_set_release(rs_rank_set *set);
