/* The one encoding of rows, in the index and in scratch files. A row is a struct of int64_t fields.
 *
 * A page holds up to RS_PAGE_ROWS rows column by column. Each column stores its smallest value, and then every value's
 * excess over that in as few bits as the largest needs. */
#pragma once

#include "base/units.h"

enum {
    RS_PAGE_ROWS = 64,
    RS_PAGE_COLUMNS = 17,
    /* Encoding may write, and decoding may read, this far past a page's end. */
    RS_PAGE_SLACK = 8,
    RS_PAGE_BYTES = 1 + RS_PAGE_COLUMNS * (9 + 8 * RS_PAGE_ROWS) + RS_PAGE_SLACK,
};

#define RS_COLUMNS_OF(row_type) (sizeof(row_type) / sizeof(int64_t))

/* Whole bytes take more room and less time, which suits scratch files. */
typedef enum rs_packing { RS_PACK_TIGHT, RS_PACK_QUICK } rs_packing;

/* Rows are a few words long, for which a call of memcpy costs more than the copy. */
static inline void rs_row_copy(int64_t *to, const void *from, size_t columns)
{
    size_t done = 0;
    for (; done + 2 <= columns; done += 2)
        __builtin_memcpy(to + done, (const int64_t *)from + done, 2 * sizeof *to);
    if (done < columns)
        to[done] = ((const int64_t *)from)[done];
}

/* Returns the page's size. `page` has room for RS_PAGE_BYTES. */
size_t rs_page_encode(unsigned char *page, const int64_t *rows, size_t row_count, size_t columns, rs_packing packing);

/* Decodes the first `wanted` of the rows' `columns` columns, and leaves the others as they are. Returns the number of
 * rows, or 0 if `size` bytes do not hold them. `used` gets the size of the decoded columns, and may be null. */
size_t rs_page_decode(const unsigned char *page, size_t size, int64_t *rows, size_t columns, size_t wanted,
                      size_t *used);
