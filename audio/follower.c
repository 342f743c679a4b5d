#include "audio/follower.h"

#include <math.h>

#include "audio/block.h"

/* The share of its distance to the playhead that the follower makes up in a block. */
static const double PLAYING_PULL = 0.05;
static const double SCRUBBING_PULL = 0.15;

/* A playhead further off than this much playing has jumped. The pull is so gentle that the follower never turns back.
 */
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

static void play(rs_follower *follower, const rs_transport *transport, rs_time heard, rs_passage *passage)
{
    rs_window window = transport->window;
    double step = passage->speed * RS_BLOCK_SECONDS * (double)RS_SECOND;
    double playhead = (double)transport->playhead + passage->speed * (double)(heard - transport->clock);
    double lag = playhead - passage->from;
    if (transport->looping) {
        if (!within(window, passage->from))
            passage->from = (double)(step > 0 ? window.from : window.to);
        lag = remainder(playhead - passage->from, (double)RS_MAX(window.to - window.from, 1));
        playhead = rs_loop_wrap(window, playhead);
    }
    if (follower->resting || fabs(lag / passage->speed) > JUMP_S * (double)RS_SECOND) {
        passage->from = playhead;
        lag = 0;
    }
    passage->to = passage->from + step + lag * PLAYING_PULL;
    passage->sounding = within(window, passage->from) || within(window, passage->to);
    follower->scrub_left_s = 0;
}

static void scrub(rs_follower *follower, const rs_transport *transport, rs_passage *passage)
{
    double playhead = (double)transport->playhead;
    /* A first move is a leap, which does not play what lies between. */
    if (follower->scrub_left_s <= 0)
        passage->from = playhead;
    if (follower->resting && transport->playhead != follower->rest)
        follower->scrub_left_s = SCRUB_SOUND_S;
    passage->to = passage->from + (playhead - passage->from) * SCRUBBING_PULL;
    passage->sounding = follower->scrub_left_s > 0 && within(transport->window, playhead);
    follower->scrub_left_s = fmax(follower->scrub_left_s - RS_BLOCK_SECONDS, 0);
}

rs_passage rs_follower_advance(rs_follower *follower, const rs_transport *transport, rs_time heard)
{
    rs_passage passage = {
        .from = follower->position,
        .speed = copysign(fmax(fabs(transport->speed), SLOWEST_SPEED), transport->speed),
        .window = transport->window,
        .looping = transport->looping,
    };
    if (transport->playing)
        play(follower, transport, heard, &passage);
    else
        scrub(follower, transport, &passage);
    passage.sounding = passage.sounding && !transport->muted;
    double aim = transport->playing ? passage.to : (double)transport->playhead;
    passage.at_end = aim >= (double)transport->window.to && !transport->muted;
    follower->position = passage.to;
    /* An empty window stands in until there is a playhead, whose first place is no move. */
    follower->resting = !transport->playing && transport->window.from < transport->window.to;
    follower->rest = transport->playhead;
    return passage;
}
