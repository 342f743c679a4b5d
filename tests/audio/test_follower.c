#include <criterion/criterion.h>
#include <math.h>

#include "audio/block.h"
#include "audio/follower.h"
#include "base/map.h"

static const double BLOCK_NS = RS_BLOCK_SECONDS * 1e9;

static rs_transport playing(rs_time playhead, double speed)
{
    return (rs_transport){.playhead = playhead, .speed = speed, .playing = true, .window = {0, 100 * RS_SECOND}};
}

Test(follower, plays_every_moment_once_under_a_rough_clock)
{
    for (int direction = -1; direction <= 1; direction += 2) {
        rs_transport transport = playing(50 * RS_SECOND, direction * 0.5);
        rs_follower follower = {0};
        rs_passage last = rs_follower_advance(&follower, &transport, 0);
        for (int block = 1; block < 2000; block++) {
            rs_time jitter = (rs_time)(rs_hash_mix(1, block) % (30 * RS_MILLISECOND)) - 15 * RS_MILLISECOND;
            rs_passage passage = rs_follower_advance(&follower, &transport, llround(block * BLOCK_NS) + jitter);
            cr_assert(passage.sounding && passage.from == last.to);
            cr_assert_gt((passage.to - passage.from) * direction, 0);
            cr_assert_float_eq(passage.from, 50e9 + transport.speed * block * BLOCK_NS, 0.5 * 8e6);
            last = passage;
        }
    }
}

Test(follower, follows_a_card_whose_clock_drifts)
{
    rs_transport transport = playing(0, 1);
    rs_follower follower = {0};
    for (int block = 0; block < 10000; block++) {
        double heard = block * BLOCK_NS * 1.002;
        rs_passage passage = rs_follower_advance(&follower, &transport, llround(heard));
        cr_assert_float_eq(passage.from, heard, 1e6);
    }
}

Test(follower, leaps_with_the_playhead_and_skips_what_lies_between)
{
    rs_transport transport = playing(0, 1);
    rs_follower follower = {0};
    rs_follower_advance(&follower, &transport, 0);
    transport.playhead = 30 * RS_SECOND;
    rs_passage passage = rs_follower_advance(&follower, &transport, 0);
    cr_assert_eq(passage.from, 30e9);
    cr_assert_float_eq(passage.to - passage.from, BLOCK_NS, 1);
}

Test(follower, goes_round_a_loop_without_an_update)
{
    for (int direction = -1; direction <= 1; direction += 2) {
        rs_transport transport = playing(1500 * RS_MILLISECOND, direction);
        transport.window = (rs_window){RS_SECOND, 2 * RS_SECOND};
        transport.looping = true;
        rs_follower follower = {0};
        int passes = 0;
        for (int block = 0; block * RS_BLOCK_SECONDS < 5; block++) {
            rs_passage passage = rs_follower_advance(&follower, &transport, llround(block * BLOCK_NS));
            cr_assert(passage.sounding);
            passes += (passage.from < 1.001e9) != (passage.to < 1.001e9);
        }
        cr_assert_eq(passes, 5);
    }
}

Test(follower, is_silent_outside_the_window_and_when_muted)
{
    rs_transport transport = playing(0, 1);
    cr_assert_not(rs_follower_advance(&(rs_follower){0}, &transport, 101 * RS_SECOND).sounding);
    cr_assert_not(rs_follower_advance(&(rs_follower){0}, &transport, -RS_SECOND).sounding);
    transport.muted = true;
    cr_assert_not(rs_follower_advance(&(rs_follower){0}, &transport, RS_SECOND).sounding);
}

Test(follower, the_first_place_of_a_paused_playhead_is_no_move)
{
    rs_follower follower = {0};
    rs_follower_advance(&follower, &(rs_transport){0}, 0);
    rs_transport transport = playing(RS_SECOND, 1);
    transport.playing = false;
    cr_assert_not(rs_follower_advance(&follower, &transport, 0).sounding);
}

Test(follower, sounds_briefly_when_a_paused_playhead_moves)
{
    rs_transport transport = playing(RS_SECOND, 1);
    rs_follower follower = {0};
    rs_follower_advance(&follower, &transport, 0);
    transport.playing = false;
    transport.playhead += RS_MILLISECOND;
    cr_assert_not(rs_follower_advance(&follower, &transport, 0).sounding, "pausing is no move");
    cr_assert_not(rs_follower_advance(&follower, &transport, 0).sounding);

    transport.playhead = 5 * RS_SECOND;
    cr_assert_eq(rs_follower_advance(&follower, &transport, 0).from, 5e9);
    transport.playhead = 4 * RS_SECOND;
    int blocks = 0;
    while (blocks < 1000 && rs_follower_advance(&follower, &transport, 0).sounding)
        blocks++;
    cr_assert_float_eq(blocks * RS_BLOCK_SECONDS, 0.35, 0.02);
    cr_assert_float_eq(follower.position, 4e9, 1e6);
}
