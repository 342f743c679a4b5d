/* The repair of clocks. A program is played in true time, and its trace is held against one taken with bad clocks. */
#include <criterion/criterion.h>
#include <math.h>

#include "tests/support/random.h"
#include "tests/support/scratch.h"
#include "tests/support/script.h"
#include "trace/store/clocks/retimer.h"
#include "trace/store/store.h"
#include "trace/store/track.h"

enum { WORK = 100000, UNEVEN = 10000, DELAY = 50000, CALL_TIME = 300, LATENCY = 2500, SLOW_RANK = 2 };
static const rs_time FAR = 1000 * RS_SECOND;

typedef enum traffic { BOTH_WAYS, ONE_WAY_RING, PIPELINE, NO_MESSAGES } traffic;

/* In an iteration each rank works, sends to its neighbours in a ring, receives from them, and joins a collective. */
typedef struct program {
    uint32_t ranks;
    uint32_t iterations;
    traffic traffic;
    rs_collective_kind collective;
    uint32_t collective_period; /* in iterations; 0 for each */
} program;

/* How much too late a rank's clock is at a true time. */
typedef rs_time clock_error(uint32_t rank, rs_time time);

static uint32_t neighbour(program played, uint32_t rank, bool next)
{
    return (rank + (next ? 1 : played.ranks - 1)) % played.ranks;
}

static bool sends(program played, uint32_t rank, bool next)
{
    if (played.traffic == BOTH_WAYS || played.traffic == NO_MESSAGES)
        return played.traffic == BOTH_WAYS;
    return next && (played.traffic == ONE_WAY_RING || rank + 1 < played.ranks);
}

static void play_exchange(script *run, program played, rs_time *now, uint64_t *seed)
{
    rs_time *sent = RS_NEW(rs_time, 2 * played.ranks);
    for (uint32_t rank = 0; rank < played.ranks; rank++) {
        script_enter(run, rank, now[rank], "work");
        now[rank] += WORK + random_below(seed, UNEVEN) + (rank == SLOW_RANK ? DELAY : 0);
        script_leave(run, rank, now[rank], "work");
        for (int next = 0; next < 2; next++) {
            if (!sends(played, rank, next))
                continue;
            sent[2 * rank + next] = now[rank];
            CALL(run, rank, "MPI_Send", now[rank], now[rank] + CALL_TIME,
                 sending(neighbour(played, rank, next), next, RS_BLOCKING));
            now[rank] += CALL_TIME;
        }
    }
    for (uint32_t rank = 0; rank < played.ranks; rank++) {
        for (int next = 0; next < 2; next++) {
            uint32_t sender = neighbour(played, rank, !next);
            if (!sends(played, sender, next))
                continue;
            rs_time end = RS_MAX(now[rank] + CALL_TIME, sent[2 * sender + next] + LATENCY);
            CALL(run, rank, "MPI_Recv", now[rank], end, receiving(sender, next, RS_BLOCKING));
            now[rank] = end;
        }
    }
    free(sent);
}

static void play_collective(script *run, program played, rs_time *now)
{
    rs_time last = 0;
    for (uint32_t rank = 0; rank < played.ranks; rank++)
        last = RS_MAX(last, now[rank]);
    for (uint32_t rank = 0; rank < played.ranks; rank++) {
        CALL(run, rank, played.collective == RS_COLLECTIVE_BARRIER ? "MPI_Barrier" : "MPI_Allreduce", now[rank],
             last + LATENCY, joining(played.collective, rank, played.ranks, RS_NONE, RS_BLOCKING));
        now[rank] = last + LATENCY;
    }
}

static script play(program played)
{
    script run = script_begin(played.ranks);
    rs_time *now = RS_NEW(rs_time, played.ranks);
    uint64_t seed = 0;
    for (uint32_t iteration = 0; iteration < played.iterations; iteration++) {
        play_exchange(&run, played, now, &seed);
        if (played.collective && iteration % RS_MAX(played.collective_period, 1) == 0)
            play_collective(&run, played, now);
    }
    free(now);
    return run;
}

/* A clock that would go back crawls instead. */
static void skew(script *run, clock_error *error)
{
    rs_time *last_read = RS_NEW(rs_time, run->definitions.locations.count);
    rs_time *last_true = RS_NEW(rs_time, run->definitions.locations.count);
    for (script_step *step = run->steps.items; step < run->steps.items + run->steps.count; step++) {
        rs_time time = step->event.time;
        rs_time read = RS_SECOND + time + error(run->definitions.locations.items[step->location].rank, time);
        if (last_read[step->location] == 0 || time > last_true[step->location])
            last_read[step->location] = RS_MAX(read, last_read[step->location] + 1);
        last_true[step->location] = time;
        step->event.time = last_read[step->location];
    }
    free(last_read);
    free(last_true);
}

static rs_index *open_with(script *run, rs_store_options options)
{
    rs_error error = {0};
    options.index_folder = scratch_path("indexes");
    rs_index *index = rs_store_open(run->path ? run->path : script_write(run), &options, true, NULL, &error);
    cr_assert(index, "%s", error.message);
    return index;
}

static rs_index *open_unrepaired(script *run)
{
    return open_with(run, (rs_store_options){.read.no_clock_correction = true});
}

static uint64_t backward(const rs_index *index)
{
    const uint64_t *problems = rs_index_summary(index)->problems;
    return problems[RS_PROBLEM_BACKWARD_MESSAGES] + problems[RS_PROBLEM_BACKWARD_BARRIERS];
}

/* In so much of the run's end. */
static rs_time waiting_of(rs_index *index, uint32_t location, rs_time length)
{
    uint64_t sums[RS_SUMS] = {0};
    rs_time end = rs_index_summary(index)->duration;
    rs_track waits = rs_track_of(index, location, RS_TRACK_WAITS);
    rs_track_total(&waits, (rs_window){end - length, end}, sums);
    return (rs_time)(sums[RS_WAIT_LATE_SENDER] + sums[RS_WAIT_LATE_RECEIVER] + sums[RS_WAIT_COLLECTIVE]);
}

static rs_time wait_error(rs_index *truth, rs_index *repaired, rs_time length)
{
    rs_time worst = 0;
    for (uint32_t location = 0; location < rs_index_summary(truth)->location_count; location++) {
        rs_time wrong = llabs(waiting_of(repaired, location, length) - waiting_of(truth, location, length));
        worst = RS_MAX(worst, wrong);
    }
    return worst;
}

/* The largest share by which a visit differs between two indexes of one program, beyond rounding. */
static double visit_change(rs_index *one, rs_index *other, bool only_work)
{
    double largest = 0;
    for (uint32_t location = 0; location < rs_index_summary(one)->location_count; location++) {
        rs_cursor cursors[2];
        rs_cursor_open_at(&cursors[0], rs_track_of_lane(one, location, 0), 0);
        rs_cursor_open_at(&cursors[1], rs_track_of_lane(other, location, 0), 0);
        cr_assert_eq(cursors[0].track.rows, cursors[1].track.rows);
        for (; rs_cursor_row(&cursors[0]); rs_cursor_next(&cursors[0]), rs_cursor_next(&cursors[1])) {
            const rs_interval_row *was = rs_cursor_row(&cursors[0]);
            const rs_interval_row *is = rs_cursor_row(&cursors[1]);
            if (!only_work || rs_weight_bucket(was->weight) == RS_ACTIVITY_COMPUTING)
                largest = fmax(largest, (double)(llabs(is->length - was->length) - 3) / (double)was->length);
        }
    }
    return largest;
}

typedef struct outcome {
    rs_clock_repair repair;
    rs_time stretch;         /* of the run, against the truth */
    rs_time wait_error;      /* the worst rank's, in an iteration */
    rs_time late_wait_error; /* the same in the last third of the run */
    double work_change;      /* against the recorded lengths */
    double visit_change;
    double visit_error; /* against the true lengths */
} outcome;

/* Checks what holds of every repair, and returns the rest. */
static outcome repair(program played, clock_error *error)
{
    script runs[] = {play(played), play(played)};
    skew(&runs[1], error);
    rs_index *truth = open_with(&runs[0], (rs_store_options){0});
    rs_index *recorded = open_unrepaired(&runs[1]);
    rs_index *repaired = open_with(&runs[1], (rs_store_options){0});
    const rs_summary *summary = rs_index_summary(repaired);
    outcome found = {
        .repair = summary->repair,
        .stretch = summary->duration - rs_index_summary(truth)->duration,
        .wait_error = wait_error(truth, repaired, RS_TIME_LIMIT) / played.iterations,
        .late_wait_error = wait_error(truth, repaired, rs_index_summary(truth)->duration / 3) * 3 / played.iterations,
        .work_change = visit_change(recorded, repaired, true),
        .visit_change = visit_change(recorded, repaired, false),
        .visit_error = visit_change(truth, repaired, false),
    };
    cr_expect_eq(rs_index_summary(truth)->repair.largest_shift, 0);
    cr_expect_eq(rs_index_summary(recorded)->repair.largest_shift, 0);
    cr_expect_gt(backward(recorded), 0);
    cr_expect_eq(found.repair.messages, rs_index_summary(recorded)->problems[RS_PROBLEM_BACKWARD_MESSAGES]);
    cr_expect_eq(found.repair.barriers, rs_index_summary(recorded)->problems[RS_PROBLEM_BACKWARD_BARRIERS]);
    cr_expect_eq(summary->messages, rs_index_summary(truth)->messages);
    for (rs_problem problem = 0; problem < RS_PROBLEM_COUNT; problem++)
        cr_expect_eq(summary->problems[problem], 0, "%s", rs_problem_name(problem));
    if (found.repair.jumps == 0)
        cr_expect_leq(found.visit_change, (double)found.repair.largest_stretch_ppb * 1e-9 + 1e-6);
    rs_index_destroy(&truth);
    rs_index_destroy(&recorded);
    rs_index_destroy(&repaired);
    script_release(&runs[0]);
    script_release(&runs[1]);
    return found;
}

static const program programs[] = {
    {8, 300, BOTH_WAYS},
    {8, 300, BOTH_WAYS, RS_COLLECTIVE_ALL_TO_ALL},
    {8, 300, BOTH_WAYS, RS_COLLECTIVE_BARRIER},
    {8, 300, BOTH_WAYS, RS_COLLECTIVE_BARRIER, 1000},
    {8, 300, ONE_WAY_RING, RS_COLLECTIVE_ALL_TO_ALL},
    {8, 300, NO_MESSAGES, RS_COLLECTIVE_BARRIER},
};

static rs_time one_far_ahead(uint32_t rank, rs_time time)
{
    return rank == 0 ? FAR : 0;
}

static rs_time all_far_apart(uint32_t rank, rs_time time)
{
    return (rs_time)(rs_hash_mix(7, rank) % (uint64_t)FAR);
}

Test(clocks, an_offset_is_taken_out_and_every_interval_kept)
{
    for (const program *played = programs; played < programs + RS_COUNT(programs); played++) {
        for (int all = 0; all < 2; all++) {
            outcome found = repair(*played, all ? all_far_apart : one_far_ahead);
            cr_expect(found.visit_error == 0 && found.repair.largest_stretch_ppb == 0 && found.repair.jumps == 0);
            cr_expect_lt(llabs(found.stretch), 2 * LATENCY);
            cr_expect_lt(found.wait_error, 2 * LATENCY);
            cr_expect(all || llabs(found.repair.largest_shift - FAR) < 2 * LATENCY);
        }
    }
}

static rs_time one_drifts(uint32_t rank, rs_time time)
{
    return rank == 3 ? FAR + time / 1000 : 0;
}

static rs_time all_drift(uint32_t rank, rs_time time)
{
    return all_far_apart(rank, time) + time * ((rs_time)(rs_hash_mix(9, rank) % 2001) - 1000) / 1000000;
}

Test(clocks, a_drift_is_taken_out)
{
    for (const program *played = programs; played < programs + RS_COUNT(programs); played++) {
        program longer = *played;
        longer.iterations = 1000;
        outcome found = repair(longer, one_drifts);
        cr_expect_lt(found.visit_error, 1e-4);
        cr_expect_float_eq((double)found.repair.largest_stretch_ppb, 1e6, 1e5);
        cr_expect_lt(llabs(found.stretch), 2 * LATENCY);
        cr_expect_lt(found.wait_error, 2 * LATENCY);

        found = repair(longer, all_drift);
        cr_expect(found.visit_error < 1.1e-3 && found.repair.jumps == 0);
        cr_expect_lt(found.wait_error, 2 * LATENCY);
    }
}

Test(clocks, traffic_in_one_direction_moves_only_as_far_as_it_must)
{
    for (traffic kind = ONE_WAY_RING; kind <= PIPELINE; kind++) {
        outcome found = repair((program){3, 300, kind}, one_far_ahead);
        cr_expect(found.visit_error == 0 && found.repair.jumps == 0);
        cr_expect_lt(llabs(found.stretch), 4 * LATENCY);
        cr_expect_lt(found.wait_error, 2 * LATENCY);
    }
    outcome found = repair((program){5, 1000, PIPELINE}, one_drifts);
    cr_expect(found.visit_error < 1e-4 && found.repair.jumps == 0);
    cr_expect_lt(llabs(found.stretch), 2 * LATENCY);
}

static rs_time jitter(uint32_t rank, rs_time time)
{
    return all_far_apart(rank, time) + (rs_time)(rs_hash_mix(rank, (uint64_t)time) % (2 * LATENCY));
}

Test(clocks, jitter_is_spread_over_the_intervals_around_it)
{
    for (const program *played = programs; played < programs + RS_COUNT(programs); played++) {
        outcome found = repair(*played, jitter);
        cr_expect_lt(found.work_change, 0.05);
        cr_expect_lt(found.repair.largest_jump, 4 * LATENCY);
        cr_expect_lt(llabs(found.stretch), played->iterations * WORK / 100);
        cr_expect_lt(found.wait_error, played->traffic == ONE_WAY_RING ? DELAY / 3 : 3 * LATENCY);
    }
}

static rs_time wander(uint32_t rank, rs_time time)
{
    return llrint(30000 * sin((double)time / 3e7 + rank));
}

Test(clocks, a_wandering_clock_is_followed)
{
    for (const program *played = programs; played < programs + RS_COUNT(programs); played++) {
        program longer = *played;
        longer.iterations = 1000;
        outcome found = repair(longer, wander);
        cr_expect_lt(found.work_change, 0.02);
        cr_expect_lt(llabs(found.stretch), longer.iterations * WORK / 200);
    }
}

static rs_time step_forward(uint32_t rank, rs_time time)
{
    return rank == 5 ? FAR + (time > 20 * RS_MILLISECOND ? RS_SECOND : 0) : 0;
}

static rs_time step_back(uint32_t rank, rs_time time)
{
    return rank == 5 && time > 20 * RS_MILLISECOND ? -WORK / 2 : 0;
}

Test(clocks, a_step_costs_one_wait_and_no_work)
{
    for (const program *played = programs; played < programs + RS_COUNT(programs); played++) {
        outcome found = repair(*played, step_forward);
        cr_expect_lt(found.work_change, 0.011);
        cr_expect_lt(llabs(found.stretch - RS_SECOND), RS_MILLISECOND);
        cr_expect_lt(llabs(found.repair.largest_jump - RS_SECOND), RS_MILLISECOND);
        /* Where nothing holds the ranks together, the slack of the stepped rank's own messages is not known. */
        bool in_step = played->collective && played->collective_period == 0;
        cr_expect_lt(found.late_wait_error, in_step ? 2 * LATENCY : DELAY);
    }
}

Test(clocks, a_step_back_is_made_up_for)
{
    for (const program *played = programs + 1; played < programs + 3; played++) {
        outcome found = repair(*played, step_back);
        cr_expect_lt(llabs(found.stretch), WORK);
        cr_expect_lt(found.wait_error, 2 * LATENCY);
    }
}

Test(clocks, many_ranks)
{
    outcome found = repair((program){3000, 8, BOTH_WAYS}, all_far_apart);
    cr_expect(found.visit_error == 0 && found.repair.jumps == 0);
    cr_expect_lt(found.wait_error, UNEVEN);
    found = repair((program){3000, 8, BOTH_WAYS, RS_COLLECTIVE_BARRIER}, jitter);
    cr_expect_lt(found.wait_error, UNEVEN);
}

static uint64_t hash_of_visits(rs_index *index)
{
    uint64_t hash = 0;
    for (uint32_t location = 0; location < rs_index_summary(index)->location_count; location++) {
        rs_cursor cursor;
        rs_cursor_open_at(&cursor, rs_track_of_lane(index, location, 0), 0);
        for (const rs_interval_row *row = rs_cursor_row(&cursor); row; row = rs_cursor_next(&cursor))
            hash = rs_hash_mix(rs_hash_mix(hash, (uint64_t)row->start), (uint64_t)row->length);
    }
    return hash;
}

Test(clocks, threads_and_memory_change_nothing)
{
    script run = play((program){40, 500, BOTH_WAYS, RS_COLLECTIVE_BARRIER});
    skew(&run, jitter);
    rs_index *narrow = open_with(&run, (rs_store_options){.threads = 1, .memory = 32 * RS_MIB});
    rs_index *wide = open_with(&run, (rs_store_options){.threads = 5});
    cr_expect(rs_index_summary(wide)->repair.messages > 0 && backward(wide) == 0);
    cr_expect_eq(hash_of_visits(narrow), hash_of_visits(wide));
    rs_index_destroy(&narrow);
    rs_index_destroy(&wide);
    script_release(&run);
}

static rs_time anything(uint32_t rank, rs_time time)
{
    rs_time period = RS_MICROSECOND << rs_hash_mix(1, rank) % 12;
    rs_time reach = RS_MICROSECOND << rs_hash_mix(2, rank) % 12;
    return (rs_time)(rs_hash_mix(rank, (uint64_t)(time / period)) % (uint64_t)reach) + all_drift(rank, time);
}

/* A random message, or a barrier. */
static void play_anything(script *run, rs_time *now, uint64_t *seed)
{
    uint32_t ranks = run->definitions.rank_count;
    if (random_below(seed, 20) == 0) {
        play_collective(run, (program){ranks, .collective = RS_COLLECTIVE_BARRIER}, now);
        return;
    }
    uint32_t from = (uint32_t)random_below(seed, ranks);
    uint32_t to = (uint32_t)random_below(seed, ranks);
    rs_time sent = now[from] + 1 + random_below(seed, WORK);
    CALL(run, from, "MPI_Send", sent, sent + 1, sending(to, 0, RS_BLOCKING));
    now[from] = sent + 2;
    rs_time end = RS_MAX(now[to], sent) + 1 + random_below(seed, LATENCY);
    CALL(run, to, "MPI_Recv", now[to], end, receiving(from, 0, RS_BLOCKING));
    now[to] = end + 1;
}

Test(clocks, nothing_stays_backward_whatever_the_clocks_do)
{
    for (uint64_t round = 0; round < 40; round++) {
        uint64_t seed = round << 32;
        rs_time now[12] = {0};
        script run = script_begin(2 + (uint32_t)(round % 11));
        for (int64_t left = 5 + random_below(&seed, 600); left > 0; left--)
            play_anything(&run, now, &seed);
        skew(&run, anything);
        rs_index *index = script_index(&run);
        cr_expect_eq(backward(index), 0, "round %u", (unsigned)round);
        cr_expect_eq(rs_index_summary(index)->problems[RS_PROBLEM_TIME_REVERSALS], 0);
        rs_index_destroy(&index);
        script_release(&run);
    }
}

Test(clocks, a_cycle_stays_counted_and_the_rest_is_repaired)
{
    script run = script_begin(4);
    for (uint32_t rank = 0; rank < 2; rank++) {
        CALL(&run, rank, "MPI_Recv", 100, 200, receiving(!rank, 0, RS_BLOCKING));
        CALL(&run, rank, "MPI_Send", 300, 400, sending(!rank, 0, RS_BLOCKING));
    }
    CALL(&run, 2, "MPI_Recv", 100, 200, receiving(3, 0, RS_BLOCKING));
    CALL(&run, 3, "MPI_Send", 900, 1000, sending(2, 0, RS_BLOCKING));
    rs_index *index = script_index(&run);
    cr_expect_eq(rs_index_summary(index)->repair.messages, 3);
    cr_expect_eq(backward(index), 1);
    cr_expect_lt(rs_index_summary(index)->duration, 1000);
    rs_index_destroy(&index);
    script_release(&run);
}

Test(clocks, a_trace_made_of_long_cycles_ends)
{
    enum { RANKS = 500, ROUNDS = 100 };
    script run = script_begin(RANKS);
    for (uint32_t rank = 0; rank < RANKS; rank++) {
        for (rs_time round = 0; round < 2 * ROUNDS; round++)
            CALL(&run, rank, "MPI_Sendrecv", 10 * round, 10 * round + 5,
                 round < ROUNDS ? receiving((rank + 1) % RANKS, 0, RS_BLOCKING)
                                : sending((rank + RANKS - 1) % RANKS, 0, RS_BLOCKING));
    }
    rs_index *index = script_index(&run);
    cr_expect(backward(index) >= ROUNDS && backward(index) < RANKS * ROUNDS);
    rs_index_destroy(&index);
    script_release(&run);
}

/* The ranks do things at random, with no regard for each other, and at times up to the limit. */
Test(clocks, nonsense_is_survived)
{
    for (uint64_t round = 0; round < 40; round++) {
        uint64_t seed = round << 32;
        uint32_t ranks = 2 + (uint32_t)(round % 5);
        script run = script_begin(ranks);
        for (uint32_t rank = 0; rank < ranks; rank++) {
            rs_time time = random_below(&seed, 2) * random_below(&seed, RS_TIME_LIMIT);
            rs_time pace = RS_TIME_LIMIT >> (7 + random_below(&seed, 52));
            for (int call = 0; call < 200; call++) {
                uint32_t peer = (uint32_t)random_below(&seed, ranks);
                rs_event events[] = {sending(peer, 0, RS_BLOCKING), receiving(peer, 0, RS_BLOCKING),
                                     joining(RS_COLLECTIVE_BARRIER, rank, ranks, RS_NONE, RS_BLOCKING)};
                rs_time end = time + random_below(&seed, pace);
                script_call(&run, rank, "MPI_Sendrecv", (rs_window){time, end}, &events[random_below(&seed, 3)], 1);
                time = end;
            }
        }
        rs_index *recorded = open_unrepaired(&run);
        rs_index *repaired = open_with(&run, (rs_store_options){0});
        cr_expect_eq(rs_index_summary(repaired)->visits, rs_index_summary(recorded)->visits);
        cr_expect_eq(rs_index_summary(repaired)->messages, rs_index_summary(recorded)->messages);
        cr_expect_leq(backward(repaired), backward(recorded), "round %u", (unsigned)round);
        rs_index_destroy(&recorded);
        rs_index_destroy(&repaired);
        script_release(&run);
    }
}

static void lose_sends(script *run, size_t location, rs_window lost)
{
    for (script_step *step = run->steps.items; step < run->steps.items + run->steps.count; step++)
        if (step->location == location && step->event.kind == RS_EVENT_SEND && step->event.time >= lost.from &&
            step->event.time < lost.to)
            step->event.kind = RS_EVENT_OTHER;
}

Test(clocks, the_wrong_pairs_after_a_lost_send_move_nothing)
{
    script run = play(programs[0]);
    lose_sends(&run, 4, (rs_window){10 * RS_MILLISECOND, 10 * RS_MILLISECOND + WORK + DELAY});
    rs_index *recorded = open_unrepaired(&run);
    rs_index *repaired = open_with(&run, (rs_store_options){0});
    cr_expect_gt(backward(recorded), 100);
    cr_expect_eq(backward(repaired), backward(recorded));
    cr_expect_eq(hash_of_visits(repaired), hash_of_visits(recorded));
    rs_index_destroy(&recorded);
    rs_index_destroy(&repaired);
    script_release(&run);
}

Test(clocks, a_rank_whose_end_is_lost_is_still_put_right)
{
    script run = play(programs[0]);
    lose_sends(&run, 0, (rs_window){30 * RS_MILLISECOND, RS_SECOND});
    skew(&run, one_far_ahead);
    rs_index *index = script_index(&run);
    cr_expect_eq(backward(index), 0);
    cr_expect_lt(rs_index_summary(index)->duration, RS_SECOND);
    rs_index_destroy(&index);
    script_release(&run);
}

Test(clocks, neither_another_collective_nor_an_unfinished_barrier_is_backward)
{
    script run = script_begin(2);
    CALL(&run, 0, "MPI_Alltoallv", 10, 20, joining(RS_COLLECTIVE_ALL_TO_ALL, 0, 2, RS_NONE, RS_BLOCKING));
    CALL(&run, 1, "MPI_Alltoallv", 30, 40, joining(RS_COLLECTIVE_ALL_TO_ALL, 1, 2, RS_NONE, RS_BLOCKING));
    for (uint32_t rank = 0; rank < 2; rank++) {
        script_enter(&run, rank, 100 + 100 * rank, "MPI_Barrier");
        script_event(&run, rank, 110 + 100 * rank, joining(RS_COLLECTIVE_BARRIER, rank, 2, RS_NONE, RS_BLOCKING));
    }
    rs_index *index = script_index(&run);
    cr_expect(backward(index) == 0 && rs_index_summary(index)->repair.largest_shift == 0);
    rs_index_destroy(&index);
    script_release(&run);
}

Test(clocks, a_rank_s_threads_and_markers_move_with_it)
{
    script run = play(programs[0]);
    size_t helper = script_add_thread(&run, 0);
    script_enter(&run, helper, 5000, "help");
    script_event(&run, helper, 6000, (rs_event){.kind = RS_EVENT_MARKER, .name = "here"});
    script_leave(&run, helper, 7000, "help");
    skew(&run, one_far_ahead);
    rs_index *index = script_index(&run);
    rs_time start = rs_index_location(index, 0).extent.from;
    cr_expect_lt(start, LATENCY);
    cr_expect_eq(rs_index_location(index, 1).extent.from, start + 5000);
    cr_expect_eq(index->markers[0].time, start + 6000);
    rs_index_destroy(&index);
    script_release(&run);
}

typedef struct catcher {
    rs_event_sink sink;
    rs_event event;
    rs_window span;
} catcher;

static bool catch_event(rs_event_sink *sink, const rs_event *event)
{
    catcher *own = (catcher *)sink;
    own->event = *event;
    if (event->kind == RS_EVENT_COUNTED)
        own->span = event->counted->span;
    return true;
}

Test(clocks, sensors_flushes_and_counted_spans_are_retimed)
{
    rs_clock_line lines[] = {{0}, {.offset = 500, .drift = 0.01}};
    rs_clock_maps maps = {2, lines};
    catcher caught = {{catch_event}};
    rs_retimer retimer = {{rs_retimer_take}, &caught.sink, &maps, RS_NONE};
    rs_retimer_take(&retimer.sink, &(rs_event){.kind = RS_EVENT_COUNTER, .time = 100, .peer = 1});
    cr_expect_eq(caught.event.time, 601);
    rs_retimer_take(&retimer.sink, &(rs_event){.kind = RS_EVENT_FLUSH, .time = 1000, .count = 2000});
    cr_expect(caught.event.time == 1510 && caught.event.count == 2020);
    rs_retimer_take(&retimer.sink, &(rs_event){.kind = RS_EVENT_COUNTED, .counted = &(rs_counted_calls){{0, 1000}}});
    cr_expect(caught.span.from == 500 && caught.span.to == 1510);
}
