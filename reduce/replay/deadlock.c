/* Says which ranks are blocked for ever, and on what. */
#include <assert.h>

#include "base/text.h"
#include "reduce/replay/state.h"

enum { NAMED_RANKS = 6 };

static uint32_t name_of(const rs_simulator *engine, uint32_t actor)
{
    return engine->simulation.names ? engine->simulation.names[actor] : actor;
}

static const rs_transfer *awaited_by(const rs_rank_state *state)
{
    const rs_transfer *transfer = state->awaited.first;
    while (transfer->timed)
        transfer = transfer->next[RS_BY_OWNER];
    return transfer;
}

static const char *describe_wait(const rs_simulator *engine, const rs_transfer *transfer, rs_arena *texts)
{
    if (transfer->collective) {
        const rs_gathering *gathering = rs_map_find(&engine->gatherings, transfer->communicator);
        return rs_arena_format(texts, "in %s that %u of %u members have entered",
                               gathering->meeting.function
                                   ? rs_arena_format(texts, "an %s", gathering->meeting.function->name)
                                   : "a collective",
                               gathering->entered, gathering->meeting.members);
    }
    if (transfer->sends)
        return rs_arena_format(texts, "to send to rank %u (tag %d)", name_of(engine, transfer->receiver),
                               transfer->tag);
    if (transfer->sender == RS_ANY_SOURCE)
        return rs_arena_format(texts, "to receive from any rank (tag %d)", transfer->tag);
    return rs_arena_format(texts, "to receive from rank %u (tag %d)", name_of(engine, transfer->sender), transfer->tag);
}

bool rs_simulator_check_ended(const rs_simulator *engine)
{
    rs_arena texts = {0};
    const char *list = "";
    uint32_t blocked = 0;
    bool any_sends = false;
    for (uint32_t rank = 0; rank < engine->simulation.workload->rank_count; rank++) {
        const rs_rank_state *state = &engine->ranks[rank];
        if (state->phase == RS_RANK_ENDED || ++blocked > NAMED_RANKS)
            continue;
        assert(state->phase == RS_RANK_IN_INSTRUCTION);
        any_sends |= !awaited_by(state)->collective && awaited_by(state)->sends;
        list = rs_arena_format(&texts, "%s%srank %u waits %s", list, *list ? "; " : "", name_of(engine, rank),
                               describe_wait(engine, awaited_by(state), &texts));
    }
    if (blocked > NAMED_RANKS)
        list = rs_arena_format(&texts, "%s; and %s more", list, rs_label_count(blocked - NAMED_RANKS).text);
    if (blocked > 0)
        rs_error_set(engine->error, RS_ERROR_FAILED, "the run cannot finish: %s%s", list,
                     any_sends ? ". A program that needs MPI to buffer its sends needs a larger --eager-limit" : "");
    rs_arena_release(&texts);
    return blocked == 0;
}
