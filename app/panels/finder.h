/* Finds the longest visit of a region among the chosen ranks, a query at a time, so that no frame waits for it.
 *
 * A profile tells how long that visit is, profiles of halves of the ranks tell whose it is, and that rank's calls tell
 * when. All in all it reads the window about twice. The zero value is at rest. */
#pragma once

#include "reduce/query/asker.h"
#include "scenes/view.h"

typedef enum rs_finder_state {
    RS_FINDER_RESTING,
    RS_FINDER_MEASURING,
    RS_FINDER_HALVING,
    RS_FINDER_SCANNING,
} rs_finder_state;

typedef struct rs_finder_goal {
    const rs_source *source;
    const rs_rank_set *ranks;
    rs_window window;
    uint32_t region;
} rs_finder_goal;

typedef struct rs_finder {
    rs_finder_state state;
    rs_finder_goal goal;
    rs_time longest;
    rs_positions suspects;   /* one of them has the visit */
    const rs_rank_set *half; /* the first half of those */
    uint32_t location;
    rs_window part; /* of the window, which is being scanned */
    uint32_t *members;
    rs_arena sets; /* kept to the end, as answers point to them */
} rs_finder;

/* Gives up what it was finding. The source and the ranks are the same in every call. */
void rs_finder_start(rs_finder *finder, const rs_finder_goal *goal);

/* Call in every frame. True once for each start, with the visit or a pick of nothing. */
bool rs_finder_advance(rs_finder *finder, rs_asker *asker, rs_pick *found);

/* After the asker is destroyed. */
void rs_finder_release(rs_finder *finder);
