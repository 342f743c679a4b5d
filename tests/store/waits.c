/* Matching and waits, on cases worked out by hand. Times are nanoseconds, and every trace begins at 0. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "tests/support/script.h"

static script begin(uint32_t ranks)
{
    script run = script_begin(ranks);
    for (uint32_t rank = 0; rank < ranks; rank++)
        script_event(&run, rank, 0, (rs_event){.kind = RS_EVENT_OTHER});
    return run;
}

/* Every wait of every location, as "rank:from-to kind culprit". */
static void expect_waits(script *run, const char *expected)
{
    static const char *const kinds[] = {"sender", "receiver", "collective"};
    char found[512] = "";
    script_open(run, &(rs_store_options){.read.no_clock_correction = true});
    for (uint32_t location = 0; location < rs_source_summary(run->source)->location_count; location++) {
        rs_answer *states =
            script_ask(run, (rs_query){RS_QUERY_CALLS, {0, RS_SECOND}, .location = location, .rows = 1});
        for (const rs_span *span = states->spans.items; span && span < states->spans.items + states->spans.count;
             span++)
            if (span->waiting > 0)
                snprintf(found + strlen(found), sizeof found - strlen(found), "%u:%ld-%ld %s %u; ",
                         rs_source_location(run->source, location).rank, (long)span->start, (long)span->end,
                         kinds[span->wait_kind], span->waited_for);
        rs_answer_destroy(&states);
    }
    cr_expect_str_eq(found, expected, "found %s", found);
}

static void expect_problem(const script *run, rs_problem problem, uint64_t count)
{
    cr_expect_eq(rs_source_summary(run->source)->problems[problem], count, "%s", rs_problem_name(problem));
}

Test(waits, late_sender_and_late_receiver)
{
    script run = begin(2);
    CALL(&run, 0, "MPI_Recv", 10, 60, receiving(1, 0, RS_BLOCKING));
    CALL(&run, 1, "MPI_Send", 50, 55, sending(0, 0, RS_BLOCKING));
    CALL(&run, 0, "MPI_Ssend", 100, 190, sending(1, 0, RS_BLOCKING));
    CALL(&run, 1, "MPI_Recv", 170, 180, receiving(0, 0, RS_BLOCKING));
    /* An eager send returns before its receive is posted. */
    CALL(&run, 0, "MPI_Send", 200, 210, sending(1, 0, RS_BLOCKING));
    CALL(&run, 1, "MPI_Recv", 300, 310, receiving(0, 0, RS_BLOCKING));
    expect_waits(&run, "0:10-50 sender 1; 0:100-170 receiver 1; ");
    script_release(&run);
}

Test(waits, one_call_counts_the_latest_sender_first_and_no_moment_twice)
{
    script run = begin(4);
    CALL(&run, 0, "MPI_Irecv", 1, 2, on_request(RS_EVENT_POST, 1));
    CALL(&run, 0, "MPI_Irecv", 2, 3, on_request(RS_EVENT_POST, 2));
    CALL(&run, 0, "MPI_Isend", 3, 4, sending(3, 0, 3));
    CALL(&run, 0, "MPI_Waitall", 10, 100, receiving(1, 0, 1), receiving(2, 0, 2), on_request(RS_EVENT_COMPLETE, 3));
    CALL(&run, 1, "MPI_Send", 30, 31, sending(0, 0, RS_BLOCKING));
    CALL(&run, 2, "MPI_Send", 60, 61, sending(0, 0, RS_BLOCKING));
    CALL(&run, 3, "MPI_Recv", 90, 95, receiving(0, 0, RS_BLOCKING));
    expect_waits(&run, "0:10-60 sender 2; 0:60-90 receiver 3; ");
    script_release(&run);
}

Test(waits, receives_pair_in_the_order_posted_and_cancelled_ones_never)
{
    script run = begin(2);
    CALL(&run, 0, "MPI_Irecv", 1, 2, on_request(RS_EVENT_POST, 1));
    CALL(&run, 0, "MPI_Irecv", 2, 3, on_request(RS_EVENT_POST, 2));
    CALL(&run, 0, "MPI_Wait", 10, 90, receiving(1, 0, 2));
    CALL(&run, 0, "MPI_Wait", 91, 92, receiving(1, 0, 1));
    CALL(&run, 1, "MPI_Isend", 5, 6, sending(0, 0, 9));
    CALL(&run, 1, "MPI_Wait", 7, 8, on_request(RS_EVENT_CANCEL, 9));
    CALL(&run, 1, "MPI_Send", 20, 21, sending(0, 0, RS_BLOCKING));
    CALL(&run, 1, "MPI_Isend", 80, 81, sending(0, 0, 9));
    expect_waits(&run, "0:10-80 sender 1; ");
    cr_expect_eq(rs_source_summary(run.source)->messages, 2);
    expect_problem(&run, RS_PROBLEM_UNMATCHED_SENDS, 0);
    script_release(&run);
}

Test(waits, a_blocking_probe_does_the_waiting)
{
    script run = begin(2);
    CALL(&run, 0, "MPI_Probe", 10, 52, {.kind = RS_EVENT_PROBE, .peer = 1, .tag = 4, .communicator = WORLD});
    CALL(&run, 0, "MPI_Recv", 53, 60, receiving(1, 4, RS_BLOCKING));
    CALL(&run, 1, "MPI_Send", 50, 51, sending(0, 4, RS_BLOCKING));
    expect_waits(&run, "0:10-50 sender 1; ");
    script_release(&run);
}

Test(waits, threads_of_a_rank_share_its_channels)
{
    script run = begin(2);
    size_t helper = script_add_thread(&run, 0);
    CALL(&run, helper, "MPI_Recv", 10, 30, receiving(1, 0, RS_BLOCKING));
    CALL(&run, 0, "MPI_Recv", 40, 80, receiving(1, 0, RS_BLOCKING));
    CALL(&run, 1, "MPI_Send", 20, 21, sending(0, 0, RS_BLOCKING));
    CALL(&run, 1, "MPI_Send", 70, 71, sending(0, 0, RS_BLOCKING));
    expect_waits(&run, "0:40-70 sender 1; 0:10-20 sender 1; ");
    script_release(&run);
}

Test(waits, unmatched_ends_are_counted_and_a_wait_keeps_within_its_call)
{
    script run = begin(2);
    CALL(&run, 0, "MPI_Recv", 10, 20, receiving(1, 1, RS_BLOCKING));
    CALL(&run, 0, "MPI_Recv", 30, 40, receiving(1, 2, RS_BLOCKING));
    CALL(&run, 1, "MPI_Send", 500, 501, sending(0, 1, RS_BLOCKING));
    CALL(&run, 1, "MPI_Send", 502, 503, sending(0, 3, RS_BLOCKING));
    expect_waits(&run, "0:10-20 sender 1; ");
    expect_problem(&run, RS_PROBLEM_UNMATCHED_SENDS, 1);
    expect_problem(&run, RS_PROBLEM_UNMATCHED_RECEIVES, 1);
    expect_problem(&run, RS_PROBLEM_BACKWARD_MESSAGES, 1);
    script_release(&run);
}

Test(waits, a_barrier_left_before_the_last_entry_shows_that_clocks_disagree)
{
    script run = begin(2);
    CALL(&run, 0, "MPI_Barrier", 10, 20, joining(RS_COLLECTIVE_BARRIER, 0, 2, RS_NONE, RS_BLOCKING));
    CALL(&run, 1, "MPI_Barrier", 30, 40, joining(RS_COLLECTIVE_BARRIER, 1, 2, RS_NONE, RS_BLOCKING));
    expect_waits(&run, "0:10-20 collective 1; ");
    expect_problem(&run, RS_PROBLEM_BACKWARD_BARRIERS, 1);
    script_release(&run);
}

/* Ranks 0 to 3 enter at 10, 30, 20 and 40. The root is rank 2. */
static void expect_collective(rs_collective_kind kind, uint64_t counted, const char *expected)
{
    static const rs_time entries[] = {10, 30, 20, 40};
    script run = begin(4);
    for (uint32_t rank = 0; rank < 4; rank++)
        CALL(&run, rank, "MPI_Collective", entries[rank], 50, joining(kind, rank, 4, 2, RS_BLOCKING));
    expect_waits(&run, expected);
    cr_expect_eq(rs_source_summary(run.source)->collectives, counted);
    script_release(&run);
}

Test(waits, each_kind_of_collective_needs_its_own_members)
{
    const char *everyone = "0:10-40 collective 3; 1:30-40 collective 3; 2:20-40 collective 3; ";
    expect_collective(RS_COLLECTIVE_BARRIER, 1, everyone);
    expect_collective(RS_COLLECTIVE_ALL_TO_ALL, 1, everyone);
    expect_collective(RS_COLLECTIVE_SETUP, 0, everyone);
    expect_collective(RS_COLLECTIVE_ONE_TO_ALL, 1, "0:10-20 collective 2; ");
    expect_collective(RS_COLLECTIVE_ALL_TO_ONE, 1, "2:20-40 collective 3; ");
    expect_collective(RS_COLLECTIVE_SCAN, 1, "2:20-30 collective 1; ");
}

Test(waits, a_nonblocking_collective_waits_where_it_completes_and_finalize_needs_everyone)
{
    script run = begin(2);
    CALL(&run, 0, "MPI_Ibarrier", 5, 6, joining(RS_COLLECTIVE_BARRIER, 0, 2, RS_NONE, 1));
    CALL(&run, 0, "MPI_Wait", 20, 70, on_request(RS_EVENT_COMPLETE, 1));
    CALL(&run, 1, "MPI_Ibarrier", 60, 61, joining(RS_COLLECTIVE_BARRIER, 1, 2, RS_NONE, 1));
    CALL(&run, 1, "MPI_Wait", 62, 70, on_request(RS_EVENT_COMPLETE, 1));
    script_call(&run, 0, "MPI_Finalize", (rs_window){95, 100}, NULL, 0);
    script_call(&run, 1, "MPI_Finalize", (rs_window){80, 100}, NULL, 0);
    expect_waits(&run, "0:20-60 collective 1; 1:80-95 collective 0; ");
    cr_expect_eq(rs_source_summary(run.source)->finalize, 95);
    script_release(&run);
}

Test(waits, waiting_for_a_rank_that_waits_is_charged_to_the_one_that_works)
{
    script run = begin(3);
    CALL(&run, 0, "MPI_Send", 60, 61, sending(1, 0, RS_BLOCKING));
    CALL(&run, 1, "MPI_Recv", 20, 62, receiving(0, 0, RS_BLOCKING));
    CALL(&run, 1, "MPI_Send", 90, 91, sending(2, 0, RS_BLOCKING));
    CALL(&run, 2, "MPI_Recv", 10, 100, receiving(1, 0, RS_BLOCKING));
    expect_waits(&run, "1:20-60 sender 0; 2:10-90 sender 1; ");
    rs_answer *grid = script_ask(&run, (rs_query){RS_QUERY_GRID, {0, 100}, .rows = 3, .columns = 1});
    cr_expect_float_eq(grid->cells[0].caused, 0.8, 1e-6);
    cr_expect_float_eq(grid->cells[1].caused, 0.4, 1e-6);
    cr_expect_eq(grid->cells[2].culprit, RS_NONE);
    rs_answer_destroy(&grid);
    script_release(&run);
}
