/* Sorts rows in memory by their leading fields. */
#pragma once

#include "base/units.h"

enum { RS_ORDER_ROW_BITS = 22, RS_ORDER_ROW_LIMIT = 1 << RS_ORDER_ROW_BITS };

typedef struct rs_row_shape {
    size_t columns;
    size_t keys; /* how many leading fields decide the order */
} rs_row_shape;

static inline bool rs_row_precedes(const int64_t *one, const int64_t *other, size_t keys)
{
    for (size_t key = 0; key < keys; key++)
        if (one[key] != other[key])
            return one[key] < other[key];
    return false;
}

/* Fills `order` so that rs_order_row of its entries lists the rows in rising order. `spare` is as long as `order`. */
void rs_order_rows(const int64_t *rows, size_t count, rs_row_shape shape, uint64_t *order, uint64_t *spare);

static inline size_t rs_order_row(uint64_t entry)
{
    return entry & (RS_ORDER_ROW_LIMIT - 1);
}
