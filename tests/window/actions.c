#include <criterion/criterion.h>

#include "app/panels/actions.h"

static rs_desk bare_desk(void)
{
    return (rs_desk){.view = rs_view_of(&rs_scene_timeline, (rs_window){0, RS_SECOND}, 8)};
}

Test(actions, each_has_words_for_the_help_and_keys_of_its_own)
{
    for (rs_action_name name = 0; name < RS_ACTIONS; name++) {
        const rs_action *action = &rs_actions[name];
        cr_assert(action->text && action->key_name && action->run && action->keys[0]);
        for (size_t index = 0; index < RS_ACTION_KEYS && action->keys[index]; index++)
            cr_expect_eq(rs_action_of(action->keys[index]), name, "a key of '%s' is taken", action->text);
    }
}

Test(actions, end_leads_to_the_edge_of_a_growing_run)
{
    rs_desk desk = bare_desk();
    desk.live = (rs_live){.phase = RS_LIVE_GROWING};
    rs_action_press(&desk, RS_KEY_END);
    rs_live_heed(&desk.live, &desk.view, 0);
    cr_expect(desk.live.at_edge);
}

Test(actions, speed_moves_over_round_numbers)
{
    static const double faster[] = {0.05, 0.1, 0.2, 0.5, 1, 2};
    rs_desk desk = bare_desk();
    desk.view.playback.speed = 0.037;
    for (size_t step = 0; step < RS_COUNT(faster); step++) {
        rs_action_press(&desk, ']');
        cr_expect_float_eq(desk.view.playback.speed, faster[step], 1e-12);
    }
    for (size_t step = RS_COUNT(faster) - 1; step-- > 0;) {
        rs_action_press(&desk, '[');
        cr_expect_float_eq(desk.view.playback.speed, faster[step], 1e-12);
    }
}

Test(actions, space_pauses_either_direction_and_resumes_forward)
{
    rs_desk desk = bare_desk();
    rs_action_press(&desk, 'b');
    cr_expect(desk.view.playback.playing && desk.view.playback.backward);
    rs_action_press(&desk, ' ');
    cr_expect_not(desk.view.playback.playing);
    rs_action_press(&desk, ' ');
    cr_expect(desk.view.playback.playing && !desk.view.playback.backward);
}

Test(actions, a_jump_takes_the_window_along_unless_it_is_looped)
{
    rs_desk desk = bare_desk();
    rs_action_press(&desk, '+');
    rs_action_press(&desk, 'l');
    rs_action_press(&desk, '>');
    cr_expect_eq(desk.view.playback.playhead, RS_SECOND * 3 / 4);
    rs_action_press(&desk, 'l');
    rs_action_press(&desk, '>');
    cr_expect_eq(desk.view.playback.playhead, RS_SECOND);
    cr_expect_eq(desk.view.window.from, RS_SECOND / 2);
}

Test(actions, riding_plays_and_shows_the_path_until_that_is_switched_off)
{
    rs_desk desk = bare_desk();
    rs_action_press(&desk, 'r');
    cr_expect(desk.notice && !desk.view.playback.playing);
    rs_action_press(&desk, '2');
    rs_action_press(&desk, 'r');
    cr_expect(desk.view.playback.playing && rs_view_shows_path(&desk.view));
    rs_action_press(&desk, 'k');
    cr_expect(rs_view_camera_mode(&desk.view) == RS_CAMERA_ORBIT && !rs_view_shows_path(&desk.view));
}

Test(actions, the_camera_eases_and_outlasts_a_look_at_the_timeline)
{
    rs_desk desk = bare_desk();
    rs_action_press(&desk, '2');
    rs_view first = desk.view;
    rs_action_press(&desk, '7');
    cr_expect(rs_view_camera_moving(&desk.view));
    rs_view from_top = desk.view;
    rs_action_press(&desk, '1');
    rs_action_press(&desk, '2');
    cr_expect(rs_view_differs(&desk.view, &first) && !rs_view_differs(&desk.view, &from_top));
    rs_action_press(&desk, RS_KEY_HOME);
    cr_expect_not(rs_view_differs(&desk.view, &first));
}

Test(actions, home_takes_back_the_zoom_of_charts_and_keeps_their_choices)
{
    rs_desk desk = bare_desk();
    const rs_scene *matrix = rs_scene_find("matrix", &(rs_error){0});
    cr_assert(rs_board_set(&desk.view.board, matrix, "senders", "2-3") &&
              rs_board_set(&desk.view.board, matrix, "measure", "bytes"));
    rs_action_press(&desk, RS_KEY_HOME);
    cr_expect_str_eq(rs_board_options(&desk.view.board, matrix), "measure=bytes\n");
}
