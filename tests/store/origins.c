/* Whom the waiting is charged to, in simulated runs whose fault is known. */
#include <criterion/criterion.h>

#include "reduce/query/source.h"
#include "reduce/replay/synth.h"
#include "tests/support/scratch.h"

/* The rank's share of all the waiting caused. */
static double share_of(uint32_t rank, const char *pattern, rs_synth_request request)
{
    rs_error error;
    request.pattern = rs_pattern_find(pattern, &error);
    request.path = scratch_path("simulated.rks");
    request.faults.noise = 0.02;
    cr_assert(rs_synth_write(&request, &(rs_synth_outcome){0}, &error), "%s", error.message);
    rs_store_options options = {.index_folder = scratch_path("indexes")};
    rs_source *source = rs_source_open(request.path, &options, NULL, &error);
    cr_assert(source, "%s", error.message);
    rs_rank_set ranks = rs_rank_set_all(request.rank_count);
    rs_query query = {
        RS_QUERY_GRID, {0, rs_source_summary(source)->duration}, &ranks, .count = ranks.count, .rows = ranks.count,
        .columns = 1};
    rs_answer *grid = rs_source_ask(source, &query, NULL, &error);
    cr_assert(grid, "%s", error.message);
    double caused = 0;
    double suffered = 0;
    for (const rs_cell *cell = grid->cells; cell < grid->cells + ranks.count; cell++) {
        caused += cell->caused;
        suffered += cell->waiting;
    }
    cr_expect_float_eq(caused, suffered, 1e-4 * suffered);
    double share = grid->cells[rank].caused / caused;
    rs_answer_destroy(&grid);
    rs_source_destroy(&source);
    return share;
}

static double share_of_slow(uint32_t rank, const char *pattern, uint32_t ranks, uint32_t iterations)
{
    rs_slow_rank slow = {rank, 2};
    return share_of(rank, pattern,
                    (rs_synth_request){.rank_count = ranks,
                                       .iterations = iterations,
                                       .faults.slow_ranks = {.items = &slow, .count = 1}});
}

Test(origins, a_slow_rank_in_a_ring_causes_the_waiting_behind_it)
{
    cr_expect_gt(share_of_slow(14, "ring", 16, 200), 0.95);
}

Test(origins, however_long_the_chain)
{
    cr_expect_gt(share_of_slow(60, "ring", 256, 200), 0.95);
}

Test(origins, and_in_a_wavefront_beside_the_filling_of_its_pipeline)
{
    cr_expect_gt(share_of_slow(28, "wavefront", 32, 40), 0.45);
}

Test(origins, a_single_delay_is_charged_to_its_front)
{
    rs_planted_delay delay = {1, 8, 4 * RS_MILLISECOND};
    rs_synth_request request = {.rank_count = 24, .iterations = 40, .faults.delays = {.items = &delay, .count = 1}};
    cr_expect_lt(share_of(1, "ring", request), 0.15);
    cr_expect_gt(share_of(15, "ring", request), 0.03);
}
