/* Pages and the external sort, against qsort. */
#include <criterion/criterion.h>

#include "tests/support/random.h"
#include "tests/support/scratch.h"
#include "trace/store/build/sorter.h"
#include "trace/store/page.h"

enum { COLUMNS = 4, SHARDS = 50 };

Test(page, every_width_reads_back)
{
    uint64_t seed = 7;
    for (unsigned trial = 0; trial < 2 * 64; trial++) {
        unsigned width = 1 + trial / 2;
        size_t count = 1 + (size_t)random_below(&seed, RS_PAGE_ROWS);
        int64_t rows[RS_PAGE_ROWS * COLUMNS];
        int64_t decoded[RS_PAGE_ROWS * COLUMNS];
        for (size_t value = 0; value < count * COLUMNS; value++)
            rows[value] = value % COLUMNS == 1 ? -5 : (int64_t)((random_bits(&seed) >> (64 - width)) - 1000);
        unsigned char page[RS_PAGE_BYTES];
        size_t size = rs_page_encode(page, rows, count, COLUMNS, trial % 2 ? RS_PACK_QUICK : RS_PACK_TIGHT);
        cr_assert_eq(rs_page_decode(page, size, decoded, COLUMNS, COLUMNS, NULL), count);
        cr_assert_arr_eq(decoded, rows, count * COLUMNS * sizeof *rows, "width %u", width);
        cr_assert_eq(rs_page_decode(page, size - 1, decoded, COLUMNS, COLUMNS, NULL), 0);
    }
}

static int compare_rows(const void *one, const void *other)
{
    return rs_row_precedes(other, one, COLUMNS) - rs_row_precedes(one, other, COLUMNS);
}

static void check_sorter(uint64_t seed, size_t count, uint64_t memory)
{
    rs_sorter *sorter = rs_sorter_create(&(rs_sorter_parameters){{COLUMNS, COLUMNS}, 3, memory, scratch_path("")});
    int64_t *twin = RS_NEW(int64_t, count * COLUMNS);
    for (int64_t *row = twin; row < twin + count * COLUMNS; row += COLUMNS) {
        row[0] = random_below(&seed, 3) ? 7 : random_below(&seed, SHARDS);
        row[1] = (int64_t)rs_hash_mix(0, (uint64_t)random_below(&seed, 3));
        row[2] = random_below(&seed, 40) - 20;
        row[3] = (int64_t)random_bits(&seed);
        rs_sorter_add(sorter, (unsigned)random_below(&seed, 3), row);
    }
    rs_sorter_seal(sorter);
    qsort(twin, count, COLUMNS * sizeof *twin, compare_rows);

    size_t agreeing = 0;
    for (int64_t first = 0, end; first < SHARDS; first = end) {
        end = first + 1 + random_below(&seed, 9);
        rs_merge merge;
        for (const void *row = rs_merge_open(&merge, sorter, first, end); row; row = rs_merge_next(&merge))
            if (agreeing == count || compare_rows(row, twin + COLUMNS * agreeing++) != 0)
                cr_assert_fail("row %zu is wrong", agreeing);
        rs_merge_release(&merge);
    }
    cr_assert_eq(agreeing, count);
    cr_assert_eq(rs_sorter_failure(sorter), 0);
    rs_sorter_destroy(&sorter);
    free(twin);
}

Test(sorter, agrees_with_qsort)
{
    check_sorter(1, 0, RS_MIB);
    check_sorter(2, 1, RS_MIB);
    check_sorter(3, 150000, 16 * RS_MIB);
}

Test(sorter, combines_runs_when_memory_is_short)
{
    check_sorter(4, 60000, 64 * RS_KIB);
}
