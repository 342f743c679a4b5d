#include "app/window/pilot.h"

#include <math.h>

#include "base/memory.h"

static const float HURRY = 3;
static const rs_time TAP = 30 * RS_MILLISECOND;             /* a press and its release may arrive together */
static const rs_time LONGEST_STRIDE = 400 * RS_MILLISECOND; /* a stalled frame must not end in a leap */

static float axis(unsigned steering, rs_heading onward, rs_heading back)
{
    return (float)(steering >> onward & 1) - (float)(steering >> back & 1);
}

static rs_point fly(rs_point from, unsigned steering, bool hurried, rs_time time)
{
    rs_point way = {axis(steering, RS_HEADING_RIGHT, RS_HEADING_LEFT), axis(steering, RS_HEADING_UP, RS_HEADING_DOWN),
                    axis(steering, RS_HEADING_AHEAD, RS_HEADING_BACK)};
    float length = fmaxf(sqrtf(way.x * way.x + way.y * way.y + way.z * way.z), 1);
    float seconds = (float)rs_seconds(time) * (hurried ? HURRY : 1) / length;
    return (rs_point){from.x + way.x * seconds, from.y + way.y * seconds, from.z + way.z * seconds};
}

rs_point rs_pilot_advance(rs_pilot *pilot, const rs_controls *controls)
{
    rs_time held = RS_CLAMP(controls->clock - pilot->clock, 0, LONGEST_STRIDE);
    rs_point flown = fly((rs_point){0}, pilot->steering, pilot->hurried, held);
    flown = fly(flown, controls->steering & ~pilot->steering, controls->modified, TAP);
    *pilot = (rs_pilot){controls->steering, controls->modified, RS_MAX(pilot->clock, controls->clock)};
    return flown;
}
