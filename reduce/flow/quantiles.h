/* Percentiles of any number of values, in bounded memory. */
#pragma once

#include "base/units.h"

/* Up to this many different values, percentiles are exact. Beyond it, the last bits of every value are dropped until
 * no more than so many differ: if the largest is a million times the least, that changes each by under 1.6%. */
enum { RS_EXACT_QUANTILES = 1024 };

/* Zero is empty. */
typedef struct rs_quantiles {
    struct rs_quantile_bucket *buckets;
    uint32_t count;
    uint32_t capacity;
    unsigned dropped_bits;
} rs_quantiles;

/* Returns the bytes by which it grew. */
size_t rs_quantiles_add(rs_quantiles *quantiles, double value);

/* Interpolates between the two nearest values. `share` is from 0 to 1, and there must be a value. */
double rs_quantiles_at(rs_quantiles *quantiles, double share);

void rs_quantiles_release(rs_quantiles *quantiles);
