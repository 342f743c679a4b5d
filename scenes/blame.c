#include "scenes/blame.h"

#include <math.h>

enum { BLAME_ROWS = 1024 };

/* Shares of the other ranks that one rank keeps waiting, on average. */
static const float SERIOUS_SHARE = 0.15F;
static const float NOTABLE_SHARE = 0.02F;

/* A rank stands out with this many times an even part of the waiting caused, or else with this share of it. */
static const float OUTSTANDING_FACTOR = 3;
static const float OUTSTANDING_SHARE = 0.7F;

rs_query rs_grid_query(const rs_rank_set *ranks, rs_positions positions, rs_window window, uint32_t rows,
                       uint32_t columns)
{
    return (rs_query){
        .kind = RS_QUERY_GRID,
        .window = window,
        .ranks = ranks,
        .first = positions.first,
        .count = positions.count,
        .rows = rs_query_rows(positions.count, RS_MAX(rows, 1)),
        .columns = columns,
    };
}

rs_blame rs_blame_ask(rs_asker *asker, const rs_rank_set *ranks, const rs_view *view, uint32_t all_ranks)
{
    float others = fmaxf((float)all_ranks - 1, 1);
    rs_query wanted = rs_grid_query(ranks, rs_view_positions(view), view->window, BLAME_ROWS, 1);
    rs_blame blame = {.answer = rs_asker_get(asker, "blame", 0, &wanted), .serious = SERIOUS_SHARE * others};
    if (!blame.answer)
        return blame;

    const rs_query *query = &blame.answer->query;
    uint32_t ranks_a_row = rs_grid_ranks_a_row(query);
    float all_caused = 0;
    for (uint32_t row = 0; row < query->rows; row++) {
        const rs_cell *cell = &blame.answer->cells[row];
        float weight = (float)RS_MIN(ranks_a_row, query->count - row * ranks_a_row) / (float)query->count;
        blame.waiting += weight * cell->waiting;
        blame.communicating += weight * (cell->waiting + cell->mpi);
        all_caused += cell->caused;
        if (cell->culprit != RS_NONE && cell->caused_peak > blame.caused) {
            blame.caused = cell->caused_peak;
            blame.culprit = cell->culprit;
        }
    }
    blame.share = all_caused > 0 ? fminf(blame.caused / all_caused, 1) : 0;
    for (uint32_t row = 0; all_caused > 0 && row < query->rows; row++) {
        float caused = blame.answer->cells[row].caused_peak;
        if (caused >= blame.caused / 2) {
            blame.leaders++;
            blame.leaders_share += caused / all_caused;
        }
    }
    blame.stands_out = blame.caused >= NOTABLE_SHARE * others &&
                       blame.share >= fminf(OUTSTANDING_FACTOR / (float)query->count, OUTSTANDING_SHARE);
    return blame;
}
