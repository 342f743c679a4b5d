/* Collectives: each member's part ends once those that it needs have entered. */
#include "reduce/replay/state.h"

typedef enum need { NEEDS_NOBODY, NEEDS_ROOT, NEEDS_ALL } need;

static need need_of(const rs_machine *machine, const rs_instruction *instruction, uint32_t rank)
{
    bool is_root = instruction->peer == rank;
    if (machine->synchronises || instruction->peer == RS_NONE)
        return NEEDS_ALL;
    if (instruction->collective == RS_COLLECTIVE_ONE_TO_ALL)
        return is_root ? NEEDS_NOBODY : NEEDS_ROOT;
    return instruction->collective == RS_COLLECTIVE_ALL_TO_ONE && !is_root ? NEEDS_NOBODY : NEEDS_ALL;
}

/* Those that entered first are woken last, and so go on first. */
static void release_waiting(rs_simulator *engine, rs_gathering *gathering, rs_time ready, uint32_t running)
{
    rs_machine *machine = engine->simulation.machine;
    rs_machine_span span = machine->collective(machine, &gathering->meeting);
    size_t first_woken = engine->ready.count;
    for (rs_transfer *part = gathering->waiting.first, *next; part; part = next) {
        next = part->next[RS_BY_RECEIVER];
        rs_transfer_settle(engine, part, RS_MAX(ready + span.whole, part->time + span.part), running);
    }
    gathering->waiting = (rs_transfer_queue){0};
    for (size_t low = first_woken, high = engine->ready.count; low + 1 < high; low++, high--) {
        uint32_t rank = engine->ready.items[low];
        engine->ready.items[low] = engine->ready.items[high - 1];
        engine->ready.items[high - 1] = rank;
    }
}

static rs_gathering *enter(rs_simulator *engine, uint32_t rank, uint64_t key)
{
    const rs_rank_state *state = &engine->ranks[rank];
    const rs_instruction *instruction = &state->instruction;
    rs_gathering *gathering = rs_map_insert(&engine->gatherings, key);
    if (gathering->entered == 0) {
        gathering->meeting = (rs_machine_meeting){instruction->collective, instruction->function, instruction->count,
                                                  instruction->one_node};
    }
    RS_SIMULATOR_EMIT(engine, rank, RS_EVENT_COLLECTIVE, .collective = instruction->collective,
                      .communicator = instruction->communicator, .peer = rs_simulator_rank(engine, instruction->peer),
                      .position = instruction->position, .count = instruction->count, .bytes = instruction->bytes,
                      .request = instruction->request);
    gathering->entered++;
    gathering->latest = RS_MAX(gathering->latest, state->clock);
    gathering->meeting.bytes = RS_MAX(gathering->meeting.bytes, instruction->bytes);
    if (instruction->peer == rank) {
        gathering->has_root = true;
        gathering->root_entered = state->clock;
    }
    return gathering;
}

void rs_simulator_meet(rs_simulator *engine, uint32_t rank)
{
    rs_machine *machine = engine->simulation.machine;
    rs_rank_state *state = &engine->ranks[rank];
    uint64_t key = rs_gathering_key(&state->instruction);
    rs_gathering *gathering = enter(engine, rank, key);
    need needs = need_of(machine, &state->instruction, rank);
    rs_transfer *part = rs_transfer_begin(engine, rank);
    part->collective = true;
    part->communicator = key;
    rs_transfer_adopt(state, part);
    if (needs == NEEDS_NOBODY)
        rs_transfer_settle(engine, part, state->clock + machine->collective(machine, &gathering->meeting).part, rank);
    else
        rs_queue_append(&gathering->waiting, RS_BY_RECEIVER, part);
    bool spreads = needs != NEEDS_ALL && gathering->meeting.kind == RS_COLLECTIVE_ONE_TO_ALL && gathering->has_root;
    bool whole = gathering->entered >= gathering->meeting.members;
    if (gathering->waiting.first && (spreads || whole))
        release_waiting(engine, gathering, spreads ? gathering->root_entered : gathering->latest, rank);
    if (whole)
        rs_map_remove(&engine->gatherings, key);
}
