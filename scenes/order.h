/* The order in which the chosen ranks are shown. The zero value is by number. */
#pragma once

#include <string.h>

#include "scenes/binding.h"

typedef enum rs_order_key { RS_ORDER_RANK, RS_ORDER_NODE, RS_ORDER_CLUSTER, RS_ORDER_METRIC } rs_order_key;

enum { RS_ORDER_PIN_LIMIT = 16 };

typedef struct rs_order {
    rs_order_key key;
    const rs_binding *metric;
    rs_window window; /* over which the metric or the clusters are taken */
    bool reversed;    /* a metric's order begins with the largest unless it is */
    uint32_t pin_count;
    uint32_t pins[RS_ORDER_PIN_LIMIT]; /* ranks that come first */
} rs_order;

static inline bool rs_order_equal(const rs_order *one, const rs_order *other)
{
    return one->key == other->key && rs_binding_equal(one->metric, other->metric) &&
           one->window.from == other->window.from && one->window.to == other->window.to &&
           one->reversed == other->reversed && one->pin_count == other->pin_count &&
           memcmp(one->pins, other->pins, one->pin_count * sizeof *one->pins) == 0;
}
