/* A grid that is rounded for a slow network, after it has travelled. */
#include "reduce/remote/rounding.h"

#include <criterion/criterion.h>

#include "reduce/remote/frames.h"
#include "reduce/remote/payloads.h"
#include "tests/support/random.h"

enum { COLUMNS = 1024, STEPS = 1 << 20 };

static const rs_summary TRACE = {.rank_count = 1};

static rs_answer *noise(uint32_t rows)
{
    uint64_t seed = 1;
    rs_answer *grid = RS_NEW(rs_answer, 1);
    grid->query = (rs_query){RS_QUERY_GRID, .rows = rows, .columns = COLUMNS};
    grid->cells = RS_NEW(rs_cell, (size_t)rows * COLUMNS);
    for (size_t index = 0; index < (size_t)rows * COLUMNS; index++) {
        float computing = (float)random_below(&seed, STEPS) / STEPS;
        grid->cells[index] =
            (rs_cell){computing, .waiting = 1 - computing, .caused = index % COLUMNS ? 0 : 1000 * computing};
    }
    return grid;
}

static rs_answer *travel(rs_answer *sent, size_t *bytes)
{
    rs_codec codec = {.trace = &TRACE};
    rs_answer_round(sent, &TRACE);
    rs_code_answer(&codec, sent);
    rs_bytes wire = {0};
    rs_frame frame;
    cr_assert(rs_frame_put(&wire, RS_FRAME_ANSWER, 1, &codec, RS_LARGEST_REPLY));
    *bytes = wire.count;
    cr_assert_eq(rs_frame_take(&wire, RS_LARGEST_REPLY, &frame), RS_FRAME_WHOLE);
    codec = rs_frame_read(&frame, &TRACE);
    rs_answer *received = RS_NEW(rs_answer, 1);
    received->query = sent->query;
    rs_code_answer(&codec, received);
    cr_assert(rs_codec_release(&codec));
    RS_ARRAY_RELEASE(wire);
    rs_answer_destroy(&sent);
    return received;
}

/* Returns the largest error of a share. */
static float compare(uint32_t rows, size_t *bytes)
{
    rs_answer *exact = noise(rows);
    rs_answer *received = travel(noise(rows), bytes);
    float worst = 0;
    bool sound = true;
    for (size_t index = 0; index < (size_t)rows * COLUMNS; index++) {
        const rs_cell *cell = &received->cells[index];
        worst = fmaxf(worst, fabsf(cell->computing - exact->cells[index].computing));
        sound &= rs_cell_kept(cell) == 1 && fabsf(cell->caused - exact->cells[index].caused) <= cell->caused / 8;
    }
    cr_expect(sound);
    rs_answer_destroy(&exact);
    rs_answer_destroy(&received);
    return worst;
}

Test(rounding, leaves_a_small_grid_exact)
{
    size_t bytes;
    cr_expect_eq(compare(16, &bytes), 0);
}

Test(rounding, fits_a_screen_of_noise_and_keeps_its_cells_full)
{
    size_t bytes;
    cr_expect_leq(compare(300, &bytes), 1.0F / 32);
    cr_expect_leq(bytes, RS_GLANCE_BYTES * 1.1);
}
