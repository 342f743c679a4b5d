#include <criterion/criterion.h>

#include "reduce/replay/synth.h"
#include "scenes/space/orbit.h"
#include "tests/scenes/fixture.h"
#include "tests/support/scratch.h"
#include "tests/support/script.h"

enum { DELAYED_RANK = 20, DELAYED_ITERATION = 5, DELAYED_STEP = 2 * DELAYED_ITERATION + 1, ITERATIONS = 30 };

/* An iteration of the ring is a send and a receive. */
static void open_wave(fixture *self, uint32_t ranks, uint32_t iterations, uint64_t memory)
{
    rs_error error = {0};
    rs_synth_request request = {
        rs_pattern_find("ring", &error), ranks, iterations, {.noise = 0.02}, .path = scratch_path("wave.rks")};
    RS_ARRAY_PUSH(request.faults.delays, (rs_planted_delay){DELAYED_RANK, DELAYED_ITERATION, 6 * RS_MILLISECOND});
    cr_assert(rs_synth_write(&request, &(rs_synth_outcome){0}, &error), "%s", error.message);
    rs_faults_release(&request.faults);
    rs_store_options options = {.index_folder = scratch_path("index"), .memory = memory};
    rs_source *source = rs_source_open(request.path, &options, NULL, &error);
    cr_assert_not_null(source, "%s", error.message);
    fixture_show(self, &rs_scene_logical, source, (rs_window){0, rs_source_summary(source)->duration});
}

static bool is_hot(const rs_image *image, uint32_t row, uint32_t column)
{
    rs_color color = image->pixels[row * image->width + column];
    return color.red > 2 * color.blue;
}

static uint32_t hot_rows(const rs_image *image, uint32_t column)
{
    uint32_t count = 0;
    for (uint32_t row = 0; row < image->height; row++)
        count += is_hot(image, row, column);
    return count;
}

static rs_point tower_top(const fixture *self)
{
    const rs_node *towers = fixture_node(self, "towers", RS_NODE_SOLIDS);
    cr_assert(towers && towers->solids.count == 1);
    rs_solid tower = towers->solids.items[0];
    return fixture_project(
        self, (rs_point){(tower.low.x + tower.high.x) / 2, tower.high.y, (tower.low.z + tower.high.z) / 2});
}

static void check_wave(uint32_t ranks)
{
    fixture self;
    open_wave(&self, ranks, ITERATIONS, 0);
    const rs_image *image = &fixture_node(&self, "steps", RS_NODE_SKIN)->image;
    uint32_t ranks_a_row = ranks / image->height;
    cr_assert_eq(image->width, 2 * ITERATIONS);
    for (uint32_t step = 1; step < DELAYED_STEP; step++)
        cr_expect_eq(hot_rows(image, step - 1), 0);
    /* Each iteration makes one more rank late. */
    for (uint32_t step = DELAYED_STEP; step <= image->width; step += 2) {
        cr_expect_eq(hot_rows(image, step - 1), (step - DELAYED_STEP) / 2 / ranks_a_row + 1);
        cr_expect(is_hot(image, DELAYED_RANK / ranks_a_row, step - 1));
    }
    cr_expect_not_null(fixture_text(&self, "call-out", "The delay starts here: rank 20, step 11, +"));
    rs_point top = tower_top(&self);
    cr_expect_eq(rs_stage_pick(self.stage, top.x, top.y).rank, DELAYED_RANK);
    fixture_close(&self);
}

Test(logical, a_delay_in_a_ring_is_a_wave_from_a_tower)
{
    check_wave(64);
}

Test(logical, a_wave_shows_among_more_ranks_than_rows)
{
    check_wave(1024);
}

Test(logical, a_slow_rank_is_a_line_of_towers)
{
    fixture self;
    fixture_open(&self, &rs_scene_logical, "64 12 slow=41:50");
    const rs_node *towers = fixture_node(&self, "towers", RS_NODE_SOLIDS);
    cr_assert(towers && towers->solids.count == 12);
    for (size_t index = 1; index < towers->solids.count; index++)
        cr_expect_float_eq(towers->solids.items[index].low.z, towers->solids.items[0].low.z, 1e-6);
    cr_expect_not_null(fixture_text(&self, "call-out", "Rank 41 falls behind again and again"));
    fixture_close(&self);
}

Test(logical, a_healthy_run_is_flat_and_calm)
{
    fixture self;
    fixture_open(&self, &rs_scene_logical, "64 30 slow=0:0");
    const rs_node *steps = fixture_node(&self, "steps", RS_NODE_SKIN);
    for (uint32_t column = 0; column < steps->image.width; column++)
        cr_expect_eq(hot_rows(&steps->image, column), 0);
    cr_expect_eq(steps->skin.count, 6);
    cr_expect_null(fixture_node(&self, "towers", RS_NODE_SOLIDS));
    cr_expect_null(fixture_text(&self, "call-out", ""));
    fixture_close(&self);
}

Test(logical, a_double_click_leads_to_blocks_and_messages_with_the_same_numbers)
{
    fixture self;
    open_wave(&self, 256, ITERATIONS, 0);
    cr_expect_null(fixture_node(&self, "blocks", RS_NODE_SOLIDS));
    rs_point top = tower_top(&self);
    fixture_input(&self, (rs_input){RS_INPUT_DOUBLE_CLICK, top.x, top.y});
    rs_description description = fixture_describe(&self, self.view.selection);
    cr_expect_str_eq(description.title, "MPI_Send");
    cr_expect_str_eq(fact_of(&description, "Step"), "11, a send");
    cr_expect_not_null(fixture_text(&self, "call-out", "rank 20, step 11,"));
    cr_assert_not_null(fixture_node(&self, "blocks", RS_NODE_SOLIDS));

    const rs_node *messages = fixture_node(&self, "messages", RS_NODE_LINES);
    size_t picked = 0;
    for (size_t index = 1; messages && index < messages->lines.count; index += 4) {
        rs_point middle = fixture_project(&self, messages->lines.items[index].to);
        rs_pick pick = rs_stage_pick(self.stage, middle.x, middle.y);
        picked += pick.kind == RS_PICK_MESSAGE && pick.message.receiver == pick.message.sender + 1;
    }
    cr_expect_gt(picked, 100);
    fixture_close(&self);
}

Test(logical, the_playhead_bends_back_where_ranks_are_late)
{
    fixture self;
    open_wave(&self, 64, ITERATIONS, 0);
    self.frame.playhead = true;
    rs_view_seek(&self.view, 20 * RS_MILLISECOND);
    fixture_build(&self);
    const rs_line *front = fixture_node(&self, "playhead", RS_NODE_LINES)->lines.items;
    cr_expect_lt(front[DELAYED_RANK].from.x, front[0].from.x - 0.2F);
    cr_expect_float_eq(front[60].from.x, front[0].from.x, 0.05);
    fixture_close(&self);
}

Test(logical, bound_metrics_are_named_and_replace_the_towers)
{
    fixture self;
    open_wave(&self, 64, ITERATIONS, 0);
    rs_arena arena = {0};
    self.view.bound[RS_CHANNEL_HEIGHT] = rs_binding_create("waiting", &arena, &(rs_error){0});
    fixture_build(&self);
    cr_expect_not_null(fixture_text(&self, "axes", "Waiting"));
    cr_expect_null(fixture_node(&self, "towers", RS_NODE_SOLIDS));
    cr_expect_gt(fixture_node(&self, "steps", RS_NODE_SKIN)->skin.count, 6);
    fixture_close(&self);
    rs_arena_release(&arena);
}

Test(logical, a_trace_too_large_for_one_sweep_shows_a_stated_part)
{
    fixture self;
    open_wave(&self, 256, 500, (uint64_t)25 * RS_MIB);
    cr_expect_not_null(fixture_text(&self, "notes", "Start the window later"));
    cr_expect_not_null(fixture_text(&self, "call-out", "rank 20, step 11,"));
    rs_view_zoom_time(&self.view, 8, 1);
    fixture_build(&self);
    cr_expect_not_null(fixture_text(&self, "notes", "only the steps from"));
    cr_expect_null(fixture_text(&self, "notes", "Start the window later"));
    cr_expect_not_null(fixture_node(&self, "steps", RS_NODE_SKIN));
    fixture_close(&self);
}

static void show_script(fixture *self, script *run, rs_window window)
{
    script_open(run, NULL);
    fixture_show(self, &rs_scene_logical, run->source, window);
    run->source = NULL;
    script_release(run);
}

Test(logical, a_send_without_peers_is_late_by_its_receivers_waiting)
{
    script run = script_begin(3);
    CALL(&run, 0, "MPI_Send", 9000000, 9001000, sending(1, 0, 0));
    CALL(&run, 1, "MPI_Recv", 0, 9002000, receiving(0, 0, 0));
    CALL(&run, 1, "MPI_Send", 9100000, 9101000, sending(2, 0, 0));
    CALL(&run, 2, "MPI_Recv", 0, 9102000, receiving(1, 0, 0));
    fixture self;
    show_script(&self, &run, (rs_window){0, 9102000});
    cr_expect_not_null(fixture_text(&self, "call-out", "The delay starts here: rank 0, step 1, +9 ms"));
    rs_view_show_window(&self.view, (rs_window){5000000, 9102000});
    fixture_build(&self);
    cr_expect_not_null(fixture_text(&self, "call-out", "rank 0, step 1, +4 ms"));
    fixture_close(&self);
}

Test(logical, the_skew_of_a_lone_opening_barrier_is_no_delay)
{
    script run = script_begin(2);
    for (uint32_t rank = 0; rank < 2; rank++) {
        CALL(&run, rank, "MPI_Barrier", rank * RS_MILLISECOND, 1001000,
             joining(RS_COLLECTIVE_BARRIER, rank, 2, RS_NONE, 0));
        script_enter(&run, rank, 1001000, "work");
        script_leave(&run, rank, 9000000, "work");
    }
    fixture self;
    show_script(&self, &run, (rs_window){0, 9000000});
    cr_expect_not_null(fixture_text(&self, "axes", "Logical step"));
    cr_expect_null(fixture_text(&self, "call-out", ""));
    fixture_close(&self);
}

Test(logical, a_trace_without_communication_says_so)
{
    script run = script_begin(1);
    script_enter(&run, 0, 0, "work");
    script_leave(&run, 0, 1000, "work");
    fixture self;
    show_script(&self, &run, (rs_window){0, 1000});
    cr_expect_not_null(fixture_text(&self, "notes", "no logical steps"));
    fixture_input(&self, (rs_input){RS_INPUT_DOUBLE_CLICK, 640, 360});
    cr_expect_eq(self.view.selection.kind, RS_PICK_NOTHING);
    fixture_close(&self);
}
