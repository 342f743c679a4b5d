/* The MPI calls that never returned, and the ranks outside MPI that they wait for. Scenes draw both as lasting to
 * the trace's end. */
#pragma once

#include "reduce/hang/whereabouts.h"
#include "scenes/scene.h"

typedef struct rs_hang {
    uint32_t rank;
    uint32_t location;
    rs_window time;
    bool outside;         /* of MPI */
    bool at_fault;        /* it is on a cycle, or waits for nobody */
    const char *function; /* or the region, outside MPI. These three last as long as the answer */
    const char *reason;
    const rs_rank_list *waits_for;
    uint32_t cycle;
    rs_place_label place; /* empty if it is not known */
} rs_hang;

/* Null for a run that finished, and until the asker has it. It does not change with the view. */
const rs_answer *rs_hangs_ask(const rs_stage_parameters *trace);

/* There are none in the asker's present frame. */
void rs_hangs_hide(rs_asker *asker);

/* Whether one of the chosen ranks is in such a call by that time. */
bool rs_hangs_begin_by(const rs_stage_parameters *trace, rs_time time);

rs_pick rs_hang_pick(const rs_hang *hang);

enum { RS_NAMED_HANGING_RANKS = 4 };

/* The ranks that hang in one function, and in the same way. */
typedef struct rs_hang_group {
    const char *function;
    bool outside;
    bool at_fault;
    uint32_t count;
    uint32_t last;
    uint32_t ranks[RS_NAMED_HANGING_RANKS]; /* the first of them */
} rs_hang_group;

/* Fills in up to `most`, the telling ones first: those at fault, and then those of few ranks. Returns how many. */
size_t rs_hangs_group(const rs_answer *answer, rs_hang_group *groups, size_t most);

/* That of the lowest rank at fault from `first` to `last`, or else of the lowest. False if none of them has one. */
bool rs_hangs_find(const rs_stage_parameters *trace, const rs_answer *answer, uint32_t first, uint32_t last,
                   rs_hang *hang);

/* Likewise among these positions. */
bool rs_hangs_find_among(const rs_stage_parameters *trace, const rs_answer *answer, rs_positions positions,
                         rs_hang *hang);
