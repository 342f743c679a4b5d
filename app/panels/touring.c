/* A tour in the window: its start and end, its keys and its buttons. */
#include <math.h>

#include "app/panels/actions.h"
#include "app/panels/lettering.h"
#include "app/tours/guide.h"

static const float CONTROLS_WIDTH = 216;
static const float CONTROLS_DROP = 8; /* from the top of the band */

bool rs_desk_shows_tour(const rs_desk *desk)
{
    return desk->showing.awaits_findings || rs_projector_has_tour(&desk->showing.projector);
}

static void make_room(rs_desk *desk)
{
    if (desk->view.board.count > 0 || !desk->showing.hides_charts)
        desk->showing.board = desk->view.board;
    desk->showing.hides_charts = true;
    desk->showing.hides_side |= !desk->habits.side_hidden;
    desk->habits.side_hidden = true;
    rs_bookmarks_end_editing(desk);
    desk->bookmarks.open = false;
    desk->helping = false;
}

void rs_desk_play_tour(rs_desk *desk, rs_tour *tour)
{
    /* A timeline that drifts would never be refined, and it is there to be read. */
    for (size_t index = 0; index < tour->stops.count; index++)
        tour->stops.items[index].still |= !tour->stops.items[index].view.scene->spatial;
    make_room(desk);
    desk->showing.awaits_findings = false;
    rs_history_note(&desk->history, &desk->view, &tour->stops.items[tour->stops.count - 1].view, 0);
    rs_projector_start(&desk->showing.projector, tour, &desk->view);
}

void rs_desk_tour_findings(rs_desk *desk, double unused)
{
    rs_projector_leave(&desk->showing.projector, &desk->view);
    make_room(desk);
    desk->showing.awaits_findings = true;
}

void rs_desk_begin_tour(rs_desk *desk, const rs_settings *file)
{
    rs_tour tour = {0};
    rs_error *trouble = &desk->bookmarks.shelf.trouble;
    if (file->sections.count == 0)
        rs_desk_tour_findings(desk, 0);
    else if (rs_tour_read(&tour, file, &desk->bookmarks.shelf.ground, trouble))
        rs_desk_play_tour(desk, &tour);
    else
        desk->notice = trouble->message;
    rs_tour_release(&tour);
}

void rs_desk_leave_tour(rs_desk *desk)
{
    rs_projector_leave(&desk->showing.projector, &desk->view);
    desk->habits.side_hidden &= !desk->showing.hides_side;
    if (desk->showing.hides_charts && desk->view.board.count == 0)
        desk->view.board = desk->showing.board;
    desk->showing = (rs_showing){0};
}

void rs_desk_advance_tour(rs_desk *desk)
{
    const rs_finding_list *diagnosis = &desk->diagnosis;
    if (!desk->showing.awaits_findings)
        return;
    if (diagnosis->findings) {
        rs_tour tour = {0};
        /* The findings are about the ranks that the filter has left. */
        rs_tour_ground ground = desk->bookmarks.shelf.ground;
        memcpy(ground.first.filter, desk->view.filter, sizeof ground.first.filter);
        ground.first.widened = desk->view.widened;
        rs_guide_make(&tour, &ground, diagnosis->efficiency, diagnosis->findings);
        rs_desk_play_tour(desk, &tour);
    } else if (rs_asker_error(diagnosis->asker)) {
        rs_desk_leave_tour(desk);
        desk->notice = rs_asker_error(diagnosis->asker)->message;
    }
}

bool rs_desk_advance_view(rs_desk *desk, rs_time elapsed)
{
    rs_projector *projector = &desk->showing.projector;
    bool busy = desk->helping || desk->search.open || desk->chooser.open || desk->bookmarks.open;
    if (busy && rs_projector_has_tour(projector) && !projector->paused)
        rs_projector_pause(projector, &desk->view);
    rs_view before = desk->view;
    if (rs_projector_advance(projector, &desk->view, elapsed))
        return rs_view_differs(&before, &desk->view);
    rs_view_advance(&desk->view, elapsed);
    return false;
}

rs_narration rs_desk_narration(const rs_desk *desk)
{
    rs_narration narration = rs_projector_narration(&desk->showing.projector);
    if (desk->showing.awaits_findings)
        narration = (rs_narration){"A tour of the findings", "Working out who made whom wait…", .opacity = 1};
    narration.spared = CONTROLS_WIDTH;
    return narration;
}

rs_label rs_desk_tour_place(const rs_desk *desk)
{
    const rs_projector *projector = &desk->showing.projector;
    rs_label place = {""};
    if (rs_projector_has_tour(projector))
        snprintf(place.text, sizeof place.text, "%u of %u", (unsigned)projector->sight.stop + 1,
                 (unsigned)projector->tour.stops.count);
    return place;
}

static void toggle_pause(rs_desk *desk)
{
    rs_projector *projector = &desk->showing.projector;
    if (projector->paused)
        rs_projector_resume(projector, &desk->view);
    else
        rs_projector_pause(projector, &desk->view);
}

/* A presenter's clicker sends PgUp and PgDn. */
bool rs_tour_press(rs_desk *desk, uint32_t key)
{
    bool has_tour = rs_projector_has_tour(&desk->showing.projector);
    if (desk->helping)
        return false;
    if (key == RS_KEY_ESCAPE && desk->bookmarks.open)
        desk->bookmarks.open = false;
    else if (key == RS_KEY_ESCAPE && rs_desk_shows_tour(desk))
        rs_desk_leave_tour(desk);
    else if (has_tour && rs_action_of(key) == RS_ACTION_PLAY)
        toggle_pause(desk);
    else if (has_tour && (key == RS_KEY_PAGE_UP || key == RS_KEY_PAGE_DOWN))
        rs_desk_step_bookmark(desk, key == RS_KEY_PAGE_UP ? -1 : 1);
    else
        return false;
    return true;
}

static void show_steps(rs_ui *ui, rs_desk *desk, rs_box row)
{
    const rs_projector *projector = &desk->showing.projector;
    bool is_last = projector->sight.stop + 1 == projector->tour.stops.count;
    rs_button next = {
        .icon = RS_ICON_TO_END, .look = is_last ? RS_BUTTON_DISABLED : RS_BUTTON_QUIET, .tip = "Next stop"};
    rs_action_button(ui, desk, RS_ACTION_NEXT_BOOKMARK, next, rs_button_right, &row);
    rs_button pause = {"pause the tour", .icon = RS_ICON_PAUSE, .tip = "Pause the tour", .key = "Space"};
    if (projector->paused)
        pause = (rs_button){pause.name, .icon = RS_ICON_PLAY, .look = RS_BUTTON_MAIN, .tip = "Go on with the tour",
                            pause.key};
    if (rs_button_right(ui, &row, &pause))
        toggle_pause(desk);
    rs_action_button(ui, desk, RS_ACTION_PREVIOUS_BOOKMARK,
                     (rs_button){.icon = RS_ICON_TO_START, .tip = "Previous stop"}, rs_button_right, &row);
    rs_pen_write(ui, rs_pen_figures(rs_pen_faint(ui, RS_TYPE_SMALL)), rs_box_inset(row, RS_UI_GAP, 0),
                 rs_desk_tour_place(desk).text);
}

void rs_panel_tour(rs_ui *ui, rs_desk *desk, rs_box pane)
{
    if (!rs_desk_shows_tour(desk))
        return;
    rs_box band = rs_box_cut_bottom(&pane, rs_narration_band(rs_box_height(pane) * ui->scale, ui->scale) / ui->scale);
    band.top += fminf(CONTROLS_DROP, (rs_box_height(band) - RS_UI_CONTROL) / CONTROLS_DROP);
    band.right -= RS_UI_MARGIN;
    rs_box line = rs_box_cut_top(&band, RS_UI_CONTROL);
    rs_box row = rs_box_cut_right(&line, CONTROLS_WIDTH);
    rs_toolkit_begin_area(ui->toolkit, "tour", row, RS_AREA_FLOATING);
    if (rs_button_right(ui, &row,
                        &(rs_button){"leave the tour", .icon = RS_ICON_CROSS, .tip = "Leave the tour", .key = "Esc"}))
        rs_desk_leave_tour(desk);
    if (rs_projector_has_tour(&desk->showing.projector))
        show_steps(ui, desk, row);
    rs_toolkit_end_area(ui->toolkit);
}
