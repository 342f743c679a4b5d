/* Seeded random numbers, the same on every machine. */
#pragma once

#include "base/map.h"

static inline uint64_t random_bits(uint64_t *state)
{
    return rs_hash_mix(++*state, 0x5eed);
}

/* From 0 up to, and without, `limit`. */
static inline int64_t random_below(uint64_t *state, int64_t limit)
{
    return (int64_t)(random_bits(state) % (uint64_t)RS_MAX(limit, 1));
}
