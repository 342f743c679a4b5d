/* Transfers from their start to the end of the call that waits for them. */
#include "reduce/replay/state.h"

static rs_transfer *allocate(rs_simulator *engine, uint32_t owner)
{
    rs_rank_state *state = &engine->ranks[owner];
    if (state->free_homes) {
        unsigned home = (unsigned)__builtin_ctz(state->free_homes);
        state->free_homes &= (uint8_t)(state->free_homes - 1);
        return &engine->homes[(size_t)owner * RS_HOMES_A_RANK + home];
    }
    rs_transfer *transfer = engine->spare_transfers;
    if (!transfer)
        return RS_ARENA_NEW(&engine->transfers, rs_transfer, 1);
    engine->spare_transfers = transfer->next[RS_BY_OWNER];
    return transfer;
}

rs_transfer *rs_transfer_begin(rs_simulator *engine, uint32_t rank)
{
    const rs_rank_state *state = &engine->ranks[rank];
    const rs_instruction *instruction = &state->instruction;
    bool sends = instruction->kind != RS_INSTRUCTION_RECEIVE;
    rs_transfer *transfer = allocate(engine, rank);
    *transfer = (rs_transfer){
        .communicator = instruction->communicator,
        .bytes = instruction->bytes,
        .request = instruction->request,
        .time = state->clock,
        .sender = sends ? rank : instruction->peer,
        .receiver = sends ? instruction->peer : rank,
        .tag = instruction->tag,
        .sends = sends,
    };
    return transfer;
}

rs_transfer *rs_transfer_copy(rs_simulator *engine, const rs_transfer *transfer)
{
    rs_transfer *copy = allocate(engine, transfer->receiver);
    *copy = *transfer;
    return copy;
}

void rs_transfer_recycle(rs_simulator *engine, rs_transfer *transfer)
{
    size_t home = ((uintptr_t)transfer - (uintptr_t)engine->homes) / sizeof *transfer;
    if (home < engine->home_count) {
        engine->ranks[home / RS_HOMES_A_RANK].free_homes |= (uint8_t)(1U << home % RS_HOMES_A_RANK);
        return;
    }
    transfer->next[RS_BY_OWNER] = engine->spare_transfers;
    engine->spare_transfers = transfer;
}

static void await(rs_rank_state *owner, rs_transfer *transfer)
{
    transfer->awaited = true;
    owner->untimed += !transfer->timed;
    rs_queue_append(&owner->awaited, RS_BY_OWNER, transfer);
}

void rs_transfer_adopt(rs_rank_state *owner, rs_transfer *transfer)
{
    if (transfer->request == RS_BLOCKING)
        await(owner, transfer);
    else if (transfer->request != RS_UNAWAITED)
        rs_queue_append(&owner->pending, RS_BY_OWNER, transfer);
}

void rs_transfer_settle(rs_simulator *engine, rs_transfer *transfer, rs_time completion, uint32_t running)
{
    transfer->time = completion;
    transfer->timed = true;
    uint32_t owner = transfer->sends ? transfer->sender : transfer->receiver;
    if (transfer->awaited && --engine->ranks[owner].untimed == 0 && owner != running)
        rs_simulator_wake(engine, owner);
    if (transfer->request == RS_UNAWAITED)
        rs_transfer_recycle(engine, transfer);
}

static rs_transfer *take_pending(rs_transfer_queue *queue, uint64_t request)
{
    rs_transfer *before = NULL;
    rs_transfer *transfer = queue->first;
    for (; transfer && transfer->request != request; transfer = transfer->next[RS_BY_OWNER])
        before = transfer;
    if (transfer)
        rs_queue_remove(queue, RS_BY_OWNER, before, transfer);
    return transfer;
}

void rs_simulator_wait(rs_simulator *engine, uint32_t rank)
{
    rs_rank_state *state = &engine->ranks[rank];
    for (uint32_t index = 0; index < state->instruction.count; index++) {
        rs_transfer *transfer = take_pending(&state->pending, state->instruction.requests[index]);
        if (transfer)
            await(state, transfer);
    }
}

static int by_readiness(const void *left, const void *right)
{
    const rs_transfer *one = *(const rs_transfer *const *)left;
    const rs_transfer *other = *(const rs_transfer *const *)right;
    return RS_COMPARE(one->time - one->work, other->time - other->work);
}

/* The processor does one transfer's work at a time, each as soon as it can. */
static rs_time after_awaited(rs_simulator *engine, const rs_rank_state *state)
{
    rs_time latest = state->clock;
    engine->ordered.count = 0;
    for (rs_transfer *done = state->awaited.first; done; done = done->next[RS_BY_OWNER]) {
        latest = RS_MAX(latest, done->time);
        if (done->work > 0)
            RS_ARRAY_PUSH(engine->ordered, done);
    }
    RS_ARRAY_SORT(engine->ordered, by_readiness);
    rs_time busy = state->clock;
    for (size_t index = 0; index < engine->ordered.count && busy <= RS_TIME_LIMIT; index++) {
        const rs_transfer *done = engine->ordered.items[index];
        busy = RS_MAX(busy + done->work, done->time);
    }
    return RS_MAX(latest, busy);
}

void rs_simulator_complete(rs_simulator *engine, uint32_t rank)
{
    rs_rank_state *state = &engine->ranks[rank];
    /* A send has paid its overhead before the message left. The other calls do so after what they waited for. */
    bool paid = state->instruction.kind == RS_INSTRUCTION_SEND;
    state->clock = after_awaited(engine, state) + (paid ? 0 : engine->simulation.machine->overhead);
    while (state->awaited.first) {
        rs_transfer *done = state->awaited.first;
        state->awaited.first = done->next[RS_BY_OWNER];
        state->heard = done->sends ? state->heard : done->sender;
        if (!done->sends || done->request != RS_BLOCKING)
            rs_transfer_emit(engine, rank, done->sends ? RS_EVENT_COMPLETE : RS_EVENT_RECEIVE, done);
        rs_transfer_recycle(engine, done);
    }
}
