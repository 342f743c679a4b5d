#include <criterion/criterion.h>

#include "tests/support/script.h"

static void expect_row(const rs_table *table, size_t row, const char *region, const int64_t figures[4])
{
    cr_assert_str_eq(rs_table_get(table, row, "region").text, region);
    cr_assert_eq(rs_table_get(table, row, "collectives").integer, figures[0], "%s", region);
    cr_assert_eq(rs_table_get(table, row, "time_s").number, rs_seconds(figures[1]), "%s", region);
    cr_assert_eq(rs_table_get(table, row, "waiting_s").number, rs_seconds(figures[2]), "%s", region);
    cr_assert_eq(rs_table_get(table, row, "last_rank").integer, figures[3], "%s", region);
}

/* Rank 1 is last in two of three barriers. The root of the broadcast is first, so that nobody waits in it. */
static script two_ranks(void)
{
    static const rs_time barriers[][2] = {{0, 10}, {120, 100}, {200, 230}};
    script run = script_begin(2);
    for (uint32_t rank = 0; rank < 2; rank++) {
        for (size_t turn = 0; turn < RS_COUNT(barriers); turn++)
            CALL(&run, rank, "MPI_Barrier", barriers[turn][rank], 100 * (rs_time)turn + 50,
                 joining(RS_COLLECTIVE_BARRIER, rank, 2, RS_NONE, RS_BLOCKING));
        CALL(&run, rank, "MPI_Bcast", 300 + 4 * rank, 310, joining(RS_COLLECTIVE_ONE_TO_ALL, rank, 2, 0, RS_BLOCKING));
        CALL(&run, rank, "MPI_Ibarrier", 460 - 60 * rank, 461 - 60 * rank,
             joining(RS_COLLECTIVE_BARRIER, rank, 2, RS_NONE, 1));
        CALL(&run, rank, "MPI_Wait", 465 - 45 * rank, 470, on_request(RS_EVENT_COMPLETE, 1));
    }
    script_open(&run, NULL);
    return run;
}

Test(collective_summary, sums_the_calls_that_complete_them_and_finds_the_last_rank)
{
    script run = two_ranks();
    rs_answer *answer = script_ask(&run, (rs_query){RS_QUERY_MODULE, {0, 470}, .module = "collectives"});
    cr_assert_eq(answer->table.row_count, 3);
    expect_row(&answer->table, 0, "MPI_Barrier", (int64_t[]){3, 240, 60, 1});
    expect_row(&answer->table, 1, "MPI_Ibarrier", (int64_t[]){1, 55, 40, 0});
    expect_row(&answer->table, 2, "MPI_Bcast", (int64_t[]){1, 16, 0, 1});
    cr_assert_float_eq(rs_table_get(&answer->table, 0, "last_share").number, 2.0 / 3, 1e-12);
    rs_answer_destroy(&answer);
    script_release(&run);
}

Test(collective_summary, one_counts_whole_where_its_last_member_enters_and_for_the_chosen_ranks)
{
    script run = two_ranks();
    rs_rank_set second = {1, (uint32_t[]){1}};
    rs_answer *answer = script_ask(&run, (rs_query){RS_QUERY_MODULE, {115, 125}, &second, .module = "collectives"});
    cr_assert_eq(answer->table.row_count, 1);
    expect_row(&answer->table, 0, "MPI_Barrier", (int64_t[]){1, 50, 20, RS_NO_INTEGER});
    rs_answer_destroy(&answer);
    script_release(&run);
}
