/* The porter's work while a trace is shown. */
#include "app/window/porter.h"

#include <string.h>

#include "app/cli/render_line.h"
#include "app/cli/stereo.h"
#include "app/panels/layout.h"
#include "app/window/screenshot.h"

static rs_preferences preferences_of(const rs_porter *porter, const rs_desk *desk)
{
    rs_preferences now = porter->keeper.present;
    now.size = rs_display_size(porter->display);
    now.theme = desk ? desk->view.theme : porter->lobby.theme;
    now.dyes = desk ? desk->view.dyes : now.dyes;
    /* A tour or a lesson arranges the window for itself. */
    if (!desk || rs_desk_shows_tour(desk) || desk->sitting.work)
        return now;
    now.side_hidden = desk->habits.side_hidden;
    now.charts_beside = desk->habits.charts_beside;
    now.charts_share = desk->habits.charts_share;
    now.board = rs_preferences_board(&desk->view.board);
    return now;
}

void rs_porter_remember(rs_porter *porter, const rs_desk *desk)
{
    rs_preferences now = preferences_of(porter, desk);
    rs_keeper_save(&porter->keeper, &now);
    if (desk)
        porter->habits = desk->habits;
}

/* The notice appears in the next frame. */
static void tell(rs_desk *desk, const char *notice)
{
    desk->notice = notice;
    rs_display_wake(NULL);
}

void rs_porter_see_frame(rs_porter *porter, rs_desk *desk)
{
    if (desk->errand != RS_ERRAND_SCREENSHOT)
        return;
    desk->errand = RS_ERRAND_NONE;
    char *path = rs_screenshot_save(porter->display, &porter->notice);
    if (path)
        rs_error_set(&porter->notice, RS_ERROR_NONE, "Saved as %s", path);
    free(path);
    tell(desk, porter->notice.message);
}

/* The pane under the pointer if that counts, and otherwise the first that is shown. */
static size_t pane_meant(const rs_porter *porter, const rs_desk *desk)
{
    rs_window_layout layout = rs_window_layout_of(desk, rs_display_screen(porter->display));
    rs_point pointer = porter->ui.pointer;
    bool points = desk->errand == RS_ERRAND_COMMAND && porter->ui.controls.inside;
    size_t meant = RS_PANES;
    for (size_t pane = 0; pane < RS_PANES; pane++) {
        rs_box cell = layout.panes[pane];
        if (pane >= RS_PANE_FIRST_CHART)
            cell.top = layout.headings[pane - RS_PANE_FIRST_CHART].top;
        bool pointed = points && pane != RS_PANE_LINKED && rs_box_holds(cell, pointer.x, pointer.y);
        if (rs_desk_pane_scene(desk, pane) && (pointed || meant == RS_PANES))
            meant = pane;
    }
    return meant;
}

static void copy_command(rs_porter *porter, rs_desk *desk)
{
    const rs_dossier *shown = porter->shown;
    size_t pane = pane_meant(porter, desk);
    rs_view view = rs_desk_pane_view(desk, pane == RS_PANE_SECOND ? RS_PANE_MAIN : pane);
    bool compares = !view.scene->chart || view.scene == &rs_chart_differences;
    if (desk->second.predicted &&
        (view.scene == &rs_chart_differences || rs_pair_charted_run(&view) == RS_RUN_SECOND)) {
        desk->notice = "A command needs the prediction as a file. Save it, and open it with Compare with…";
        return;
    }
    compares &= !desk->second.predicted;
    const rs_study *study = &shown->loading.study;
    const rs_rank_set *ranks = desk->ranks;
    if (rs_pair_charted_run(&view) == RS_RUN_SECOND) {
        study = desk->second.study;
        ranks = desk->second.pair.second.ranks;
        view = rs_pair_second_view(&desk->second.pair, &view);
    }
    rs_window time = rs_view_own_time(&view, view.window);
    if (!compares && time.from == time.to) {
        desk->notice = "That chart's run is outside the visible time, so there is no command for it";
        return;
    }
    char *line = rs_render_line(study, compares ? desk->second.study : NULL, &shown->arguments, &view, ranks);
    rs_stereo stereo = desk->habits.stereo;
    if (stereo.mode != RS_STEREO_NONE && view.scene->spatial) {
        char *plain = line;
        line = rs_text_new("%s --stereo %s --eye-distance %.3g", plain, rs_stereo_name(stereo.mode),
                           100 * stereo.eye_distance);
        free(plain);
    }
    bool unsaved = view.board.draft.edited && strcmp(view.scene->name, "pipeline") == 0;
    rs_error_set(&porter->notice, RS_ERROR_NONE, "The command that draws \"%s\" is on the clipboard%s",
                 view.scene->title, unsaved ? ". It lacks the pipeline's edits until they are saved" : "");
    rs_desk_copy(desk, line, porter->notice.message);
}

static void keep_settings(rs_porter *porter, rs_desk *desk)
{
    rs_preferences now = preferences_of(porter, desk);
    if (rs_keeper_differs(&porter->keeper, &now) && !porter->ui.controls.buttons[0])
        rs_keeper_save(&porter->keeper, &now);
    if (strcmp(porter->told.message, porter->keeper.trouble.message) == 0)
        return;
    porter->told = porter->keeper.trouble;
    tell(desk, *porter->told.message ? porter->told.message : NULL);
}

/* False if it has to stop first, which takes a frame. */
static bool is_at_rest(rs_desk *desk)
{
    rs_projector *projector = &desk->showing.projector;
    bool playing = desk->view.playback.playing;
    if (rs_projector_has_tour(projector) && !projector->paused)
        rs_projector_pause(projector, &desk->view);
    desk->view.playback.playing = false;
    return !playing;
}

static bool visit_lobby(rs_porter *porter, rs_desk *desk, rs_errand errand, rs_error *error)
{
    rs_lobby *lobby = &porter->lobby;
    rs_porter_remember(porter, desk);
    lobby->theme = desk->view.theme;
    lobby->page = RS_PAGE_START;
    lobby->from_start = false;
    lobby->trouble = (rs_error){0};
    if (errand == RS_ERRAND_OPEN || errand == RS_ERRAND_COMPARE)
        rs_lobby_show_dialog(lobby, errand == RS_ERRAND_OPEN ? RS_PAGE_OPEN : RS_PAGE_COMPARE, NULL);
    bool ran = rs_porter_run_lobby(porter, error);
    desk->view.theme = lobby->theme;
    desk->habits.full_screen = porter->habits.full_screen;
    return ran;
}

bool rs_porter_serve(rs_porter *porter, rs_desk *desk, rs_error *error)
{
    keep_settings(porter, desk);
    if (desk->errand == RS_ERRAND_NONE && !rs_display_has_drop(porter->display))
        return true;
    rs_display_wake(NULL);
    rs_errand errand = desk->errand;
    if (errand == RS_ERRAND_COMMAND || errand == RS_ERRAND_SCENE_COMMAND) {
        copy_command(porter, desk);
        desk->errand = RS_ERRAND_NONE;
        return true;
    }
    if (errand == RS_ERRAND_SCREENSHOT || !is_at_rest(desk))
        return true;
    desk->errand = RS_ERRAND_NONE;
    if (errand == RS_ERRAND_OPEN_AGAIN && !rs_porter_open_again(porter))
        desk->reconnection.failure = porter->lobby.trouble;
    return errand == RS_ERRAND_OPEN_AGAIN || visit_lobby(porter, desk, errand, error);
}
