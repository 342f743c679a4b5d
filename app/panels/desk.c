#include "app/panels/desk.h"

#include <math.h>

#include "app/panels/flow_editor.h"
#include "app/report/framing.h"

static const double HEARING_SECONDS = 4; /* a shorter loop is hard to listen to */

void rs_desk_open_stages(rs_desk *desk)
{
    if (!desk->asker)
        desk->asker = rs_asker_create(&desk->asking);
    rs_stage_parameters stage = {
        .source = desk->source, .ranks = desk->ranks, .asker = desk->asker, .ruler = desk->ruler};
    const rs_stage_parameters *second = desk->second.study ? rs_second_run_open_stage(desk) : NULL;
    for (size_t pane = 0; pane < RS_PANES; pane++) {
        stage.pair = second && pane >= RS_PANE_FIRST_CHART ? &desk->second.pair : NULL;
        if (!desk->panes[pane].stage)
            desk->panes[pane] = (rs_pane){rs_stage_create(pane == RS_PANE_SECOND && second ? second : &stage)};
    }
}

void rs_desk_close_stages(rs_desk *desk)
{
    for (size_t pane = 0; pane < RS_PANES; pane++)
        rs_stage_destroy(&desk->panes[pane].stage);
    rs_asker_destroy(&desk->asker);
    rs_asker_destroy(&desk->second.pair.second.asker);
}

rs_desk *rs_desk_create(const rs_desk_parameters *parameters)
{
    const rs_study *study = parameters->study;
    rs_desk *desk = RS_NEW(rs_desk, 1);
    desk->name = parameters->name;
    desk->caveat = rs_study_caveat(study);
    desk->source = study->source;
    desk->ranks = &study->ranks;
    desk->asking = (rs_asker_parameters){.source = study->source, .wake = parameters->wake};
    desk->ruler = parameters->ruler;
    desk->diagnosis.asker = rs_asker_create(&desk->asking);
    rs_lineups_parameters lineups = {study->source, &study->listed, &study->ranks, parameters->wake};
    desk->lining.lineups = rs_lineups_create(&lineups, &parameters->view);
    desk->lining.listed = lineups.scope->count;
    desk->filter_form.source = study->source;
    desk->view = parameters->view;
    desk->examined = desk->view.window;
    desk->picked = desk->view.selection.kind != RS_PICK_NOTHING;
    desk->habits = parameters->habits;
    desk->editor = rs_flow_editor_create(parameters->bindings);
    desk->chooser.trace = (rs_chooser_parameters){study->source, desk->ranks, parameters->bindings, parameters->wake};
    desk->what_if = (rs_what_if){parameters->what_if, study};
    rs_source_on_loss(study->source, parameters->wake);
    if (parameters->second) {
        rs_source_on_loss(parameters->second->source, parameters->wake);
        rs_second_run_open(desk, study, parameters->second);
    }
    rs_desk_open_stages(desk);
    rs_console_open(&desk->console, parameters->sound,
                    &(rs_player_parameters){.source = study->source, .ranks = desk->ranks, .wake = parameters->wake});
    rs_desk_open_bookmarks(desk, parameters);
    return desk;
}

void rs_desk_destroy(rs_desk **desk)
{
    if (!*desk)
        return;
    rs_reconnection_release(&(*desk)->reconnection);
    rs_sitting_release(&(*desk)->sitting);
    rs_desk_close_bookmarks(*desk);
    rs_console_release(&(*desk)->console);
    rs_desk_close_stages(*desk);
    rs_what_if_release(&(*desk)->what_if);
    rs_asker_destroy(&(*desk)->diagnosis.asker);
    rs_flow_editor_destroy(&(*desk)->editor);
    rs_chooser_release(&(*desk)->chooser);
    rs_filter_form_release(&(*desk)->filter_form);
    rs_lineups_destroy(&(*desk)->lining.lineups);
    rs_second_run_release(&(*desk)->second);
    rs_history_release(&(*desk)->history);
    RS_ARRAY_RELEASE((*desk)->digests.overview_pixels);
    free((*desk)->wants_copied);
    free(*desk);
    *desk = NULL;
}

const rs_scene *rs_desk_pane_scene(const rs_desk *desk, size_t pane)
{
    const rs_view *view = &desk->view;
    uint32_t enlarged = rs_board_place(&view->board, desk->dock.enlarged);
    if (enlarged < view->board.count && pane != RS_PANE_FIRST_CHART + enlarged)
        return NULL;
    if (pane == RS_PANE_MAIN)
        return view->scene;
    if (pane == RS_PANE_SECOND)
        return desk->second.study ? view->scene : NULL;
    if (pane == RS_PANE_LINKED)
        return view->split && view->scene->spatial ? &rs_scene_timeline : NULL;
    size_t place = pane - RS_PANE_FIRST_CHART;
    return place < view->board.count ? view->board.open[place] : NULL;
}

rs_view rs_desk_pane_view(const rs_desk *desk, size_t pane)
{
    rs_view view = pane == RS_PANE_SECOND ? rs_pair_second_view(&desk->second.pair, &desk->view) : desk->view;
    view.scene = rs_desk_pane_scene(desk, pane);
    return view;
}

void rs_desk_take_view(rs_desk *desk, size_t pane, const rs_view *view)
{
    const rs_scene *chosen = desk->view.scene;
    if (pane == RS_PANE_SECOND)
        rs_pair_take_back(&desk->second.pair, &desk->view, view);
    else
        desk->view = *view;
    desk->view.scene = chosen;
}

void rs_desk_copy(rs_desk *desk, char *text, const char *notice)
{
    free(desk->wants_copied);
    desk->wants_copied = text;
    desk->notice = notice;
}

void rs_desk_show_scene(rs_desk *desk, const rs_scene *scene)
{
    rs_view *view = &desk->view;
    rs_camera_mode mode = rs_view_camera_mode(view);
    if (view->scene->spatial)
        desk->filmed = view->scene;
    view->scene = scene;
    desk->dock.enlarged = NULL;
    if (!scene->spatial || scene == desk->filmed)
        return;
    rs_view_look_from(view, RS_VIEW_FIRST);
    rs_view_set_camera_mode(view, mode == RS_CAMERA_FLY ? RS_CAMERA_ORBIT : mode);
    view->camera = view->camera_goal;
}

/* True while keys are for a text field. */
static bool is_typing(const rs_desk *desk)
{
    return desk->search.open || desk->chooser.open || desk->filter_form.open || desk->bookmarks.editing ||
           desk->console.typing || desk->editor->typing;
}

void rs_desk_fly(rs_desk *desk, rs_point flown)
{
    if (desk->view.scene->spatial && !is_typing(desk))
        rs_stage_input(desk->panes[RS_PANE_MAIN].stage, &desk->view, &(rs_input){RS_INPUT_FLY, .flown = flown});
}

void rs_desk_stand_back(rs_desk *desk)
{
    rs_view *view = &desk->view;
    if (view->camera_goal.closeness > 0 || rs_view_camera_mode(view) != RS_CAMERA_ORBIT)
        rs_view_look_from(view, RS_VIEW_FIRST);
    if (view->scene == &rs_scene_topology || view->scene == &rs_scene_scatter)
        rs_view_show_positions(view, (rs_positions){0, view->rank_count});
}

void rs_desk_show(rs_desk *desk, const rs_pick *pick)
{
    desk->view.selection = *pick;
    desk->picked = desk->second.picked = false;
    rs_view_frame(&desk->view, pick->window, rs_rank_set_position(desk->ranks, pick->rank));
    rs_view_seek(&desk->view, pick->window.from);
    rs_desk_stand_back(desk);
}

void rs_desk_show_rank(rs_desk *desk, uint32_t rank)
{
    rs_view *view = &desk->view;
    rs_window window = view->window;
    view->selection = rs_pick_of_rank(desk->source, rank, window);
    desk->second.picked = false;
    rs_view_frame(view, window, rs_rank_set_position(desk->ranks, rank));
    rs_view_show_window(view, window);
    rs_desk_stand_back(desk);
}

void rs_desk_show_finding(rs_desk *desk, size_t row)
{
    rs_finding_row finding = rs_finding_row_at(desk->diagnosis.findings, row);
    desk->diagnosis.unfolded = row;
    desk->picked = desk->second.picked = false;
    desk->view.playback.playing = false;
    rs_finding_frame(&finding, desk->source, desk->ranks, &desk->view);
    rs_desk_stand_back(desk);
}

void rs_desk_seek_time(rs_desk *desk, rs_time time)
{
    rs_view *view = &desk->view;
    rs_view_seek(view, time);
    time = view->playback.playhead;
    rs_time length = view->window.to - view->window.from;
    if (time < view->window.from || time > view->window.to)
        rs_view_show_window(view, (rs_window){time - length / 2, time - length / 2 + length});
}

void rs_desk_hear(rs_desk *desk)
{
    rs_view *view = &desk->view;
    double visible = rs_seconds(view->window.to - view->window.from);
    rs_view_zoom_time(view, fmin(visible / (HEARING_SECONDS * view->playback.speed), 1), 0.5);
    rs_view_seek(view, view->window.from);
    rs_view_play(view, false);
    view->playback.loop = true;
    desk->habits.muted = false;
}

void rs_desk_advance_diagnosis(rs_desk *desk)
{
    rs_finding_list_advance(&desk->diagnosis, desk);
}

void rs_finding_list_advance(rs_finding_list *diagnosis, const rs_desk *desk)
{
    if (diagnosis->findings)
        return;
    if (!diagnosis->source) {
        diagnosis->source = desk->source;
        diagnosis->ranks = desk->ranks;
        diagnosis->window = desk->second.study ? desk->second.pair.spans[RS_RUN_FIRST] : desk->view.bounds;
        diagnosis->growing = desk->growing;
    }
    rs_query query = {.kind = RS_QUERY_MODULE,
                      .window = diagnosis->window,
                      .ranks = desk->ranks,
                      .limit = UINT32_MAX,
                      .module = "efficiency",
                      .option = RS_WITHOUT_REPLAY};
    rs_asker_begin_frame(diagnosis->asker);
    const rs_answer *efficiency = rs_asker_get(diagnosis->asker, "efficiency", 0, &query);
    snprintf(query.module, sizeof query.module, "findings");
    query.option[0] = '\0';
    const rs_answer *findings = rs_asker_get(diagnosis->asker, "findings", 0, &query);
    if (!efficiency || !findings)
        return;
    /* No further frame of this asker begins, so the answer stays. */
    diagnosis->findings = &findings->table;
    diagnosis->efficiency = &efficiency->table;
    rs_summary summary = *rs_source_summary(diagnosis->source);
    if (diagnosis->growing)
        summary.problems[RS_PROBLEM_UNFINISHED_RANKS] = 0;
    diagnosis->verdict = rs_verdict_of(&summary, desk->ranks->count, findings->table.row_count,
                                       rs_table_get(&efficiency->table, 0, "parallel").number);
}
