#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "tests/scenes/fixture.h"

static rs_box plot_of(const fixture *self)
{
    return fixture_node(self, "grid", RS_NODE_IMAGE)->clip;
}

static float row_y(const fixture *self, uint32_t rank)
{
    rs_box plot = plot_of(self);
    return plot.top + (plot.bottom - plot.top) * ((float)rank + 0.55F) / (float)self->ranks.count;
}

/* The first iteration computes for 100 to 110 µs, or 150 to 160 µs on the slow rank. */
static float first_iteration_x(const fixture *self, rs_time microseconds)
{
    rs_box plot = plot_of(self);
    rs_window window = self->view.window;
    return plot.left +
           (plot.right - plot.left) * (float)(microseconds * RS_MICROSECOND) / (float)(window.to - window.from);
}

Test(timeline, names_the_slow_rank_among_more_ranks_than_pixels)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "300 4 slow=177:50");
    self.frame.height = 240;
    fixture_build(&self);
    const rs_text *note = fixture_text(&self, "waiting caused", "rank 177");
    cr_assert_not_null(note);
    cr_assert_lt(fabsf(note->anchor.y - row_y(&self, 177)), 12);
    cr_assert_eq(rs_stage_pick(self.stage, note->anchor.x, row_y(&self, 177) + 3).rank, 177);
    rs_box plot = plot_of(&self);
    cr_assert_leq(fixture_node(&self, "grid", RS_NODE_IMAGE)->image.height, plot.bottom - plot.top);
    cr_assert_null(fixture_node(&self, "arrows", RS_NODE_LINES));
    cr_assert_not_null(fixture_text(&self, "message count", "bundled"));
    fixture_close(&self);
}

Test(timeline, blames_nobody_in_a_balanced_run)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "16 200 slow=0:0");
    self.frame.title = "balanced";
    fixture_build(&self);
    cr_assert_not_null(fixture_text(&self, "heading", "No single rank"));
    cr_assert_null(fixture_text(&self, "waiting caused", "rank"));
    fixture_close(&self);
}

Test(timeline, picks_and_describes_a_state)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "16 8 slow=5:50");
    rs_pick pick = rs_stage_pick(self.stage, first_iteration_x(&self, 50), row_y(&self, 12));
    cr_assert(pick.kind == RS_PICK_CALL && pick.rank == 12);
    rs_description description = fixture_describe(&self, pick);
    cr_assert_str_eq(description.title, "compute");
    cr_assert_str_eq(fact_of(&description, "Called from"), "main");

    /* Bundles cross this wait. */
    pick = (rs_pick){0};
    for (rs_time microseconds = 120; microseconds < 150 && pick.kind != RS_PICK_CALL; microseconds++)
        pick = rs_stage_pick(self.stage, first_iteration_x(&self, microseconds), row_y(&self, 6));
    description = fixture_describe(&self, pick);
    cr_assert_str_eq(description.title, "Waiting in MPI_Waitall");
    cr_assert_str_eq(fact_of(&description, "Waits for"), "rank 5, which sent late");
    cr_assert_not_null(fixture_text(&self, "spans", "compute"));
    fixture_close(&self);
}

Test(timeline, a_double_click_selects_and_frames_a_call)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "16 8 slow=5:50");
    fixture_input(&self, (rs_input){RS_INPUT_DOUBLE_CLICK, first_iteration_x(&self, 50), row_y(&self, 5)});
    rs_time length = self.view.window.to - self.view.window.from;
    cr_assert(length >= 299 * RS_MICROSECOND && length <= 320 * RS_MICROSECOND);
    cr_assert_eq(self.view.selection.rank, 5);
    cr_assert_not_null(fixture_node(&self, "selection", RS_NODE_TRIANGLES));
    fixture_close(&self);
}

Test(timeline, draws_few_messages_as_arrows_that_can_be_picked)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "4 2 slow=1:50");
    cr_assert_not_null(fixture_text(&self, "message count", "32 messages"));
    rs_line shaft = fixture_node(&self, "arrows", RS_NODE_LINES)->lines.items[0];
    rs_pick pick = rs_stage_pick(self.stage, (shaft.from.x + shaft.to.x) / 2, (shaft.from.y + shaft.to.y) / 2);
    cr_assert_eq(pick.kind, RS_PICK_MESSAGE);
    rs_description description = fixture_describe(&self, pick);
    cr_assert_str_eq(fact_of(&description, "Bytes"), pick.message.tag < 2 ? "8,192" : "4,096");
    fixture_close(&self);
}

Test(timeline, a_click_on_a_label_shows_the_nested_calls)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "16 4");
    cr_assert_null(fixture_text(&self, "spans", "main"));
    fixture_input(&self, (rs_input){RS_INPUT_CLICK, plot_of(&self).left - 12, row_y(&self, 3)});
    const rs_text *name = fixture_text(&self, "spans", "main");
    cr_assert_not_null(name);
    rs_pick pick = rs_stage_pick(self.stage, name->anchor.x, name->anchor.y);
    cr_assert(pick.rank == 3 && pick.depth == 0);
    cr_assert_str_eq(fixture_describe(&self, pick).title, "main");
    fixture_close(&self);
}

Test(timeline, few_ranks_open_unasked_and_close_one_by_one)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "2 4");
    fixture_input(&self, (rs_input){RS_INPUT_CLICK, 20, fixture_text(&self, "spans", "main")->anchor.y});
    cr_assert(!rs_view_expanded(&self.view, 0) && rs_view_expanded(&self.view, 1));
    fixture_close(&self);
}

Test(timeline, the_wheel_zooms_at_the_pointer)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "16 20");
    rs_time length = self.view.window.to - self.view.window.from;
    rs_time before = rs_stage_pick(self.stage, 400, 300).time;
    fixture_input(&self, (rs_input){RS_INPUT_WHEEL, 400, 300, .notches = 3});
    cr_assert_lt(self.view.window.to - self.view.window.from, length / 2);
    cr_assert_lt(llabs(rs_stage_pick(self.stage, 400, 300).time - before), length / 1000);
    fixture_close(&self);
}

Test(timeline, panning_moves_the_pixels_and_changes_none)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "4 3000");
    rs_view_zoom_time(&self.view, 1.7, 0);
    fixture_build(&self);
    enum { COMPARED = 900, SHIFT = 7 };
    rs_color before[COMPARED];
    memcpy(before, fixture_node(&self, "grid", RS_NODE_IMAGE)->image.pixels + SHIFT, sizeof before);
    fixture_input(&self,
                  (rs_input){RS_INPUT_DRAG, 400, 300, .moved_x = -SHIFT - 0.4F, .pressed_x = 400, .pressed_y = 300});
    const rs_color *after = fixture_node(&self, "grid", RS_NODE_IMAGE)->image.pixels;
    for (size_t index = 0; index < COMPARED; index++)
        cr_assert_leq(abs(after[index].red - before[index].red), 1, "pixel %zu", index);
    fixture_close(&self);
}

Test(timeline, an_old_answer_stands_in_where_it_belongs)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "16 20");
    rs_stage_destroy(&self.stage);
    rs_asker_destroy(&self.asker);
    self.asker = rs_asker_create(&(rs_asker_parameters){.source = self.source});
    self.stage = rs_stage_create(&(rs_stage_parameters){self.source, &self.ranks, self.asker, even_ruler});
    do {
        rs_clock_sleep(RS_MILLISECOND);
        fixture_build(&self);
    } while (!rs_asker_settled(self.asker));
    uint64_t stamp = fixture_node(&self, "grid", RS_NODE_IMAGE)->image.stamp;

    rs_view_zoom_time(&self.view, 2, 0);
    fixture_build(&self);
    const rs_node *grid = fixture_node(&self, "grid", RS_NODE_IMAGE);
    cr_assert_eq(grid->image.stamp, stamp);
    cr_assert_float_eq(grid->box.right - grid->box.left, 2 * (grid->clip.right - grid->clip.left), 1);
    fixture_close(&self);
}

/* Also the terrain's: the two share the view. */
Test(timeline, any_input_at_any_size_gives_a_finite_picture)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "12 6");
    unsigned seed = 1;
    for (int step = 0; step < 400; step++) {
        self.view.scene = rs_scenes[step % 8 == 0];
        self.view.tool = step % (RS_TOOL_RULER + 1);
        self.view.shows_path = step % 5 == 0;
        self.frame = (rs_frame){.width = 1 + rand_r(&seed) % 700,
                                .height = 1 + rand_r(&seed) % 500,
                                .playhead = true,
                                .legend = step % 2,
                                .title = step % 3 ? "title" : NULL,
                                .caveat = "Mind this."};
        fixture_build(&self);
        float x = (float)(rand_r(&seed) % self.frame.width);
        float y = (float)(rand_r(&seed) % self.frame.height);
        self.frame.hover = rs_stage_pick(self.stage, x, y);
        fixture_describe(&self, self.frame.hover);
        float amount = (float)(rand_r(&seed) % 41 - 20);
        fixture_input(&self, (rs_input){rand_r(&seed) % (RS_INPUT_DROP + 1), x, y, amount, 9 * amount, 5 * amount,
                                        x - 9 * amount, y - 5 * amount, .alternate = rand_r(&seed) % 2});
        for (size_t index = 0; index < self.graph->nodes.count; index++) {
            const rs_node *node = &self.graph->nodes.items[index];
            for (size_t vertex = 0; vertex < node->vertices.count; vertex++)
                cr_assert(isfinite(node->vertices.items[vertex].at.x + node->vertices.items[vertex].at.y));
        }
        cr_assert(self.view.window.from >= self.view.bounds.from && self.view.window.to <= self.view.bounds.to);
        cr_assert(isfinite(self.view.first_shown + self.view.camera.turn + self.view.camera.target.x));
    }
    fixture_close(&self);
}
