#include "app/panels/live.h"

static const rs_time FIRST_SPAN = 10 * RS_SECOND;
static const rs_time WHOLE_RUN = INT64_MAX;

/* What the playhead has in hand when more arrives: the sound looks 0.6 s ahead, and arrivals are uneven. */
static const rs_time RESERVE = 2 * RS_SECOND;
static const rs_time LARGEST_RESERVE = 5 * RS_SECOND;

static const struct {
    const char *word;
    const char *sentence;
} phases[RS_LIVE_PHASES] = {
    [RS_LIVE_GROWING] = {"growing", "The run goes on."},
    [RS_LIVE_STALLED] = {"stalled", "No event for some seconds: this is where the ranks stand."},
    [RS_LIVE_ENDED] = {"ended", "The run has ended. This is its final recording."},
    [RS_LIVE_KILLED] = {"killed", "The recorder was killed. This is all that it recorded."},
    [RS_LIVE_DELETED] = {"deleted", "The recording was deleted or moved. This is how it last was."},
};

const char *rs_live_word(const rs_live *live)
{
    return live->phase == RS_LIVE_GROWING && live->at_edge ? "live" : phases[live->phase].word;
}

const char *rs_live_sentence(rs_live_phase phase)
{
    return phases[phase].sentence;
}

static void remember(rs_live *live, const rs_view *view)
{
    live->window = view->window;
    live->playback = view->playback;
}

static void show_edge(const rs_live *live, rs_view *view)
{
    rs_time end = view->bounds.to;
    /* Where much arrives at a time, the playhead is far behind. */
    rs_time span = live->span ? live->span : RS_MAX(FIRST_SPAN, end - view->playback.playhead);
    rs_view_show_window(view, (rs_window){end - RS_MIN(span, rs_window_length(view->bounds)), end});
}

static void join(rs_live *live, rs_view *view, rs_time clock)
{
    live->at_edge = true;
    live->starved = rs_window_length(view->bounds) < RESERVE;
    view->playback = (rs_playback){.speed = 1, .playing = true};
    rs_view_seek(view, view->bounds.to - RESERVE);
    show_edge(live, view);
    live->rests_until = clock;
}

rs_live rs_live_begin(rs_live_phase phase, rs_view *view, rs_time clock)
{
    rs_live live = {phase};
    if (phase == RS_LIVE_GROWING || phase == RS_LIVE_STALLED)
        join(&live, view, clock);
    remember(&live, view);
    return live;
}

void rs_live_heed(rs_live *live, rs_view *view, rs_time clock)
{
    rs_playback *now = &view->playback;
    const rs_playback *before = &live->playback;
    if (rs_window_length(view->window) != rs_window_length(live->window))
        live->span = rs_window_length(view->window) == rs_window_length(view->bounds) ? WHOLE_RUN
                                                                                      : rs_window_length(view->window);
    bool moved = view->window.to < view->bounds.to;
    bool plays_otherwise = now->loop || now->backward || now->speed != before->speed;
    if (live->at_edge &&
        (moved || plays_otherwise || now->playhead != before->playhead || now->playing != before->playing)) {
        live->at_edge = live->resting = false;
        /* Playing on would turn the page. */
        now->playing = now->playing && (plays_otherwise || !moved);
    }
    if (live->invited && live->at_edge)
        live->span = 0;
    if (live->invited && live->phase != RS_LIVE_OFF)
        join(live, view, clock);
    live->invited = false;
    remember(live, view);
}

void rs_live_keep_up(rs_live *live, rs_view *view, rs_time clock)
{
    rs_playback *playback = &view->playback;
    bool follows = live->at_edge && live->phase == RS_LIVE_GROWING;
    live->resting = follows && (live->starved || clock < live->rests_until);
    if (live->resting)
        playback->playhead = live->playback.playhead;
    else
        live->starved = playback->playhead == view->bounds.to;
    playback->playing = playback->playing || follows;
    remember(live, view);
}

static void carry_playhead(rs_live *live, rs_view *view, rs_time old_edge, rs_time clock)
{
    rs_playback *playback = &view->playback;
    if (old_edge - playback->playhead > RS_MAX(LARGEST_RESERVE, (view->bounds.to - old_edge) / 2))
        rs_view_seek(view, old_edge - RESERVE);
    if (live->starved)
        live->rests_until = clock + RESERVE;
    live->starved = false;
    playback->playing = true;
}

void rs_live_extend(rs_live *live, rs_view *view, rs_live_phase phase, rs_window bounds, bool hangs, rs_time clock)
{
    rs_time old_edge = view->bounds.to;
    bool stops = live->phase == RS_LIVE_GROWING && phase != RS_LIVE_GROWING;
    live->phase = phase;
    view->bounds = bounds;
    rs_view_show_window(view, view->window);
    rs_view_seek(view, view->playback.playhead);
    if (live->at_edge) {
        if (stops || phase == RS_LIVE_GROWING)
            carry_playhead(live, view, old_edge, clock);
        /* A hang is heard only by playing into it. */
        if (stops && hangs)
            rs_view_seek(view, RS_MIN(view->playback.playhead, bounds.to - RESERVE));
        show_edge(live, view);
    }
    remember(live, view);
}
