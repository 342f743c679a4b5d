#include "app/report/framing.h"

#include <math.h>
#include <string.h>

#include "reduce/findings/kinds.h"

enum { MOST_FRAMED_RANKS = 128, NEIGHBOURS = 2 };

/* Takes in the other ranks at fault, the worst first, as long as single ranks can still be told apart. */
static void widen_to_culprits(const rs_rank_list *culprits, const rs_rank_set *ranks, rs_view *view)
{
    for (size_t index = 0; index < culprits->count; index++) {
        uint32_t position = rs_rank_set_position(ranks, culprits->items[index]);
        if (position == RS_NONE)
            continue;
        rs_positions shown = rs_view_positions(view);
        uint32_t first = RS_MIN(shown.first, position - RS_MIN(position, NEIGHBOURS));
        uint32_t end = RS_MAX(shown.first + shown.count, RS_MIN(position + 1 + NEIGHBOURS, ranks->count));
        if (end - first <= MOST_FRAMED_RANKS)
            rs_view_show_positions(view, (rs_positions){first, end - first});
    }
}

/* A selected rank shows the cause of its longest wait. Beside a single delay, that is another story. */
static rs_window selected_time(const rs_finding_row *finding)
{
    rs_window own = {llround(finding->from_s * (double)RS_SECOND), llround(finding->to_s * (double)RS_SECOND)};
    return strcmp(finding->kind, rs_finding_kind_name(RS_FINDING_OUTLIER)) == 0 ? own : finding->shown;
}

void rs_finding_frame(const rs_finding_row *finding, const rs_source *source, const rs_rank_set *ranks, rs_view *view)
{
    rs_view_reset(view);
    view->selection = (rs_pick){0};
    for (size_t index = 0; index < finding->ranks->count && view->selection.kind == RS_PICK_NOTHING; index++) {
        uint32_t rank = finding->ranks->items[index];
        uint32_t position = rs_rank_set_position(ranks, rank);
        if (position == RS_NONE)
            continue;
        view->selection = rs_pick_of_rank(source, rank, selected_time(finding));
        rs_view_frame(view, finding->shown, position);
    }
    widen_to_culprits(finding->ranks, ranks, view);
    /* Its worst rank of the whole run may be blameless in the stretch that is shown. */
    if (strcmp(finding->kind, rs_finding_kind_name(RS_FINDING_MOVING_IMBALANCE)) == 0)
        view->selection = (rs_pick){0};
    rs_view_show_window(view, finding->shown.to > finding->shown.from ? finding->shown : view->bounds);
    rs_view_seek(view, view->window.from);
}
