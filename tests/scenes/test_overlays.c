/* What the timeline draws over its bars: collectives, gaps, routes and rims. */
#include <criterion/criterion.h>
#include <math.h>

#include "tests/scenes/fixture.h"
#include "tests/support/script.h"

static const rs_time MS = RS_MILLISECOND;

/* Rank r enters a barrier at 2 + r ms, and all leave it at 8 ms. Every `stride`th is a member. */
static void show_barrier(fixture *self, script *run, uint32_t stride)
{
    *run = script_begin(6);
    for (uint32_t rank = 0; rank < 6; rank++) {
        script_enter(run, rank, 0, "main");
        if (rank % stride == 0)
            CALL(run, rank, "MPI_Barrier", (2 + rank) * MS, 8 * MS,
                 joining(RS_COLLECTIVE_BARRIER, rank / stride, 6 / stride, RS_NONE, RS_BLOCKING));
        script_leave(run, rank, 10 * MS, "main");
    }
    fixture_show_script(self, run, (rs_window){0, 10 * MS});
}

Test(overlays, a_collective_joins_its_members_when_the_last_enters_and_can_be_picked)
{
    fixture self;
    script run;
    show_barrier(&self, &run, 2);
    cr_assert_not_null(fixture_text(&self, "message count", "1 collective"));
    const rs_node *knots = fixture_node(&self, "collectives", RS_NODE_LINES);
    cr_assert_eq(knots->lines.count, 3);
    for (uint32_t member = 0; member < 3; member++) {
        rs_point member_at = fixture_spot(&self, 2 * member, 6 * MS);
        rs_point knot = knots->lines.items[member].from;
        cr_expect(fabsf(knot.x - member_at.x) < 1 && rs_stage_pick(self.stage, knot.x + 8, knot.y).rank == 2 * member);
    }

    rs_point between = fixture_spot(&self, 3, 6 * MS);
    fixture_input(&self, (rs_input){RS_INPUT_CLICK, between.x + 2, between.y});
    rs_collective picked = self.view.selection.collective;
    cr_assert_eq(self.view.selection.kind, RS_PICK_COLLECTIVE);
    cr_expect(picked.members == 3 && picked.first_entered == 2 * MS && picked.last_entered == 6 * MS);
    cr_expect_not_null(fixture_node(&self, "selection", RS_NODE_TRIANGLES));
    cr_expect_eq(rs_stage_pick(self.stage, between.x + 8, between.y).kind, RS_PICK_CALL);
    fixture_close(&self);
    script_release(&run);
}

Test(overlays, dense_collectives_are_said_to_be_left_out)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "4 200");
    cr_expect_null(fixture_node(&self, "collectives", RS_NODE_TRIANGLES));
    cr_expect_not_null(fixture_text(&self, "message count", "collectives too dense"));
    rs_view_zoom_time(&self.view, 20, 0.5);
    fixture_build(&self);
    cr_expect_not_null(fixture_node(&self, "collectives", RS_NODE_TRIANGLES));
    fixture_close(&self);
}

static rs_color lane_color(const fixture *self, uint32_t depth, rs_time time)
{
    rs_image lanes = fixture_node(self, "lanes", RS_NODE_IMAGE)->image;
    size_t column = (size_t)(time * lanes.width / self->view.window.to);
    return lanes.pixels[(size_t)(1 + depth) * lanes.width + column];
}

Test(overlays, a_call_in_a_depth_lane_is_red_while_it_waits_and_amber_after)
{
    fixture self;
    script run;
    show_barrier(&self, &run, 1);
    rs_view_toggle_expanded(&self.view, 0);
    fixture_build(&self);
    const rs_color *states = rs_palette_of(self.view.theme)->states;
    rs_color early = lane_color(&self, 1, 5 * MS);
    rs_color late = lane_color(&self, 1, 15 * MS / 2);
    cr_expect_leq(abs(early.green - states[RS_STATE_WAITING].green), 1, "%d %d %d", early.red, early.green, early.blue);
    cr_expect_leq(abs(late.green - states[RS_STATE_MPI].green), 1);
    fixture_close(&self);
    script_release(&run);
}

static void add_gap(script *run, uint32_t rank, rs_window gap)
{
    script_event(run, rank, gap.from, (rs_event){.kind = RS_EVENT_OFF});
    script_event(run, rank, gap.to, (rs_event){.kind = RS_EVENT_ON});
}

Test(overlays, a_long_gap_is_hatched_and_one_of_a_nanosecond_stays_in_sight)
{
    script run = script_begin(2);
    for (uint32_t rank = 0; rank < 2; rank++) {
        script_event(&run, rank, 0, (rs_event){.kind = RS_EVENT_OTHER});
        add_gap(&run, rank, rank == 0 ? (rs_window){2 * MS, 4 * MS} : (rs_window){7 * MS, 7 * MS + 1});
        script_event(&run, rank, 10 * MS, (rs_event){.kind = RS_EVENT_OTHER});
    }
    fixture self;
    fixture_show_script(&self, &run, (rs_window){0, 10 * MS});
    const rs_node *strokes = fixture_node(&self, "recording gaps", RS_NODE_LINES);
    cr_assert_gt(strokes->lines.count, 10);
    for (const rs_line *line = strokes->lines.items; line < strokes->lines.items + strokes->lines.count; line++)
        cr_assert(line->from.x > fixture_spot(&self, 0, 2 * MS).x - 2 &&
                  line->to.x < fixture_spot(&self, 0, 4 * MS).x + 2);
    const rs_node *edges = fixture_node(&self, "recording gaps", RS_NODE_TRIANGLES);
    cr_expect_lt(fabsf(edges->vertices.items[edges->vertices.count - 1].at.x - fixture_spot(&self, 1, 7 * MS).x), 4);

    rs_view_toggle_state(&self.view, RS_STATE_UNRECORDED);
    fixture_build(&self);
    cr_expect_null(fixture_node(&self, "recording gaps", RS_NODE_TRIANGLES));
    fixture_close(&self);
    script_release(&run);
}

Test(overlays, the_gaps_found_are_the_columns_that_hold_any)
{
    enum { COLUMNS = 300, COLUMN_NS = 100, LENGTH_NS = COLUMNS * COLUMN_NS };
    script run = script_begin(1);
    script_event(&run, 0, 0, (rs_event){.kind = RS_EVENT_OTHER});
    bool off[COLUMNS] = {0};
    unsigned seed = 7;
    for (rs_window gap = {40, 41}; gap.to < LENGTH_NS; gap.to = gap.from + 1 + rand_r(&seed) % 500) {
        add_gap(&run, 0, gap);
        for (rs_time time = gap.from; time < gap.to; time++)
            off[time / COLUMN_NS] = true;
        gap.from = gap.to + 1 + rand_r(&seed) % 1500;
    }
    script_event(&run, 0, LENGTH_NS, (rs_event){.kind = RS_EVENT_OTHER});
    script_open(&run, NULL);
    rs_answer *answer = script_ask(&run, (rs_query){RS_QUERY_GAPS, {0, LENGTH_NS}, .columns = COLUMNS});
    bool found[COLUMNS] = {0};
    for (const rs_span *gap = answer->spans.items; gap < answer->spans.items + answer->spans.count; gap++)
        for (rs_time time = gap->start; time < gap->end; time += COLUMN_NS)
            found[time / COLUMN_NS] = true;
    cr_expect_arr_eq(found, off, sizeof off);
    rs_answer_destroy(&answer);
    script_release(&run);
}

Test(overlays, the_critical_path_runs_along_the_slow_rank)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "16 10 slow=5:50");
    cr_assert_null(fixture_node(&self, "critical path", RS_NODE_LINES));
    self.view.shows_path = true;
    fixture_build(&self);
    const rs_node *path = fixture_node(&self, "critical path", RS_NODE_LINES);
    float above = fixture_spot(&self, 4, 0).y;
    float below = fixture_spot(&self, 6, 0).y;
    float all = 0;
    float on_slow_rank = 0;
    for (const rs_line *line = path->lines.items; line < path->lines.items + path->lines.count; line++) {
        cr_assert_leq(line->from.x, line->to.x);
        all += line->to.x - line->from.x;
        if (line->from.y > (3 * above + below) / 4 && line->from.y < (above + 3 * below) / 4)
            on_slow_rank += line->to.x - line->from.x;
    }
    cr_expect_gt(on_slow_rank, 0.85 * all);
    fixture_close(&self);
}

Test(overlays, a_light_arrow_has_a_dark_rim_and_a_dark_one_a_light_rim)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "4 2");
    for (rs_theme theme = RS_THEME_DARK; theme <= RS_THEME_LIGHT; theme++) {
        self.view.theme = theme;
        fixture_build(&self);
        const rs_node *arrows = fixture_node(&self, "arrows", RS_NODE_LINES);
        rs_line rim = arrows->lines.items[0];
        rs_line shaft = arrows->lines.items[arrows->lines.count / 2];
        cr_expect(rim.to.x == shaft.to.x && rim.to.y == shaft.to.y && rim.width > shaft.width + 1);
        cr_expect_gt(abs(rim.color.green - shaft.color.green), 150);
    }
    fixture_close(&self);
}
