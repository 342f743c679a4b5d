#include "app/window/viewer.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "app/headset/visit.h"
#include "app/panels/dock.h"
#include "app/panels/panels.h"
#include "app/window/following.h"
#include "app/window/pilot.h"
#include "app/window/porter.h"
#include "app/window/rest.h"
#include "app/window/sound.h"
#include "app/window/title.h"
#include "base/clock.h"
#include "render3d/renderer.h"
#include "scenes/governor.h"

static const rs_time SHORTEST_FRAME = RS_SECOND / 120;   /* where the display does not pace frames itself */
static const rs_time WHEEL_PAUSE = 500 * RS_MILLISECOND; /* a longer one begins a new undo step */
static const rs_time METER_FRAME = RS_SECOND / 30;
static const rs_time HIDDEN_FRAME = 100 * RS_MILLISECOND;
static const rs_time PROGRESS_FRAME = 250 * RS_MILLISECOND; /* leaves the cores to the work that it shows */

static const float LEGEND_ROOM = 170; /* points: a lower chart goes without its legend */

/* A scroll bar follows the content of the pass before. */
enum { PASSES_TO_SETTLE = 2 };

typedef struct viewer {
    rs_display *display;
    rs_ui *ui;
    rs_loading *loaded;
    rs_renderer *renderers[RS_PANES]; /* each keeps its pane's picture; made when it is first needed */
    rs_desk *desk;
    rs_arena bindings;
    rs_window_sound sound;
    rs_pilot pilot;
    rs_governor governor;
    rs_following following;
    rs_visit *visit; /* null without a headset */

    rs_screen screen;
    rs_time clock;       /* up to which the view has advanced */
    rs_time moved_at;    /* when the user last changed the view */
    bool owes_smoothing; /* the last picture stayed rough, since answers were on their way */
    rs_time wheeled_at;
    uint64_t gesture;
    bool dragging;
} viewer;

static void open_desk(viewer *state, rs_view view, rs_habits habits, const rs_sound_setup *sound)
{
    state->desk = rs_desk_create(
        &(rs_desk_parameters){.name = state->loaded->name,
                              .study = &state->loaded->study,
                              .second = state->loaded->second.source ? &state->loaded->second : NULL,
                              .view = view,
                              .first = state->loaded->view,
                              .habits = habits,
                              .sound = sound,
                              .what_if = {state->loaded->request->arguments, state->loaded->settings->machine},
                              .bindings = &state->bindings,
                              .ruler = rs_renderer_ruler(state->renderers[RS_PANE_MAIN]),
                              .wake = rs_display_wake});
    rs_following_attach(&state->following, state->loaded, state->desk);
}

/* The recording that is followed was replaced. */
static void change_run(viewer *state)
{
    rs_view last = state->desk->view;
    rs_habits habits = state->desk->habits;
    rs_sound_setup sound = state->desk->console.setup;
    sound.choice = rs_sound_choice_share(sound.choice);
    rs_following_detach(&state->following, &state->desk);
    rs_following_change_run(&state->following);
    open_desk(state, state->loaded->view, habits, &sound);
    rs_following_carry_view(&state->desk->view, &last);
    rs_sound_choice_release(&sound.choice);
    rs_display_wake(NULL);
}

/* A key that is held types its letter again and again. */
static bool is_of_flight(uint32_t key)
{
    return key <= CHAR_MAX && strchr(RS_HEADING_KEYS, tolower((int)key));
}

/* The moments of one drag, one flight, or one turn of the wheel, share a number. */
static uint64_t gesture_of(viewer *state, const rs_controls *controls)
{
    bool was_dragging = state->dragging;
    state->dragging = controls->buttons[0] || controls->buttons[1] || controls->buttons[2];
    bool wheeling = controls->notches != 0;
    bool begins = controls->key || controls->steering || (state->dragging && !was_dragging) ||
                  (wheeling && controls->clock - state->wheeled_at > WHEEL_PAUSE);
    if (begins && !(state->pilot.steering && (!controls->key || is_of_flight(controls->key))))
        state->gesture++;
    if (wheeling)
        state->wheeled_at = controls->clock;
    else if (was_dragging)
        state->wheeled_at = 0;
    return state->gesture;
}

static void note_change(viewer *state, const rs_view *before, uint64_t gesture)
{
    rs_desk *desk = state->desk;
    if (!desk->retraced)
        rs_history_note(&desk->history, before, &desk->view, gesture);
    desk->retraced = false;
    if (rs_view_differs(before, &desk->view))
        state->moved_at = state->clock;
}

static void fly(viewer *state, const rs_controls *controls)
{
    rs_point flown = rs_pilot_advance(&state->pilot, controls);
    if (flown.x != 0 || flown.y != 0 || flown.z != 0)
        rs_desk_fly(state->desk, flown);
}

/* True if the panes still show what they showed, so that the next moment can be applied to their pictures. */
static bool apply(viewer *state, const rs_controls *controls)
{
    rs_desk *desk = state->desk;
    rs_view before = desk->view;
    rs_window_layout layout = rs_window_layout_of(desk, state->screen);
    uint64_t gesture = gesture_of(state, controls);

    fly(state, controls);
    rs_panels_pass(state->ui, desk, state->screen, *controls);
    rs_live_heed(&desk->live, &desk->view, controls->clock);
    note_change(state, &before, gesture);
    rs_window_layout after = rs_window_layout_of(desk, state->screen);
    for (size_t pane = 0; pane < RS_PANES; pane++)
        if (!rs_box_equal(layout.panes[pane], after.panes[pane]))
            return false;
    return before.scene == desk->view.scene && rs_board_equal(&before.board, &desk->view.board) &&
           !rs_sitting_is_turning(&desk->sitting) && !desk->wants_to_quit && desk->errand == RS_ERRAND_NONE;
}

static void take_input(viewer *state)
{
    rs_controls controls;
    while (rs_display_next(state->display, &controls) && apply(state, &controls))
        continue;
    rs_view before = state->desk->view;
    controls = rs_display_controls(state->display);
    fly(state, &controls);
    note_change(state, &before, state->gesture);
    rs_display_fill_screen(state->display, state->desk->habits.full_screen);
}

static bool is_moving(const viewer *state)
{
    return !rs_rest_reached(&state->desk->view, state->clock - state->moved_at);
}

static rs_pace pace_of(const viewer *state)
{
    if (is_moving(state))
        return RS_PACE_MOVING;
    return state->desk->view.playback.playing ? RS_PACE_PLAYING : RS_PACE_RESTING;
}

/* The box is in pixels. */
static const rs_graph *build_pane(viewer *state, rs_desk *desk, size_t pane, rs_box box, rs_effort effort)
{
    rs_view view = rs_desk_pane_view(desk, pane);
    rs_frame frame = {
        .width = (uint32_t)fmaxf(rs_box_width(box), 1),
        .height = (uint32_t)fmaxf(rs_box_height(box), 1),
        .scale = state->screen.scale,
        .moving = view.scene->spatial ? effort.moving : is_moving(state),
        .detail = effort.detail,
        .legend = pane == RS_PANE_MAIN ? desk->habits.side_hidden || desk->sitting.work
                                       : view.scene->chart && rs_box_height(box) >= LEGEND_ROOM * state->screen.scale,
        .caveat = desk->habits.side_hidden && pane == RS_PANE_MAIN ? desk->caveat.text : NULL,
        .playhead = true,
        .map = !desk->habits.map_hidden,
        .hover = desk->panes[pane].hover,
        .narration = pane == RS_PANE_MAIN ? rs_desk_narration(desk) : (rs_narration){0},
        .gutter = desk->second.pair.gutter && pane != RS_PANE_LINKED,
        .paired = desk->second.study && pane != RS_PANE_LINKED,
        .glows = pane == RS_PANE_SECOND ? NULL : &state->sound.glows,
    };
    return rs_stage_build(desk->panes[pane].stage, &view, &frame);
}

/* A flat scene is the same for both eyes, and keeps its colours in an anaglyph. */
static rs_side eye_count(const rs_desk *desk)
{
    return desk->habits.stereo.mode != RS_STEREO_NONE && desk->view.scene->spatial ? RS_SIDES : 1;
}

static void draw_pane(viewer *state, size_t pane, rs_box box, rs_effort effort)
{
    rs_desk *desk = state->desk;
    box = rs_box_on_screen(box, state->screen.scale);
    if (RS_HAVE_XR && pane == RS_PANE_MAIN && desk->mirroring) {
        rs_visit_mirror(state->visit, desk, box, state->screen);
        return;
    }
    const rs_graph *graph = rs_following_restamp(&state->following, build_pane(state, desk, pane, box, effort));
    if (pane == RS_PANE_MAIN) {
        state->owes_smoothing = rs_rest_awaits_answers(desk->source, desk->asker, state->clock - state->moved_at);
        effort.rough |= state->owes_smoothing && rs_governor_effort(&state->governor, RS_PACE_MOVING).rough;
    }
    rs_placement placement = {(int32_t)box.left, (int32_t)state->screen.height - (int32_t)box.bottom, effort.rough};
    for (rs_side side = 0; side < eye_count(desk); side++) {
        rs_gaze gaze = rs_stereo_gaze(graph, desk->habits.stereo.eye_distance, side);
        placement.gaze = eye_count(desk) > 1 ? &gaze : NULL;
        rs_display_face(state->display, side);
        rs_renderer_draw(state->renderers[pane], graph, placement);
    }
}

static void rehearse_pane(viewer *state, rs_desk *understudy, size_t pane, rs_box box)
{
    build_pane(state, understudy, pane, rs_box_on_screen(box, state->screen.scale),
               rs_governor_effort(&state->governor, pace_of(state)));
    const rs_pick *hover = &understudy->panes[pane].hover;
    rs_view view = rs_desk_pane_view(understudy, pane);
    if (hover->kind != RS_PICK_NOTHING)
        rs_stage_describe(understudy->panes[pane].stage, &view, hover, RS_PICK_HOVERED);
}

static void follow(viewer *state)
{
    rs_desk *desk = state->desk;
    rs_controls controls = rs_display_controls(state->display);
    rs_live_heed(&desk->live, &desk->view, state->clock);
    rs_following_advance(&state->following, desk, &controls);
    rs_desk *understudy = desk->renewal ? rs_renewal_understudy(desk->renewal) : NULL;
    if (!understudy)
        return;
    rs_window_layout layout = rs_window_layout_of(understudy, state->screen);
    for (size_t pane = 0; pane < RS_PANES; pane++)
        if (rs_desk_pane_scene(understudy, pane))
            rehearse_pane(state, understudy, pane, layout.panes[pane]);
}

static bool prepare_renderers(viewer *state, rs_error *error)
{
    for (size_t pane = 0; pane < RS_PANES; pane++) {
        if (state->renderers[pane] || !rs_desk_pane_scene(state->desk, pane))
            continue;
        state->renderers[pane] = rs_renderer_create(error);
        if (!state->renderers[pane])
            return false;
    }
    return true;
}

static void grant_copy(viewer *state)
{
    rs_desk *desk = state->desk;
    rs_dock_advance_copy(desk);
    if (desk->wants_copied)
        rs_display_copy(state->display, desk->wants_copied);
    free(desk->wants_copied);
    desk->wants_copied = NULL;
}

/* The panels come last, so that a tooltip is about the picture under it. */
static void draw(viewer *state)
{
    rs_desk *desk = state->desk;
    rs_window_layout layout = rs_window_layout_of(desk, state->screen);
    rs_display_clear(state->display, rs_palette_of(desk->view.theme)->surface);
    /* Some drivers wait for the display in the swap, and others when the next frame first touches its buffer. */
    rs_time began = rs_display_finish(state->display);
    rs_pace pace = pace_of(state);
    rs_effort effort = rs_governor_effort(&state->governor, pace);
    for (size_t pane = 0; pane < RS_PANES; pane++)
        if (rs_desk_pane_scene(desk, pane))
            draw_pane(state, pane, layout.panes[pane], effort);
    grant_copy(state);
    if (!is_moving(state))
        desk->examined = desk->view.window;
    for (int pass = 0; pass < PASSES_TO_SETTLE; pass++)
        rs_panels_pass(state->ui, desk, state->screen, rs_display_controls(state->display));
    for (rs_side side = 0; side < eye_count(desk); side++) {
        rs_display_face(state->display, side);
        rs_toolkit_draw(state->ui->toolkit);
    }
    if (desk->view.scene->spatial && !desk->mirroring)
        rs_governor_note(&state->governor, pace, rs_display_finish(state->display) - began);
    rs_porter_see_frame(state->loaded->porter, desk);
    rs_display_present(state->display, state->ui->cursor);
}

static void advance_view(viewer *state)
{
    rs_desk *desk = state->desk;
    rs_time now = rs_clock_now();
    rs_live_heed(&desk->live, &desk->view, now);
    if (rs_desk_shows_tour(desk) || rs_projector_running(&desk->showing.projector))
        desk->live.at_edge = false;
    if (rs_desk_advance_view(desk, now - state->clock))
        state->moved_at = now;
    rs_live_keep_up(&desk->live, &desk->view, now);
    state->clock = now;
}

/* The headset's frame comes first, since it cannot wait. */
static void serve_headset(viewer *state)
{
    rs_desk *desk = state->desk;
    if (!RS_HAVE_XR || !desk->mirroring)
        return;
    rs_view before = desk->view;
    state->gesture += rs_visit_heed(state->visit, desk);
    const rs_graph *graph = rs_visit_build(state->visit, desk, &state->sound.glows);
    rs_visit_show(state->visit, desk, rs_following_restamp(&state->following, graph));
    note_change(state, &before, state->gesture);
}

/* Waits for the headset's next frame, and lets go of a headset that is gone. */
static void await_headset(viewer *state)
{
    if (RS_HAVE_XR && state->visit && !rs_visit_begin_frame(state->visit, state->desk))
        rs_visit_destroy(&state->visit);
}

/* A headset's frames go on while the window shows a dialog, or opens another trace. */
static bool keep_headset_going(void *context)
{
    viewer *state = context;
    await_headset(state);
    if (!RS_HAVE_XR || !state->visit)
        return false;
    advance_view(state);
    rs_asker_begin_frame(state->desk->asker);
    serve_headset(state);
    rs_window_sound_update(&state->sound, state->desk, state->clock, is_moving(state));
    if (!rs_visit_is_paced(state->visit))
        rs_clock_sleep(METER_FRAME);
    return true;
}

static bool run_frame(viewer *state, rs_error *error)
{
    advance_view(state);
    state->screen = rs_display_screen(state->display);
    if (!rs_fonts_update(&state->ui->fonts, state->ui->toolkit, state->screen.scale, error))
        return false;
    rs_asker_begin_frame(state->desk->asker);
    rs_renewal_hide_hangs(state->desk);
    if (state->desk->second.study)
        rs_asker_begin_frame(state->desk->second.pair.second.asker);
    take_input(state);
    rs_desk_advance_diagnosis(state->desk);
    rs_desk_advance_tour(state->desk);
    rs_view before = state->desk->view;
    rs_desk_advance_finder(state->desk);
    rs_chooser_advance(&state->desk->chooser, state->desk->asker, &state->desk->view);
    note_change(state, &before, 0);
    rs_desk_advance_lining(state->desk);
    follow(state);
    state->following.sources += rs_desk_advance_what_if(state->desk);
    state->following.sources += rs_sitting_advance(state->desk);
    rs_second_run_advance(state->desk);
    serve_headset(state);
    rs_window_sound_update(&state->sound, state->desk, state->clock, is_moving(state));
    if (!prepare_renderers(state, error))
        return false;
    if (!rs_display_hidden(state->display))
        draw(state);
    rs_title_show(state->display, state->desk);
    return true;
}

/* From the start of this frame to that of the next, unless the user or an answer wakes the window sooner. */
static rs_time frame_length(const viewer *state)
{
    const rs_view *view = &state->desk->view;
    if (RS_HAVE_XR && state->visit)
        return rs_visit_is_paced(state->visit) ? 0 : METER_FRAME;
    /* The job that is followed may need these cores. */
    bool live = view->playback.playing && state->desk->live.at_edge;
    if ((view->playback.playing && !live) || rs_view_camera_moving(view) || state->pilot.steering ||
        rs_sitting_is_turning(&state->desk->sitting) || rs_projector_running(&state->desk->showing.projector) ||
        rs_fonts_lacking(&state->ui->fonts))
        return rs_display_hidden(state->display) ? HIDDEN_FRAME : SHORTEST_FRAME;
    if (live || (state->desk->renewal && rs_renewal_understudy(state->desk->renewal)))
        return rs_display_hidden(state->display) ? HIDDEN_FRAME : METER_FRAME;
    if (state->sound.glows.count > 0 || rs_console_busy(&state->desk->console))
        return METER_FRAME;
    if (is_moving(state))
        return state->moved_at + RS_REST_AFTER - state->clock;
    if (state->owes_smoothing)
        return RS_MAX(RS_MIN(state->moved_at + RS_SMOOTH_BY - state->clock, PROGRESS_FRAME), 0);
    return rs_what_if_is_busy(&state->desk->what_if) ? PROGRESS_FRAME : RS_DISPLAY_FOREVER;
}

static bool run_frames(viewer *state, rs_error *error)
{
    rs_porter *porter = state->loaded->porter;
    state->clock = rs_clock_now();
    /* Opening counts as a move, so that a coarse picture comes first. */
    state->moved_at = state->clock;
    while (!rs_display_closed(state->display)) {
        await_headset(state);
        if (!run_frame(state, error))
            return false;
        if (rs_arguments_has(state->loaded->request->arguments, "frame-times"))
            printf("%.2f\n", (double)(rs_clock_now() - state->clock) / RS_MILLISECOND);
        rs_display_set_chore(state->display, keep_headset_going, state);
        bool served = rs_porter_serve(porter, state->desk, error);
        rs_display_set_chore(state->display, NULL, NULL);
        if (!served)
            return false;
        if (state->desk->wants_to_quit || porter->next)
            break;
        if (state->following.other_run.begins)
            change_run(state);
        rs_time length = frame_length(state);
        rs_display_wait(state->display, length == RS_DISPLAY_FOREVER ? length : state->clock + length - rs_clock_now());
    }
    const rs_error *failure = rs_asker_error(state->desk->asker);
    if (failure)
        *error = *failure;
    return !failure;
}

bool rs_viewer_run(rs_loading *loaded, rs_display *display, rs_ui *ui, rs_error *error)
{
    viewer state = {.display = display, .ui = ui, .loaded = loaded};
    state.renderers[RS_PANE_MAIN] = rs_renderer_create(error);
    bool well = state.renderers[RS_PANE_MAIN] != NULL;
    if (well) {
        open_desk(&state, loaded->view, loaded->habits, &loaded->settings->sound);
        if (loaded->settings->machine.file && !loaded->second.source)
            rs_desk_toggle_what_if(state.desk, 0);
        if (loaded->course.lesson)
            rs_sitting_begin(state.desk, &loaded->course);
        if (loaded->settings->touring.wanted)
            rs_desk_begin_tour(state.desk, &loaded->settings->touring.file);
        if (loaded->settings->immersive)
            state.visit = rs_visit_create(state.desk, display);
        well = run_frames(&state, error);
        if (RS_HAVE_XR)
            rs_visit_destroy(&state.visit);
        rs_porter_remember(loaded->porter, state.desk);
        rs_following_detach(&state.following, &state.desk);
    }
    rs_watch_destroy(&loaded->watch);
    rs_following_release(&state.following);
    for (size_t pane = 0; pane < RS_PANES; pane++)
        rs_renderer_destroy(&state.renderers[pane]);
    rs_arena_release(&state.bindings);
    return well;
}
