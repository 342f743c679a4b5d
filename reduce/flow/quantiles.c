#include "reduce/flow/quantiles.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { FIRST_CAPACITY = 4, LARGEST_CAPACITY = 2 * RS_EXACT_QUANTILES };

typedef struct rs_quantile_bucket {
    double value;
    uint64_t count;
} bucket;

/* The middle of the values that differ only in those bits. Zero stays, since many values are just that. */
static double coarsened(double value, unsigned bits)
{
    if (bits == 0 || value == 0)
        return value;
    uint64_t pattern;
    memcpy(&pattern, &value, sizeof pattern);
    pattern = (pattern >> bits << 1 | 1) << (bits - 1);
    memcpy(&value, &pattern, sizeof value);
    return value;
}

static int compare_buckets(const void *one, const void *other)
{
    return RS_COMPARE(((const bucket *)one)->value, ((const bucket *)other)->value);
}

/* The buckets must be in order, which coarsening keeps. */
static void merge_equals(rs_quantiles *self)
{
    uint32_t kept = 0;
    for (uint32_t index = 0; index < self->count; index++) {
        bucket next = {coarsened(self->buckets[index].value, self->dropped_bits), self->buckets[index].count};
        if (kept > 0 && self->buckets[kept - 1].value == next.value)
            self->buckets[kept - 1].count += next.count;
        else
            self->buckets[kept++] = next;
    }
    self->count = kept;
}

static void tidy(rs_quantiles *self)
{
    if (self->count > 1)
        qsort(self->buckets, self->count, sizeof(bucket), compare_buckets);
    merge_equals(self);
}

size_t rs_quantiles_add(rs_quantiles *quantiles, double value)
{
    uint32_t before = quantiles->capacity;
    if (quantiles->count == before) {
        tidy(quantiles);
        while (quantiles->count > RS_EXACT_QUANTILES) {
            quantiles->dropped_bits++;
            merge_equals(quantiles);
        }
        if (2 * quantiles->count >= before && before < LARGEST_CAPACITY) {
            quantiles->capacity = RS_MAX(2 * before, FIRST_CAPACITY);
            quantiles->buckets = rs_reallocate(quantiles->buckets, quantiles->capacity, sizeof(bucket));
        }
    }
    quantiles->buckets[quantiles->count++] = (bucket){value, 1};
    return (quantiles->capacity - before) * sizeof(bucket);
}

static double value_at(const rs_quantiles *self, uint64_t position)
{
    const bucket *found = self->buckets;
    for (; position >= found->count; found++)
        position -= found->count;
    return found->value;
}

double rs_quantiles_at(rs_quantiles *quantiles, double share)
{
    tidy(quantiles);
    uint64_t total = 0;
    for (uint32_t index = 0; index < quantiles->count; index++)
        total += quantiles->buckets[index].count;
    double position = share * (double)(total - 1);
    double below = value_at(quantiles, (uint64_t)position);
    return below + (position - floor(position)) * (value_at(quantiles, (uint64_t)ceil(position)) - below);
}

void rs_quantiles_release(rs_quantiles *quantiles)
{
    free(quantiles->buckets);
    *quantiles = (rs_quantiles){0};
}
