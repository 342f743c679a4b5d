#include <criterion/criterion.h>

#include "scenes/governor.h"

/* A frame's cost in milliseconds. */
typedef struct machine {
    double fixed;
    double a_detail;
    double smoothing; /* a factor */
} machine;

static double cost_of(machine made_on, rs_effort effort)
{
    return (made_on.fixed + made_on.a_detail * effort.detail) * (effort.rough ? 1 : made_on.smoothing);
}

/* Returns how often the detail changed. Frames jitter by a tenth, and every eleventh stalls. */
static unsigned move(rs_governor *governor, machine made_on, unsigned frames)
{
    unsigned changes = 0;
    for (unsigned frame = 0; frame < frames; frame++) {
        rs_effort effort = rs_governor_effort(governor, RS_PACE_MOVING);
        double cost = cost_of(made_on, effort) * (0.9 + 0.05 * (frame * 3 % 5)) + (frame % 11 == 0 ? 300 : 0);
        rs_governor_note(governor, RS_PACE_MOVING, (rs_time)(cost * RS_MILLISECOND));
        changes += rs_governor_effort(governor, RS_PACE_MOVING).detail != effort.detail;
    }
    return changes;
}

static rs_effort settle(rs_governor *governor, machine made_on)
{
    move(governor, made_on, 200);
    cr_expect_eq(move(governor, made_on, 2000), 0, "%g + %g ms", made_on.fixed, made_on.a_detail);
    return rs_governor_effort(governor, RS_PACE_MOVING);
}

Test(governor, software_that_keeps_up_stays_as_it_is)
{
    cr_expect_eq(move(&(rs_governor){0}, (machine){10, 12, 3}, 1000), 0);
}

Test(governor, a_slow_machine_goes_below_one_and_a_gpu_far_above)
{
    machine slow = {12, 40, 3};
    rs_effort least = settle(&(rs_governor){0}, slow);
    cr_expect(least.detail < 1 && least.rough && cost_of(slow, least) < 33);
    rs_effort most = settle(&(rs_governor){0}, (machine){1, 0.1, 1.2});
    cr_expect(most.detail >= 32 && most.moving && !most.rough);
}

Test(governor, every_machine_settles_in_time_if_it_can)
{
    for (int fixed = 1; fixed < 40; fixed += 3) {
        for (int power = -6; power < 8; power++) {
            machine made_on = {fixed, power < 0 ? 1.0 / (1 << -power) : 1 << power, 4};
            rs_governor governor = {0};
            move(&governor, made_on, 1000);
            rs_effort effort = settle(&governor, made_on);
            cr_expect(cost_of(made_on, effort) < 33 || effort.detail == 0.25F);
        }
    }
}

Test(governor, it_follows_a_change_of_load_both_ways)
{
    machine light = {1, 0.05, 1.5};
    machine heavy = {8, 30, 3};
    rs_governor governor = {0};
    float before = settle(&governor, light).detail;
    move(&governor, heavy, 24);
    cr_expect_lt(cost_of(heavy, rs_governor_effort(&governor, RS_PACE_MOVING)), 33);
    cr_expect_eq(settle(&governor, light).detail, before);
}

Test(governor, playback_is_fine_until_that_is_too_slow_and_again_after_a_rest)
{
    rs_governor governor = {0};
    for (int frame = 0; frame < 20; frame++)
        rs_governor_note(&governor, RS_PACE_PLAYING, (frame == 5 ? 200 : 9) * RS_MILLISECOND);
    cr_expect_not(rs_governor_effort(&governor, RS_PACE_PLAYING).moving);
    for (int frame = 0; frame < 20; frame++) {
        bool moving = rs_governor_effort(&governor, RS_PACE_PLAYING).moving;
        rs_governor_note(&governor, RS_PACE_PLAYING, (moving ? 20 : 120) * RS_MILLISECOND);
        cr_expect_eq(moving, frame >= 3);
    }
    rs_governor_note(&governor, RS_PACE_RESTING, RS_SECOND);
    rs_effort effort = rs_governor_effort(&governor, RS_PACE_PLAYING);
    cr_expect(!effort.moving && !effort.rough && effort.detail == 1);
}

Test(governor, a_headset_gets_the_detail_that_fits_its_period)
{
    machine made_on = {1, 1, 1};
    rs_effort at_30 = settle(&(rs_governor){.period = RS_SECOND / 30}, made_on);
    rs_effort at_120 = settle(&(rs_governor){.period = RS_SECOND / 120}, made_on);
    cr_expect_lt(cost_of(made_on, at_30), 1000.0 / 30);
    cr_expect_lt(cost_of(made_on, at_120), 1000.0 / 120);
    cr_expect_gt(at_30.detail, 3 * at_120.detail);
    cr_expect_eq(at_120.sharpness, 1);
}

Test(governor, only_a_headset_gives_up_pixels_and_only_after_all_detail)
{
    machine hopeless = {60, 1, 1};
    rs_effort effort = settle(&(rs_governor){.period = RS_SECOND / 90}, hopeless);
    cr_expect_eq(effort.detail, 0.25F);
    cr_expect_eq(effort.sharpness, 0.5F);
    cr_expect_eq(settle(&(rs_governor){0}, hopeless).sharpness, 1);
}
