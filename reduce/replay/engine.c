/* Each rank has its own clock and runs until it blocks, since most times do not depend on the order in which they are
 * worked out. The rank woken last goes first, which keeps neighbours in the processor's cache.
 *
 * Where the order of sends matters, a rank is held before its send until no other rank can send earlier. */
#include <assert.h>

#include "reduce/replay/state.h"

/* A sender is held once its receiver has this many messages waiting. Otherwise one that never blocks would put all its
 * messages into memory at once. */
enum { BACKLOG_LIMIT = 64, GATHERING_LIMIT = 1024 };
enum { CACHE_LINE = 64, RANKS_IN_CACHE = 1024, RANKS_AHEAD = 3, MOST_RANKS_WITH_HOMES = 1 << 18 };

static inline void emit_visit(rs_simulator *engine, uint32_t rank, rs_event_kind kind)
{
    const rs_instruction *instruction = &engine->ranks[rank].instruction;
    if (instruction->region != RS_NONE)
        RS_SIMULATOR_EMIT(engine, rank, kind, instruction->region,
                          .count = instruction->kind == RS_INSTRUCTION_LEAVE ? instruction->bytes : 0);
}

/* False if the rank blocks. */
static bool begin_instruction(rs_simulator *engine, uint32_t rank)
{
    rs_rank_state *state = &engine->ranks[rank];
    state->phase = RS_RANK_IN_INSTRUCTION;
    if (state->instruction.kind != RS_INSTRUCTION_LEAVE)
        emit_visit(engine, rank, RS_EVENT_ENTER);
    switch (state->instruction.kind) {
    case RS_INSTRUCTION_ENTER:
    case RS_INSTRUCTION_LEAVE:
        break;
    case RS_INSTRUCTION_MARK:
        RS_SIMULATOR_EMIT(engine, rank, state->instruction.name ? RS_EVENT_MARKER : RS_EVENT_OTHER,
                          .name = state->instruction.name);
        break;
    case RS_INSTRUCTION_COMPUTE:
        assert(state->instruction.duration >= 0);
        state->clock += RS_MIN(state->instruction.duration, RS_TIME_LIMIT + 1);
        break;
    case RS_INSTRUCTION_SEND:
        rs_simulator_send(engine, rank);
        break;
    case RS_INSTRUCTION_RECEIVE:
        rs_simulator_receive(engine, rank);
        break;
    case RS_INSTRUCTION_WAIT:
        rs_simulator_wait(engine, rank);
        break;
    case RS_INSTRUCTION_COLLECTIVE:
        rs_simulator_meet(engine, rank);
        break;
    }
    return state->untimed == 0;
}

static void finish_instruction(rs_simulator *engine, uint32_t rank)
{
    rs_rank_state *state = &engine->ranks[rank];
    rs_instruction_kind kind = state->instruction.kind;
    if (kind >= RS_INSTRUCTION_SEND && kind <= RS_INSTRUCTION_COLLECTIVE)
        rs_simulator_complete(engine, rank);
    if (kind != RS_INSTRUCTION_ENTER)
        emit_visit(engine, rank, RS_EVENT_LEAVE);
    state->phase = RS_RANK_BETWEEN_INSTRUCTIONS;
    if (state->clock > RS_TIME_LIMIT && !engine->failed)
        engine->failed = !rs_fail(engine->error, "the run would last over 36 years, which no trace can. Shorten it");
}

static bool needs_its_turn(const rs_simulator *engine, uint32_t rank, const rs_instruction *instruction)
{
    const rs_machine *machine = engine->simulation.machine;
    if (instruction->kind == RS_INSTRUCTION_COLLECTIVE)
        return engine->gatherings.count > GATHERING_LIMIT;
    if (instruction->kind != RS_INSTRUCTION_SEND && instruction->kind != RS_INSTRUCTION_RECEIVE)
        return false;
    bool contends =
        machine->in_order && instruction->peer != RS_ANY_SOURCE && rs_machine_crosses(machine, rank, instruction->peer);
    /* A long message starts when the later of its two ends is ready. */
    if (instruction->kind == RS_INSTRUCTION_RECEIVE)
        return contends && !rs_simulator_is_eager(engine, rank, instruction);
    assert(instruction->peer < engine->simulation.workload->rank_count);
    return contends || engine->simulation.workload->any_source ||
           engine->ranks[instruction->peer].backlog >= BACKLOG_LIMIT;
}

/* False if the rank has ended, or is held. */
static bool fetch_instruction(rs_simulator *engine, uint32_t rank)
{
    rs_workload *workload = engine->simulation.workload;
    rs_rank_state *state = &engine->ranks[rank];
    if (!workload->next(workload, rank, state->heard, &state->instruction)) {
        state->phase = RS_RANK_ENDED;
        return false;
    }
    state->clock += RS_CLAMP(state->instruction.lead, 0, RS_TIME_LIMIT + 1);
    if (!needs_its_turn(engine, rank, &state->instruction))
        return true;
    state->phase = RS_RANK_HELD;
    rs_agenda_add(&engine->held, (rs_turn){state->clock, rank});
    return false;
}

static void run_rank(rs_simulator *engine, uint32_t rank)
{
    const rs_rank_state *state = &engine->ranks[rank];
    while (!engine->failed) {
        if (state->phase == RS_RANK_BETWEEN_INSTRUCTIONS && !fetch_instruction(engine, rank))
            return;
        if (state->phase != RS_RANK_IN_INSTRUCTION && !begin_instruction(engine, rank))
            return;
        finish_instruction(engine, rank);
    }
}

static void fetch(const void *memory, size_t size)
{
    for (size_t offset = 0; offset < size + CACHE_LINE - 1; offset += CACHE_LINE)
        __builtin_prefetch((const char *)memory + RS_MIN(offset, size - 1));
}

/* The soonest rank's own state has been fetched by an earlier call, and says what else it needs. */
static void expect_rank(const rs_simulator *engine, uint32_t rank, bool soonest)
{
    const rs_workload *workload = engine->simulation.workload;
    const rs_rank_state *state = &engine->ranks[rank];
    fetch(state, sizeof *state);
    if (workload->expect)
        workload->expect(workload, rank, soonest);
    if (!soonest)
        return;
    if (engine->home_count)
        fetch(&engine->homes[(size_t)rank * RS_HOMES_A_RANK], RS_HOMES_A_RANK * sizeof(rs_transfer));
    if (state->instruction.kind == RS_INSTRUCTION_SEND)
        fetch(&engine->ranks[state->instruction.peer], sizeof *state);
}

/* Many ranks come in no order of memory, but it is known who is next, and who may be after that. */
static bool choose_rank(rs_simulator *engine, uint32_t *rank)
{
    size_t ahead = engine->simulation.workload->rank_count > RANKS_IN_CACHE ? RANKS_AHEAD : 0;
    if (engine->ready.count == 0) {
        bool taken = rs_agenda_take(&engine->held, rank);
        for (size_t place = 0; place < RS_MIN(ahead, engine->held.count); place++)
            expect_rank(engine, engine->held.items[place].rank, place == 0);
        return taken;
    }
    *rank = engine->ready.items[--engine->ready.count];
    if (ahead)
        expect_rank(engine, *rank, true);
    for (size_t place = 0; place < RS_MIN(ahead, engine->ready.count); place++)
        expect_rank(engine, engine->ready.items[engine->ready.count - 1 - place], place == 0);
    return true;
}

static void release(rs_simulator *engine)
{
    RS_ARRAY_RELEASE(engine->ordered);
    rs_map_release(&engine->gatherings);
    rs_arena_release(&engine->transfers);
    RS_ARRAY_RELEASE(engine->ready);
    RS_ARRAY_RELEASE(engine->held);
    free(engine->homes);
    free(engine->ranks);
}

bool rs_simulation_run(const rs_simulation *simulation, rs_time *duration, rs_error *error)
{
    uint32_t rank_count = simulation->workload->rank_count;
    rs_simulator engine = {
        .simulation = *simulation,
        .ranks = rs_allocate_table(rank_count, sizeof(rs_rank_state)),
        .gatherings = RS_MAP_OF(rs_gathering),
        .error = error,
    };
    engine.home_count =
        rank_count > RANKS_IN_CACHE && rank_count <= MOST_RANKS_WITH_HOMES ? (size_t)rank_count * RS_HOMES_A_RANK : 0;
    engine.homes = rs_allocate_table(engine.home_count, sizeof(rs_transfer));
    for (uint32_t rank = rank_count; rank-- > 0;) {
        engine.ranks[rank].free_homes = engine.home_count ? UINT8_MAX : 0;
        engine.ranks[rank].heard = RS_NONE;
        rs_simulator_wake(&engine, rank);
    }
    for (uint32_t rank; !engine.failed && choose_rank(&engine, &rank);) {
        run_rank(&engine, rank);
        engine.failed = engine.failed || (rs_progress_cancelled(simulation->progress) && !rs_fail_cancelled(error));
    }
    bool ended = !engine.failed && rs_simulator_check_ended(&engine);

    *duration = 0;
    for (uint32_t rank = 0; rank < rank_count; rank++)
        *duration = RS_MAX(*duration, engine.ranks[rank].clock);
    release(&engine);
    return ended;
}
