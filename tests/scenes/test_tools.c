/* The timeline's box zoom and ruler, down to nanoseconds. */
#include <criterion/criterion.h>

#include "tests/scenes/fixture.h"

static const rs_time DAY = 86400 * RS_SECOND;

static rs_input dragging(rs_point from, rs_point to)
{
    return (rs_input){
        RS_INPUT_DRAG,      to.x, to.y, .moved_x = to.x - from.x, .moved_y = to.y - from.y, .pressed_x = from.x,
        .pressed_y = from.y};
}

/* The key, if it was held, is let go before the button. */
static void drop(fixture *self, rs_input drag)
{
    fixture_input(self,
                  (rs_input){RS_INPUT_DROP, drag.x, drag.y, .pressed_x = drag.pressed_x, .pressed_y = drag.pressed_y});
}

static void drag_and_drop(fixture *self, rs_point from, rs_point to)
{
    fixture_input(self, dragging(from, to));
    drop(self, dragging(from, to));
}

Test(tools, a_box_zooms_in_time_and_ranks_once_it_is_dropped)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "32 20");
    rs_window whole = self.view.window;
    rs_input drag = dragging(fixture_spot(&self, 19, 1500 * RS_MICROSECOND), fixture_spot(&self, 8, RS_MILLISECOND));
    drag.alternate = true;
    fixture_input(&self, drag);
    cr_expect_not_null(fixture_text(&self, "zoom box", "12 ranks"));
    cr_expect(self.view.window.from == whole.from && self.view.window.to == whole.to);

    drop(&self, drag);
    rs_time pixel = (whole.to - whole.from) / 1000;
    cr_expect_lt(llabs(self.view.window.from - RS_MILLISECOND), pixel);
    cr_expect_lt(llabs(self.view.window.to - 1500 * RS_MICROSECOND), pixel);
    rs_positions shown = rs_view_positions(&self.view);
    cr_expect(shown.first == 8 && shown.count == 12);
    cr_expect_null(fixture_text(&self, "zoom box", "rank"));
    fixture_close(&self);
}

Test(tools, a_flat_box_keeps_the_ranks_and_an_upright_one_the_time)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "32 20");
    self.view.tool = RS_TOOL_BOX;
    fixture_build(&self);
    drag_and_drop(&self, fixture_spot(&self, 3, RS_MILLISECOND), fixture_spot(&self, 3, 2 * RS_MILLISECOND));
    rs_window window = self.view.window;
    cr_expect_lt(window.to - window.from, 1010 * RS_MICROSECOND);
    cr_expect_eq(rs_view_positions(&self.view).count, 32);

    rs_time middle = rs_window_edge(window, 1, 2);
    drag_and_drop(&self, fixture_spot(&self, 3, middle), fixture_spot(&self, 22, middle));
    cr_expect(self.view.window.from == window.from && self.view.window.to == window.to);
    cr_expect_eq(rs_view_positions(&self.view).count, 20);
    fixture_close(&self);
}

/* A day with two calls near its end, of 17 and 23 ns, 5 ns apart. */
static rs_time show_day(fixture *self, script *run)
{
    rs_time start = DAY - RS_SECOND + 1;
    *run = script_begin(1);
    script_event(run, 0, 0, (rs_event){.kind = RS_EVENT_OTHER});
    script_call(run, 0, "first", (rs_window){start, start + 17}, NULL, 0);
    script_call(run, 0, "second", (rs_window){start + 22, start + 45}, NULL, 0);
    script_event(run, 0, DAY, (rs_event){.kind = RS_EVENT_OTHER});
    fixture_show_script(self, run, (rs_window){0, DAY});
    return start;
}

Test(tools, boxes_lead_from_a_day_to_nanoseconds_which_can_be_read_and_panned)
{
    fixture self;
    script run;
    rs_time start = show_day(&self, &run);
    self.view.tool = RS_TOOL_BOX;
    fixture_build(&self);
    for (int boxes = 0; self.view.window.to - self.view.window.from > 150; boxes++) {
        cr_assert_lt(boxes, 12);
        rs_time reach = RS_MAX((self.view.window.to - self.view.window.from) / 100, 50);
        drag_and_drop(&self, fixture_spot(&self, 0, start - reach), fixture_spot(&self, 0, start + reach));
    }
    rs_point call = fixture_spot(&self, 0, start + 8);
    cr_expect_not_null(fixture_text(&self, "spans", "first"));
    cr_expect_str_eq(fixture_describe(&self, rs_stage_pick(self.stage, call.x, call.y)).title, "first");
    cr_expect_not_null(fixture_text(&self, "ruler", "399.0000000"));

    self.view.tool = RS_TOOL_HAND;
    fixture_build(&self);
    rs_time before = self.view.window.from;
    int pixels = (int)(call.x - fixture_spot(&self, 0, start - 2).x);
    for (int moved = 1; moved <= pixels; moved++)
        fixture_input(&self, (rs_input){RS_INPUT_DRAG, call.x - (float)moved, call.y, .moved_x = -1,
                                        .pressed_x = call.x, .pressed_y = call.y});
    cr_expect_leq(llabs(self.view.window.from - before - 10), 1);
    fixture_close(&self);
    script_release(&run);
}

Test(tools, the_ruler_snaps_to_calls_and_an_end_of_it_can_be_moved)
{
    fixture self;
    script run;
    rs_time start = show_day(&self, &run);
    rs_view_show_window(&self.view, (rs_window){start - 300, start + 300});
    self.view.tool = RS_TOOL_RULER;
    fixture_build(&self);
    drag_and_drop(&self, fixture_spot(&self, 0, start + 47), fixture_spot(&self, 0, start - 2));
    cr_expect(self.view.measured.from == start && self.view.measured.to == start + 45);
    cr_expect_not_null(fixture_text(&self, "measurement", "45 ns"));
    cr_expect_eq(self.view.window.from, start - 300);

    drag_and_drop(&self, fixture_spot(&self, 0, start + 44), fixture_spot(&self, 0, start + 200));
    cr_expect(self.view.measured.from == start && self.view.measured.to == start + 200);

    rs_view_reset(&self.view);
    self.view.measured = (rs_window){1, DAY - 1};
    fixture_build(&self);
    cr_expect_not_null(fixture_text(&self, "measurement", "399.999999998 s"));
    fixture_close(&self);
    script_release(&run);
}
