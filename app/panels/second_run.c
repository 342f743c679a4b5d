#include "app/cli/look.h"
#include "app/panels/desk.h"

/* Takes over the name. */
static void open_run(rs_desk *desk, const rs_study *first, const rs_study *second, char *name)
{
    rs_second_run *run = &desk->second;
    *run = (rs_second_run){second, .caveat = rs_study_caveat(second), .lined_up = &second->ranks};
    run->name = name;
    run->pair = (rs_pair){{desk->name, run->name}, {first->window, second->window}};
    if (rs_source_summary(first->source)->rank_count == rs_source_summary(second->source)->rank_count)
        return;
    rs_view unordered = desk->view;
    unordered.order = (rs_order){0};
    memcpy(unordered.filter, second->filter, sizeof unordered.filter);
    run->lineups = rs_lineups_create(
        &(rs_lineups_parameters){second->source, &second->ranks, &second->ranks, desk->asking.wake}, &unordered);
}

void rs_second_run_open(rs_desk *desk, const rs_study *first, const rs_study *second)
{
    open_run(desk, first, second, rs_look_name(second->path));
}

void rs_second_run_release(rs_second_run *run)
{
    rs_lineups_destroy(&run->lineups);
    free(run->name);
}

/* The first run's scenes keep their stages and their answers, so they do not flicker. */
void rs_second_run_dismiss(rs_desk *desk, rs_disposal *disposal)
{
    rs_second_run *run = &desk->second;
    rs_console_change_run(&desk->console, desk->asking.source, desk->ranks);
    for (size_t pane = 0; pane < RS_PANES; pane++)
        if (pane == RS_PANE_SECOND || pane >= RS_PANE_FIRST_CHART)
            rs_stage_destroy(&desk->panes[pane].stage);
    rs_disposal_add(disposal, (rs_refuse){run->pair.second.asker, run->lineups});
    free(run->name);
    *run = (rs_second_run){0};
    desk->finder.count = 0;
}

typedef struct change {
    const rs_pair *pair; /* null if no second run is left */
    rs_window own;       /* the first run's span */
    rs_time shift;
} change;

static void carry_board(rs_board *board, const change *made, bool was_paired)
{
    if (!made->pair)
        rs_board_close(board, &rs_chart_differences);
    else if (!was_paired && board->count == 0)
        rs_board_open(board, &rs_chart_differences);
}

static void carry_view(rs_view *view, const change *made)
{
    bool whole = view->window.from == view->bounds.from && view->window.to == view->bounds.to;
    carry_board(&view->board, made, view->pairing.paired);
    view->pairing = (rs_pairing){0};
    if (made->pair) {
        rs_pair_align(made->pair, view, 0, made->shift);
        return;
    }
    view->bounds = (rs_window){made->own.from, RS_MAX(made->own.to, made->own.from + 1)};
    rs_view_show_window(view, whole ? view->bounds : view->window);
    rs_view_seek(view, view->playback.playhead);
}

/* Undo, a tour and a bookmark each lead to a view of their own. */
static void carry_views(rs_desk *desk, const change *made)
{
    rs_projector *projector = &desk->showing.projector;
    rs_shelf *shelf = &desk->bookmarks.shelf;
    rs_view *views[] = {&desk->view, &projector->sight.view, &projector->departure.view, &projector->goal,
                        &shelf->ground.first};
    for (size_t index = 0; index < RS_COUNT(views); index++)
        if (views[index]->scene)
            carry_view(views[index], made);
    for (size_t stop = 0; stop < projector->tour.stops.count; stop++)
        carry_view(&projector->tour.stops.items[stop].view, made);
    for (size_t step = 0; step < desk->history.steps.count; step++)
        carry_view(&desk->history.steps.items[step], made);
    for (size_t mark = 0; mark < shelf->marks.stops.count; mark++)
        carry_view(&shelf->marks.stops.items[mark].view, made);
    carry_board(&desk->showing.board, made, true);
}

void rs_second_run_change(rs_desk *desk, const rs_study *first, rs_second_choice choice)
{
    if (choice.study)
        open_run(desk, first, choice.study, choice.supposition ? choice.supposition : rs_look_name(choice.study->path));
    desk->second.predicted = choice.supposition != NULL;
    carry_views(desk, &(change){choice.study ? &desk->second.pair : NULL, first->window, choice.shift});
    rs_desk_open_stages(desk);
}

const rs_stage_parameters *rs_second_run_open_stage(rs_desk *desk)
{
    rs_second_run *run = &desk->second;
    rs_asker_parameters asking = desk->asking;
    asking.source = run->study->source;
    run->pair.second = (rs_stage_parameters){.source = asking.source,
                                             .ranks = run->lineups ? run->lined_up : desk->ranks,
                                             .asker = rs_asker_create(&asking),
                                             .ruler = desk->ruler};
    rs_pair_find_gutter(&run->pair, &(rs_stage_parameters){desk->source, desk->ranks});
    if (rs_rank_set_position(run->pair.second.ranks, desk->view.pairing.selection.rank) == RS_NONE)
        desk->view.pairing.selection = (rs_pick){0};
    return &run->pair.second;
}

/* A filter that leaves none of its ranks is not tried again, and the ranks stay as they are. */
static void follow_filter(rs_desk *desk)
{
    rs_second_run *run = &desk->second;
    if (strcmp(run->refused, desk->view.filter) == 0 && *run->refused)
        return;
    rs_view unordered = desk->view;
    unordered.order = (rs_order){0};
    rs_error failure;
    const rs_rank_set *ranks = rs_lineups_get(run->lineups, &unordered, &failure);
    if (failure.kind != RS_ERROR_NONE) {
        memcpy(run->refused, desk->view.filter, sizeof run->refused);
        desk->notice = "The filter leaves no rank of the second run, which keeps those that it had";
    }
    if (!ranks || ranks == run->lined_up)
        return;
    rs_desk_close_stages(desk);
    run->lined_up = ranks;
    rs_desk_open_stages(desk);
}

void rs_second_run_advance(rs_desk *desk)
{
    if (desk->second.lineups)
        follow_filter(desk);
}
