/* Point-to-point messages: matching, protocols and requests. */
#include <assert.h>

#include "reduce/replay/state.h"

static void append(rs_transfer_queue *queue, unsigned chain, rs_transfer *transfer)
{
    transfer->next[chain] = NULL;
    *(queue->first ? &queue->last->next[chain] : &queue->first) = transfer;
    queue->last = transfer;
}

/* Removes and returns the first transfer that fits the wanted one, or null. */
static inline rs_transfer *extract(rs_transfer_queue *queue, unsigned chain,
                                   bool (*fits)(const rs_transfer *, const rs_transfer *), const rs_transfer *wanted)
{
    rs_transfer *before = NULL;
    for (rs_transfer *transfer = queue->first; transfer; before = transfer, transfer = transfer->next[chain]) {
        if (!fits(transfer, wanted))
            continue;
        *(before ? &before->next[chain] : &queue->first) = transfer->next[chain];
        if (queue->last == transfer)
            queue->last = before;
        return transfer;
    }
    return NULL;
}

static bool same_message(const rs_transfer *one, const rs_transfer *other)
{
    return (one->sender == other->sender || one->sender == RS_ANY_SOURCE || other->sender == RS_ANY_SOURCE) &&
           one->tag == other->tag && one->communicator == other->communicator;
}

static bool same_request(const rs_transfer *one, const rs_transfer *other)
{
    return one->request == other->request;
}

static rs_transfer *allocate(rs_simulator *engine)
{
    rs_transfer *transfer = engine->spare_transfers;
    if (!transfer)
        return RS_ARENA_NEW(&engine->transfers, rs_transfer, 1);
    engine->spare_transfers = transfer->next[RS_BY_OWNER];
    return transfer;
}

static void recycle(rs_simulator *engine, rs_transfer *transfer)
{
    transfer->next[RS_BY_OWNER] = engine->spare_transfers;
    engine->spare_transfers = transfer;
}

static void await(rs_rank_state *owner, rs_transfer *transfer)
{
    transfer->awaited = true;
    owner->untimed += !transfer->timed;
    append(&owner->awaited, RS_BY_OWNER, transfer);
}

/* Hands a transfer that the rank has just begun to its own queues. False if the rank now blocks. */
static bool adopt(rs_rank_state *owner, rs_transfer *transfer)
{
    if (transfer->request == RS_BLOCKING)
        await(owner, transfer);
    else
        append(&owner->pending, RS_BY_OWNER, transfer);
    return owner->untimed == 0;
}

static void settle(rs_simulator *engine, rs_transfer *transfer, rs_time completion)
{
    transfer->time = completion;
    transfer->timed = true;
    uint32_t owner = transfer->sends ? transfer->sender : transfer->receiver;
    if (transfer->awaited && --engine->ranks[owner].untimed == 0)
        rs_simulator_wake(engine, owner);
}

static rs_machine_passage pass(const rs_simulator *engine, const rs_transfer *send, rs_time posted)
{
    rs_machine *machine = engine->simulation.machine;
    return machine->transfer(machine,
                             &(rs_machine_message){send->sender, send->receiver, send->bytes, send->time, posted});
}

/* An eager send completes on its own, so a copy that belongs to nobody travels on, with the time of arrival. */
static rs_transfer *dispatch(rs_simulator *engine, rs_transfer *send)
{
    rs_machine_passage passage = pass(engine, send, 0);
    settle(engine, send, passage.released);
    rs_transfer *copy = allocate(engine);
    *copy = *send;
    copy->time = passage.arrived;
    return copy;
}

static void match(rs_simulator *engine, rs_transfer *message, rs_transfer *receive)
{
    receive->sender = message->sender;
    receive->bytes = message->bytes;
    if (message->timed) {
        settle(engine, receive, message->time);
        recycle(engine, message);
        return;
    }
    rs_machine_passage passage = pass(engine, message, receive->time);
    settle(engine, message, passage.released);
    settle(engine, receive, passage.arrived);
}

static inline rs_transfer *begin(rs_simulator *engine, uint32_t rank)
{
    const rs_rank_state *state = &engine->ranks[rank];
    const rs_instruction *instruction = &state->instruction;
    bool sends = instruction->kind == RS_INSTRUCTION_SEND;
    rs_transfer *transfer = allocate(engine);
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

static inline void emit_transfer(rs_simulator *engine, uint32_t rank, rs_event_kind kind, const rs_transfer *transfer)
{
    rs_simulator_emit(engine, rank,
                      &(rs_event){.kind = kind,
                                  .peer = transfer->sends ? transfer->receiver : transfer->sender,
                                  .tag = transfer->tag,
                                  .communicator = transfer->communicator,
                                  .bytes = transfer->bytes,
                                  .request = transfer->request});
}

bool rs_simulator_send(rs_simulator *engine, uint32_t rank)
{
    const rs_machine *machine = engine->simulation.machine;
    rs_transfer *send = begin(engine, rank);
    emit_transfer(engine, rank, RS_EVENT_SEND, send);
    send->time += machine->overhead;
    rs_transfer *message = rs_machine_is_eager(machine, send->bytes) ? dispatch(engine, send) : send;
    rs_rank_state *receiver = &engine->ranks[send->receiver];
    rs_transfer *receive = extract(&receiver->posted, RS_BY_RECEIVER, same_message, message);
    if (receive) {
        match(engine, message, receive);
    } else {
        append(&receiver->unexpected, RS_BY_RECEIVER, message);
        receiver->backlog++;
    }
    return adopt(&engine->ranks[rank], send);
}

bool rs_simulator_receive(rs_simulator *engine, uint32_t rank)
{
    rs_rank_state *state = &engine->ranks[rank];
    rs_transfer *receive = begin(engine, rank);
    assert(receive->sender != RS_ANY_SOURCE || engine->simulation.workload->any_source);
    if (receive->request != RS_BLOCKING)
        emit_transfer(engine, rank, RS_EVENT_POST, receive);
    rs_transfer *message = extract(&state->unexpected, RS_BY_RECEIVER, same_message, receive);
    if (message) {
        state->backlog--;
        match(engine, message, receive);
    } else {
        append(&state->posted, RS_BY_RECEIVER, receive);
    }
    return adopt(state, receive);
}

bool rs_simulator_wait(rs_simulator *engine, uint32_t rank)
{
    rs_rank_state *state = &engine->ranks[rank];
    rs_transfer wanted = {0};
    for (uint32_t index = 0; index < state->instruction.count; index++) {
        wanted.request = state->instruction.requests[index];
        rs_transfer *transfer = extract(&state->pending, RS_BY_OWNER, same_request, &wanted);
        assert(transfer);
        await(state, transfer);
    }
    return state->untimed == 0;
}

void rs_simulator_complete(rs_simulator *engine, uint32_t rank)
{
    rs_rank_state *state = &engine->ranks[rank];
    /* A send pays its overhead before the message leaves, the other calls after what they waited for. */
    rs_time overhead = engine->simulation.machine->overhead;
    rs_time overhead_first = state->instruction.kind == RS_INSTRUCTION_SEND ? overhead : 0;
    state->clock += overhead_first;
    for (const rs_transfer *done = state->awaited.first; done; done = done->next[RS_BY_OWNER])
        state->clock = RS_MAX(state->clock, done->time);
    state->clock += overhead - overhead_first;

    while (state->awaited.first) {
        rs_transfer *done = state->awaited.first;
        state->awaited.first = done->next[RS_BY_OWNER];
        if (!done->sends) {
            state->heard = done->sender;
            emit_transfer(engine, rank, RS_EVENT_RECEIVE, done);
        } else if (done->request != RS_BLOCKING) {
            emit_transfer(engine, rank, RS_EVENT_COMPLETE, done);
        }
        recycle(engine, done);
    }
}
