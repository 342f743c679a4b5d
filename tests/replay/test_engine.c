/* Small runs whose times are worked out on paper. */
#include <criterion/criterion.h>

#include "tests/replay/play.h"

enum { LONG_BYTES = EAGER_BYTES + 1, LATE = 5000 };

/* One message from rank 0 to rank 1, each of which computes first. */
static play one_message(rs_time sender_work, rs_time receiver_work, uint64_t bytes)
{
    play run = {0};
    play_compute(&run, 0, sender_work);
    play_send(&run, 0, 1, 7, bytes, RS_BLOCKING);
    play_compute(&run, 1, receiver_work);
    play_receive(&run, 1, 0, 7, RS_BLOCKING);
    play_run(&run);
    return run;
}

Test(engine, a_receiver_waits_for_an_eager_message)
{
    play run = one_message(LATE, 0, EAGER_BYTES);
    cr_expect(run.finished);
    cr_expect_eq(play_left(&run, 0, 1), LATE + OVERHEAD);
    cr_expect_eq(play_left(&run, 1, 1), LATE + OVERHEAD + EAGER_BYTES + LATENCY + OVERHEAD);
    cr_expect_eq(run.duration, play_left(&run, 1, 1));
    const rs_event *send = play_event(&run, 0, RS_EVENT_SEND, 0);
    const rs_event *receive = play_event(&run, 1, RS_EVENT_RECEIVE, 0);
    cr_expect(send->time == LATE && send->peer == 1 && send->tag == 7 && send->request == RS_BLOCKING);
    cr_expect(receive->peer == 0 && receive->tag == 7 && receive->bytes == EAGER_BYTES);
    play_release(&run);
}

Test(engine, an_eager_sender_does_not_wait_for_a_late_receiver)
{
    play run = one_message(0, LATE, EAGER_BYTES);
    cr_expect_eq(play_left(&run, 0, 1), OVERHEAD);
    cr_expect_eq(play_left(&run, 1, 1), LATE + OVERHEAD);
    play_release(&run);
}

Test(engine, a_long_message_waits_for_a_late_receiver)
{
    play run = one_message(0, LATE, LONG_BYTES);
    cr_expect_eq(play_left(&run, 0, 1), LATE + LATENCY + LONG_BYTES);
    cr_expect_eq(play_left(&run, 1, 1), LATE + LATENCY + LONG_BYTES + LATENCY + OVERHEAD);
    play_release(&run);
}

Test(engine, a_long_message_to_a_waiting_receiver_pays_a_round_trip)
{
    play run = one_message(LATE, 0, LONG_BYTES);
    cr_expect_eq(play_left(&run, 0, 1), LATE + OVERHEAD + 2 * LATENCY + LONG_BYTES);
    cr_expect_eq(play_left(&run, 1, 1), LATE + OVERHEAD + 3 * LATENCY + LONG_BYTES + OVERHEAD);
    play_release(&run);
}

Test(engine, computation_hides_a_nonblocking_exchange)
{
    static const uint64_t both[] = {5, 4};
    play run = {0};
    for (uint32_t rank = 0; rank < 2; rank++) {
        play_receive(&run, rank, 1 - rank, 0, 4);
        play_send(&run, rank, 1 - rank, 0, LONG_BYTES, 5);
        play_compute(&run, rank, rank == 0 ? LATE : 0);
        play_wait(&run, rank, both, 2);
    }
    play_run(&run);
    cr_expect_eq(play_left(&run, 0, 1), 2 * OVERHEAD);
    cr_expect_eq(play_left(&run, 0, 3), 2 * OVERHEAD + LATE + OVERHEAD);
    cr_expect_eq(play_left(&run, 1, 3), 2 * OVERHEAD + 3 * LATENCY + LONG_BYTES + OVERHEAD);
    cr_expect_eq(play_event(&run, 1, RS_EVENT_POST, 0)->request, 4);
    cr_expect_eq(play_event(&run, 1, RS_EVENT_RECEIVE, 0)->request, 4);
    cr_expect_eq(play_event(&run, 1, RS_EVENT_COMPLETE, 0)->request, 5);
    play_release(&run);
}

Test(engine, a_wait_leaves_other_requests_pending)
{
    static const uint64_t requests[] = {0, 1};
    play run = {0};
    play_receive(&run, 0, 1, 0, 0);
    play_receive(&run, 0, 2, 0, 1);
    play_wait(&run, 0, &requests[1], 1);
    play_wait(&run, 0, &requests[0], 1);
    play_compute(&run, 1, LATE);
    play_send(&run, 1, 0, 0, 0, RS_BLOCKING);
    play_send(&run, 2, 0, 0, 0, RS_BLOCKING);
    play_run(&run);
    cr_expect_eq(play_left(&run, 0, 2), OVERHEAD + LATENCY + OVERHEAD);
    cr_expect_eq(play_left(&run, 0, 3), LATE + OVERHEAD + LATENCY + OVERHEAD);
    play_release(&run);
}

Test(engine, a_collective_ends_for_all_some_steps_after_the_last_entry)
{
    static const struct {
        uint32_t members;
        rs_time steps;
    } cases[] = {{1, 0}, {2, 1}, {4, 2}, {5, 3}, {8, 3}};
    for (size_t index = 0; index < RS_COUNT(cases); index++) {
        play run = {0};
        uint32_t members = cases[index].members;
        for (uint32_t rank = 0; rank < members; rank++) {
            play_compute(&run, rank, rank == members / 2 ? LATE : rank);
            play_collective(&run, rank, 0, rank, members, 8);
        }
        play_run(&run);
        for (uint32_t rank = 0; rank < members; rank++)
            cr_expect_eq(play_left(&run, rank, 1), LATE + OVERHEAD + cases[index].steps * (LATENCY + 8));
        play_release(&run);
    }
}

Test(engine, collectives_on_different_communicators_do_not_wait_for_each_other)
{
    play run = {0};
    for (uint32_t rank = 0; rank < 4; rank++) {
        play_compute(&run, rank, rank == 1 ? LATE : 0);
        play_collective(&run, rank, 1 + rank % 2, rank / 2, 2, 0);
    }
    play_run(&run);
    cr_expect_eq(play_left(&run, 2, 1), OVERHEAD + LATENCY);
    cr_expect_eq(play_left(&run, 3, 1), LATE + OVERHEAD + LATENCY);
    const rs_event *entry = play_event(&run, 3, RS_EVENT_COLLECTIVE, 0);
    cr_expect(entry->time == 0 && entry->communicator == 2 && entry->position == 1 && entry->count == 2);
    play_release(&run);
}

Test(engine, a_visit_can_span_instructions_that_have_none)
{
    play run = {0};
    play_add(&run, 0, (rs_instruction){.kind = RS_INSTRUCTION_ENTER, .region = CALL});
    play_add(&run, 0, (rs_instruction){.kind = RS_INSTRUCTION_COMPUTE, .region = RS_NONE, .duration = LATE});
    play_add(&run, 0, (rs_instruction){.kind = RS_INSTRUCTION_LEAVE, .region = CALL});
    play_run(&run);
    cr_expect_eq(run.parts[0].events.count, 2);
    cr_expect_eq(play_left(&run, 0, 0), LATE);
    play_release(&run);
}

static play sends_before_receives(uint32_t ranks, uint64_t bytes)
{
    play run = {0};
    for (uint32_t rank = 0; rank < ranks; rank++) {
        play_send(&run, rank, (rank + 1) % ranks, 3, bytes, RS_BLOCKING);
        play_receive(&run, rank, (rank + ranks - 1) % ranks, 3, RS_BLOCKING);
    }
    play_run(&run);
    play_release(&run);
    return run;
}

Test(engine, sending_head_to_head_deadlocks_only_with_long_messages)
{
    cr_expect(sends_before_receives(2, EAGER_BYTES).finished);
    play run = sends_before_receives(2, LONG_BYTES);
    cr_expect_not(run.finished);
    cr_expect_str_eq(run.error.message, "the run cannot finish: rank 0 waits to send to rank 1 (tag 3); "
                                        "rank 1 waits to send to rank 0 (tag 3). A program that needs MPI to buffer "
                                        "its sends needs a larger --eager-limit");
}

Test(engine, a_large_deadlock_names_the_first_ranks_and_counts_the_rest)
{
    play run = sends_before_receives(10, LONG_BYTES);
    cr_expect(strstr(run.error.message, "rank 5 waits to send to rank 6 (tag 3); and 4 more"), "%s", run.error.message);
}

Test(engine, a_deadlock_says_what_each_rank_waits_for)
{
    play run = {0};
    play_compute(&run, 0, 1);
    play_receive(&run, 1, 0, 1, RS_BLOCKING);
    play_receive(&run, 2, RS_ANY_SOURCE, 2, RS_BLOCKING);
    play_collective(&run, 3, 0, 3, 4, 0);
    play_run(&run);
    cr_expect_str_eq(run.error.message, "the run cannot finish: rank 1 waits to receive from rank 0 (tag 1); "
                                        "rank 2 waits to receive from any rank (tag 2); "
                                        "rank 3 waits in a collective that 1 of 4 members have entered");
    play_release(&run);
}

Test(engine, a_run_past_the_time_limit_fails)
{
    play run = {0};
    play_compute(&run, 0, RS_TIME_LIMIT);
    play_compute(&run, 0, INT64_MAX);
    play_run(&run);
    cr_expect(!run.finished && strstr(run.error.message, "36 years"));
    play_release(&run);
}
