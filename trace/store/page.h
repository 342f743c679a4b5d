/* The one encoding of rows, in the index and in scratch files. A row is a struct of int64_t fields.
 *
 * A page holds up to RS_PAGE_ROWS rows column by column. Each column stores its smallest value, and then every value's
 * excess over that in as few bits as the largest needs. */
#pragma once

#include "base/units.h"

enum {
    RS_PAGE_ROWS = 64,
    RS_PAGE_COLUMNS = 14,
    /* Encoding may write, and decoding may read, this far past a page's end. */
    RS_PAGE_SLACK = 8,
    RS_PAGE_BYTES = 1 + RS_PAGE_COLUMNS * (9 + 8 * RS_PAGE_ROWS) + RS_PAGE_SLACK,
};

#define RS_COLUMNS_OF(row_type) (sizeof(row_type) / sizeof(int64_t))

/* Returns the page's size. `page` has room for RS_PAGE_BYTES. */
size_t rs_page_encode(unsigned char *page, const int64_t *rows, size_t row_count, size_t columns);

/* Decodes the first `wanted` of the rows' `columns` columns, and leaves the others as they are. Returns the number of
 * rows, or 0 if `size` bytes do not hold them. `used` gets the size of the decoded columns, and may be null. */
size_t rs_page_decode(const unsigned char *page, size_t size, int64_t *rows, size_t columns, size_t wanted,
                      size_t *used);
