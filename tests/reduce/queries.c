/* Each kind of query against its naive twin, on seeded random windows. */
#include <criterion/criterion.h>
#include <math.h>

#include "tests/reduce/ring.h"
#include "tests/support/random.h"

static void expect_near(double found, double wanted, const char *what)
{
    if (fabs(found - wanted) > 1e-5 * RS_MAX(wanted, 1))
        cr_assert_fail("%s is %g, not %g", what, found, wanted);
}

static uint64_t count_sent(const ring *twin, uint32_t rank, rs_window window)
{
    uint64_t count = 0;
    for (size_t index = 0; index < twin->ranks[rank].sent.count; index++)
        count += twin->ranks[rank].sent.items[index].sent >= window.from &&
                 twin->ranks[rank].sent.items[index].sent < window.to;
    return count;
}

static void check_column(const ring *twin, const rs_answer *grid, uint32_t column)
{
    const rs_query *query = &grid->query;
    rs_window time = {rs_window_edge(query->window, column, query->columns),
                      rs_window_edge(query->window, column + 1, query->columns)};
    double length = (double)RS_MAX(time.to - time.from, 1);
    uint32_t ranks_a_row = (twin->rank_count + query->rows - 1) / query->rows;
    double suffered = 0;
    double caused = 0;
    for (uint32_t row = 0; row < query->rows; row++) {
        const rs_cell *cell = &grid->cells[row * query->columns + column];
        uint32_t end = RS_MIN((row + 1) * ranks_a_row, twin->rank_count);
        double sums[4] = {0};
        for (uint32_t rank = row * ranks_a_row; rank < end; rank++) {
            for (ring_doing doing = RING_COMPUTING; doing <= RING_WAITING; doing++)
                sums[doing] += (double)ring_time(twin, rank, time, doing) / length;
            sums[3] += (double)count_sent(twin, rank, time);
        }
        double ranks = end - row * ranks_a_row;
        expect_near(cell->computing * ranks, sums[RING_COMPUTING], "computing");
        expect_near(cell->mpi * ranks, sums[RING_MPI], "mpi");
        expect_near(cell->waiting * ranks, sums[RING_WAITING], "waiting");
        expect_near(cell->messages, sums[3], "messages");
        suffered += sums[RING_WAITING];
        caused += cell->caused;
    }
    expect_near(caused, suffered, "waiting caused");
}

Test(queries, grids_are_exact_and_waiting_caused_equals_waiting_suffered)
{
    /* Long enough for directories of several parts, and with chains of waiting longer than the rounds that follow them.
     */
    ring twin = ring_create(1, 11, 6000, &(rs_store_options){.memory = 80 * RS_MIB, .threads = 3});
    uint64_t seed = 2;
    for (int trial = 0; trial < 60; trial++) {
        rs_query query = {RS_QUERY_GRID, ring_random_window(&twin, &seed)};
        query.rows = rs_query_rows(twin.rank_count, 1 + (uint32_t)random_below(&seed, 11));
        query.columns = 1 + (uint32_t)random_below(&seed, trial % 2 ? 6 : 900);
        rs_answer *grid = script_ask(&twin.run, query);
        for (int sample = 0; sample < 4; sample++)
            check_column(&twin, grid, (uint32_t)random_below(&seed, query.columns));
        rs_answer_destroy(&grid);
    }
    ring_release(&twin);
}

Test(queries, states_are_all_those_long_enough)
{
    ring twin = ring_create(3, 3, 3000, NULL);
    uint64_t seed = 4;
    for (int trial = 0; trial < 200; trial++) {
        rs_query query = {RS_QUERY_STATES, ring_random_window(&twin, &seed), .first = 1, .count = 1};
        query.shortest = random_below(&seed, trial % 2 ? 100 : 5000);
        rs_answer *answer = script_ask(&twin.run, query);
        size_t found = 0;
        for (size_t index = 0; index < twin.ranks[1].states.count; index++) {
            const ring_state *state = &twin.ranks[1].states.items[index];
            if (state->time.to - state->time.from < query.shortest ||
                !rs_window_overlap(query.window, state->time.from, state->time.to))
                continue;
            const rs_span *span = found < answer->spans.count ? &answer->spans.items[found++] : NULL;
            if (!span || span->start != state->time.from || span->end != state->time.to ||
                span->waited_for != state->waited_for)
                cr_assert_fail("the state at %ld is missing", (long)state->time.from);
        }
        cr_assert_eq(found, answer->spans.count);
        rs_answer_destroy(&answer);
    }
    ring_release(&twin);
}

Test(queries, messages_in_flight_are_listed_once_or_only_counted)
{
    ring twin = ring_create(5, 6, 500, NULL);
    uint64_t seed = 6;
    for (int trial = 0; trial < 200; trial++) {
        rs_query query = {RS_QUERY_MESSAGES, ring_random_window(&twin, &seed), .first = 2, .count = 3, .limit = 300};
        size_t wanted = 0;
        for (uint32_t sender = 1; sender < 5; sender++)
            for (size_t index = 0; index < twin.ranks[sender].sent.count; index++)
                wanted += twin.ranks[sender].sent.items[index].sent < query.window.to &&
                          twin.ranks[sender].sent.items[index].received >= query.window.from;
        rs_answer *answer = script_ask(&twin.run, query);
        cr_assert_eq(answer->truncated, wanted > query.limit);
        cr_assert_eq(answer->messages.count, answer->truncated ? 0 : wanted);
        rs_answer_destroy(&answer);
    }
    ring_release(&twin);
}

Test(queries, a_point_names_the_call_and_whom_it_waits_for)
{
    ring twin = ring_create(7, 4, 100, NULL);
    const ring_state *wait = twin.ranks[2].states.items + 200;
    while (wait->doing != RING_WAITING)
        wait++;
    rs_answer *answer = script_ask(&twin.run, (rs_query){RS_QUERY_POINT, {wait->time.from}, .location = 2});
    cr_assert_eq(answer->spans.count, 2);
    const rs_span *visit = &answer->spans.items[0];
    cr_expect_str_eq(rs_source_region(twin.run.source, visit->region).name, "MPI_Recv");
    cr_expect_eq(visit->waited_for, 1);
    cr_expect_eq(visit->waiting, wait->time.to - wait->time.from);
    cr_expect_eq(answer->spans.items[1].end, wait->time.to);
    rs_answer_destroy(&answer);
    ring_release(&twin);
}
