/* The order in which the chosen ranks are shown. The zero value is by number. */
#pragma once

#include <string.h>

#include "scenes/binding.h"

typedef enum rs_order_key { RS_ORDER_RANK, RS_ORDER_NODE, RS_ORDER_CLUSTER, RS_ORDER_METRIC } rs_order_key;

enum { RS_ORDER_PIN_LIMIT = 16 };

typedef struct rs_order {
    rs_order_key key;
    const rs_binding *metric;
    rs_window window; /* over which the metric or the clusters are taken; empty for the view's bounds */
    bool reversed;    /* a metric's order begins with the largest unless it is */
    uint32_t pin_count;
    uint32_t pins[RS_ORDER_PIN_LIMIT]; /* ranks that come first */
} rs_order;

bool rs_order_equal(const rs_order *one, const rs_order *other);

/* Whether it is any but that of rising numbers, whatever is pinned. */
static inline bool rs_order_sorts(const rs_order *order)
{
    return order->key != RS_ORDER_RANK || order->reversed;
}

/* Keeps the pins. `metric` and `window` count only for the keys that need them. */
void rs_order_sort_by(rs_order *order, rs_order_key key, const rs_binding *metric, rs_window window);

bool rs_order_pins(const rs_order *order, uint32_t rank);

/* At the limit, the rank that was pinned first gives way. */
void rs_order_toggle_pin(rs_order *order, uint32_t rank);

/* As options and files write them. A key is "rank", "node", "cluster" or a metric; a "-" before it reverses the order,
 * and "@1.5s..2s" after it gives the window. Pins are a list such as "7,0-3". Each leaves the other's part of the
 * order alone, and fails as wrong usage. The arena is as for rs_binding_create. */
bool rs_order_read_key(rs_order *order, const char *text, rs_arena *bindings, rs_error *error);
bool rs_order_read_pins(rs_order *order, const char *text, rs_error *error);

/* What reads back the same. Release with free(). */
char *rs_order_key_text(const rs_order *order);
char *rs_order_pins_text(const rs_order *order);

/* "node", "waiting". Any bytes. */
const char *rs_order_key_name(const rs_order *order);
