/* Point-to-point messages: matching and protocols. */
#include <assert.h>

#include "reduce/replay/state.h"

/* Removes and returns the first end that fits the wanted one, or null. */
static rs_transfer *take_match(rs_transfer_queue *queue, const rs_transfer *wanted)
{
    rs_transfer *before = NULL;
    for (rs_transfer *end = queue->first; end; before = end, end = end->next[RS_BY_RECEIVER]) {
        if ((end->sender == wanted->sender || end->sender == RS_ANY_SOURCE || wanted->sender == RS_ANY_SOURCE) &&
            end->tag == wanted->tag && end->communicator == wanted->communicator) {
            rs_queue_remove(queue, RS_BY_RECEIVER, before, end);
            return end;
        }
    }
    return NULL;
}

static rs_machine_passage pass(const rs_simulator *engine, const rs_transfer *send, const rs_transfer *receive)
{
    rs_machine *machine = engine->simulation.machine;
    return machine->transfer(machine, &(rs_machine_message){send->sender, send->receiver, send->bytes, !receive,
                                                            send->time, receive ? receive->time : 0});
}

/* An eager send completes on its own, so a copy that belongs to nobody travels on, with the time of arrival. */
static rs_transfer *dispatch(rs_simulator *engine, rs_transfer *send, uint32_t rank)
{
    rs_machine_passage passage = pass(engine, send, NULL);
    rs_transfer *copy = rs_transfer_copy(engine, send);
    copy->time = passage.arrived;
    copy->work = passage.receiver_work;
    copy->timed = true;
    engine->ranks[rank].clock = passage.released;
    rs_transfer_settle(engine, send, passage.released, rank);
    return copy;
}

static void match(rs_simulator *engine, rs_transfer *message, rs_transfer *receive, uint32_t running)
{
    receive->sender = message->sender;
    receive->bytes = message->bytes;
    if (message->timed) {
        receive->work = message->work;
        rs_transfer_settle(engine, receive, message->time, running);
        rs_transfer_recycle(engine, message);
        return;
    }
    rs_machine_passage passage = pass(engine, message, receive);
    message->work = passage.sender_work;
    receive->work = passage.receiver_work;
    rs_transfer_settle(engine, message, passage.released, running);
    rs_transfer_settle(engine, receive, passage.arrived, running);
}

void rs_simulator_send(rs_simulator *engine, uint32_t rank)
{
    rs_rank_state *state = &engine->ranks[rank];
    rs_transfer *send = rs_transfer_begin(engine, rank);
    rs_transfer_emit(engine, rank, RS_EVENT_SEND, send);
    send->time = state->clock += engine->simulation.machine->overhead;
    rs_transfer_adopt(state, send);
    rs_rank_state *receiver = &engine->ranks[send->receiver];
    rs_transfer *message =
        rs_simulator_is_eager(engine, rank, &state->instruction) ? dispatch(engine, send, rank) : send;
    rs_transfer *receive = take_match(&receiver->posted, message);
    if (receive) {
        match(engine, message, receive, rank);
    } else {
        rs_queue_append(&receiver->unexpected, RS_BY_RECEIVER, message);
        receiver->backlog++;
    }
}

void rs_simulator_receive(rs_simulator *engine, uint32_t rank)
{
    rs_rank_state *state = &engine->ranks[rank];
    rs_transfer *receive = rs_transfer_begin(engine, rank);
    assert(receive->sender != RS_ANY_SOURCE || engine->simulation.workload->any_source);
    if (receive->request != RS_BLOCKING)
        rs_transfer_emit(engine, rank, RS_EVENT_POST, receive);
    rs_transfer_adopt(state, receive);
    rs_transfer *message = take_match(&state->unexpected, receive);
    if (message) {
        state->backlog--;
        match(engine, message, receive, rank);
    } else {
        rs_queue_append(&state->posted, RS_BY_RECEIVER, receive);
    }
}
