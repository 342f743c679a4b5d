#include "trace/store/page.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "pages are little-endian");

/* A value must fit one 8-byte load at any bit offset; a wider one takes whole bytes. */
enum { WIDEST_PACKED = 56, COLUMN_HEADER_BYTES = 9 };

static unsigned char *encode_column(unsigned char *next, const int64_t *values, size_t count, size_t stride)
{
    int64_t lowest = values[0];
    int64_t highest = values[0];
    for (size_t row = 1; row < count; row++) {
        lowest = RS_MIN(lowest, values[row * stride]);
        highest = RS_MAX(highest, values[row * stride]);
    }
    uint64_t range = (uint64_t)highest - (uint64_t)lowest;
    unsigned width = range ? 64 - (unsigned)__builtin_clzll(range) : 0;
    width = width > WIDEST_PACKED ? 64 : width;
    memcpy(next, &lowest, sizeof lowest);
    next[sizeof lowest] = (unsigned char)width;
    next += COLUMN_HEADER_BYTES;
    if (width == 0)
        return next;

    uint64_t pending = 0;
    unsigned pending_bits = 0;
    for (size_t row = 0; row < count; row++) {
        pending |= ((uint64_t)values[row * stride] - (uint64_t)lowest) << pending_bits;
        pending_bits += width;
        memcpy(next, &pending, sizeof pending);
        next += pending_bits / 8;
        pending = width == 64 ? 0 : pending >> (pending_bits & ~7U);
        pending_bits %= 8;
    }
    return next + (pending_bits > 0);
}

size_t rs_page_encode(unsigned char *page, const int64_t *rows, size_t row_count, size_t columns)
{
    page[0] = (unsigned char)row_count;
    unsigned char *next = page + 1;
    for (size_t column = 0; column < columns; column++)
        next = encode_column(next, rows + column, row_count, columns);
    return (size_t)(next - page);
}

static void decode_column(const unsigned char *bits, uint64_t lowest, size_t width, int64_t *values, size_t count,
                          size_t stride)
{
    if (width == 0) {
        for (size_t row = 0; row < count; row++)
            values[row * stride] = (int64_t)lowest;
        return;
    }
    uint64_t mask = UINT64_MAX >> (64 - width);
#pragma GCC unroll 4
    for (size_t row = 0; row < count; row++) {
        uint64_t word;
        memcpy(&word, bits + row * width / 8, sizeof word);
        values[row * stride] = (int64_t)(lowest + (word >> (row * width % 8) & mask));
    }
}

size_t rs_page_decode(const unsigned char *page, size_t size, int64_t *rows, size_t columns, size_t wanted,
                      size_t *used)
{
    if (size == 0 || page[0] > RS_PAGE_ROWS)
        return 0;
    size_t count = page[0];
    size_t offset = 1;
    for (size_t column = 0; column < wanted; column++) {
        if (size - offset < COLUMN_HEADER_BYTES)
            return 0;
        uint64_t lowest;
        memcpy(&lowest, page + offset, sizeof lowest);
        size_t width = page[offset + sizeof lowest];
        size_t bytes = (count * width + 7) / 8;
        offset += COLUMN_HEADER_BYTES;
        if (width > 64 || size - offset < bytes)
            return 0;
        decode_column(page + offset, lowest, width, rows + column, count, columns);
        offset += bytes;
    }
    if (used)
        *used = offset;
    return count;
}
