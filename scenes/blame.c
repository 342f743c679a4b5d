#include "scenes/blame.h"

#include <math.h>

#include "scenes/sifting.h"

/* Up to a number of ranks each has a row. More share fewer rows, which are still finer than a bar is thick: the wider a
 * row, the shorter the windows for which the index has its sums ready. */
enum { MOST_SINGLE_RANKS = 1024, SHARED_ROWS = 256 };

/* Shares of the other ranks that one rank keeps waiting, on average. */
static const float SERIOUS_SHARE = 0.15F;
static const float NOTABLE_SHARE = 0.02F;

/* A rank stands out with this many times an even part of the waiting caused, or else with this share of it. */
static const float OUTSTANDING_FACTOR = 3;
static const float OUTSTANDING_SHARE = 0.7F;

rs_query rs_grid_query(const rs_rank_set *ranks, rs_positions positions, rs_window window, uint32_t rows,
                       uint32_t columns)
{
    rs_query query = {
        .kind = RS_QUERY_GRID,
        .window = window,
        .ranks = ranks,
        .first = positions.first,
        .count = positions.count,
        .columns = columns,
    };
    rs_query_align_rows(&query, rows);
    query.count = positions.first + positions.count - query.first;
    return query;
}

/* A row that reaches beyond the visible ranks would blame unseen ones, so its visible part is asked about apart. */
static rs_blame ask_rows(rs_asker *asker, const rs_rank_set *ranks, const rs_view *view)
{
    rs_positions shown = rs_view_positions(view);
    uint32_t wanted = shown.count <= MOST_SINGLE_RANKS ? shown.count : SHARED_ROWS;
    rs_window window = rs_view_own_time(view, view->window);
    if (window.from == window.to)
        return (rs_blame){0};
    rs_query rows = rs_grid_query(ranks, shown, window, wanted, 1);
    rs_view_filter_query(view, &rows);
    rows.omits = RS_OMIT_TRAFFIC;
    const rs_answer *head = NULL;
    if (rows.first < shown.first) {
        rows.first += rows.ranks_a_row;
        rows.count -= rows.ranks_a_row;
        rows.rows--;
        rs_query before = rows;
        before.first = shown.first;
        before.count = before.ranks_a_row = rows.first - shown.first;
        before.rows = 1;
        head = rs_asker_get(asker, "blame's head", 0, &before);
    }
    const rs_answer *answer = rs_asker_get(asker, "blame", 0, &rows);
    bool joined = answer && head && head->query.first + head->query.count == answer->query.first &&
                  head->query.window.from == answer->query.window.from &&
                  head->query.window.to == answer->query.window.to;
    return (rs_blame){.answer = answer, .head = joined ? head : NULL};
}

uint32_t rs_blame_row_count(const rs_blame *blame)
{
    return blame->answer->query.rows + (blame->head != NULL);
}

const rs_cell *rs_blame_row(const rs_blame *blame, uint32_t row)
{
    return row < blame->answer->query.rows ? &blame->answer->cells[row] : blame->head->cells;
}

static uint32_t ranks_in_row(const rs_blame *blame, uint32_t row)
{
    const rs_query *query = &blame->answer->query;
    if (row == query->rows)
        return blame->head->query.count;
    return RS_MIN(query->ranks_a_row, query->count - row * query->ranks_a_row);
}

rs_blame rs_blame_ask(rs_asker *asker, const rs_rank_set *ranks, const rs_view *view, uint32_t all_ranks)
{
    float others = fmaxf((float)all_ranks - 1, 1);
    rs_blame blame = ask_rows(asker, ranks, view);
    blame.serious = SERIOUS_SHARE * others;
    if (!blame.answer)
        return blame;

    float count = (float)(blame.answer->query.count + (blame.head ? blame.head->query.count : 0));
    float all_caused = 0;
    for (uint32_t row = 0; row < rs_blame_row_count(&blame); row++) {
        const rs_cell *cell = rs_blame_row(&blame, row);
        float weight = (float)ranks_in_row(&blame, row) / count;
        blame.waiting += weight * cell->waiting;
        blame.communicating += weight * (cell->waiting + cell->mpi);
        blame.muted += weight * cell->muted;
        blame.kept += weight * rs_cell_kept(cell);
        all_caused += cell->caused;
        if (cell->culprit != RS_NONE && cell->caused_peak > blame.caused) {
            blame.caused = cell->caused_peak;
            blame.culprit = cell->culprit;
        }
    }
    blame.share = all_caused > 0 ? fminf(blame.caused / all_caused, 1) : 0;
    for (uint32_t row = 0; all_caused > 0 && row < rs_blame_row_count(&blame); row++) {
        float caused = rs_blame_row(&blame, row)->caused_peak;
        if (caused >= blame.caused / 2) {
            blame.leaders++;
            blame.leaders_share += caused / all_caused;
        }
    }
    blame.stands_out = !view->discreet && blame.caused >= NOTABLE_SHARE * others &&
                       blame.share >= fminf(OUTSTANDING_FACTOR / count, OUTSTANDING_SHARE);
    return blame;
}
