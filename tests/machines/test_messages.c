/* Messages in each model and protocol, against times worked out by hand. */
#include "tests/machines/rig.h"

static const rs_machine_changes AS_IS = {0};
static const rs_machine_changes SIMPLE = {.model = "simple", .placement = "block"};
static const rs_machine_changes CONTENTION = {.model = "contention"};
static const rs_machine_changes APART = {.ranks_a_node = 1};
static const uint64_t BOTH[] = {1, 2};

/* Rank 0 sends at once, and rank 1 receives after a while. */
static play *message(rs_machine *machine, uint64_t bytes, rs_time posted)
{
    static play run;
    run = (play){.machine = machine};
    play_send(&run, 0, 1, 0, bytes, RS_BLOCKING);
    play_compute(&run, 1, posted);
    play_receive(&run, 1, 0, 0, RS_BLOCKING);
    return &run;
}

static play *exchange(rs_machine *machine, uint64_t bytes, rs_time computing)
{
    static play run;
    run = (play){.machine = machine};
    for (uint32_t rank = 0; rank < 2; rank++) {
        play_receive(&run, rank, !rank, 0, BOTH[0]);
        play_send(&run, rank, !rank, 0, bytes, BOTH[1]);
        play_compute(&run, rank, computing);
        play_wait(&run, rank, BOTH, 2);
    }
    return &run;
}

/* Each of two senders has a receiver, which may be the same. */
static play *two_messages(rs_machine *machine, const uint32_t ends[4], uint64_t bytes)
{
    static play run;
    run = (play){.machine = machine};
    for (size_t index = 0; index < 4; index += 2) {
        play_send(&run, ends[index], ends[index + 1], 0, bytes, RS_BLOCKING);
        play_receive(&run, ends[index + 1], ends[index], 0, RS_BLOCKING);
    }
    return &run;
}

Test(simple, between_nodes)
{
    rs_machine *machine = rig_machine(SAMPLE, (rs_machine_changes){.model = "simple", .ranks_a_node = 1}, 2);
    RIG_ENDS(message(machine, 500, 0), 10, 10 + 500 + 100 + 10);
    RIG_ENDS(message(machine, 500, 1000), 10, 1000 + 10);
    RIG_ENDS(message(machine, 1600, 0), 10 + 100 + 100 + 1600, 1810 + 100 + 10);
    RIG_ENDS(message(machine, 1600, 500), 500 + 100 + 1600, 2200 + 100 + 10);
}

Test(simple, within_a_node)
{
    rs_machine *machine = rig_machine(SAMPLE, SIMPLE, 2);
    RIG_ENDS(message(machine, 1600, 0), 4, 4 + 400 + 20 + 4);
    RIG_ENDS(message(machine, 4000, 500), 500 + 20 + 1000, 1520 + 20 + 4);
}

Test(simple, changes_go_to_the_network_that_is_farthest)
{
    rs_machine_changes changes = {.model = "simple", .placement = "block", .sets_latency = true, .bytes_a_second = 2e9};
    RIG_ENDS(message(rig_machine(SAMPLE, changes, 2), 800, 0), 4, 4 + 400 + 0 + 4);
    RIG_ENDS(message(rig_machine(SAMPLE, changes, 4), 800, 0), 4, 4 + 200 + 20 + 4);
    changes.placement = "cyclic";
    RIG_ENDS(message(rig_machine(SAMPLE, changes, 4), 800, 0), 10, 10 + 400 + 0 + 10);
}

Test(simple, ideal_only_waits)
{
    rs_machine *machine = rig_machine("ideal", AS_IS, 2);
    cr_expect(machine->synchronises && machine->frees_calls);
    RIG_ENDS(message(machine, 32768, 700), 0, 700);
    RIG_ENDS(message(machine, 32769, 700), 700, 700);
    RIG_ENDS(message(machine, RS_GIB, 0), 0, 0);
}

Test(contention, a_message_alone_is_as_in_simple)
{
    RIG_ENDS(message(rig_machine(rig_file(PLAIN), CONTENTION, 2), 500, 0), 10, 620);
    RIG_ENDS(message(rig_machine(rig_file(PLAIN), CONTENTION, 2), 1600, 500), 2200, 2310);
}

Test(contention, links_serve_one_message_at_a_time)
{
    const uint32_t inward[] = {0, 2, 1, 2};
    const uint32_t outward[] = {0, 1, 0, 2};
    RIG_ENDS(two_messages(rig_machine(rig_file(PLAIN), CONTENTION, 3), inward, 1000), 10, 10, 10 + 2000 + 100 + 10);
    RIG_ENDS(two_messages(rig_machine(rig_file(PLAIN), CONTENTION, 3), outward, 1000), 20, 1120, 2120);
    const char *two_links = rig_file(PLAIN "[contention]\nlinks = 2\n");
    RIG_ENDS(two_messages(rig_machine(two_links, CONTENTION, 3), outward, 1000), 20, 1120, 1130);
}

Test(contention, the_two_directions_are_separate)
{
    RIG_ENDS(exchange(rig_machine(rig_file(PLAIN), CONTENTION, 2), 1000, 0), 20 + 1100 + 10, 20 + 1100 + 10);
}

Test(contention, ranks_share_their_nodes_link)
{
    rs_machine_changes pairs = {.model = "contention", .ranks_a_node = 2};
    const uint32_t across[] = {0, 2, 1, 3};
    const uint32_t inside[] = {0, 1, 2, 3};
    RIG_ENDS(two_messages(rig_machine(rig_file(PLAIN), pairs, 4), across, 2000), 210 + 2000, 210 + 4000, 2320, 4320);
    const char *one_bus = rig_file(PLAIN "[contention]\nbuses = 1\n");
    RIG_ENDS(two_messages(rig_machine(one_bus, pairs, 4), inside, 2000), 2210, 2320, 2210, 2320);
    RIG_ENDS(two_messages(rig_machine(one_bus, CONTENTION, 4), inside, 2000), 2210, 2320, 4210, 4320);
}

Test(contention, the_earlier_message_goes_first_whatever_its_rank)
{
    play run = {.machine = rig_machine(rig_file(PLAIN "[contention]\nbuses = 1\n"), CONTENTION, 4)};
    play_compute(&run, 0, 300);
    for (uint32_t rank = 0; rank < 4; rank += 2) {
        play_send(&run, rank, rank + 1, 0, 1000, RS_BLOCKING);
        play_receive(&run, rank + 1, rank, 0, RS_BLOCKING);
    }
    RIG_ENDS(&run, 310, 2120, 10, 1120);
}

Test(contention, buses_agree_with_a_plain_search)
{
    enum { BUSES = 6 };
    rs_machine *machine = rig_machine(rig_file(PLAIN "[contention]\nlinks = unlimited\nbuses = 6\n"), CONTENTION, 2);
    rs_time free_at[BUSES] = {0};
    unsigned seed = 1;
    for (rs_time sent = 0; sent < 100000; sent += rand_r(&seed) % 170) {
        rs_time bytes = 1 + rand_r(&seed) % 1000;
        rs_time *first = free_at;
        for (rs_time *bus = free_at; bus < free_at + BUSES; bus++)
            first = *bus < *first ? bus : first;
        *first = RS_MAX(*first, sent) + bytes;
        rs_machine_message sending = {0, 1, (uint64_t)bytes, true, sent};
        cr_assert_eq(machine->transfer(machine, &sending).arrived, *first + 100);
    }
}

/* Half way between the sample's first two rows: 200 one way, 70 to send, and 210 of work in an exchange. */
Test(measured, eager)
{
    rs_machine *machine = rig_machine(SAMPLE, APART, 2);
    RIG_ENDS(message(machine, 500, 0), 70, 200);
    RIG_ENDS(message(machine, 500, 1000), 70, 1000 + 210 - 70);
    RIG_ENDS(exchange(machine, 500, 5000), 5000 + 210, 5000 + 210);
}

/* Half way between its last two: 2000 one way, 2400 for an exchange, and 1800 for one that is overlapped. */
Test(measured, rendezvous)
{
    rs_machine *machine = rig_machine(SAMPLE, APART, 2);
    RIG_ENDS(message(machine, 2001, 0), 2000, 2000);
    RIG_ENDS(message(machine, 2001, 500), 2500, 2500);
    RIG_ENDS(exchange(machine, 2001, 0), 2400, 2400);
    RIG_ENDS(exchange(machine, 2001, 5000), 5000 + 1800, 5000 + 1800);
}

Test(measured, outside_the_table)
{
    RIG_ENDS(message(rig_machine(SAMPLE, APART, 2), 6002, 0), 6000, 6000);
    RIG_ENDS(message(rig_machine(SAMPLE, AS_IS, 2), 1, 0), 5, 30);
    RIG_ENDS(message(rig_machine(SAMPLE, AS_IS, 2), 16, 0), 5, 30);
}

Test(measured, changes_shift_the_table)
{
    rs_machine *later = rig_machine(SAMPLE, (rs_machine_changes){.ranks_a_node = 1, true, .latency = 150}, 2);
    RIG_ENDS(message(later, 500, 0), 70, 200 + 50);
    RIG_ENDS(message(later, 2001, 0), 2000 + 3 * 50, 2000 + 3 * 50);
    rs_machine *narrower = rig_machine(SAMPLE, (rs_machine_changes){.ranks_a_node = 1, .bytes_a_second = 5e8}, 2);
    RIG_ENDS(message(narrower, 500, 0), 70, 200 + 500);
}
