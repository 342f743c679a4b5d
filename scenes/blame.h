/* Which of the visible ranks keep the others waiting in the visible window. Every scene names the same one. */
#pragma once

#include "reduce/query/asker.h"
#include "scenes/view.h"

/* For a tooltip. */
#define RS_BLAME_METHOD "a quick method, so the findings can differ"

typedef struct rs_blame {
    const rs_answer *answer; /* a grid of one column; null until there is one, and then the rest is zero */
    const rs_answer *head;   /* one cell, of the ranks before the first of those aligned rows; null if there are none */
    float waiting;           /* the share of the visible ranks' time */
    float communicating;     /* the share in MPI, with the waiting */
    float kept;              /* the share that passes the filter, */
    float muted;             /* and the share that does not */
    uint32_t culprit;        /* the rank that causes the most, if `caused` is above 0 */
    float caused;            /* by it, as the mean number of ranks waiting */
    float share;             /* of all that the visible ranks cause */
    bool stands_out;         /* it causes much, and far more than its part */
    uint32_t leaders;        /* the ranks that cause at least half as much, with it; at most one for each row */
    float leaders_share;
    /* Waiting caused that is worth a full bar or a mountain. No scale is smaller, so a healthy run looks calm. */
    float serious;
} rs_blame;

rs_blame rs_blame_ask(rs_asker *asker, const rs_rank_set *ranks, const rs_view *view, uint32_t all_ranks);

/* Each holds neighbouring visible ranks, and together they hold them all. */
uint32_t rs_blame_row_count(const rs_blame *blame);
const rs_cell *rs_blame_row(const rs_blame *blame, uint32_t row);

/* The query for a grid of the positions, with about that many rows at most. Its rows are aligned, which makes it quick
 * for any number of ranks, so the first may begin before the positions. The last ends with them. */
rs_query rs_grid_query(const rs_rank_set *ranks, rs_positions positions, rs_window window, uint32_t rows,
                       uint32_t columns);
