/* Causes and the critical path: small cases worked out by hand, and what must hold on random windows. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "tests/reduce/ring.h"
#include "tests/support/random.h"

static rs_answer *ask_module(script *run, const char *module, rs_window window)
{
    rs_query query = {.kind = RS_QUERY_MODULE, .window = window, .limit = UINT32_MAX};
    snprintf(query.module, sizeof query.module, "%s", module);
    return script_ask(run, query);
}

/* Nanoseconds in the column, over the rows of that rank and region, or over all if the region is null. */
static double sum_of(script *run, const char *module, rs_window window, const char *column, int64_t rank,
                     const char *region)
{
    rs_answer *answer = ask_module(run, module, window);
    double sum = 0;
    for (size_t row = 0; row < answer->table.row_count; row++)
        if (!region || (rs_table_get(&answer->table, row, "rank").integer == rank &&
                        strcmp(rs_table_get(&answer->table, row, "region").text, region) == 0))
            sum += rs_table_get(&answer->table, row, column).number * 1e9;
    rs_answer_destroy(&answer);
    return sum;
}

#define EXPECT_SUM(run, module, end, column, rank, region, wanted) \
    cr_expect_float_eq(sum_of(run, module, (rs_window){0, end}, column, rank, region), wanted, 1e-6)

static void work(script *run, size_t location, const char *region, rs_time from, rs_time to)
{
    script_call(run, location, region, (rs_window){from, to}, NULL, 0);
}

/* Rank 1 is 500 late for rank 2: 300 by its own wait for rank 0, and 200 by `unpack`. */
Test(causes, a_wait_is_shared_between_own_work_and_an_earlier_cause)
{
    script run = script_begin(3);
    work(&run, 0, "solve", 0, 400);
    CALL(&run, 0, "MPI_Send", 400, 400, sending(1, 0, RS_BLOCKING));
    work(&run, 1, "solve", 0, 100);
    CALL(&run, 1, "MPI_Recv", 100, 400, receiving(0, 0, RS_BLOCKING));
    work(&run, 1, "unpack", 400, 600);
    CALL(&run, 1, "MPI_Send", 600, 600, sending(2, 0, RS_BLOCKING));
    work(&run, 2, "solve", 0, 100);
    CALL(&run, 2, "MPI_Recv", 100, 610, receiving(1, 0, RS_BLOCKING));
    script_open(&run, NULL);

    EXPECT_SUM(&run, "causes", 610, "direct_s", 0, "solve", 300);
    EXPECT_SUM(&run, "causes", 610, "propagated_s", 0, "solve", 300);
    EXPECT_SUM(&run, "causes", 610, "caused_s", 1, "unpack", 200);
    EXPECT_SUM(&run, "causes", 610, "caused_s", 0, NULL, 800);
    EXPECT_SUM(&run, "critical-path", 610, "time_s", 0, "solve", 400);
    EXPECT_SUM(&run, "critical-path", 610, "time_s", 1, "unpack", 200);
    EXPECT_SUM(&run, "critical-path", 610, "time_s", 2, "MPI_Recv", 10);
    /* Both waits are cut off at the same moment, and the first still passes to the second. */
    EXPECT_SUM(&run, "causes", 300, "caused_s", 0, "solve", 400);
    script_release(&run);
}

Test(causes, the_region_that_differs_is_charged_and_not_the_last_one)
{
    script run = script_begin(2);
    for (uint32_t rank = 0; rank < 2; rank++) {
        rs_time middle = rank ? 350 : 100;
        work(&run, rank, "assemble", 0, middle);
        work(&run, rank, "solve", middle, middle + 1000);
        CALL(&run, rank, "MPI_Barrier", middle + 1000, 1400,
             joining(RS_COLLECTIVE_BARRIER, rank, 2, RS_NONE, RS_BLOCKING));
    }
    script_open(&run, NULL);
    EXPECT_SUM(&run, "causes", 1400, "caused_s", 1, "assemble", 250);
    EXPECT_SUM(&run, "causes", 1400, "caused_s", 0, NULL, 250);
    script_release(&run);
}

/* Rank 1 computes 50 longer than rank 2, and then waits anyway. */
Test(causes, a_delay_that_is_waited_away_is_no_cause)
{
    script run = script_begin(3);
    work(&run, 0, "solve", 0, 400);
    CALL(&run, 0, "MPI_Send", 400, 400, sending(1, 0, RS_BLOCKING));
    work(&run, 1, "solve", 0, 150);
    CALL(&run, 1, "MPI_Recv", 150, 400, receiving(0, 0, RS_BLOCKING));
    CALL(&run, 1, "MPI_Send", 400, 400, sending(2, 0, RS_BLOCKING));
    work(&run, 2, "solve", 0, 100);
    CALL(&run, 2, "MPI_Recv", 100, 410, receiving(1, 0, RS_BLOCKING));
    script_open(&run, NULL);
    EXPECT_SUM(&run, "causes", 410, "caused_s", 0, "solve", 550);
    script_release(&run);
}

Test(causes, the_critical_path_leaves_an_idle_thread_for_the_main_one)
{
    script run = script_begin(2);
    size_t thread = script_add_thread(&run, 0);
    work(&run, 0, "prepare", 0, 500);
    work(&run, thread, "pack", 300, 700);
    CALL(&run, thread, "MPI_Send", 700, 700, sending(1, 0, RS_BLOCKING));
    CALL(&run, 1, "MPI_Recv", 0, 720, receiving(0, 0, RS_BLOCKING));
    script_open(&run, NULL);
    EXPECT_SUM(&run, "critical-path", 720, "time_s", 0, "pack", 400);
    EXPECT_SUM(&run, "critical-path", 720, "time_s", 0, "prepare", 300);
    EXPECT_SUM(&run, "critical-path", 720, "time_s", 0, NULL, 720);
    script_release(&run);
}

Test(causes, nothing_is_lost_or_made_up_in_any_window)
{
    ring twin = ring_create(7, 9, 700, NULL);
    uint64_t seed = 3;
    for (int trial = 0; trial < 60; trial++) {
        rs_window window = ring_random_window(&twin, &seed);
        rs_time waiting = 0;
        for (uint32_t rank = 0; rank < twin.rank_count; rank++)
            waiting += ring_time(&twin, rank, window, RING_WAITING);
        cr_expect_float_eq(sum_of(&twin.run, "causes", window, "caused_s", 0, NULL), (double)waiting, 20);
        cr_expect_float_eq(sum_of(&twin.run, "critical-path", window, "time_s", 0, NULL),
                           (double)rs_window_overlap(window, 0, twin.duration), 1e-3);
    }
    ring_release(&twin);
}
