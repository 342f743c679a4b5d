/* The sets of ranks that the view's order and filter have called for. A new one is worked out on a thread of its own,
 * and the last few are kept, so that undo is instant. */
#pragma once

#include "scenes/lineup.h"

typedef struct rs_lineups rs_lineups;

/* What it points to must outlive the lineups. */
typedef struct rs_lineups_parameters {
    rs_source *source;
    const rs_rank_set *scope; /* the ranks to choose from, unless the view is widened */
    const rs_rank_set *first; /* lined up for the first view */
    void (*wake)(void *unused);
} rs_lineups_parameters;

rs_lineups *rs_lineups_create(const rs_lineups_parameters *parameters, const rs_view *first);
void rs_lineups_destroy(rs_lineups **lineups);

/* Never waits. Gives the set that the view calls for, or null while that is under way or if it failed, which is told
 * once. A set lasts until several others have been given. */
const rs_rank_set *rs_lineups_get(rs_lineups *self, const rs_view *view, rs_error *error);

/* Takes the view's order and filter back to what they were when a set was last given. */
void rs_lineups_revert(const rs_lineups *self, rs_view *view);
