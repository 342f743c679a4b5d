#include "app/panels/desk.h"

void rs_desk_keep_positions(rs_desk *desk)
{
    desk->lining.placed = true;
    desk->lining.placement = desk->view;
    rs_view_hold_ranks(&desk->view, desk->ranks);
}

static void place_view(rs_desk *desk, const rs_rank_set *ranks)
{
    rs_view *view = &desk->view;
    const rs_view *placement = &desk->lining.placement;
    if (!desk->lining.placed) {
        rs_view_carry_ranks(view, desk->ranks, ranks);
        return;
    }
    view->rank_count = placement->rank_count;
    view->first_shown = placement->first_shown;
    view->count_shown = placement->count_shown;
    if (view->selection.kind == RS_PICK_NOTHING)
        view->selection = placement->selection;
    rs_view_hold_ranks(view, ranks);
}

static void carry_projector(rs_projector *projector, const rs_rank_set *from, const rs_rank_set *to)
{
    rs_view *views[] = {&projector->sight.view, &projector->departure.view, &projector->goal};
    for (size_t index = 0; index < RS_COUNT(views); index++)
        if (views[index]->scene)
            rs_view_carry_ranks(views[index], from, to);
    for (size_t stop = 0; stop < projector->tour.stops.count; stop++)
        rs_view_carry_ranks(&projector->tour.stops.items[stop].view, from, to);
}

/* They are read again, since their views hold positions. */
static void carry_bookmarks(rs_desk *desk)
{
    rs_shelf *shelf = &desk->bookmarks.shelf;
    rs_bookmarks_end_editing(desk);
    shelf->ground.ranks = desk->ranks;
    shelf->ground.first.rank_count = desk->ranks->count;
    shelf->ground.first.widened = desk->view.widened;
    shelf->stamp++;
    rs_shelf_refresh(shelf);
    rs_bookmarks_settle(desk);
}

static void restart_diagnosis(rs_finding_list *diagnosis, const rs_asker_parameters *asking)
{
    rs_asker_destroy(&diagnosis->asker);
    *diagnosis = (rs_finding_list){.asker = rs_asker_create(asking)};
}

/* No answer about the old ranks may stand in, so the askers go with them. */
static void change_ranks(rs_desk *desk, const rs_rank_set *ranks)
{
    const rs_rank_set *old = desk->ranks;
    place_view(desk, ranks);
    carry_projector(&desk->showing.projector, old, ranks);
    rs_desk_close_stages(desk);
    desk->ranks = desk->chooser.trace.ranks = ranks;
    rs_desk_open_stages(desk);
    if (!desk->diagnosis.findings || !rs_rank_set_same_members(old, ranks))
        restart_diagnosis(&desk->diagnosis, &desk->asking);
    rs_chooser_retry(&desk->chooser);
    rs_console_change_ranks(&desk->console, ranks);
    carry_bookmarks(desk);
    desk->round = (rs_round){0};
}

void rs_desk_advance_lining(rs_desk *desk)
{
    rs_lining *lining = &desk->lining;
    rs_error failure;
    const rs_rank_set *ranks = rs_lineups_get(lining->lineups, &desk->view, &failure);
    if (failure.kind != RS_ERROR_NONE) {
        lining->failure = failure;
        desk->notice = lining->failure.message;
        rs_lineups_revert(lining->lineups, &desk->view);
        ranks = desk->ranks;
    }
    if (ranks && ranks != desk->ranks)
        change_ranks(desk, ranks);
    lining->waiting = !ranks;
    lining->placed = lining->placed && lining->waiting;
}
