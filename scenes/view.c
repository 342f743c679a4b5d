#include "scenes/view.h"

#include <math.h>
#include <string.h>

#include "scenes/scene.h"

static const double OVERVIEW_SECONDS = 20;
static const rs_time SHORTEST_WINDOW = 10;
static const double READABLE_RANKS = 32;

void rs_view_fit(rs_view *view, rs_window bounds, uint32_t rank_count)
{
    bounds.to = RS_MAX(bounds.to, bounds.from + 1);
    view->window = view->bounds = bounds;
    view->count_shown = view->rank_count = rank_count;
    view->first_shown = 0;
    view->playback =
        (rs_playback){.playhead = bounds.from, .speed = rs_seconds(rs_window_length(bounds)) / OVERVIEW_SECONDS};
}

rs_view rs_view_of(const struct rs_scene *scene, rs_window bounds, uint32_t rank_count)
{
    rs_view view = {.scene = scene};
    rs_view_fit(&view, bounds, rank_count);
    return view;
}

void rs_view_reset(rs_view *view)
{
    view->window = view->bounds;
    view->first_shown = 0;
    view->count_shown = view->rank_count;
    view->camera.turn = remainderf(view->camera.turn, 2 * (float)M_PI);
    view->camera_goal = (rs_camera){0};
}

void rs_view_show_window(rs_view *view, rs_window window)
{
    rs_time length = RS_MIN(RS_MAX(rs_window_length(window), SHORTEST_WINDOW), rs_window_length(view->bounds));
    rs_time from = RS_CLAMP(window.from, view->bounds.from, view->bounds.to - length);
    view->window = (rs_window){from, from + length};
}

void rs_view_zoom_time(rs_view *view, double factor, double pivot)
{
    double length = (double)rs_window_length(view->window);
    double wanted = fmin(fmax(length / factor, (double)SHORTEST_WINDOW), (double)rs_window_length(view->bounds));
    wanted = factor < 1 ? ceil(wanted) : floor(wanted);
    rs_time from = view->window.from + llround((length - wanted) * pivot);
    rs_view_show_window(view, (rs_window){from, from + (rs_time)wanted});
}

void rs_view_pan_time(rs_view *view, double share)
{
    double most = (double)rs_window_length(view->bounds);
    double wanted = share * (double)rs_window_length(view->window);
    rs_time shift = llround(RS_CLAMP(wanted, -most, most));
    rs_view_show_window(view, (rs_window){view->window.from + shift, view->window.to + shift});
}

static void show_positions(rs_view *view, double first, double count)
{
    view->count_shown = fmin(fmax(count, 1), view->rank_count);
    view->first_shown = RS_CLAMP(first, 0, view->rank_count - view->count_shown);
}

void rs_view_show_positions(rs_view *view, rs_positions positions)
{
    show_positions(view, positions.first, positions.count);
}

void rs_view_zoom_ranks(rs_view *view, double factor, double pivot)
{
    double count = fmin(fmax(view->count_shown / factor, 1), view->rank_count);
    show_positions(view, view->first_shown + (view->count_shown - count) * pivot, count);
}

void rs_view_pan_ranks(rs_view *view, double share)
{
    show_positions(view, view->first_shown + share * view->count_shown, view->count_shown);
}

rs_positions rs_view_positions(const rs_view *view)
{
    uint32_t count = (uint32_t)lround(view->count_shown);
    uint32_t first = (uint32_t)lround(view->first_shown);
    return (rs_positions){RS_MIN(first, view->rank_count - count), count};
}

rs_window rs_view_own_time(const rs_view *view, rs_window window)
{
    rs_window span = view->pairing.span;
    if (!view->pairing.paired)
        return window;
    return (rs_window){RS_CLAMP(window.from, span.from, span.to), RS_CLAMP(window.to, span.from, span.to)};
}

void rs_view_frame(rs_view *view, rs_window window, uint32_t position)
{
    rs_time margin = RS_MAX(rs_window_length(window) / 2, SHORTEST_WINDOW / 2);
    rs_view_show_window(view, (rs_window){window.from - margin, window.to + margin});
    rs_positions shown = rs_view_positions(view);
    if (position >= view->rank_count || (position - shown.first < shown.count && shown.count <= READABLE_RANKS))
        return;
    double count = fmin(view->count_shown, READABLE_RANKS);
    show_positions(view, position + 0.5 - count / 2, count);
}

void rs_view_seek(rs_view *view, rs_time time)
{
    view->playback.playhead = RS_CLAMP(time, view->bounds.from, view->bounds.to);
}

void rs_view_play(rs_view *view, bool backward)
{
    rs_playback *playback = &view->playback;
    playback->playing = true;
    playback->backward = backward;
    if (playback->playhead == (backward ? view->bounds.from : view->bounds.to))
        playback->playhead = backward ? view->bounds.to : view->bounds.from;
    if (playback->playhead < view->window.from || playback->playhead > view->window.to)
        playback->playhead = backward ? view->window.to : view->window.from;
}

static void loop_playhead(rs_view *view, rs_time step)
{
    rs_window window = view->window;
    rs_time length = rs_window_length(window);
    rs_time offset = RS_CLAMP(view->playback.playhead, window.from, window.to) - window.from + step;
    view->playback.playhead = window.from + (offset % length + length) % length;
}

/* Turns the page when the playhead runs off it, but leaves a window that the user has moved elsewhere. */
static void follow_playhead(rs_view *view, rs_time step)
{
    rs_playback *playback = &view->playback;
    rs_window window = view->window;
    bool was_visible = playback->playhead >= window.from && playback->playhead <= window.to;
    rs_view_seek(view, playback->playhead + step);
    playback->playing = playback->playhead != (playback->backward ? view->bounds.from : view->bounds.to);
    if (!was_visible || (playback->playhead >= window.from && playback->playhead <= window.to))
        return;
    rs_time from = playback->playhead - (playback->backward ? rs_window_length(window) : 0);
    rs_view_show_window(view, (rs_window){from, from + rs_window_length(window)});
}

static void advance_playhead(rs_view *view, rs_time elapsed)
{
    rs_time step = (rs_time)fmin(ceil((double)elapsed * view->playback.speed), (double)rs_window_length(view->bounds));
    if (view->playback.backward)
        step = -step;
    if (view->playback.loop)
        loop_playhead(view, step);
    else
        follow_playhead(view, step);
}

bool rs_view_advance(rs_view *view, rs_time elapsed)
{
    if (view->playback.playing)
        advance_playhead(view, elapsed);
    rs_view_ease_camera(view, elapsed);
    return view->playback.playing || rs_view_camera_moving(view);
}

bool rs_view_shows_path(const rs_view *view)
{
    return view->shows_path || view->camera_goal.riding > 0;
}

static uint32_t expansion_index(const rs_expansion *expanded, uint32_t rank)
{
    uint32_t index = 0;
    while (index < expanded->count && expanded->ranks[index] != rank)
        index++;
    return index;
}

bool rs_view_expanded(const rs_view *view, uint32_t rank)
{
    return expansion_index(&view->expanded, rank) < view->expanded.count;
}

static void collapse(rs_expansion *expanded, uint32_t index)
{
    expanded->count--;
    memmove(&expanded->ranks[index], &expanded->ranks[index + 1], (expanded->count - index) * sizeof(uint32_t));
}

void rs_view_toggle_expanded(rs_view *view, uint32_t rank)
{
    rs_expansion *expanded = &view->expanded;
    expanded->chosen = true;
    if (rs_view_expanded(view, rank)) {
        collapse(expanded, expansion_index(expanded, rank));
        return;
    }
    if (expanded->count == RS_VIEW_EXPANDED_LIMIT)
        collapse(expanded, 0);
    expanded->ranks[expanded->count++] = rank;
}

const char *rs_overlay_name(rs_overlay overlay)
{
    static const char *const names[RS_OVERLAYS] = {"Messages", "Collectives"};
    return names[overlay];
}

void rs_view_toggle_state(rs_view *view, rs_state state)
{
    view->hidden ^= 1U << state;
}

static bool same_expansion(const rs_expansion *one, const rs_expansion *other)
{
    return one->chosen == other->chosen && one->count == other->count &&
           memcmp(one->ranks, other->ranks, one->count * sizeof(uint32_t)) == 0;
}

static bool same_pick(const rs_pick *one, const rs_pick *other)
{
    return one->kind == other->kind && one->rank == other->rank && one->location == other->location &&
           one->depth == other->depth && one->time == other->time && one->message.receiver == other->message.receiver &&
           one->message.tag == other->message.tag && one->bundle.receivers.first == other->bundle.receivers.first;
}

bool rs_view_differs(const rs_view *one, const rs_view *other)
{
    for (rs_channel channel = 0; channel < RS_CHANNEL_COUNT; channel++)
        if (!rs_binding_equal(one->bound[channel], other->bound[channel]))
            return true;
    return one->scene != other->scene || one->theme != other->theme || !rs_dyes_equal(&one->dyes, &other->dyes) ||
           one->hidden != other->hidden || one->hidden_overlays != other->hidden_overlays ||
           one->measured.from != other->measured.from || one->measured.to != other->measured.to ||
           strcmp(one->filter, other->filter) != 0 || strcmp(one->highlight, other->highlight) != 0 ||
           one->widened != other->widened || !rs_order_equal(&one->order, &other->order) ||
           !rs_board_equal(&one->board, &other->board) || one->pairing.shift != other->pairing.shift ||
           !same_pick(&one->pairing.selection, &other->pairing.selection) || one->split != other->split ||
           one->shows_path != other->shows_path || one->window.from != other->window.from ||
           one->window.to != other->window.to || one->first_shown != other->first_shown ||
           one->count_shown != other->count_shown || !same_expansion(&one->expanded, &other->expanded) ||
           !same_pick(&one->selection, &other->selection) ||
           !rs_arrangement_equal(&one->arrangement, &other->arrangement) ||
           rs_camera_gap(one->camera_goal, other->camera_goal) > 0;
}

rs_pick rs_pick_of_rank(const rs_source *source, uint32_t rank, rs_window window)
{
    return (rs_pick){.kind = RS_PICK_RANK,
                     .rank = rank,
                     .location = rs_source_rank(source, rank).first_location,
                     .time = rs_window_edge(window, 1, 2),
                     .window = window};
}
