/* Works out whom an unfinished call waits for, in words and as edges of the wait graph.
 *
 * The graph's nodes are the ranks, then the calls in the order in which they are met, then those of the rosters. */
#pragma once

#include "reduce/hang/locks.h"
#include "reduce/hang/rosters.h"
#include "reduce/hang/standstill.h"
#include "trace/store/track.h"

typedef struct rs_inquiry {
    rs_index *index;
    rs_wait_graph graph;
    rs_rosters rosters;
    rs_held_locks locks;
    size_t longest_list;
    bool *inside_mpi; /* for each rank: whether its main thread is */
    rs_map meetings;  /* for each collective, two members that are in different calls */
    rs_map strays;    /* for each sender and receiver, the latest send for which no receive was posted */
    RS_ARRAY(rs_need_row) needs;
    RS_ARRAY(uint32_t) peers;
} rs_inquiry;

/* It must stay where it is. */
void rs_inquiry_begin(rs_inquiry *inquiry, rs_index *index);

/* Takes every call, in order of location, before any is explained. `collective` is its need of one, or null. */
void rs_inquiry_meet(rs_inquiry *inquiry, const rs_unfinished_call *call, const rs_need_row *collective);

/* Takes every need of a rank before any call is explained, and keeps the sends for which no receive was posted. */
void rs_inquiry_note_stray(rs_inquiry *inquiry, uint32_t rank, const rs_need_row *need);

/* Fills in whom it waits for and the reason, which `memory` holds. */
void rs_inquiry_explain(rs_inquiry *inquiry, rs_unfinished_call *call, uint32_t node, rs_arena *memory);
void rs_inquiry_release(rs_inquiry *inquiry);
