/* Abnormal states, planted at random among routine ones, against the list of what was planted. */
#include <criterion/criterion.h>

#include "tests/support/random.h"
#include "tests/support/script.h"

enum { RANKS = 5, ITERATIONS = 2000, PLANTED = 12 };

static const rs_time SEND = 2 * RS_MICROSECOND;
static const rs_time WORK = 500 * RS_MICROSECOND;

typedef struct planted {
    uint32_t rank;
    rs_window time;
} planted;

/* A slow send is far shorter than the routine work and barriers around it, and keeps every other rank waiting. */
static script write_run(uint64_t seed, planted slow_sends[PLANTED])
{
    script run = script_begin(RANKS);
    size_t count = 0;
    rs_time now = 0;
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        uint32_t slow = iteration % (ITERATIONS / PLANTED) == 100 ? (uint32_t)random_below(&seed, RANKS) : RS_NONE;
        rs_time ends[RANKS];
        rs_time last = 0;
        for (uint32_t rank = 0; rank < RANKS; rank++) {
            rs_time worked = now + WORK + random_below(&seed, WORK / 10);
            ends[rank] = worked + SEND + (rank == slow ? (rs_time)(count + 1) * 20 * RS_MICROSECOND : 0);
            script_call(&run, rank, "work", (rs_window){now, worked}, NULL, 0);
            script_call(&run, rank, "MPI_Send", (rs_window){worked, ends[rank]}, NULL, 0);
            if (rank == slow)
                slow_sends[count++] = (planted){rank, {worked, ends[rank]}};
            last = RS_MAX(last, ends[rank]);
        }
        now = last + SEND;
        for (uint32_t rank = 0; rank < RANKS; rank++)
            CALL(&run, rank, "MPI_Barrier", ends[rank], now,
                 joining(RS_COLLECTIVE_BARRIER, rank, RANKS, RS_NONE, RS_BLOCKING));
    }
    cr_assert_eq(count, PLANTED);
    script_open(&run, NULL);
    return run;
}

Test(abnormal, slow_sends_are_found_in_any_window_the_worst_first_and_their_victims_never)
{
    planted slow_sends[PLANTED] = {0};
    script run = write_run(1, slow_sends);
    rs_time duration = rs_source_summary(run.source)->duration;
    uint64_t seed = 2;
    for (int trial = 0; trial < 50; trial++) {
        rs_time from = trial ? random_below(&seed, duration) : 0;
        rs_query query = {RS_QUERY_ABNORMAL,
                          {from, from + (duration >> trial % 4)},
                          .first = (uint32_t)trial % 3,
                          .rows = 1,
                          .columns = 500};
        rs_answer *answer = script_ask(&run, query);
        size_t found = 0;
        for (size_t index = PLANTED; index-- > 0;) {
            const planted *send = &slow_sends[index];
            if (send->rank < query.first || !rs_window_overlap(query.window, send->time.from, send->time.to))
                continue;
            cr_assert_lt(found, answer->oddities.count);
            const rs_oddity *oddity = &answer->oddities.items[found++];
            cr_assert(oddity->location == send->rank && oddity->time.from == send->time.from &&
                      oddity->time.to == send->time.to);
            cr_assert_leq(llabs(oddity->typical - SEND), SEND / 8);
        }
        cr_assert_eq(found, answer->oddities.count);
        rs_answer_destroy(&answer);
    }
    script_release(&run);
}

Test(abnormal, a_delay_is_found_late_in_a_shrinking_run_and_beside_a_slow_rank)
{
    enum { STEPS = 300, DELAYED_STEP = 280 };
    script run = script_begin(2);
    rs_time delayed_at = 0;
    for (uint32_t rank = 0; rank < 2; rank++) {
        rs_time now = 0;
        for (int step = 0; step < STEPS; step++) {
            bool delayed = rank == 1 && step == DELAYED_STEP;
            rs_time length = (STEPS - step) * RS_MICROSECOND * (rank == 0 ? 4 : delayed ? 5 : 1);
            script_call(&run, rank, "update", (rs_window){now, now + length}, NULL, 0);
            delayed_at = delayed ? now : delayed_at;
            now += length;
        }
    }
    script_open(&run, NULL);
    rs_answer *answer = script_ask(&run, (rs_query){RS_QUERY_ABNORMAL, {0, RS_SECOND}, .rows = 2, .columns = 1000});
    cr_assert_eq(answer->oddities.count, 1);
    cr_assert(answer->oddities.items[0].location == 1 && answer->oddities.items[0].time.from == delayed_at);
    rs_answer_destroy(&answer);
    script_release(&run);
}
