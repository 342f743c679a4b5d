/* Abnormal visits and bundles, from the whole run to the thing itself. */
#include <criterion/criterion.h>
#include <string.h>

#include "scenes/pins.h"
#include "tests/scenes/fixture.h"

enum { VERTICES_A_DIAMOND = 6 };

static size_t count_marks(const fixture *self)
{
    const rs_node *node = fixture_node(self, "abnormal", RS_NODE_TRIANGLES);
    return node ? node->vertices.count / VERTICES_A_DIAMOND : 0;
}

/* The middle of the most abnormal one. */
static rs_point first_mark(const fixture *self)
{
    cr_assert_gt(count_marks(self), 0);
    const rs_vertex *corners = fixture_node(self, "abnormal", RS_NODE_TRIANGLES)->vertices.items;
    cr_assert_geq(corners[2].at.y - corners[0].at.y, 6);
    return (rs_point){corners[0].at.x, corners[1].at.y};
}

/* An iteration computes for 100 to 110 µs. */
static void expect_spike_reached(fixture *self, uint32_t rank, rs_time spike)
{
    rs_point mark = first_mark(self);
    rs_pick pick = rs_stage_pick(self->stage, mark.x + 2, mark.y);
    cr_assert(pick.kind == RS_PICK_ODDITY && pick.rank == rank);
    rs_description description = fixture_describe(self, pick);
    cr_assert_str_eq(description.title, "Abnormal: compute");
    cr_assert(*fact_of(&description, "Length") && *fact_of(&description, "Typical") &&
              *fact_of(&description, "Excess"));
    cr_assert_lt(llabs(pick.oddity.excess - spike), 25 * RS_MICROSECOND);

    fixture_input(self, (rs_input){RS_INPUT_DOUBLE_CLICK, mark.x, mark.y});
    rs_window window = self->view.window;
    cr_assert(window.from <= pick.window.from && window.to >= pick.window.to);
    cr_assert_leq(window.to - window.from, 2 * (spike + 110 * RS_MICROSECOND));
    rs_positions shown = rs_view_positions(&self->view);
    cr_assert(rank - shown.first < shown.count && shown.count <= 32);
    cr_assert_eq(self->view.selection.window.from, pick.window.from);
    cr_assert_gt(count_marks(self), 0);
}

Test(marks, one_spike_among_a_thousand_ranks_is_reached_in_every_scene)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "1280 8 spike=1001:5:400000");
    for (const rs_scene *const *scene = rs_scenes; *scene; scene++) {
        self.view = rs_view_of(*scene, self.view.bounds, self.ranks.count);
        fixture_build(&self);
        /* That scene marks delays in its own way. */
        if (*scene == &rs_scene_logical) {
            cr_assert_not_null(fixture_text(&self, "call-out", "starts here: rank 1001"));
            continue;
        }
        cr_assert_not_null(fixture_text(&self, "worst abnormal", "Rank 1001"), "%s", (*scene)->name);
        expect_spike_reached(&self, 1001, 400 * RS_MICROSECOND);
    }
    fixture_close(&self);
}

Test(marks, one_small_spike_among_millions_of_visits_is_reached)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "16 12000 slow=0:0 spike=11:7777:200000");
    cr_assert_eq(count_marks(&self), 1);
    expect_spike_reached(&self, 11, 200 * RS_MICROSECOND);
    fixture_close(&self);
}

Test(marks, a_slow_rank_gets_one_and_does_not_crowd_out_a_smaller_spike)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "256 40 slow=100:900 spike=101:20:200000");
    cr_assert_eq(count_marks(&self), 2);
    rs_pins pins;
    rs_pins_ask(&pins, &(rs_stage_parameters){self.source, &self.ranks, self.asker}, &self.view, 1);
    rs_description habit = fixture_describe(&self, pins.items[1].pick);
    cr_assert_str_eq(fact_of(&habit, "Rank"), "100");
    cr_assert_str_eq(fact_of(&habit, "Repeats"), "39 more like it on this rank");
    expect_spike_reached(&self, 101, 200 * RS_MICROSECOND);
    fixture_close(&self);
}

Test(marks, a_healthy_run_has_none)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "64 60 slow=0:0");
    cr_assert_eq(count_marks(&self), 0);
    fixture_close(&self);
}

Test(marks, a_bundle_tells_its_figures_and_a_double_click_leads_to_arrows)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "64 60");
    cr_assert_not_null(fixture_text(&self, "message count", "15,360 messages sent, bundled"));
    for (int clicks = 0; !fixture_node(&self, "arrows", RS_NODE_LINES); clicks++) {
        cr_assert_lt(clicks, 4);
        const rs_node *node = fixture_node(&self, "bundles", RS_NODE_LINES);
        rs_point at = node->lines.items[node->lines.count / 2].to;
        rs_pick pick = rs_stage_pick(self.stage, at.x, at.y);
        cr_assert_eq(pick.kind, RS_PICK_BUNDLE);
        rs_description description = fixture_describe(&self, pick);
        cr_assert(strstr(description.title, "Bundle of ") && !strstr(description.title, "about"));
        cr_assert_not_null(strstr(fact_of(&description, "Volume"), "iB"));
        fixture_input(&self, (rs_input){RS_INPUT_DOUBLE_CLICK, at.x, at.y});
        cr_assert(self.view.window.from == pick.window.from && self.view.window.to == pick.window.to);
    }
    cr_assert_null(fixture_node(&self, "bundles", RS_NODE_LINES));
    fixture_close(&self);
}
