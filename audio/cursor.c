#include "audio/cursor.h"

#include <math.h>

#include "audio/block.h"

/* The share of its distance to the playhead that the cursor makes up in a block. */
static const double PLAYING_PULL = 0.05;
static const double SCRUBBING_PULL = 0.15;

/* A playhead further off than this much playing has jumped. The pull is so gentle that the cursor never turns back. */
static const double JUMP_S = 0.1;

static const double SCRUB_SOUND_S = 0.35;
static const double SLOWEST_SPEED = 1e-9;

double rs_loop_wrap(rs_window window, double time)
{
    double length = (double)RS_MAX(window.to - window.from, 1);
    return time - length * floor((time - (double)window.from) / length);
}

static bool within(rs_window window, double time)
{
    return time >= (double)window.from && time <= (double)window.to;
}

static void play(rs_cursor *cursor, const rs_playback *playback, rs_time heard, rs_passage *passage)
{
    rs_window window = playback->window;
    double step = passage->speed * RS_BLOCK_SECONDS * (double)RS_SECOND;
    double playhead = (double)playback->playhead + passage->speed * (double)(heard - playback->clock);
    double lag = playhead - passage->from;
    if (playback->looping) {
        if (!within(window, passage->from))
            passage->from = (double)(step > 0 ? window.from : window.to);
        lag = remainder(playhead - passage->from, (double)RS_MAX(window.to - window.from, 1));
        playhead = rs_loop_wrap(window, playhead);
    }
    if (cursor->resting || fabs(lag / passage->speed) > JUMP_S * (double)RS_SECOND) {
        passage->from = playhead;
        lag = 0;
    }
    passage->to = passage->from + step + lag * PLAYING_PULL;
    passage->sounding = within(window, passage->from) || within(window, passage->to);
    cursor->scrub_left_s = 0;
}

static void scrub(rs_cursor *cursor, const rs_playback *playback, rs_passage *passage)
{
    double playhead = (double)playback->playhead;
    /* A first move is a leap, which does not play what lies between. */
    if (cursor->scrub_left_s <= 0)
        passage->from = playhead;
    if (cursor->resting && playback->playhead != cursor->rest)
        cursor->scrub_left_s = SCRUB_SOUND_S;
    passage->to = passage->from + (playhead - passage->from) * SCRUBBING_PULL;
    passage->sounding = cursor->scrub_left_s > 0 && within(playback->window, playhead);
    cursor->scrub_left_s = fmax(cursor->scrub_left_s - RS_BLOCK_SECONDS, 0);
}

rs_passage rs_cursor_advance(rs_cursor *cursor, const rs_playback *playback, rs_time heard)
{
    rs_passage passage = {
        .from = cursor->position,
        .speed = copysign(fmax(fabs(playback->speed), SLOWEST_SPEED), playback->speed),
        .window = playback->window,
        .looping = playback->looping,
    };
    if (playback->playing)
        play(cursor, playback, heard, &passage);
    else
        scrub(cursor, playback, &passage);
    passage.sounding = passage.sounding && !playback->muted;
    cursor->position = passage.to;
    cursor->resting = !playback->playing;
    cursor->rest = playback->playhead;
    return passage;
}
