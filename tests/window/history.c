#include <criterion/criterion.h>

#include "app/panels/history.h"
#include "scenes/scene.h"

static rs_view first_view(void)
{
    return rs_view_of(&rs_scene_timeline, (rs_window){0, RS_SECOND}, 8);
}

static void show_from(rs_history *history, rs_view *view, rs_time from, uint64_t gesture)
{
    rs_view before = *view;
    rs_view_show_window(view, (rs_window){from, RS_SECOND});
    rs_history_note(history, &before, view, gesture);
}

Test(history, a_gesture_is_one_step_and_redo_returns_to_its_end)
{
    rs_history history = {0};
    rs_view view = first_view();
    show_from(&history, &view, 10, 1);
    show_from(&history, &view, 20, 2);
    show_from(&history, &view, 30, 2);
    rs_history_undo(&history, &view);
    cr_expect_eq(view.window.from, 10);
    rs_history_undo(&history, &view);
    cr_expect_eq(view.window.from, 0);
    cr_expect_not(rs_history_can_undo(&history));
    rs_history_redo(&history, &view);
    rs_history_redo(&history, &view);
    cr_expect_eq(view.window.from, 30);
    cr_expect_not(rs_history_can_redo(&history));
    rs_history_release(&history);
}

Test(history, a_change_after_undo_ends_redo)
{
    rs_history history = {0};
    rs_view view = first_view();
    show_from(&history, &view, 10, 1);
    rs_history_undo(&history, &view);
    show_from(&history, &view, 20, 1);
    cr_expect_not(rs_history_can_redo(&history));
    cr_expect(rs_history_can_undo(&history));
    rs_history_release(&history);
}

Test(history, playback_makes_no_step_and_is_not_undone)
{
    rs_history history = {0};
    rs_view view = first_view();
    show_from(&history, &view, 10, 1);
    rs_view before = view;
    rs_view_seek(&view, 500);
    rs_view_play(&view, false);
    rs_history_note(&history, &before, &view, 2);
    rs_history_undo(&history, &view);
    cr_expect_eq(view.window.from, 0);
    cr_expect(view.playback.playing);
    cr_expect_eq(view.playback.playhead, 500);
    rs_history_release(&history);
}

Test(history, the_oldest_steps_give_way)
{
    rs_history history = {0};
    rs_view view = first_view();
    for (rs_time step = 1; step <= RS_HISTORY_LIMIT + 5; step++)
        show_from(&history, &view, step, 0);
    while (rs_history_can_undo(&history))
        rs_history_undo(&history, &view);
    cr_expect_eq(view.window.from, 5);
    rs_history_release(&history);
}
