#include "scenes/order.h"

#include <inttypes.h>

#include "base/duration.h"
#include "reduce/ranges.h"

static const char *const KEY_NAMES[RS_ORDER_METRIC] = {"rank", "node", "cluster"};

bool rs_order_equal(const rs_order *one, const rs_order *other)
{
    return one->key == other->key && rs_binding_equal(one->metric, other->metric) &&
           one->window.from == other->window.from && one->window.to == other->window.to &&
           one->reversed == other->reversed && one->pin_count == other->pin_count &&
           memcmp(one->pins, other->pins, one->pin_count * sizeof *one->pins) == 0;
}

void rs_order_sort_by(rs_order *order, rs_order_key key, const rs_binding *metric, rs_window window)
{
    order->key = key;
    order->metric = key == RS_ORDER_METRIC ? metric : NULL;
    order->window = key >= RS_ORDER_CLUSTER ? window : (rs_window){0};
    order->reversed = false;
}

static uint32_t place_of_pin(const rs_order *order, uint32_t rank)
{
    uint32_t place = 0;
    while (place < order->pin_count && order->pins[place] != rank)
        place++;
    return place;
}

bool rs_order_pins(const rs_order *order, uint32_t rank)
{
    return place_of_pin(order, rank) < order->pin_count;
}

void rs_order_toggle_pin(rs_order *order, uint32_t rank)
{
    bool pinned = rs_order_pins(order, rank);
    if (pinned || order->pin_count == RS_ORDER_PIN_LIMIT) {
        uint32_t place = pinned ? place_of_pin(order, rank) : 0;
        order->pin_count--;
        memmove(&order->pins[place], &order->pins[place + 1], (order->pin_count - place) * sizeof *order->pins);
    }
    if (!pinned)
        order->pins[order->pin_count++] = rank;
}

/* Cuts the window off the text. A file's name may hold an "@" too, so only one that ".." follows counts. */
static bool cut_window(char *text, rs_window *window)
{
    char *sign = strrchr(text, '@');
    char *dots = sign ? strstr(sign, "..") : NULL;
    if (!dots)
        return true;
    *sign = *dots = '\0';
    return rs_duration_parse(sign + 1, RS_TIME_LIMIT, &window->from) &&
           rs_duration_parse(dots + strlen(".."), RS_TIME_LIMIT, &window->to) && window->from < window->to;
}

static bool read_name(rs_order *order, const char *name, rs_window window, rs_arena *bindings, rs_error *error)
{
    rs_order_key key = RS_ORDER_RANK;
    while (key < RS_ORDER_METRIC && strcmp(name, KEY_NAMES[key]) != 0)
        key++;
    rs_error trouble = {0};
    const rs_binding *metric = key == RS_ORDER_METRIC ? rs_binding_create(name, bindings, &trouble) : NULL;
    if (key == RS_ORDER_METRIC && !metric) {
        rs_error_set(error, trouble.kind, "ranks sort by rank, node, cluster or a metric: %s", trouble.message);
        return false;
    }
    rs_order_sort_by(order, key, metric, window);
    return true;
}

bool rs_order_read_key(rs_order *order, const char *text, rs_arena *bindings, rs_error *error)
{
    bool reversed = *text == '-';
    char *name = rs_text_new("%s", text + reversed);
    rs_window window = {0};
    bool read = (cut_window(name, &window) ||
                 rs_fail_usage(error, "'%s' needs an earlier and a later time, as in waiting@1.5s..2s", text)) &&
                read_name(order, name, window, bindings, error);
    order->reversed = reversed;
    free(name);
    return read;
}

static bool pin_range(rs_order *order, rs_range range, const char *text, rs_error *error)
{
    if (range.last >= RS_RANK_LIMIT)
        return rs_fail_usage(error, "'%s' names a rank that no trace has", text);
    for (uint64_t rank = range.first; rank <= range.last; rank += RS_MIN(range.step, RS_RANK_LIMIT)) {
        if (rs_order_pins(order, (uint32_t)rank))
            continue;
        if (order->pin_count == RS_ORDER_PIN_LIMIT)
            return rs_fail_usage(error, "'%s' are too many ranks to pin. Choose at most %d", text, RS_ORDER_PIN_LIMIT);
        order->pins[order->pin_count++] = (uint32_t)rank;
    }
    return true;
}

bool rs_order_read_pins(rs_order *order, const char *text, rs_error *error)
{
    rs_ranges ranges = {0};
    bool read =
        rs_ranges_parse(&ranges, text) || rs_fail_usage(error, "'%s' is no list of ranks to pin, such as 7,0-3", text);
    order->pin_count = 0;
    for (size_t index = 0; read && index < ranges.count; index++)
        read = pin_range(order, ranges.items[index], text, error);
    RS_ARRAY_RELEASE(ranges);
    return read;
}

const char *rs_order_key_name(const rs_order *order)
{
    return order->key == RS_ORDER_METRIC ? order->metric->name : KEY_NAMES[order->key];
}

char *rs_order_key_text(const rs_order *order)
{
    const char *sign = order->reversed ? "-" : "";
    if (order->window.from >= order->window.to)
        return rs_text_new("%s%s", sign, rs_order_key_name(order));
    return rs_text_new("%s%s@%" PRId64 "ns..%" PRId64 "ns", sign, rs_order_key_name(order), order->window.from,
                       order->window.to);
}

char *rs_order_pins_text(const rs_order *order)
{
    char text[RS_ORDER_PIN_LIMIT * sizeof "4294967295,"] = "";
    size_t length = 0;
    for (uint32_t place = 0; place < order->pin_count; place++)
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%u", place ? "," : "", order->pins[place]);
    return rs_text_new("%s", text);
}
