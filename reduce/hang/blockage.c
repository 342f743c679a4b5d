#include "reduce/hang/blockage.h"

#include <string.h>

#include "trace/mpi/functions.h"

uint32_t rs_call_rank(const rs_index *index, const rs_unfinished_call *call)
{
    return index->locations[call->location].rank;
}

bool rs_call_polls(const rs_index *index, const rs_unfinished_call *call)
{
    return rs_mpi_polls(rs_index_region(index, call->region).name);
}

/* The ranks on cycles; without any, those that are waited for and wait for nobody; without any, all that are blocked.
 */
static void choose_culprits(rs_blockage *found, const rs_standstill *standstill, rs_arena *arena)
{
    enum { FREE, IN_CALL, WAITING, ON_CYCLE };
    uint32_t rank_count = rs_index_summary(found->index)->rank_count;
    unsigned char *states = RS_NEW(unsigned char, rank_count);
    for (const rs_unfinished_call *call = found->calls; call < found->calls + found->count; call++) {
        unsigned char *state = &states[rs_call_rank(found->index, call)];
        unsigned char own = call->awaited > 0 ? WAITING : IN_CALL;
        found->blocked_ranks += *state == FREE;
        found->untraced |= call->untraced;
        found->polling |= call->cycle > 0 && rs_call_polls(found->index, call);
        found->cycles = RS_MAX(found->cycles, call->cycle);
        *state = call->cycle > 0 ? ON_CYCLE : RS_MAX(*state, own);
    }
    found->culprits = RS_ARENA_NEW(arena, uint32_t, rank_count);
    for (uint32_t rank = 0; rank < rank_count; rank++)
        if (found->cycles > 0 ? states[rank] == ON_CYCLE : standstill->waited_for[rank] && states[rank] < WAITING)
            found->culprits[found->culprit_count++] = rank;
    for (uint32_t rank = 0, none = found->culprit_count == 0; none && rank < rank_count; rank++)
        if (states[rank] != FREE)
            found->culprits[found->culprit_count++] = rank;
    free(states);
}

rs_blockage rs_blockage_of(const rs_standstill *standstill, const rs_index *index, rs_arena *arena)
{
    rs_blockage found = {index, standstill->calls.items, standstill->calls.count};
    choose_culprits(&found, standstill, arena);
    return found;
}

static bool shows(const rs_blockage *found, const rs_unfinished_call *call, rs_symptom symptom)
{
    const char *function = rs_index_region(found->index, call->region).name;
    bool needs_partner = call->awaited > 0 && call->holdup == RS_HOLDUP_OTHER;
    switch (symptom) {
    case RS_SYMPTOM_MISSED_SEND:
        return call->mismatch != NULL;
    case RS_SYMPTOM_PARTNER:
        return needs_partner && !call->untraced;
    case RS_SYMPTOM_STANDARD_SEND:
        return strcmp(function, "MPI_Send") == 0;
    case RS_SYMPTOM_REQUESTS:
        return rs_mpi_completes_requests(function);
    case RS_SYMPTOM_FINALIZE:
        return strcmp(function, "MPI_Finalize") == 0;
    case RS_SYMPTOM_DISAGREEMENT:
        return call->holdup == RS_HOLDUP_DISAGREEMENT;
    case RS_SYMPTOM_ABSENT_MEMBER:
        return call->holdup == RS_HOLDUP_ABSENCE;
    case RS_SYMPTOM_ARREARS:
        return call->arrears.own_calls > 0;
    case RS_SYMPTOM_ALL_MEMBERS:
        return call->holdup == RS_HOLDUP_INSIDE;
    case RS_SYMPTOM_EPOCH:
        return call->holdup == RS_HOLDUP_EPOCH;
    case RS_SYMPTOM_LOCK:
        return call->holdup == RS_HOLDUP_LOCK || call->holdup == RS_HOLDUP_HOLDER;
    case RS_SYMPTOM_KNOWN_HOLDER:
        return call->holdup == RS_HOLDUP_HOLDER;
    case RS_SYMPTOM_UNKNOWN_HOLDER:
        return call->holdup == RS_HOLDUP_LOCK;
    case RS_SYMPTOM_VAIN_POLL:
        return needs_partner && rs_mpi_polls(function);
    case RS_SYMPTOM_BLIND_POLL:
        return call->awaited == 0 && rs_mpi_polls(function);
    }
    return false;
}

const rs_unfinished_call *rs_blockage_find(const rs_blockage *found, rs_symptom symptom)
{
    for (const rs_unfinished_call *call = found->calls; call < found->calls + found->count; call++)
        if ((call->cycle > 0 || found->cycles == 0) && shows(found, call, symptom))
            return call;
    return NULL;
}

bool rs_blockage_crosses_communicators(const rs_blockage *found)
{
    const rs_unfinished_call *first = rs_blockage_find(found, RS_SYMPTOM_ABSENT_MEMBER);
    bool several = false;
    for (const rs_unfinished_call *call = found->calls; first && call < found->calls + found->count; call++) {
        if (call->cycle > 0 &&
            (!shows(found, call, RS_SYMPTOM_ABSENT_MEMBER) || shows(found, call, RS_SYMPTOM_FINALIZE)))
            return false;
        several |= call->cycle == first->cycle && call->communicator != first->communicator;
    }
    return several;
}
