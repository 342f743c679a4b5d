#include "app/panels/actions.h"

#include <math.h>

#include "app/panels/dock.h"
#include "app/panels/filter_panel.h"
#include "app/panels/mixer.h"
#include "app/panels/sort_menu.h"
#include "app/panels/space_actions.h"
#include "app/panels/tools.h"

#define ZOOM_STEP 2.0
#define PAN_STEP 0.2       /* of what is visible */
#define PLAYHEAD_STEP 0.01 /* of the visible window */

static const double SLOWEST_SPEED = 1e-9;
static const double FASTEST_SPEED = 1e6;
static const double BETWEEN_SPEEDS = 1.01; /* keeps a step from rounding back to where it was */

static void play(rs_desk *desk, double direction)
{
    rs_playback *playback = &desk->view.playback;
    bool backward = direction < 0;
    if (playback->playing && (!backward || playback->backward))
        playback->playing = false;
    else
        rs_view_play(&desk->view, backward);
}

static void jump(rs_desk *desk, double direction)
{
    rs_window range = desk->view.playback.loop ? desk->view.window : desk->view.bounds;
    rs_desk_seek_time(desk, direction < 0 ? range.from : range.to);
}

static void go_live(rs_desk *desk, double unused)
{
    desk->live.invited = true;
}

static void step(rs_desk *desk, double share)
{
    rs_view *view = &desk->view;
    double length = fmax(fabs(share) * (double)(view->window.to - view->window.from), 1);
    view->playback.playing = false;
    rs_desk_seek_time(desk, view->playback.playhead + (rs_time)copysign(length, share));
}

/* To the next of 1, 2, 5, 10 and so on. */
static void change_speed(rs_desk *desk, double direction)
{
    static const double marks[] = {0.5, 1, 2, 5, 10, 20};
    double speed = desk->view.playback.speed;
    double decade = pow(10, floor(log10(speed)));
    size_t above = 1;
    double beyond = direction > 0 ? speed * BETWEEN_SPEEDS : speed / BETWEEN_SPEEDS;
    while (above + 1 < RS_COUNT(marks) && marks[above] * decade < beyond)
        above++;
    double next = marks[direction > 0 ? above : above - 1] * decade;
    desk->view.playback.speed = RS_CLAMP(next, SLOWEST_SPEED, FASTEST_SPEED);
}

static void toggle_loop(rs_desk *desk, double unused)
{
    desk->view.playback.loop = !desk->view.playback.loop;
}

static void toggle_sound(rs_desk *desk, double unused)
{
    desk->habits.muted = !desk->habits.muted;
}

/* About the selection if that is in sight, and otherwise about the middle. */
static void zoom_time(rs_desk *desk, double factor)
{
    rs_view *view = &desk->view;
    double pivot = (double)(view->selection.time - view->window.from) / (double)(view->window.to - view->window.from);
    bool in_sight = view->selection.kind != RS_PICK_NOTHING && pivot >= 0 && pivot <= 1;
    rs_view_zoom_time(view, factor, in_sight ? pivot : 0.5);
}

static void pan_time(rs_desk *desk, double share)
{
    rs_view_pan_time(&desk->view, share);
}

static void zoom_ranks(rs_desk *desk, double factor)
{
    rs_view_zoom_ranks(&desk->view, factor, 0.5);
}

static void pan_ranks(rs_desk *desk, double share)
{
    rs_view_pan_ranks(&desk->view, copysign(fmax(fabs(share), 1 / desk->view.count_shown), share));
}

static void frame_selection(rs_desk *desk, double unused)
{
    rs_focus focus = rs_desk_focus(desk);
    if (focus.view.selection.kind == RS_PICK_NOTHING)
        desk->notice = RS_NOTHING_SELECTED;
    rs_stage_frame_selection(desk->panes[focus.pane].stage, &focus.view);
    rs_desk_take_view(desk, focus.pane, &focus.view);
}

static void visit_abnormal(rs_desk *desk, double direction)
{
    desk->round.steps += (int)direction;
}

static void reset(rs_desk *desk, double unused)
{
    rs_view_reset(&desk->view);
    rs_board_reset(&desk->view.board);
}

static void retrace(rs_desk *desk, double direction)
{
    if (direction < 0)
        rs_history_undo(&desk->history, &desk->view);
    else
        rs_history_redo(&desk->history, &desk->view);
    desk->retraced = true;
    rs_desk_keep_positions(desk);
}

static void toggle_full_screen(rs_desk *desk, double unused)
{
    desk->habits.full_screen = !desk->habits.full_screen;
}

static void toggle_side(rs_desk *desk, double unused)
{
    desk->habits.side_hidden = !desk->habits.side_hidden && !desk->habits.mixing;
    if (desk->habits.mixing)
        rs_desk_toggle_mixer(desk, 0);
}

static void toggle_theme(rs_desk *desk, double unused)
{
    desk->view.theme ^= RS_THEME_LIGHT;
}

static void open_search(rs_desk *desk, double unused)
{
    desk->search.open = true;
    desk->helping = false;
}

static void toggle_help(rs_desk *desk, double unused)
{
    desk->helping = !desk->helping;
}

static void dismiss(rs_desk *desk, double unused)
{
    if (desk->helping)
        desk->helping = false;
    else if (desk->finder.count > 0)
        desk->finder.count = 0;
    else if (desk->console.status.demonstrating)
        rs_desk_toggle_legend(desk, 0);
    else if (desk->habits.mixing)
        rs_desk_toggle_mixer(desk, 0);
    else if (desk->dock.enlarged)
        desk->dock.enlarged = NULL;
    else if (desk->view.tool != RS_TOOL_HAND)
        desk->view.tool = RS_TOOL_HAND;
    else if (desk->view.measured.to > desk->view.measured.from)
        desk->view.measured = (rs_window){0};
    else if (*desk->view.highlight)
        *desk->view.highlight = '\0';
    else if (rs_desk_focus(desk).view.selection.kind != RS_PICK_NOTHING)
        desk->view.selection = desk->view.pairing.selection = (rs_pick){0};
    else if (desk->search.active)
        desk->search.active = false;
    else
        desk->what_if.open = false;
}

static void send_errand(rs_desk *desk, double errand)
{
    desk->errand = (rs_errand)errand;
}

static void quit(rs_desk *desk, double unused)
{
    desk->wants_to_quit = true;
}

const rs_action rs_actions[RS_ACTIONS] = {
    [RS_ACTION_PLAY] = {"Play and hear", "Play or pause", "Space", {' '}, play, 1},
    [RS_ACTION_PLAY_BACKWARD] = {NULL, "Play backward", "B", {'b', 'B'}, play, -1},
    [RS_ACTION_TO_START] = {NULL, "Go to the start", "<", {'<'}, jump, -1},
    [RS_ACTION_TO_END] = {NULL, "Go to the end", ">", {'>'}, jump, 1},
    [RS_ACTION_GO_LIVE] = {NULL, "Go live, when following", "End", {RS_KEY_END}, go_live},
    [RS_ACTION_STEP_BACK] = {NULL, "Step back", ",", {','}, step, -PLAYHEAD_STEP},
    [RS_ACTION_STEP_ON] = {NULL, "Step on", ".", {'.'}, step, PLAYHEAD_STEP},
    [RS_ACTION_SLOWER] = {NULL, "Slower", "[", {'['}, change_speed, -1},
    [RS_ACTION_FASTER] = {NULL, "Faster", "]", {']'}, change_speed, 1},
    [RS_ACTION_LOOP] = {NULL, "Loop the visible time", "L", {'l', 'L'}, toggle_loop},
    [RS_ACTION_MUTE] = {NULL, "Sound on or off", "M", {'m', 'M'}, toggle_sound},
    [RS_ACTION_MIXER] = {NULL, "Sound mixer", "Ctrl M", {RS_KEY_CONTROL | 'm'}, rs_desk_toggle_mixer},
    [RS_ACTION_LEGEND] = {NULL, "Hear what sounds mean", "Ctrl L", {RS_KEY_CONTROL | 'l'}, rs_desk_toggle_legend},

    [RS_ACTION_ZOOM_IN] = {"Move", "Zoom in", "+", {'+', '='}, zoom_time, ZOOM_STEP},
    [RS_ACTION_ZOOM_OUT] = {NULL, "Zoom out", "−", {'-'}, zoom_time, 1 / ZOOM_STEP},
    [RS_ACTION_EARLIER] = {NULL, "Earlier", "←", {RS_KEY_LEFT}, pan_time, -PAN_STEP},
    [RS_ACTION_LATER] = {NULL, "Later", "→", {RS_KEY_RIGHT}, pan_time, PAN_STEP},
    [RS_ACTION_FEWER_RANKS] = {NULL, "Show fewer ranks", "PgUp", {RS_KEY_PAGE_UP}, zoom_ranks, ZOOM_STEP},
    [RS_ACTION_MORE_RANKS] = {NULL, "Show more ranks", "PgDn", {RS_KEY_PAGE_DOWN}, zoom_ranks, 1 / ZOOM_STEP},
    [RS_ACTION_LOWER_RANKS] = {NULL, "Lower ranks", "↑", {RS_KEY_UP}, pan_ranks, -PAN_STEP},
    [RS_ACTION_HIGHER_RANKS] = {NULL, "Higher ranks", "↓", {RS_KEY_DOWN}, pan_ranks, PAN_STEP},
    [RS_ACTION_FRAME] = {NULL, "Frame the selection", "F", {'f', 'F'}, frame_selection},
    [RS_ACTION_NEXT_ABNORMAL] = {NULL, "Next abnormal visit", "N", {'n'}, visit_abnormal, 1},
    [RS_ACTION_PREVIOUS_ABNORMAL] = {NULL, "Previous abnormal visit", "Shift N", {'N'}, visit_abnormal, -1},
    [RS_ACTION_RESET] = {NULL, "Show everything", "Home", {RS_KEY_HOME}, reset},
    [RS_ACTION_UNDO] = {NULL, "Undo", "Ctrl Z", {RS_KEY_CONTROL | 'z', RS_KEY_BACKSPACE}, retrace, -1},
    [RS_ACTION_REDO] =
        {NULL, "Redo", "Ctrl Y", {RS_KEY_CONTROL | 'y', RS_KEY_CONTROL | RS_KEY_SHIFT | 'z'}, retrace, 1},

    [RS_ACTION_ORBIT] = {"3D scenes", "Orbit", "O", {'o', 'O'}, rs_desk_set_camera, RS_CAMERA_ORBIT},
    [RS_ACTION_FLY] = {NULL, "Fly; faster with Shift", "WASD", {'w'}, rs_desk_set_camera, RS_CAMERA_FLY},
    [RS_ACTION_CLIMB] = {NULL, "Fly down, up", "Q E", {'q', 'e'}, rs_desk_set_camera, RS_CAMERA_FLY},
    [RS_ACTION_FOLLOW] = {NULL, "Follow the playhead", "C", {'c', 'C'}, rs_desk_set_camera, RS_CAMERA_FOLLOW},
    [RS_ACTION_RIDE] = {NULL, "Ride the critical path", "R", {'r', 'R'}, rs_desk_set_camera, RS_CAMERA_RIDE},
    [RS_ACTION_FROM_TOP] = {NULL, "Look from the top", "7", {'7'}, rs_desk_look_from, RS_VIEW_TOP},
    [RS_ACTION_FROM_FRONT] = {NULL, "Look from the front", "8", {'8'}, rs_desk_look_from, RS_VIEW_FRONT},
    [RS_ACTION_FROM_SIDE] = {NULL, "Look from the side", "9", {'9'}, rs_desk_look_from, RS_VIEW_SIDE},
    [RS_ACTION_MAP] = {NULL, "Small map on or off", "I", {'i', 'I'}, rs_desk_toggle_map},
    [RS_ACTION_SPLIT] = {NULL, "Timeline below the scene", "V", {'v', 'V'}, rs_desk_toggle_split},
    [RS_ACTION_HEIGHT] = {NULL, "Metric for height", "H", {'h'}, rs_desk_choose_metric, RS_CHANNEL_HEIGHT},
    [RS_ACTION_COLOR] = {NULL, "Metric for colour", "Shift H", {'H'}, rs_desk_choose_metric, RS_CHANNEL_COLOR},
    [RS_ACTION_LAYOUT] = {NULL, "Grid, node or graph layout", "G", {'g', 'G'}, rs_desk_step_layout},
    [RS_ACTION_STACK] = {NULL, "Stack time upward", "U", {'u', 'U'}, rs_desk_toggle_stack},
    [RS_ACTION_SLICE] = {NULL, "Slice along another axis", "X", {'x', 'X'}, rs_desk_move_slice, 0},
    [RS_ACTION_NEXT_LAYER] = {NULL, "Slice at the next layer", "Z", {'z'}, rs_desk_move_slice, 1},
    [RS_ACTION_PREVIOUS_LAYER] = {NULL, "Slice at the layer before", "Shift Z", {'Z'}, rs_desk_move_slice, -1},
    [RS_ACTION_EYES_APART] = {NULL, "Stereo: more depth", ")", {')'}, rs_desk_spread_eyes, 1},
    [RS_ACTION_EYES_CLOSER] = {NULL, "Stereo: less depth", "(", {'('}, rs_desk_spread_eyes, -1},

    [RS_ACTION_CHARTS] = {"Analyse", "Charts", "Ctrl K", {RS_KEY_CONTROL | 'k'}, rs_dock_open_menu},
    [RS_ACTION_COPY_FIGURES] = {NULL, "Copy a chart's figures", "Ctrl C", {RS_KEY_CONTROL | 'c'}, rs_dock_copy_pointed},
    [RS_ACTION_WHAT_IF] = {NULL, "What if: predict a run", "Ctrl P", {RS_KEY_CONTROL | 'p'}, rs_desk_toggle_what_if},
    [RS_ACTION_FILTER] = {NULL, "Filter", "Ctrl E", {RS_KEY_CONTROL | 'e'}, rs_filter_panel_toggle},
    [RS_ACTION_SORT] = {NULL, "Sort the ranks", "Ctrl T", {RS_KEY_CONTROL | 't'}, rs_sort_menu_open},
    [RS_ACTION_PIN] = {NULL, "Pin the selected rank", "*", {'*'}, rs_desk_pin_selection},
    [RS_ACTION_PATH] = {NULL, "Critical path on or off", "K", {'k', 'K'}, rs_desk_toggle_path},
    [RS_ACTION_RULER] = {NULL, "Ruler", "Ctrl R", {RS_KEY_CONTROL | 'r'}, rs_desk_toggle_tool, RS_TOOL_RULER},
    [RS_ACTION_BOX_ZOOM] = {NULL, "Zoom to a box", "Ctrl D", {RS_KEY_CONTROL | 'd'}, rs_desk_toggle_tool, RS_TOOL_BOX},
    [RS_ACTION_SEARCH] = {NULL, "Search", "/", {'/', RS_KEY_CONTROL | 'f'}, open_search},
    [RS_ACTION_NEXT_MATCH] = {NULL, "Next match", "F3", {RS_KEY_F3}, rs_desk_seek, RS_QUEST_NEXT_MATCH},
    [RS_ACTION_PREVIOUS_MATCH] =
        {NULL, "Previous match", "Shift F3", {RS_KEY_SHIFT | RS_KEY_F3}, rs_desk_seek, RS_QUEST_PREVIOUS_MATCH},
    [RS_ACTION_WORST_WAIT] = {NULL, "Worst wait in sight", "!", {'!'}, rs_desk_seek, RS_QUEST_WORST_WAIT},
    [RS_ACTION_FOLLOW_LEAD] =
        {NULL, "Follow a wait or message", "Enter", {RS_KEY_ENTER}, rs_desk_seek, RS_QUEST_FOLLOW},
    [RS_ACTION_FOLLOW_OTHER] = {NULL,
                                "Follow the other way",
                                "Shift Enter",
                                {RS_KEY_SHIFT | RS_KEY_ENTER},
                                rs_desk_seek,
                                RS_QUEST_FOLLOW_OTHER},
    [RS_ACTION_NEXT_EVENT] =
        {NULL, "Next event", "Ctrl →", {RS_KEY_CONTROL | RS_KEY_RIGHT}, rs_desk_seek, RS_QUEST_NEXT_EVENT},
    [RS_ACTION_PREVIOUS_EVENT] =
        {NULL, "Previous event", "Ctrl ←", {RS_KEY_CONTROL | RS_KEY_LEFT}, rs_desk_seek, RS_QUEST_PREVIOUS_EVENT},
    [RS_ACTION_COPY_SELECTION] =
        {NULL, "Copy the selection", "Ctrl I", {RS_KEY_CONTROL | 'i'}, rs_desk_seek, RS_QUEST_COPY},

    [RS_ACTION_FULL_SCREEN] = {"Window", "Full screen", "F11", {RS_KEY_F11}, toggle_full_screen},
    [RS_ACTION_OPEN] = {NULL, "Open a trace", "Ctrl O", {RS_KEY_CONTROL | 'o'}, send_errand, RS_ERRAND_OPEN},
    [RS_ACTION_SCREENSHOT] = {NULL, "Save a screenshot", "F12", {RS_KEY_F12}, send_errand, RS_ERRAND_SCREENSHOT},
    [RS_ACTION_COPY_COMMAND] = {NULL,
                                "Copy as command",
                                "Ctrl Shift C",
                                {RS_KEY_CONTROL | RS_KEY_SHIFT | 'c'},
                                send_errand,
                                RS_ERRAND_COMMAND},
    [RS_ACTION_SIDE] = {NULL, "Side panels", "P", {'p', 'P'}, toggle_side},
    [RS_ACTION_THEME] = {NULL, "Dark or light theme", "T", {'t', 'T'}, toggle_theme},
    [RS_ACTION_TOUR] = {NULL, "Tour of the findings", "Y", {'y', 'Y'}, rs_desk_tour_findings},
    [RS_ACTION_ADD_BOOKMARK] = {NULL, "Add a bookmark", "Ctrl B", {RS_KEY_CONTROL | 'b'}, rs_desk_add_bookmark},
    [RS_ACTION_NEXT_BOOKMARK] = {NULL, "Next bookmark", "J", {'j'}, rs_desk_step_bookmark, 1},
    [RS_ACTION_PREVIOUS_BOOKMARK] = {NULL, "Previous bookmark", "Shift J", {'J'}, rs_desk_step_bookmark, -1},
    [RS_ACTION_BOOKMARKS] = {NULL, "List of bookmarks", "Ctrl J", {RS_KEY_CONTROL | 'j'}, rs_desk_toggle_bookmarks},
    [RS_ACTION_HELP] = {NULL, "All keys", "?", {'?'}, toggle_help},
    [RS_ACTION_DISMISS] = {NULL, "Close, or select nothing", "Esc", {RS_KEY_ESCAPE}, dismiss},
    [RS_ACTION_QUIT] = {NULL, "Quit", "Ctrl Q", {RS_KEY_CONTROL | 'q', RS_KEY_CONTROL | 'w'}, quit},
};

void rs_action_run(rs_desk *desk, rs_action_name name)
{
    rs_actions[name].run(desk, rs_actions[name].amount);
}

rs_action_name rs_action_of(uint32_t key)
{
    for (rs_action_name name = 0; key && name < RS_ACTIONS; name++)
        for (size_t index = 0; index < RS_ACTION_KEYS; index++)
            if (rs_actions[name].keys[index] == key)
                return name;
    return RS_ACTIONS;
}

void rs_action_press(rs_desk *desk, uint32_t key)
{
    for (uint32_t index = 0; rs_scenes[index]; index++)
        if (key == '1' + index)
            rs_desk_show_scene(desk, rs_scenes[index]);
    if (rs_action_of(key) != RS_ACTIONS)
        rs_action_run(desk, rs_action_of(key));
}

void rs_action_button(rs_ui *ui, rs_desk *desk, rs_action_name name, rs_button button,
                      bool (*place)(rs_ui *, rs_box *, const rs_button *), rs_box *row)
{
    button.name = "action";
    button.number = name;
    button.key = rs_actions[name].key_name;
    if (!button.tip)
        button.tip = rs_actions[name].text;
    if (place(ui, row, &button))
        rs_action_run(desk, name);
}
