#include "scenes/governor.h"

#include <math.h>

#include "base/memory.h"

enum { RUNGS_A_DOUBLING = 2, LOWEST_RUNG = -4, SMOOTH_RUNG = 3, HIGHEST_RUNG = 12, LATE_PLAYING_FRAMES = 3 };

/* Both leave time to present a frame: 30 a second are needed, and more detail than 1 must keep 60. */
static const rs_time NEEDED_FRAME = 29 * RS_MILLISECOND;
static const rs_time FLUENT_FRAME = 14 * RS_MILLISECOND;

static const rs_time LONGEST_TRIAL = 250 * RS_MILLISECOND; /* frames that slow are judged by fewer */
static const double SPARE_SHARE = 0.6;                     /* of the next rung's limit, under which it is tried */
static const double RETRY_SHARE = 0.6;

/* A headset's compositor needs the rest of a period. Below the least detail, its pictures get fewer pixels. */
static const double SHARE_OF_PERIOD = 0.75;
enum { BLURRED_RUNGS = 2 };

static rs_time limit_of(const rs_governor *governor, int rung)
{
    if (governor->period > 0)
        return RS_MAX((rs_time)(SHARE_OF_PERIOD * (double)governor->period), 1);
    return rung > 0 ? FLUENT_FRAME : NEEDED_FRAME;
}

static bool is_moving(const rs_governor *governor, rs_pace pace)
{
    return pace == RS_PACE_MOVING || (pace == RS_PACE_PLAYING && governor->late_playing == LATE_PLAYING_FRAMES);
}

rs_effort rs_governor_effort(const rs_governor *governor, rs_pace pace)
{
    bool moving = is_moving(governor, pace);
    return (rs_effort){.moving = moving,
                       .detail = exp2f((float)RS_MAX(governor->rung, LOWEST_RUNG) / RUNGS_A_DOUBLING),
                       .rough = moving && governor->rung < SMOOTH_RUNG,
                       .sharpness = exp2f((float)RS_MIN(governor->rung - LOWEST_RUNG, 0) / RUNGS_A_DOUBLING)};
}

static void descend(rs_governor *governor, rs_time typical)
{
    double excess = (double)typical / (double)limit_of(governor, governor->rung);
    int rungs = governor->climbed_at ? 1 : (int)ceil(log2(excess) * RUNGS_A_DOUBLING);
    int lowest = governor->period > 0 && governor->rung <= LOWEST_RUNG ? LOWEST_RUNG - BLURRED_RUNGS : LOWEST_RUNG;
    governor->rung = RS_MAX(governor->rung - rungs, governor->rung > 0 ? 0 : lowest);
    governor->retry_below = (rs_time)((double)governor->climbed_at * RETRY_SHARE);
    governor->climbed_at = 0;
}

static void judge(rs_governor *governor, rs_time typical)
{
    bool has_spare = (double)typical < SPARE_SHARE * (double)limit_of(governor, governor->rung + 1);
    bool worth_trying = !governor->retry_below || typical < governor->retry_below;
    if (typical > limit_of(governor, governor->rung)) {
        descend(governor, typical);
    } else if (has_spare && worth_trying && governor->rung < HIGHEST_RUNG) {
        governor->rung++;
        governor->climbed_at = typical;
        governor->retry_below = 0;
    }
}

/* The median decides, so that one frame that uploads a mesh or is held up by another program changes nothing. */
static void note_moving(rs_governor *governor, rs_time work)
{
    size_t place = governor->time_count++;
    for (; place > 0 && governor->times[place - 1] > work; place--)
        governor->times[place] = governor->times[place - 1];
    governor->times[place] = work;
    governor->spent += work;
    size_t count = governor->time_count;
    if (count < RS_GOVERNOR_FRAMES && (count == 1 || governor->spent < LONGEST_TRIAL))
        return;
    judge(governor, governor->times[(count - 1) / 2]);
    governor->time_count = 0;
    governor->spent = 0;
}

void rs_governor_note(rs_governor *governor, rs_pace pace, rs_time work)
{
    if (is_moving(governor, pace))
        note_moving(governor, work);
    else
        governor->late_playing = pace == RS_PACE_PLAYING && work > NEEDED_FRAME ? governor->late_playing + 1 : 0;
}
