#include "reduce/hang/standstill.h"

#include "reduce/hang/inquiry.h"
#include "reduce/hang/whereabouts.h"

/* Every list is whole up to 2,048 unfinished calls and ranks. */
enum { LISTED_RANKS = 1 << 22, SHORTEST_LIST = 16 };

static void gather(rs_inquiry *inquiry, rs_standstill *standstill, uint32_t location)
{
    rs_cursor cursor;
    rs_cursor_open_at(&cursor, rs_track_of(inquiry->index, location, RS_TRACK_NEEDS), 0);
    rs_unfinished_call call = {.location = location, .region = RS_NONE};
    rs_need_row collective = {0};
    for (const rs_need_row *need = rs_cursor_row(&cursor); need; need = rs_cursor_next(&cursor)) {
        if (need->kind == RS_NEED_ATTENDANCE)
            rs_rosters_note(&inquiry->rosters, inquiry->index->locations[location].rank, need);
        else if (need->kind == RS_NEED_COLLECTIVE)
            collective = *need;
        else if (need->kind == RS_NEED_LOCK)
            rs_held_locks_note(&inquiry->locks, inquiry->index->locations[location].rank, need);
        else if (need->kind == RS_NEED_CALL)
            call = (rs_unfinished_call){location, (uint32_t)need->region, need->time, .untraced = need->amount != 0};
        else
            rs_inquiry_note_stray(inquiry, inquiry->index->locations[location].rank, need);
    }
    if (call.region == RS_NONE)
        return;
    call.place = rs_place_of_unfinished(inquiry->index, location, call.region, call.since);
    RS_ARRAY_PUSH(standstill->calls, call);
    rs_inquiry_meet(inquiry, &call, collective.kind == RS_NEED_COLLECTIVE ? &collective : NULL);
}

/* A knot is a cycle if it holds two ranks, or if it is just a rank and its call. One that is a single rank and more
 * nodes comes from a wildcard, which the rank itself might have met. */
static void number_cycles(const rs_inquiry *inquiry, rs_standstill *standstill)
{
    typedef struct knot {
        uint32_t ranks;
        uint32_t nodes;
        uint32_t cycle;
    } knot;
    uint32_t rank_count = inquiry->rosters.rank_count;
    uint32_t *leaders = rs_wait_graph_knots(&inquiry->graph);
    knot *knots = RS_NEW(knot, inquiry->graph.nodes.count);
    for (uint32_t node = 0; node < inquiry->graph.nodes.count; node++) {
        if (leaders[node] != RS_NONE) {
            knots[leaders[node]].ranks += node < rank_count;
            knots[leaders[node]].nodes++;
        }
    }
    uint32_t cycles = 0;
    for (size_t call = 0; call < standstill->calls.count; call++) {
        knot *own = leaders[rank_count + call] == RS_NONE ? NULL : &knots[leaders[rank_count + call]];
        if (own && own->cycle == 0 && (own->ranks > 1 || own->nodes == 2))
            own->cycle = ++cycles;
        standstill->calls.items[call].cycle = own ? own->cycle : 0;
    }
    free(knots);
    free(leaders);
}

static void explain(rs_inquiry *inquiry, rs_standstill *standstill)
{
    uint32_t rank_count = inquiry->rosters.rank_count;
    inquiry->longest_list = RS_MAX(LISTED_RANKS / standstill->calls.count, SHORTEST_LIST);
    rs_held_locks_sort(&inquiry->locks);
    for (uint32_t call = 0; call < standstill->calls.count; call++)
        rs_inquiry_explain(inquiry, &standstill->calls.items[call], rank_count + call, &standstill->memory);
    standstill->waited_for = RS_ARENA_NEW(&standstill->memory, bool, rank_count);
    for (size_t edge = 0; edge < inquiry->graph.edges.count; edge++)
        if (inquiry->graph.edges.items[edge].to < rank_count)
            standstill->waited_for[inquiry->graph.edges.items[edge].to] = true;
    number_cycles(inquiry, standstill);
}

rs_standstill rs_standstill_find(rs_index *index)
{
    const rs_summary *summary = rs_index_summary(index);
    rs_standstill standstill = {0};
    /* Many tracers stop inside MPI_Finalize. */
    if (summary->finalize >= 0 && rs_summary_complete(summary))
        return standstill;
    rs_inquiry inquiry;
    rs_inquiry_begin(&inquiry, index);
    for (uint32_t location = 0; location < summary->location_count; location++)
        gather(&inquiry, &standstill, location);
    if (standstill.calls.count > 0)
        explain(&inquiry, &standstill);
    rs_inquiry_release(&inquiry);
    return standstill;
}

void rs_standstill_release(rs_standstill *standstill)
{
    RS_ARRAY_RELEASE(standstill->calls);
    rs_arena_release(&standstill->memory);
    *standstill = (rs_standstill){0};
}
