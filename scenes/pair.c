#include "scenes/pair.h"

#include <math.h>

#include "scenes/timeline/groups.h"

static rs_window shifted(rs_window window, rs_time by)
{
    return (rs_window){window.from + by, window.to + by};
}

static bool has_gutter(const rs_stage_parameters *trace)
{
    rs_row_groups groups = {0};
    rs_row_groups_find(&groups, trace);
    RS_ARRAY_RELEASE(groups.starts);
    return groups.key != RS_ROW_KEY_NONE;
}

void rs_pair_find_gutter(rs_pair *pair, const rs_stage_parameters *first)
{
    pair->gutter = has_gutter(first) || has_gutter(&pair->second);
}

void rs_pair_align(const rs_pair *pair, rs_view *view, rs_time first, rs_time second)
{
    bool whole = view->window.from == view->bounds.from && view->window.to == view->bounds.to;
    view->pairing.shift = second - first;
    view->pairing.paired = true;
    view->pairing.span = pair->spans[RS_RUN_FIRST];
    view->pairing.other_span = pair->spans[RS_RUN_SECOND];
    rs_window own = pair->spans[RS_RUN_FIRST];
    rs_window other = shifted(pair->spans[RS_RUN_SECOND], -view->pairing.shift);
    view->bounds.from = RS_MIN(own.from, other.from);
    view->bounds.to = RS_MAX(RS_MAX(own.to, other.to), view->bounds.from + 1);
    rs_view_show_window(view, whole ? view->bounds : view->window);
    rs_view_seek(view, view->playback.playhead);
}

/* Moves a view to another clock and another number of ranks, and trades its two selections and spans. */
static rs_view carried(rs_view view, rs_time by, uint32_t rank_count)
{
    view.bounds = shifted(view.bounds, by);
    view.window = shifted(view.window, by);
    view.measured = shifted(view.measured, by);
    view.playback.playhead += by;
    double factor = (double)rank_count / view.rank_count;
    view.rank_count = rank_count;
    view.count_shown = RS_CLAMP(view.count_shown * factor, 1, rank_count);
    view.first_shown = fmin(view.first_shown * factor, rank_count - view.count_shown);
    rs_pick selection = view.selection;
    view.selection = view.pairing.selection;
    view.pairing.selection = selection;
    rs_window span = view.pairing.span;
    view.pairing.span = view.pairing.other_span;
    view.pairing.other_span = span;
    return view;
}

rs_view rs_pair_second_view(const rs_pair *pair, const rs_view *view)
{
    rs_view second = carried(*view, view->pairing.shift, pair->second.ranks->count);
    if (second.rank_count != view->rank_count)
        second.order = (rs_order){0};
    return second;
}

void rs_pair_take_back(const rs_pair *pair, rs_view *view, const rs_view *second)
{
    rs_view before = rs_pair_second_view(pair, view);
    rs_view taken = carried(*second, -view->pairing.shift, view->rank_count);
    taken.scene = view->scene;
    if (second->rank_count != view->rank_count)
        taken.order = view->order;
    /* There and back again, the visible ranks would be rounded. */
    if (second->first_shown == before.first_shown && second->count_shown == before.count_shown) {
        taken.first_shown = view->first_shown;
        taken.count_shown = view->count_shown;
    }
    *view = taken;
}

rs_window rs_pair_visible(const rs_pair *pair, const rs_view *view, size_t run)
{
    rs_window window = shifted(view->window, run == RS_RUN_SECOND ? view->pairing.shift : 0);
    rs_window span = pair->spans[run];
    return (rs_window){RS_CLAMP(window.from, span.from, span.to), RS_CLAMP(window.to, span.from, span.to)};
}

size_t rs_pair_charted_run(const rs_view *view)
{
    bool second = view->pairing.paired && view->scene->chart && view->scene != &rs_chart_differences &&
                  rs_board_is(&view->board, view->scene, "run", "second");
    return second ? RS_RUN_SECOND : RS_RUN_FIRST;
}
