/* Bundles of messages against their naive twin. */
#include <criterion/criterion.h>
#include <math.h>

#include "tests/reduce/ring.h"
#include "tests/support/random.h"

/* As shares of the true total: the error of an estimated total, and the errors of all its bundles together. */
static const double TOTAL_TOLERANCE = 0.05;
static const double BUNDLES_TOLERANCE = 0.2;

static bool holds(rs_bundle_end end, uint32_t rank)
{
    return rank - end.first < end.count;
}

static bool within(rs_window window, rs_time time)
{
    return time >= window.from && time < window.to;
}

static bool asked(const rs_query *query, uint32_t rank)
{
    return rank - query->first < query->count;
}

/* When a message counts: as it is sent, or as it arrives from a rank that is not asked about. */
static rs_time time_of(const rs_query *query, const rs_message *message)
{
    return asked(query, message->sender) ? message->sent : message->received;
}

static uint64_t count_in(const ring *twin, const rs_query *query, rs_window window)
{
    uint64_t count = 0;
    for (uint32_t rank = 0; rank < twin->rank_count; rank++) {
        bool matters = asked(query, rank) || asked(query, (rank + 1) % twin->rank_count);
        for (size_t index = 0; matters && index < twin->ranks[rank].sent.count; index++)
            count += within(window, time_of(query, &twin->ranks[rank].sent.items[index]));
    }
    return count;
}

static void widen(rs_window *window, rs_time time)
{
    *window = (rs_window){RS_MIN(window->from, time), RS_MAX(window->to, time + 1)};
}

static rs_bundle twin_of(const ring *twin, const rs_query *query, const rs_bundle *bundle)
{
    rs_bundle found = {.senders.time = {INT64_MAX, INT64_MIN}, .receivers.time = {INT64_MAX, INT64_MIN}};
    for (uint32_t rank = bundle->senders.first; holds(bundle->senders, rank); rank++) {
        for (size_t index = 0; index < twin->ranks[rank].sent.count; index++) {
            const rs_message *message = &twin->ranks[rank].sent.items[index];
            if (!holds(bundle->receivers, message->receiver) || !within(bundle->step, time_of(query, message)))
                continue;
            if (message->sent == bundle->senders.example && message->received == bundle->receivers.example)
                found.senders.example = message->sent;
            found.messages++;
            found.bytes += (double)message->bytes;
            widen(&found.senders.time, message->sent);
            widen(&found.receivers.time, message->received);
        }
    }
    return found;
}

static bool same_window(rs_window one, rs_window other)
{
    return one.from == other.from && one.to == other.to;
}

static bool same_figures(const rs_bundle *one, const rs_bundle *other)
{
    return one->senders.example == other->senders.example && one->messages == other->messages &&
           one->bytes == other->bytes && same_window(one->senders.time, other->senders.time) &&
           same_window(one->receivers.time, other->receivers.time);
}

static void check_exact(const ring *twin, const rs_answer *answer)
{
    const rs_bundle *bundles = answer->bundles.items;
    double messages = 0;
    for (size_t index = 0; index < answer->bundles.count; index++) {
        rs_bundle wanted = twin_of(twin, &answer->query, &bundles[index]);
        if (!same_figures(&bundles[index], &wanted))
            cr_assert_fail("bundle %zu has %g messages, not %g", index, bundles[index].messages, wanted.messages);
        if (index >= RS_BUNDLES_A_STEP && bundles[index - RS_BUNDLES_A_STEP].step.from == bundles[index].step.from)
            cr_assert_fail("a step has too many bundles");
        messages += wanted.messages;
    }
    rs_window steps = {RS_MIN(bundles[0].step.from, answer->query.window.from),
                       RS_MAX(bundles[answer->bundles.count - 1].step.to, answer->query.window.to)};
    cr_assert_eq(messages, (double)count_in(twin, &answer->query, steps));
    cr_assert_geq(answer->total, count_in(twin, &answer->query, answer->query.window));
}

static rs_query query_of(rs_window window, uint32_t ranks_a_row)
{
    return (rs_query){RS_QUERY_MESSAGES, window, .ranks_a_row = ranks_a_row, .columns = 8, .limit = 1};
}

Test(bundles, hold_every_message_once_where_they_claim_to_be_exact)
{
    ring twin = ring_create(11, 100, 150, NULL);
    uint64_t seed = 12;
    int checked = 0;
    for (int trial = 0; trial < 150; trial++) {
        rs_query query = query_of(ring_random_window(&twin, &seed), 1 + (uint32_t)random_below(&seed, 1 + trial % 9));
        query.first = trial % 3 ? (uint32_t)random_below(&seed, twin.rank_count) : 0;
        query.count = trial % 3 ? 1 + (uint32_t)random_below(&seed, twin.rank_count - query.first) : twin.rank_count;
        rs_answer *answer = script_ask(&twin.run, query);
        cr_assert_not(answer->estimated);
        if (answer->bundles.count > 0) {
            check_exact(&twin, answer);
            checked++;
        }
        rs_answer_destroy(&answer);
    }
    cr_assert_gt(checked, 50);
    ring_release(&twin);
}

static void check_estimates(ring *twin, rs_query query)
{
    rs_answer *answer = script_ask(&twin->run, query);
    cr_assert(answer->estimated && answer->bundles.count > 0);
    double total = (double)count_in(twin, &answer->query, query.window);
    cr_assert_float_eq((double)answer->total, total, TOTAL_TOLERANCE * total, "%g for %g", (double)answer->total,
                       total);
    double misplaced = 0;
    for (size_t index = 0; index < answer->bundles.count; index++) {
        const rs_bundle *bundle = &answer->bundles.items[index];
        misplaced += fabs(bundle->messages - twin_of(twin, &answer->query, bundle).messages);
        cr_assert_float_eq(bundle->bytes / bundle->messages, 8, 1e-6);
    }
    cr_assert_leq(misplaced, BUNDLES_TOLERANCE * total);
    rs_answer_destroy(&answer);
}

static rs_window long_window(const ring *twin, uint64_t *seed)
{
    return (rs_window){random_below(seed, twin->duration / 16),
                       twin->duration - random_below(seed, twin->duration / 16)};
}

Test(bundles, of_many_ranks_are_estimated_closely)
{
    ring twin = ring_create(13, 2500, 12, NULL);
    uint64_t seed = 14;
    for (int trial = 0; trial < 10; trial++)
        check_estimates(&twin, query_of(long_window(&twin, &seed), 128U << trial % 3));
    ring_release(&twin);
}

Test(bundles, of_many_messages_are_estimated_closely)
{
    ring twin = ring_create(15, 4, 60000, NULL);
    uint64_t seed = 16;
    for (int trial = 0; trial < 4; trial++)
        check_estimates(&twin, query_of(long_window(&twin, &seed), 1));
    ring_release(&twin);
}

Test(bundles, stay_as_they_are_when_the_window_is_panned)
{
    ring twin = ring_create(17, 1500, 12, NULL);
    rs_time shift = twin.duration / 50;
    rs_answer *before = script_ask(&twin.run, query_of((rs_window){0, twin.duration}, 128));
    rs_answer *after = script_ask(&twin.run, query_of((rs_window){-shift, twin.duration - shift}, 128));
    cr_assert(before->estimated && after->bundles.count > 0);
    for (size_t index = 0; index < after->bundles.count; index++)
        cr_assert(same_figures(&before->bundles.items[index], &after->bundles.items[index]));
    rs_answer_destroy(&before);
    rs_answer_destroy(&after);
    ring_release(&twin);
}

static void pass_message(script *run, uint32_t sender, uint32_t receiver, rs_time time)
{
    CALL(run, sender, "MPI_Send", time, time + 1, sending(receiver, 0, RS_BLOCKING));
    CALL(run, receiver, "MPI_Recv", time + 2, time + 3, receiving(sender, 0, RS_BLOCKING));
}

Test(bundles, never_miss_a_master_among_its_workers)
{
    enum { RANKS = 3000, MASTER = 1777, TURN = 10 };
    script run = script_begin(RANKS);
    for (uint32_t worker = 0; worker < RANKS; worker++) {
        if (worker == MASTER)
            continue;
        pass_message(&run, MASTER, worker, (rs_time)worker * TURN);
        pass_message(&run, worker, MASTER, (rs_time)worker * TURN + TURN / 2);
    }
    script_open(&run, NULL);
    rs_answer *answer = script_ask(&run, query_of((rs_window){0, (rs_time)RANKS * TURN}, 256));
    double from_master = 0;
    for (const rs_bundle *bundle = answer->bundles.items; bundle < answer->bundles.items + answer->bundles.count;
         bundle++)
        from_master += holds(bundle->receivers, MASTER) ? 0 : bundle->messages;
    cr_assert(answer->estimated);
    cr_assert_eq(from_master, RANKS - 256);
    rs_answer_destroy(&answer);
    script_release(&run);
}

Test(bundles, give_way_to_arrows_where_few_of_many_ranks_talk)
{
    enum { RANKS = 6000 };
    script run = script_begin(RANKS);
    for (uint32_t rank = 0; rank < RANKS; rank++)
        script_call(&run, rank, "relax", (rs_window){0, 10}, NULL, 0);
    pass_message(&run, 17, RANKS - 1, 20);
    script_open(&run, NULL);
    rs_answer *answer = script_ask(&run, query_of((rs_window){0, 100}, 512));
    cr_assert(!answer->truncated && answer->messages.count == 1 && answer->bundles.count == 0);
    rs_answer_destroy(&answer);
    script_release(&run);
}
