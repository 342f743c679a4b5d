/* Each rank has its own clock and runs until it blocks, since most times do not depend on the order in which they are
 * worked out. The rank woken last goes first, and a collective's members go in their order, which keeps neighbours in
 * the processor's cache.
 *
 * Where the order of sends matters, a rank is held before its send until no other rank can send earlier. */
#include <assert.h>

#include "reduce/replay/state.h"

/* A sender is held once its receiver has this many messages waiting. Otherwise one that never blocks would put all its
 * messages into memory at once. */
enum { BACKLOG_LIMIT = 64 };

static void release_members(rs_simulator *engine, const rs_gathering *gathering, const rs_instruction *instruction)
{
    rs_machine *machine = engine->simulation.machine;
    rs_time end = gathering->latest + machine->overhead +
                  machine->collective(machine, instruction->collective, instruction->count, gathering->bytes);
    for (uint32_t position = gathering->entered; position-- > 0;) {
        engine->ranks[gathering->members[position]].clock = end;
        rs_simulator_wake(engine, gathering->members[position]);
    }
}

static void join_collective(rs_simulator *engine, uint32_t rank)
{
    rs_rank_state *state = &engine->ranks[rank];
    const rs_instruction *instruction = &state->instruction;
    rs_simulator_emit(engine, rank,
                      &(rs_event){.kind = RS_EVENT_COLLECTIVE,
                                  .collective = instruction->collective,
                                  .communicator = instruction->communicator,
                                  .peer = instruction->peer,
                                  .position = instruction->position,
                                  .count = instruction->count,
                                  .request = RS_BLOCKING});
    rs_gathering *gathering = rs_map_insert(&engine->gatherings, instruction->communicator);
    if (!gathering->members)
        gathering->members = RS_NEW(uint32_t, instruction->count);
    assert(instruction->position < instruction->count);
    gathering->members[instruction->position] = rank;
    gathering->latest = RS_MAX(gathering->latest, state->clock);
    gathering->bytes = RS_MAX(gathering->bytes, instruction->bytes);
    if (++gathering->entered < instruction->count)
        return;
    release_members(engine, gathering, instruction);
    free(gathering->members);
    rs_map_remove(&engine->gatherings, instruction->communicator);
}

static inline void emit_visit(rs_simulator *engine, uint32_t rank, rs_event_kind kind)
{
    uint32_t region = engine->ranks[rank].instruction.region;
    if (region != RS_NONE)
        rs_simulator_emit(engine, rank, &(rs_event){.kind = kind, .region = region});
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
        rs_simulator_emit(engine, rank, &(rs_event){.kind = RS_EVENT_MARKER, .name = state->instruction.name});
        break;
    case RS_INSTRUCTION_COMPUTE:
        assert(state->instruction.duration >= 0);
        state->clock += RS_MIN(state->instruction.duration, RS_TIME_LIMIT + 1);
        break;
    case RS_INSTRUCTION_SEND:
        return rs_simulator_send(engine, rank);
    case RS_INSTRUCTION_RECEIVE:
        return rs_simulator_receive(engine, rank);
    case RS_INSTRUCTION_WAIT:
        return rs_simulator_wait(engine, rank);
    case RS_INSTRUCTION_COLLECTIVE:
        join_collective(engine, rank);
        return false;
    }
    return true;
}

static void finish_instruction(rs_simulator *engine, uint32_t rank)
{
    rs_rank_state *state = &engine->ranks[rank];
    rs_instruction_kind kind = state->instruction.kind;
    if (kind == RS_INSTRUCTION_SEND || kind == RS_INSTRUCTION_RECEIVE || kind == RS_INSTRUCTION_WAIT)
        rs_simulator_complete(engine, rank);
    if (kind != RS_INSTRUCTION_ENTER)
        emit_visit(engine, rank, RS_EVENT_LEAVE);
    state->phase = RS_RANK_BETWEEN_INSTRUCTIONS;
    if (state->clock > RS_TIME_LIMIT && !engine->failed)
        engine->failed = !rs_fail(engine->error, "the run would last over 36 years, which no trace can. Shorten it");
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
    if (state->instruction.kind != RS_INSTRUCTION_SEND)
        return true;
    assert(state->instruction.peer < workload->rank_count);
    if (!workload->any_source && engine->ranks[state->instruction.peer].backlog < BACKLOG_LIMIT)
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

static bool choose_rank(rs_simulator *engine, uint32_t *rank)
{
    if (engine->ready.count == 0)
        return rs_agenda_take(&engine->held, rank);
    *rank = engine->ready.items[--engine->ready.count];
    return true;
}

static void release(rs_simulator *engine)
{
    size_t cursor = 0;
    for (rs_gathering *gathering; (gathering = rs_map_next(&engine->gatherings, &cursor, NULL));)
        free(gathering->members);
    rs_map_release(&engine->gatherings);
    rs_arena_release(&engine->transfers);
    RS_ARRAY_RELEASE(engine->ready);
    RS_ARRAY_RELEASE(engine->held);
    free(engine->ranks);
}

bool rs_simulation_run(const rs_simulation *simulation, rs_time *duration, rs_error *error)
{
    uint32_t rank_count = simulation->workload->rank_count;
    rs_simulator engine = {
        .simulation = *simulation,
        .ranks = RS_NEW(rs_rank_state, rank_count),
        .gatherings = RS_MAP_OF(rs_gathering),
        .error = error,
    };
    for (uint32_t rank = rank_count; rank-- > 0;) {
        engine.ranks[rank].heard = RS_NONE;
        rs_simulator_wake(&engine, rank);
    }
    for (uint32_t rank; !engine.failed && choose_rank(&engine, &rank);)
        run_rank(&engine, rank);
    bool ended = !engine.failed && rs_simulator_check_ended(&engine);

    *duration = 0;
    for (uint32_t rank = 0; rank < rank_count; rank++)
        *duration = RS_MAX(*duration, engine.ranks[rank].clock);
    release(&engine);
    return ended;
}
