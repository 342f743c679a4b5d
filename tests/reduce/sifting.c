/* Filtered answers against a naive twin, which knows every nanosecond of a run in which pairs of ranks take turns. */
#include <criterion/criterion.h>

#include "tests/support/random.h"
#include "tests/support/script.h"

enum { RANKS = 6, ROUNDS = 160, PERIOD = 100, DURATION = ROUNDS * PERIOD, WINDOWS = 12, COLUMNS = 7 };

/* Within a round. */
enum { RECEIVE_AT = 20, RECEIVED_AT = 70, MEET_AT = 80, CALL_COST = 4 };

/* The communicators' identities. The second has the first four ranks. */
enum { EVERYONE = 0, SOME = 77, SOME_SIZE = 4 };

typedef enum doing { UNNAMED, OUTER, INNER, RARE, SEND, RECEIVE, MEET } doing;

static const char *const names[] = {"", "outer", "inner", "rare", "MPI_Send", "MPI_Recv", "MPI_Barrier"};

typedef struct moment {
    doing doing;
    rs_time visit; /* its length */
    bool waits;
    bool causes;
} moment;

typedef struct twin {
    script run;
    moment (*moments)[DURATION];
    RS_ARRAY(rs_message) messages;
    rs_collective collectives[ROUNDS];
} twin;

/* A filter, and the same as figures. The masks have a bit for each thing that is dropped. */
typedef struct rule {
    const char *text;
    rs_time shortest;
    uint64_t least_bytes;
    unsigned doings;
    unsigned ranks;
    unsigned tags;
    unsigned senders;
    unsigned communicators;
    unsigned kinds;
} rule;

static const rule rules[] = {
    {"region=outer,MPI_Recv\n", .doings = ~(1U << OUTER | 1U << RECEIVE)},
    {"group!=MPI\nduration>=25ns\n", .doings = 1U << SEND | 1U << RECEIVE | 1U << MEET, .shortest = 25},
    {"duration>=50ns\n", .shortest = 50},
    {"calls>0\ncalls<100\n", .doings = ~(1U << RARE)},
    {"rank=0,3\n", .ranks = ~(1U << 0 | 1U << 3)},
    {"member!=comm1\nregion!=inner\n", .doings = 1U << INNER, .ranks = (1U << SOME_SIZE) - 1},
    {"tag=1\nbytes>=50\n", .tags = ~(1U << 1), .least_bytes = 50},
    {"sender=2\nreceiver=3\ncollective=barrier\n", .senders = ~(1U << 2), .kinds = ~(1U << RS_COLLECTIVE_BARRIER)},
    {"communicator=1\n", .communicators = 1U << 0},
    {"communicator=MPI_COMM_WORLD\n", .communicators = 1U << 1},
    {"region=absent\ncommunicator=absent\n", .doings = ~0U, .communicators = ~0U},
};

static void note(twin *self, uint32_t rank, doing what, rs_window time)
{
    for (rs_time now = time.from; now < time.to; now++)
        self->moments[rank][now] = (moment){what, time.to - time.from};
}

static void call(twin *self, uint32_t rank, doing what, rs_window time, const rs_event *event)
{
    script_call(&self->run, rank, names[what], time, event, event != NULL);
    note(self, rank, what, time);
}

static void exchange(twin *self, uint64_t *seed, uint32_t sender, rs_time start)
{
    rs_time sent = start + RECEIVE_AT + 1 + random_below(seed, 40);
    rs_time inner = start + 1 + random_below(seed, 8);
    script_enter(&self->run, sender, start, names[OUTER]);
    note(self, sender, OUTER, (rs_window){start, sent});
    call(self, sender, random_below(seed, 40) ? INNER : RARE,
         (rs_window){inner, inner + 1 + random_below(seed, sent - inner - 1)}, NULL);
    script_leave(&self->run, sender, sent, names[OUTER]);

    rs_event event = sending(sender + 1, (int32_t)random_below(seed, 3), RS_BLOCKING);
    event.bytes = (uint64_t)random_below(seed, 100);
    event.communicator = sender < SOME_SIZE && random_below(seed, 2) ? SOME : EVERYONE;
    call(self, sender, SEND, (rs_window){sent, sent + CALL_COST}, &event);
    event.kind = RS_EVENT_RECEIVE;
    event.peer = sender;
    call(self, sender + 1, OUTER, (rs_window){start, start + 2}, NULL);
    call(self, sender + 1, RECEIVE, (rs_window){start + RECEIVE_AT, start + RECEIVED_AT}, &event);
    for (rs_time now = start + RECEIVE_AT; now < sent; now++)
        self->moments[sender][now].causes = self->moments[sender + 1][now].waits = true;
    RS_ARRAY_PUSH(self->messages, (rs_message){sent, start + RECEIVED_AT, sender, sender + 1, event.bytes, event.tag,
                                               event.communicator == SOME});
}

static void meet(twin *self, uint64_t *seed, unsigned round)
{
    rs_time entered = round * PERIOD + MEET_AT;
    bool some = round + 1 < ROUNDS && random_below(seed, 2);
    rs_collective *collective = &self->collectives[round];
    *collective = (rs_collective){.last_entered = entered, .members = some ? SOME_SIZE : RANKS, .communicator = some};
    collective->kind = random_below(seed, 2) ? RS_COLLECTIVE_BARRIER : RS_COLLECTIVE_ONE_TO_ALL;
    collective->root = collective->kind == RS_COLLECTIVE_BARRIER ? RS_NONE : 1;
    for (uint32_t rank = 0; rank < collective->members; rank++) {
        rs_event event = joining(collective->kind, rank, collective->members, collective->root, RS_BLOCKING);
        event.communicator = some ? SOME : EVERYONE;
        call(self, rank, MEET, (rs_window){entered, entered + PERIOD - MEET_AT}, &event);
    }
}

static twin self;

static void open_twin(void)
{
    uint64_t seed = 5;
    self = (twin){script_begin(RANKS), rs_allocate(RANKS, sizeof *self.moments)};
    for (unsigned round = 0; round < ROUNDS; round++) {
        for (uint32_t sender = 0; sender < RANKS; sender += 2)
            exchange(&self, &seed, sender, (rs_time)round * PERIOD);
        meet(&self, &seed, round);
    }
    script_open(&self.run, NULL);
}

static void close_twin(void)
{
    script_release(&self.run);
    free(self.moments);
    RS_ARRAY_RELEASE(self.messages);
}

TestSuite(sifting, .init = open_twin, .fini = close_twin);

static bool keeps_moment(const rule *by, uint32_t rank, rs_time time)
{
    const moment *now = &self.moments[rank][time];
    return !(by->ranks >> rank & 1) && !(by->doings >> now->doing & 1) && now->visit >= by->shortest;
}

static bool keeps_message(const rule *by, const rs_message *message)
{
    return !(by->ranks >> message->sender & by->ranks >> message->receiver & 1) && !(by->tags >> message->tag & 1) &&
           message->bytes >= by->least_bytes && !(by->senders >> message->sender & 1) &&
           !(by->communicators >> message->communicator & 1);
}

static bool keeps_collective(const rule *by, const rs_collective *collective)
{
    return !(by->kinds >> collective->kind & 1) && !(by->communicators >> collective->communicator & 1);
}

static bool holds(rs_window window, rs_time time)
{
    return time >= window.from && time < window.to;
}

static rs_cell naive_cell(const rule *by, uint32_t rank, rs_window window)
{
    double sums[5] = {0};
    for (rs_time time = window.from; time < window.to; time++) {
        const moment *now = &self.moments[rank][time];
        bool kept = keeps_moment(by, rank, time);
        size_t state = now->doing < SEND ? 0 : 1U + now->waits;
        sums[kept ? state : 3]++;
        sums[4] += kept && now->causes;
    }
    double length = (double)(window.to - window.from);
    rs_cell cell = {.computing = (float)(sums[0] / length),
                    .mpi = (float)(sums[1] / length),
                    .waiting = (float)(sums[2] / length),
                    .muted = (float)(sums[3] / length),
                    .caused = (float)(sums[4] / length)};
    if (by->ranks >> rank & 1)
        return cell;
    for (const rs_message *message = self.messages.items; message < self.messages.items + self.messages.count;
         message++)
        cell.messages += message->sender == rank && holds(window, message->sent) && keeps_message(by, message) ? 1 : 0;
    for (const rs_collective *met = self.collectives; met < self.collectives + ROUNDS; met++)
        cell.collectives +=
            rank < met->members && holds(window, met->last_entered) && keeps_collective(by, met) ? 1 : 0;
    return cell;
}

static void assert_shares(const rule *by, const rs_cell *cell, const rs_cell *truth)
{
    float error = fabsf(cell->computing - truth->computing) + fabsf(cell->mpi - truth->mpi) +
                  fabsf(cell->waiting - truth->waiting) + fabsf(cell->muted - truth->muted);
    cr_assert_lt(error, 1e-5, "%s", by->text);
}

static void assert_cell(const rule *by, const rs_cell *cell, const rs_cell *truth)
{
    assert_shares(by, cell, truth);
    cr_assert(fabsf(cell->caused - truth->caused) < 1e-5F && cell->messages == truth->messages &&
                  cell->collectives == truth->collectives,
              "%s", by->text);
}

static rs_window random_window(uint64_t *seed)
{
    rs_time length = COLUMNS + random_below(seed, (DURATION - COLUMNS) >> random_below(seed, 8));
    rs_time from = random_below(seed, DURATION - length);
    return (rs_window){from, from + length};
}

static rs_answer *ask(const rule *by, rs_query query)
{
    snprintf(query.filter, sizeof query.filter, "%s", by->text);
    return script_ask(&self.run, query);
}

static void try_rules(void (*check)(const rule *by, rs_window window))
{
    uint64_t seed = 9;
    for (const rule *by = rules; by < rules + RS_COUNT(rules); by++)
        for (unsigned trial = 0; trial < WINDOWS; trial++)
            check(by, trial ? random_window(&seed) : (rs_window){0, DURATION});
}

static void check_grids(const rule *by, rs_window window)
{
    rs_query query = {RS_QUERY_GRID, window, .rows = RANKS, .columns = COLUMNS};
    rs_answer *filtered = ask(by, query);
    snprintf(query.highlight, sizeof query.highlight, "%s", by->text);
    rs_answer *highlighted = script_ask(&self.run, query);
    rs_answer *lanes = ask(by, (rs_query){RS_QUERY_LANES, window, .location = 1, .rows = 2, .columns = COLUMNS});
    for (uint32_t number = 0; number < RANKS * COLUMNS; number++) {
        uint32_t column = number % COLUMNS;
        rs_window time = {rs_window_edge(window, column, COLUMNS), rs_window_edge(window, column + 1, COLUMNS)};
        rs_cell truth = naive_cell(by, number / COLUMNS, time);
        rs_cell whole = naive_cell(&(rule){0}, number / COLUMNS, time);
        assert_cell(by, &filtered->cells[number], &truth);
        assert_cell(by, &highlighted->cells[number], &whole);
        assert_shares(by, &rs_answer_shown_cells(highlighted)[number], &truth);
        if (number / COLUMNS == 1) {
            assert_cell(by, &lanes->cells[column], &truth);
            cr_assert_float_eq(lanes->cells[COLUMNS + column].waiting, truth.waiting, 1e-5);
        }
    }
    rs_answer_destroy(&filtered);
    rs_answer_destroy(&highlighted);
    rs_answer_destroy(&lanes);
}

Test(sifting, grids_hold_what_passes_and_a_highlight_changes_no_figure)
{
    try_rules(check_grids);
}

static void check_spans(const rule *by, rs_window window)
{
    rs_answer *answer = ask(by, (rs_query){RS_QUERY_CALLS, window, .location = 2, .rows = 3, .shortest = 1});
    size_t wrong = 0;
    for (const rs_span *span = answer->spans.items; span < answer->spans.items + answer->spans.count; span++)
        wrong += span->muted == keeps_moment(by, 2, span->start);
    cr_assert(answer->spans.count > 0 && wrong == 0, "%s", by->text);
    rs_answer_destroy(&answer);
}

Test(sifting, states_and_calls_that_fail_are_muted)
{
    try_rules(check_spans);
}

static void check_messages(const rule *by, rs_window window)
{
    size_t in_flight = 0;
    size_t sent = 0;
    for (const rs_message *message = self.messages.items; message < self.messages.items + self.messages.count;
         message++) {
        in_flight += keeps_message(by, message) && message->sent < window.to && message->received >= window.from;
        sent += keeps_message(by, message) && holds(window, message->sent);
    }
    rs_answer *listed = ask(by, (rs_query){RS_QUERY_MESSAGES, window});
    cr_assert_eq(listed->messages.count, in_flight, "%s", by->text);
    for (size_t index = 0; index < in_flight; index++)
        cr_assert(keeps_message(by, &listed->messages.items[index]));
    rs_answer_destroy(&listed);
    static const rs_query_kind bundling[] = {RS_QUERY_MESSAGES, RS_QUERY_CHORDS};
    for (size_t index = 0; index < RS_COUNT(bundling) && sent > 2; index++) {
        rs_answer *bundled = ask(by, (rs_query){bundling[index], window, .columns = COLUMNS, .limit = 1});
        cr_assert(bundled->truncated && !bundled->estimated && bundled->total == sent, "%s", by->text);
        rs_answer_destroy(&bundled);
    }
}

Test(sifting, messages_that_fail_are_neither_listed_nor_bundled)
{
    try_rules(check_messages);
}

static void check_collectives(const rule *by, rs_window window)
{
    rs_answer *answer = ask(by, (rs_query){RS_QUERY_COLLECTIVES, window});
    rs_answer *counts = ask(by, (rs_query){RS_QUERY_MODULE, window, .module = "counts"});
    size_t count = 0;
    for (const rs_collective *met = self.collectives; met < self.collectives + ROUNDS; met++) {
        if (!holds(window, met->last_entered) || !keeps_collective(by, met) ||
            !(~by->ranks & ((1U << met->members) - 1)))
            continue;
        cr_assert_lt(count, answer->collectives.count, "%s", by->text);
        const rs_collective *found = &answer->collectives.items[count++];
        cr_assert(found->last_entered == met->last_entered && found->kind == met->kind && found->root == met->root &&
                  found->communicator == met->communicator);
    }
    cr_assert_eq(answer->collectives.count, count, "%s", by->text);
    cr_assert_eq(rs_table_get(&counts->table, 0, "collectives").integer, (int64_t)count, "%s", by->text);
    rs_answer_destroy(&answer);
    rs_answer_destroy(&counts);
}

Test(sifting, collectives_go_by_kind_and_communicator)
{
    try_rules(check_collectives);
}

Test(sifting, communicators_have_names_and_members)
{
    rs_answer *answer = script_ask(&self.run, (rs_query){RS_QUERY_MODULE, {0, DURATION}, .module = "communicators"});
    const rs_table *table = &answer->table;
    cr_assert_eq(table->row_count, 2);
    cr_assert_str_eq(rs_table_get(table, 0, "communicator").text, "MPI_COMM_WORLD");
    cr_assert_str_eq(rs_table_get(table, 1, "communicator").text, "comm1");
    cr_assert_str_eq(rs_label_ranks(rs_table_get(table, 1, "ranks").ranks).text, "0-3");
    cr_assert_eq(rs_table_get(table, 0, "collectives").integer + rs_table_get(table, 1, "collectives").integer, ROUNDS);
    cr_assert_eq(rs_table_get(table, 0, "messages").integer + rs_table_get(table, 1, "messages").integer,
                 ROUNDS * RANKS / 2);
    rs_answer_destroy(&answer);
}

Test(sifting, terms_about_ranks_choose_some_or_none)
{
    rs_answer *answer = ask(&(rule){"member=comm1\nrank>=3\ntag=9\n"}, (rs_query){RS_QUERY_RANKS});
    cr_assert(answer->chosen.count == 1 && rs_rank_set_at(&answer->chosen, 0) == 3);
    rs_answer_destroy(&answer);
    answer = ask(&(rule){"rank=99\n"}, (rs_query){RS_QUERY_MODULE, {0, DURATION}, .module = "efficiency"});
    cr_assert_eq(answer->table.row_count, 0);
    rs_answer_destroy(&answer);
}
