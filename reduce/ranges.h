/* A list of whole numbers, such as "0-15,32,64-127:2". */
#pragma once

#include "base/memory.h"
#include "base/units.h"

typedef struct rs_range {
    uint64_t first;
    uint64_t last;
    uint64_t step;
} rs_range;

typedef RS_ARRAY(rs_range) rs_ranges;

/* Adds to `ranges`, which the caller releases even after a failure. */
bool rs_ranges_parse(rs_ranges *ranges, const char *text);
bool rs_ranges_hold(const rs_ranges *ranges, uint64_t number);
