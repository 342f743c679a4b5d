#include <criterion/criterion.h>
#include <math.h>

#include "scenes/scene.h"

static const rs_window BOUNDS = {1000, 1001000};

static rs_view whole(void)
{
    return rs_view_of(&rs_scene_timeline, BOUNDS, 64);
}

Test(view, zooming_keeps_the_pivot_in_place)
{
    rs_view view = whole();
    rs_view_zoom_time(&view, 4, 0.2);
    cr_assert_eq(view.window.from, 151000);
    cr_assert_eq(view.window.to, 401000);
    rs_view_zoom_ranks(&view, 4, 1);
    cr_assert_eq(rs_view_positions(&view).first, 48);
    cr_assert_eq(rs_view_positions(&view).count, 16);
}

Test(view, reaches_nanoseconds_in_a_day_and_comes_back)
{
    rs_window day = {0, 86400 * RS_SECOND};
    rs_view view = rs_view_of(&rs_scene_timeline, day, 1);
    for (int notch = 0; notch < 400; notch++)
        rs_view_zoom_time(&view, 1.1, 0.7);
    cr_assert_eq(view.window.to - view.window.from, 10);
    for (int notch = 0; notch < 400; notch++)
        rs_view_zoom_time(&view, 1 / 1.1, 0.1);
    cr_assert(view.window.from == day.from && view.window.to == day.to);
}

Test(view, cannot_leave_the_trace)
{
    rs_view view = whole();
    rs_view_zoom_time(&view, 10, 0.5);
    rs_view_zoom_ranks(&view, 1000, 0.5);
    rs_view_pan_time(&view, 1e30);
    rs_view_pan_ranks(&view, 1e30);
    cr_assert(view.window.from == 901000 && view.window.to == BOUNDS.to);
    cr_assert(rs_view_positions(&view).first == 63 && rs_view_positions(&view).count == 1);
    rs_view start = whole();
    cr_assert(rs_view_differs(&view, &start));
    rs_view_reset(&view);
    cr_assert_not(rs_view_differs(&view, &start));
}

Test(view, an_instant_still_has_a_window)
{
    rs_view view = rs_view_of(&rs_scene_timeline, (rs_window){0, 0}, 1);
    rs_view_zoom_time(&view, 2, 0.5);
    cr_assert(view.window.from == 0 && view.window.to == 1);
}

Test(view, plays_both_ways_and_stops_at_the_ends)
{
    rs_view view = whole();
    rs_view_play(&view, false);
    cr_assert(rs_view_advance(&view, 10 * RS_SECOND));
    cr_assert_leq(llabs(view.playback.playhead - 501000), 1);
    cr_assert_not(rs_view_advance(&view, 11 * RS_SECOND));
    cr_assert_eq(view.playback.playhead, BOUNDS.to);
    rs_view_play(&view, true);
    cr_assert(rs_view_advance(&view, 5 * RS_SECOND));
    cr_assert_leq(llabs(view.playback.playhead - 751000), 1);
}

Test(view, the_window_follows_the_playhead_unless_it_loops)
{
    rs_view view = whole();
    rs_view_zoom_time(&view, 10, 0);
    rs_view_play(&view, false);
    rs_view looping = view;
    looping.playback.loop = true;
    rs_view_advance(&view, 3 * RS_SECOND);
    rs_view_advance(&looping, 3 * RS_SECOND);
    cr_assert_eq(view.window.from, view.playback.playhead);
    cr_assert_eq(looping.window.from, BOUNDS.from);
    cr_assert_leq(llabs(looping.playback.playhead - 51000), 1);
}

Test(view, the_camera_eases_to_a_limited_goal)
{
    rs_view view = whole();
    rs_view_move_camera(&view, (rs_camera){.tilt = 9, .target = {5, 0, 0}}, true);
    cr_assert(view.scene->first_tilt + view.camera_goal.tilt < M_PI / 2 && view.camera_goal.target.x == 1);
    cr_assert(rs_view_advance(&view, 16 * RS_MILLISECOND));
    cr_assert(view.camera.target.x > 0 && view.camera.target.x < 0.5F);
    cr_assert_not(rs_view_advance(&view, RS_SECOND));
    cr_assert_eq(view.camera.target.x, 1);
}

Test(view, the_oldest_expanded_rank_gives_way)
{
    rs_view view = whole();
    for (uint32_t rank = 0; rank <= RS_VIEW_EXPANDED_LIMIT; rank++)
        rs_view_toggle_expanded(&view, rank);
    rs_view_toggle_expanded(&view, 5);
    cr_assert(!rs_view_expanded(&view, 0) && !rs_view_expanded(&view, 5));
    cr_assert(rs_view_expanded(&view, 1) && rs_view_expanded(&view, RS_VIEW_EXPANDED_LIMIT));
}

Test(view, no_more_ranks_are_shown_than_there_are)
{
    rs_view view = {.rank_count = 9};
    rs_view_show_positions(&view, (rs_positions){2, 16});
    rs_positions shown = rs_view_positions(&view);
    cr_expect(shown.first == 0 && shown.count == 9);
}
