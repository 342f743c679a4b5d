/* Grids from tiles against grids from the ranks' own tracks, which queries.c holds against the events. */
#include <criterion/criterion.h>
#include <math.h>

#include "reduce/query/local.h"
#include "tests/reduce/ring.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"
#include "trace/store/store.h"
#include "trace/store/tiles.h"

typedef struct pair {
    rs_answer exact;
    rs_answer tiled;
} pair;

static rs_index *index_of(const script *run)
{
    rs_error error = {0};
    rs_index *index =
        rs_store_open(run->path, &(rs_store_options){.index_folder = scratch_path("indexes")}, false, NULL, &error);
    cr_assert(index, "%s", error.message);
    return index;
}

static pair ask_both(rs_index *index, const rs_query *query)
{
    pair both = {0};
    rs_error error;
    rs_local_query tiled = {.index = index, .query = query, .answer = &both.tiled, .threads = 2};
    rs_local_query exact = tiled;
    exact.answer = &both.exact;
    exact.exact_budget = UINT64_MAX;
    bool answered = rs_answer_grid(&exact, &error) && rs_answer_grid(&tiled, &error);
    cr_assert(answered && rs_index_sound(index, &error));
    return both;
}

static void release(pair *both)
{
    free(both->exact.cells);
    free(both->tiled.cells);
}

static bool near(float one, float other)
{
    return fabsf(one - other) <= 1e-5F * fmaxf(fabsf(one), 1);
}

static bool same_sums(const rs_cell *one, const rs_cell *other)
{
    return near(one->computing, other->computing) && near(one->mpi, other->mpi) && near(one->waiting, other->waiting) &&
           near(one->tone, other->tone) && near(one->caused, other->caused) && near(one->messages, other->messages);
}

/* With a column a tile and a band a row, nothing is blurred and the peaks are exact too. */
static void check_on_the_lattice(rs_index *index, const rs_rank_set *ranks, uint32_t band_width, uint64_t seed)
{
    rs_time duration = rs_index_summary(index)->duration;
    for (int trial = 0; trial < 40; trial++) {
        rs_query query = {RS_QUERY_GRID, .ranks = ranks, .ranks_a_row = band_width,
                          .columns = RS_FEWEST_TILES << trial % 3};
        rs_time tile = INT64_C(1) << random_below(&seed, rs_bit_width((uint64_t)duration / query.columns));
        query.window.from = random_below(&seed, duration / tile - query.columns + 1) * tile;
        query.window.to = query.window.from + query.columns * tile;
        query.first = (uint32_t)random_below(&seed, ranks->count / band_width) * band_width;
        query.count = RS_MIN(3 * band_width, ranks->count - query.first);
        query.rows = (query.count + band_width - 1) / band_width;
        pair both = ask_both(index, &query);
        for (size_t cell = 0; cell < (size_t)query.rows * query.columns; cell++)
            if (!same_sums(&both.exact.cells[cell], &both.tiled.cells[cell]) ||
                !near(both.exact.cells[cell].caused_peak, both.tiled.cells[cell].caused_peak))
                cr_assert_fail("trial %d differs in cell %zu", trial, cell);
        release(&both);
    }
}

/* Off the lattice, what one column loses its neighbour gains: the running sums never part by more than a column. */
static size_t check_anywhere(rs_index *index, const ring *twin, const rs_rank_set *ranks, uint64_t seed)
{
    size_t blurred = 0;
    for (int trial = 0; trial < 30; trial++) {
        rs_query query = {RS_QUERY_GRID, ring_random_window(twin, &seed), ranks,
                          .columns = 1 + (uint32_t)random_below(&seed, 300)};
        query.first = (uint32_t)random_below(&seed, ranks->count / 2);
        query.count = ranks->count - query.first;
        query.rows = 1;
        if (trial % 2)
            rs_query_align_rows(&query, 5);
        pair both = ask_both(index, &query);
        for (size_t row = 0; row < query.rows; row++) {
            float drift = 0;
            for (size_t cell = row * query.columns; cell < (row + 1) * query.columns; cell++) {
                const rs_cell *exact = &both.exact.cells[cell];
                const rs_cell *tiled = &both.tiled.cells[cell];
                drift += tiled->waiting - exact->waiting;
                blurred += !same_sums(exact, tiled);
                if (fabsf(drift) > fminf(0.6F, (float)query.columns / RS_FEWEST_TILES) ||
                    tiled->caused_peak > exact->caused_peak * 1.001F)
                    cr_assert_fail("trial %d strays in cell %zu", trial, cell);
            }
        }
        release(&both);
    }
    return blurred;
}

Test(tiles, of_single_ranks_in_a_long_run)
{
    ring twin = ring_create(1, 3, 50000, NULL);
    rs_index *index = index_of(&twin.run);
    check_on_the_lattice(index, &twin.run.ranks, 1, 2);
    cr_assert_gt(check_anywhere(index, &twin, &twin.run.ranks, 3), 0, "no tile was read");
    rs_index_destroy(&index);
    ring_release(&twin);
}

Test(tiles, of_bands_of_many_ranks)
{
    ring twin = ring_create(4, 2051, 280, NULL);
    rs_index *index = index_of(&twin.run);
    check_on_the_lattice(index, &twin.run.ranks, 16, 5);
    cr_assert_gt(check_anywhere(index, &twin, &twin.run.ranks, 6), 0, "no tile was read");

    rs_rank_set some;
    rs_error error;
    cr_assert(rs_rank_set_parse(&some, "3-500,520-700:3,1024-2050", 2051, &error));
    check_anywhere(index, &twin, &some, 7);
    rs_rank_set_release(&some);
    rs_index_destroy(&index);
    ring_release(&twin);
}

Test(tiles, are_short_where_events_are_dense_and_absent_elsewhere)
{
    enum { CALLS = 40000, CALL_LENGTH = 16, SHORT_LEVEL = 10 };
    script run = script_begin(1);
    script_call(&run, 0, "MPI_Init", (rs_window){0, RS_SECOND}, NULL, 0);
    for (rs_time time = RS_SECOND; time < RS_SECOND + CALLS * CALL_LENGTH; time += CALL_LENGTH)
        script_call(&run, 0, "MPI_Wait", (rs_window){time, time + CALL_LENGTH / 4}, NULL, 0);
    script_open(&run, NULL);
    rs_index *index = index_of(&run);
    uint64_t short_tiles = rs_track_of_tiles(index, 0, SHORT_LEVEL).rows;
    cr_expect_gt(short_tiles, CALLS * CALL_LENGTH >> (SHORT_LEVEL + 1));
    cr_expect_lt(short_tiles, CALLS * CALL_LENGTH >> (SHORT_LEVEL - 1));

    rs_query query = {RS_QUERY_GRID, .ranks = &run.ranks, .count = 1, .rows = 1, .columns = 1000};
    query.window.from = (RS_SECOND >> SHORT_LEVEL << SHORT_LEVEL) - (500 << SHORT_LEVEL);
    query.window.to = query.window.from + (query.columns << SHORT_LEVEL);
    pair both = ask_both(index, &query);
    for (size_t cell = 0; cell < query.columns; cell++)
        cr_assert(same_sums(&both.exact.cells[cell], &both.tiled.cells[cell]), "cell %zu", cell);
    release(&both);
    rs_index_destroy(&index);
    script_release(&run);
}
