/* The members of the communicators that unfinished calls wait on, and how far each got. Any number of calls share one
 * list, and one node of the wait graph, whose first nodes must be the ranks. */
#pragma once

#include "base/map.h"
#include "reduce/hang/wait_graph.h"
#include "trace/store/rows.h"

typedef struct rs_rosters {
    uint32_t rank_count;
    rs_wait_graph *graph;
    rs_map by_communicator;
} rs_rosters;

/* Some ranks that are waited for. */
typedef struct rs_crowd {
    const uint32_t *ranks; /* valid until the rosters are released */
    size_t count;
    size_t unnamed; /* members of which the trace does not tell who they are */
    uint32_t node;  /* that waits for them; RS_NONE if there are none */
} rs_crowd;

rs_rosters rs_rosters_begin(uint32_t rank_count, rs_wait_graph *graph);

/* Takes every RS_NEED_ATTENDANCE, in order of rank, before any question. */
void rs_rosters_note(rs_rosters *rosters, uint32_t rank, const rs_need_row *attendance);

/* How many calls the rank has entered in the collective's series, on its communicator. */
int64_t rs_rosters_calls(rs_rosters *rosters, const rs_need_row *collective, uint32_t rank);

/* Whether one rank, or every member, has entered the collective. */
bool rs_rosters_entered(rs_rosters *rosters, const rs_need_row *collective, uint32_t rank);
bool rs_rosters_complete(rs_rosters *rosters, const rs_need_row *collective);

/* The members that have not entered the collective, those furthest behind first. All of them are waited for. */
rs_crowd rs_rosters_absent(rs_rosters *rosters, const rs_need_row *collective);

/* Who might send on the communicator: all ranks unless the trace lists its members. Any one of them will do. */
rs_crowd rs_rosters_senders(rs_rosters *rosters, int64_t communicator);

void rs_rosters_release(rs_rosters *rosters);
