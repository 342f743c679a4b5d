#include "trace/store/page.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "pages are little-endian");

/* A value must fit one 8-byte load at any bit offset; a wider one takes whole bytes. */
enum { WIDEST_PACKED = 56, COLUMN_HEADER_BYTES = 9 };

/* Shifts by a variable count are three times as quick on processors since 2013, so those get their own copy. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define FOR_EACH_PROCESSOR __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#else
#define FOR_EACH_PROCESSOR
#endif

typedef struct column {
    const int64_t *values;
    size_t count;
    size_t stride;
    uint64_t lowest;
    unsigned width;
} column;

static void measure(column *self, rs_packing packing)
{
    int64_t lowest = self->values[0];
    int64_t highest = lowest;
#pragma GCC unroll 4
    for (size_t row = 1; row < self->count; row++) {
        lowest = RS_MIN(lowest, self->values[row * self->stride]);
        highest = RS_MAX(highest, self->values[row * self->stride]);
    }
    unsigned width = rs_bit_width((uint64_t)highest - (uint64_t)lowest);
    self->width = packing == RS_PACK_QUICK || width > WIDEST_PACKED ? (width + 7) / 8 * 8 : width;
    self->lowest = (uint64_t)lowest;
}

static void pack_bytes(const column *self, unsigned char *bytes)
{
#pragma GCC unroll 4
    for (size_t row = 0; row < self->count; row++) {
        uint64_t excess = (uint64_t)self->values[row * self->stride] - self->lowest;
        memcpy(bytes + row * (self->width / 8), &excess, sizeof excess);
    }
}

static void pack_bits(const column *self, unsigned char *bytes)
{
    uint64_t pending = 0;
    unsigned pending_bits = 0;
#pragma GCC unroll 4
    for (size_t row = 0; row < self->count; row++) {
        pending |= ((uint64_t)self->values[row * self->stride] - self->lowest) << pending_bits;
        pending_bits += self->width;
        memcpy(bytes, &pending, sizeof pending);
        bytes += pending_bits / 8;
        pending >>= pending_bits & ~7U;
        pending_bits %= 8;
    }
}

FOR_EACH_PROCESSOR
size_t rs_page_encode(unsigned char *page, const int64_t *rows, size_t row_count, size_t columns, rs_packing packing)
{
    page[0] = (unsigned char)row_count;
    unsigned char *next = page + 1;
    for (size_t index = 0; index < columns; index++) {
        column values = {rows + index, row_count, columns};
        measure(&values, packing);
        memcpy(next, &values.lowest, sizeof values.lowest);
        next[sizeof values.lowest] = (unsigned char)values.width;
        next += COLUMN_HEADER_BYTES;
        if (values.width % 8 != 0)
            pack_bits(&values, next);
        else if (values.width > 0)
            pack_bytes(&values, next);
        next += (row_count * values.width + 7) / 8;
    }
    return (size_t)(next - page);
}

static uint64_t load(const unsigned char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static void decode_column(const unsigned char *bytes, uint64_t lowest, size_t width, int64_t *values, size_t count,
                          size_t stride)
{
    uint64_t mask = width ? UINT64_MAX >> (64 - width) : 0;
    if (width == 0) {
#pragma GCC unroll 8
        for (size_t row = 0; row < count; row++)
            values[row * stride] = (int64_t)lowest;
    } else if (width % 8 == 0) {
#pragma GCC unroll 4
        for (size_t row = 0; row < count; row++)
            values[row * stride] = (int64_t)(lowest + (load(bytes + row * (width / 8)) & mask));
    } else {
#pragma GCC unroll 4
        for (size_t row = 0; row < count; row++)
            values[row * stride] = (int64_t)(lowest + (load(bytes + row * width / 8) >> (row * width % 8) & mask));
    }
}

FOR_EACH_PROCESSOR
size_t rs_page_decode(const unsigned char *page, size_t size, int64_t *rows, size_t columns, size_t wanted,
                      size_t *used)
{
    if (size == 0 || page[0] > RS_PAGE_ROWS)
        return 0;
    size_t count = page[0];
    size_t offset = 1;
    for (size_t index = 0; index < wanted; index++) {
        if (size - offset < COLUMN_HEADER_BYTES)
            return 0;
        uint64_t lowest;
        memcpy(&lowest, page + offset, sizeof lowest);
        size_t width = page[offset + sizeof lowest];
        size_t bytes = (count * width + 7) / 8;
        offset += COLUMN_HEADER_BYTES;
        if (width > 64 || size - offset < bytes)
            return 0;
        decode_column(page + offset, lowest, width, rows + index, count, columns);
        offset += bytes;
    }
    if (used)
        *used = offset;
    return count;
}
