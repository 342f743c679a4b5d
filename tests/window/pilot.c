#include <criterion/criterion.h>
#include <math.h>

#include "app/window/pilot.h"

enum { AHEAD = 1 << RS_HEADING_AHEAD, BACK = 1 << RS_HEADING_BACK, LEFT = 1 << RS_HEADING_LEFT };

/* Holds the keys for `time`, which is cut into so many frames, and goes on for as long without them. */
static rs_point hold(rs_controls controls, rs_time time, int frames)
{
    rs_pilot pilot = {0};
    rs_point sum = {0};
    for (int frame = 0; frame <= 2 * frames; frame++) {
        controls.clock = 60 * RS_SECOND + time * frame / frames;
        controls.steering = frame < frames ? controls.steering : 0;
        rs_point flown = rs_pilot_advance(&pilot, &controls);
        sum = (rs_point){sum.x + flown.x, sum.y + flown.y, sum.z + flown.z};
    }
    return sum;
}

Test(pilot, the_way_is_the_same_at_any_frame_rate)
{
    rs_point few = hold((rs_controls){.steering = AHEAD}, RS_SECOND, 4);
    rs_point many = hold((rs_controls){.steering = AHEAD}, RS_SECOND, 144);
    cr_expect_float_eq(few.z, 1, 0.05);
    cr_expect_float_eq(few.z, many.z, 1e-4);
    cr_expect(many.x == 0 && many.y == 0);
}

Test(pilot, only_shift_is_faster)
{
    float straight = hold((rs_controls){.steering = AHEAD}, RS_SECOND, 10).z;
    rs_point slanted = hold((rs_controls){.steering = AHEAD | LEFT}, RS_SECOND, 10);
    cr_expect_lt(slanted.x, 0);
    cr_expect_float_eq(hypotf(slanted.x, slanted.z), straight, 1e-4);
    cr_expect_gt(hold((rs_controls){.steering = AHEAD, .modified = true}, RS_SECOND, 10).z, 2 * straight);
    cr_expect_eq(hold((rs_controls){.steering = AHEAD | BACK}, RS_SECOND, 10).z, 0);
}

Test(pilot, a_tap_moves_and_a_stall_does_not_leap)
{
    cr_expect_gt(hold((rs_controls){.steering = AHEAD}, 0, 1).z, 0);
    cr_expect_lt(hold((rs_controls){.steering = AHEAD}, 20 * RS_SECOND, 1).z, 1);
}
