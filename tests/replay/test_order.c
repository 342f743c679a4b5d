/* Which message a receive takes, and in which order the engine works. */
#include <criterion/criterion.h>

#include "reduce/replay/agenda.h"
#include "tests/replay/play.h"
#include "tests/support/random.h"

static uint64_t received_bytes(const play *run, uint32_t rank, size_t number)
{
    return play_event(run, rank, RS_EVENT_RECEIVE, number)->bytes;
}

Test(order, messages_match_by_tag_and_communicator_and_never_overtake)
{
    play run = {0};
    play_add(
        &run, 0,
        (rs_instruction){RS_INSTRUCTION_SEND, CALL, .peer = 1, .tag = 1, .communicator = 9, .request = RS_BLOCKING});
    play_send(&run, 0, 1, 1, 900, RS_BLOCKING);
    play_send(&run, 0, 1, 1, 1, RS_BLOCKING);
    play_send(&run, 0, 1, 2, 2, RS_BLOCKING);
    play_receive(&run, 1, 0, 2, RS_BLOCKING);
    play_receive(&run, 1, 0, 1, RS_BLOCKING);
    play_receive(&run, 1, 0, 1, RS_BLOCKING);
    play_run(&run);
    cr_expect(received_bytes(&run, 1, 0) == 2 && received_bytes(&run, 1, 1) == 900 && received_bytes(&run, 1, 2) == 1);
    play_release(&run);
}

Test(order, any_source_takes_the_earliest_send_and_then_the_lowest_rank)
{
    static const rs_time work[] = {0, 3000, 1000, 2000, 1000};
    static const uint32_t senders[] = {2, 4, 3, 1};
    play run = {0};
    for (uint32_t rank = 1; rank < RS_COUNT(work); rank++) {
        play_receive(&run, 0, RS_ANY_SOURCE, 0, RS_BLOCKING);
        play_compute(&run, rank, work[rank]);
        play_send(&run, rank, 0, 0, 0, RS_BLOCKING);
    }
    play_run(&run);
    for (size_t index = 0; index < RS_COUNT(senders); index++)
        cr_expect_eq(play_event(&run, 0, RS_EVENT_RECEIVE, index)->peer, senders[index]);
    cr_expect_eq(play_left(&run, 0, 0), 1000 + OVERHEAD + LATENCY + OVERHEAD);
    cr_expect_eq(play_left(&run, 0, 1), play_left(&run, 0, 0) + OVERHEAD);
    play_release(&run);
}

Test(order, any_source_sees_a_sender_that_was_blocked_at_first)
{
    static const uint64_t both[] = {0, 1};
    play run = {0};
    play_receive(&run, 0, RS_ANY_SOURCE, 0, 0);
    play_receive(&run, 0, RS_ANY_SOURCE, 0, 1);
    play_wait(&run, 0, both, 2);
    play_compute(&run, 1, 1000);
    play_send(&run, 1, 0, 0, 1, RS_BLOCKING);
    play_receive(&run, 2, 3, 0, RS_BLOCKING);
    play_send(&run, 2, 0, 0, 2, RS_BLOCKING);
    play_send(&run, 3, 2, 0, 0, RS_BLOCKING);
    play_run(&run);
    cr_expect(received_bytes(&run, 0, 0) == 2 && received_bytes(&run, 0, 1) == 1);
    play_release(&run);
}

Test(order, a_sender_that_never_blocks_does_not_run_far_ahead)
{
    enum { MESSAGES = 5000, WORK = 1000 };
    play run = {0};
    for (int message = 0; message < MESSAGES; message++) {
        play_compute(&run, 0, WORK);
        play_send(&run, 0, 1, 0, 0, RS_BLOCKING);
        play_receive(&run, 1, 0, 0, RS_BLOCKING);
    }
    play_run(&run);
    cr_expect_eq(run.duration, MESSAGES * (WORK + OVERHEAD) + LATENCY + OVERHEAD);
    cr_expect_lt(run.most_under_way, 100);
    play_release(&run);
}

/* Each message is added to both its ranks at once, so the run cannot deadlock. */
static play random_run(uint64_t seed, bool in_order)
{
    play run = {.workload.any_source = in_order};
    for (int message = 0; message < 400; message++) {
        uint32_t sender = (uint32_t)random_below(&seed, MOST_RANKS);
        uint32_t receiver = (sender + 1 + (uint32_t)random_below(&seed, MOST_RANKS - 1)) % MOST_RANKS;
        play_compute(&run, sender, random_below(&seed, 2000));
        play_send(&run, sender, receiver, message % 3, (uint64_t)random_below(&seed, 2 * EAGER_BYTES), RS_BLOCKING);
        play_receive(&run, receiver, sender, message % 3, RS_BLOCKING);
        for (uint32_t rank = 0; message % 100 == 0 && rank < MOST_RANKS; rank++)
            play_collective(&run, rank, 0, rank, MOST_RANKS, 8);
    }
    play_run(&run);
    return run;
}

Test(order, running_ahead_gives_the_same_times_as_sending_in_order)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        play ahead = random_run(seed << 32, false);
        play in_order = random_run(seed << 32, true);
        cr_assert(ahead.finished && in_order.finished);
        for (uint32_t rank = 0; rank < MOST_RANKS; rank++)
            for (size_t call = 0; call < ahead.parts[rank].instructions.count; call++)
                cr_assert_eq(play_left(&ahead, rank, call), play_left(&in_order, rank, call));
        play_release(&ahead);
        play_release(&in_order);
    }
}

Test(order, the_agenda_agrees_with_a_search_of_all_ranks)
{
    enum { RANKS = 50, ABSENT = 1000 };
    rs_time times[RANKS];
    for (size_t rank = 0; rank < RANKS; rank++)
        times[rank] = ABSENT;
    rs_agenda agenda = {0};
    uint64_t state = 1;
    for (int round = 0; round < 5000; round++) {
        uint32_t rank = (uint32_t)random_below(&state, RANKS);
        if (times[rank] == ABSENT) {
            times[rank] = random_below(&state, 20);
            rs_agenda_add(&agenda, (rs_turn){times[rank], rank});
            continue;
        }
        uint32_t earliest = 0;
        for (uint32_t other = 1; other < RANKS; other++)
            earliest = times[other] < times[earliest] ? other : earliest;
        cr_assert(rs_agenda_take(&agenda, &rank) && rank == earliest);
        times[earliest] = ABSENT;
    }
    RS_ARRAY_RELEASE(agenda);
}
