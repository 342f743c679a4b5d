/* The leading bits of each row's key, less what all rows share, are packed above its number in one word. The words are
 * sorted by radix, and rows that tie are sorted again in the same way. */
#include "trace/store/build/order.h"

#include <string.h>

#include "trace/store/page.h"

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, PREFIX_BITS = 3 * DIGIT_BITS, FEW_ROWS = 24 };

typedef struct table {
    const int64_t *rows;
    rs_row_shape shape;
} table;

/* One key field's part in the prefix. */
typedef struct field {
    size_t column;
    int64_t lowest;
    unsigned dropped_bits;
    unsigned kept_bits;
} field;

static const int64_t *row_of(const table *sorted, uint64_t entry)
{
    return sorted->rows + rs_order_row(entry) * sorted->shape.columns;
}

static bool is_sorted(const table *sorted, const uint64_t *order, size_t count)
{
    for (size_t index = 1; index < count; index++)
        if (rs_row_precedes(row_of(sorted, order[index]), row_of(sorted, order[index - 1]), sorted->shape.keys))
            return false;
    return true;
}

static void sort_by_insertion(const table *sorted, uint64_t *order, size_t count)
{
    for (size_t next = 1; next < count; next++) {
        uint64_t entry = order[next];
        size_t place = next;
        for (; place > 0; place--) {
            if (!rs_row_precedes(row_of(sorted, entry), row_of(sorted, order[place - 1]), sorted->shape.keys))
                break;
            order[place] = order[place - 1];
        }
        order[place] = entry;
    }
}

/* Returns how many fields the prefix has, and adds up their bits. */
static size_t plan_prefix(const table *sorted, const uint64_t *order, size_t count, field *fields, unsigned *bits)
{
    size_t keys = sorted->shape.keys;
    int64_t lowest[RS_PAGE_COLUMNS];
    int64_t highest[RS_PAGE_COLUMNS];
    memcpy(lowest, row_of(sorted, order[0]), keys * sizeof *lowest);
    memcpy(highest, lowest, keys * sizeof *lowest);
    for (size_t index = 1; index < count; index++) {
        const int64_t *row = row_of(sorted, order[index]);
        for (size_t key = 0; key < keys; key++) {
            lowest[key] = RS_MIN(lowest[key], row[key]);
            highest[key] = RS_MAX(highest[key], row[key]);
        }
    }
    size_t field_count = 0;
    for (size_t key = 0; key < keys && *bits < PREFIX_BITS; key++) {
        uint64_t range = (uint64_t)highest[key] - (uint64_t)lowest[key];
        if (range == 0)
            continue;
        unsigned width = rs_bit_width(range);
        unsigned kept = RS_MIN(width, PREFIX_BITS - *bits);
        fields[field_count++] = (field){key, lowest[key], width - kept, kept};
        *bits += kept;
    }
    return field_count;
}

static void sort_by_radix(uint64_t *order, uint64_t *spare, size_t count, unsigned bits)
{
    uint64_t *from = order;
    uint64_t *to = spare;
    for (unsigned shift = RS_ORDER_ROW_BITS; shift < RS_ORDER_ROW_BITS + bits; shift += DIGIT_BITS) {
        uint32_t places[DIGITS] = {0};
        for (size_t index = 0; index < count; index++)
            places[from[index] >> shift & (DIGITS - 1)]++;
        uint32_t total = 0;
        for (size_t digit = 0; digit < DIGITS; digit++) {
            total += places[digit];
            places[digit] = total - places[digit];
        }
        for (size_t index = 0; index < count; index++)
            to[places[from[index] >> shift & (DIGITS - 1)]++] = from[index];
        uint64_t *filled = to;
        to = from;
        from = filled;
    }
    if (from != order)
        memcpy(order, from, count * sizeof *order);
}

static void sort(const table *sorted, uint64_t *order, uint64_t *spare, size_t count)
{
    if (count <= FEW_ROWS) {
        sort_by_insertion(sorted, order, count);
        return;
    }
    if (is_sorted(sorted, order, count))
        return;
    field fields[RS_PAGE_COLUMNS];
    unsigned bits = 0;
    size_t field_count = plan_prefix(sorted, order, count, fields, &bits);
    for (size_t index = 0; index < count; index++) {
        const int64_t *row = row_of(sorted, order[index]);
        uint64_t prefix = 0;
        for (const field *part = fields; part < fields + field_count; part++)
            prefix = prefix << part->kept_bits |
                     ((uint64_t)row[part->column] - (uint64_t)part->lowest) >> part->dropped_bits;
        order[index] = prefix << RS_ORDER_ROW_BITS | rs_order_row(order[index]);
    }
    sort_by_radix(order, spare, count, bits);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && (order[end] ^ order[first]) >> RS_ORDER_ROW_BITS == 0)
            end++;
        if (end - first > 1)
            sort(sorted, order + first, spare, end - first);
    }
}

void rs_order_rows(const int64_t *rows, size_t count, rs_row_shape shape, uint64_t *order, uint64_t *spare)
{
    for (size_t index = 0; index < count; index++)
        order[index] = index;
    sort(&(table){rows, shape}, order, spare, count);
}
