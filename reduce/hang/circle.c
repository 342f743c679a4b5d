#include "reduce/hang/circle.h"

#include <string.h>

typedef struct member {
    bool on_cycle;
    size_t call; /* its first there */
    size_t step; /* at which the walk met it, from 1; or 0 */
} member;

/* A rank that the walk has met is preferred, since it closes the circle. */
static member *next_member(member *members, const rs_unfinished_call *call)
{
    member *next = NULL;
    for (size_t place = 0; place < call->waits_for.count; place++) {
        member *awaited = &members[call->waits_for.items[place]];
        if (awaited->on_cycle && (!next || awaited->step > next->step))
            next = awaited;
    }
    return next;
}

rs_circle rs_circle_find(const rs_standstill *standstill, const rs_index *index, uint32_t cycle)
{
    const rs_unfinished_call *calls = standstill->calls.items;
    member *members = RS_NEW(member, rs_index_summary(index)->rank_count);
    member *at = NULL;
    for (size_t call = standstill->calls.count; call-- > 0;) {
        if (calls[call].cycle != cycle)
            continue;
        at = &members[index->locations[calls[call].location].rank];
        *at = (member){true, call};
    }
    rs_circle walk = {0};
    for (; at && at->step == 0; at = next_member(members, &calls[at->call])) {
        RS_ARRAY_PUSH(walk, at->call);
        at->step = walk.count;
    }
    if (at && walk.items) {
        walk.count -= at->step - 1;
        memmove(walk.items, walk.items + at->step - 1, walk.count * sizeof *walk.items);
    }
    free(members);
    return walk;
}
