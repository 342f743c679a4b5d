/* Lines ranks up: from an order and a filter to the set that every scene and the sound address by position. */
#pragma once

#include "scenes/view.h"

typedef struct rs_lineup_goal {
    rs_source *source;
    const rs_rank_set *scope; /* the ranks to choose from, in rising order */
    const char *filter;       /* its terms about ranks choose among them; may be empty */
    rs_order order;           /* a pinned rank that is not chosen is left out */
    rs_window bounds;
} rs_lineup_goal;

/* Blocks, and costs about as much as the order's metric or clusters. Ties keep their rising order, and ranks without a
 * value come last. It fails if no rank is left. `progress` may be null. */
bool rs_lineup_make(rs_rank_set *ranks, const rs_lineup_goal *goal, rs_progress *progress, rs_error *error);

/* Makes a view valid for these ranks, and keeps its positions as far as there are such. */
void rs_view_hold_ranks(rs_view *view, const rs_rank_set *ranks);

/* Moves a view from one set to another. The first and the last unpinned rank in sight that both have stay so. */
void rs_view_carry_ranks(rs_view *view, const rs_rank_set *from, const rs_rank_set *to);

/* Chooses an order, which is measured over the visible time, and brings all ranks into sight. */
void rs_view_sort(rs_view *view, rs_order_key key, const rs_binding *metric);
