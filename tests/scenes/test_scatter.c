#include <criterion/criterion.h>
#include <string.h>

#include "scenes/space/orbit.h"
#include "tests/scenes/fixture.h"

static const rs_node *node_of(const fixture *self, const char *name, rs_node_kind kind)
{
    const rs_node *node = fixture_node(self, name, kind);
    cr_assert_not_null(node, "there are no %s", name);
    return node;
}

static rs_ball only_stray(const fixture *self)
{
    const rs_node *strays = node_of(self, "strays", RS_NODE_BALLS);
    cr_assert_eq(strays->balls.count, 1);
    return strays->balls.items[0];
}

static bool is_hot(const fixture *self, rs_color color)
{
    return memcmp(&color, &rs_palette_of(self->view.theme)->states[RS_STATE_WAITING], sizeof color) == 0;
}

static void seek(fixture *self, uint64_t percent)
{
    self->frame.playhead = true;
    rs_view_seek(&self->view, rs_window_edge(self->view.window, percent, 100));
    fixture_build(self);
}

static void assert_apart(const char *words, uint32_t slow, const char *label)
{
    fixture run;
    fixture_open(&run, &rs_scene_scatter, words);
    rs_ball stray = only_stray(&run);
    cr_assert(is_hot(&run, stray.color));
    cr_assert_eq(fixture_pick(&run, stray.at).rank, slow);
    cr_assert_not_null(fixture_text(&run, "call-out", label));
    rs_point pixel = fixture_project(&run, stray.at);
    const rs_node *crowd = node_of(&run, "crowd", RS_NODE_BALLS);
    for (size_t index = 0; index < crowd->balls.count; index++) {
        rs_point other = fixture_project(&run, crowd->balls.items[index].at);
        cr_assert_gt(hypotf(other.x - pixel.x, other.y - pixel.y), (float)run.frame.width / 4);
        cr_assert_not(is_hot(&run, crowd->balls.items[index].color));
    }
    fixture_close(&run);
}

Test(scatter, a_slow_rank_lies_apart_and_is_named)
{
    assert_apart("2 30 slow=0:50", 0, "Rank 0 ");
    assert_apart("2 30 slow=1:50", 1, "Rank 1 ");
    assert_apart("16 30 slow=5:50", 5, "Rank 5 ");
    assert_apart("1024 12 slow=777:50", 777, "Rank 777 ");
}

Test(scatter, a_healthy_run_has_no_stray_at_any_time)
{
    fixture run;
    fixture_open(&run, &rs_scene_scatter, "64 40 slow=0:0");
    for (uint64_t percent = 0; percent <= 100; percent += 5) {
        seek(&run, percent);
        cr_assert_null(fixture_node(&run, "strays", RS_NODE_BALLS));
        cr_assert_null(fixture_text(&run, "call-out", "Rank"));
        cr_assert_not_null(fixture_text(&run, "crowd's name", "All 64 ranks"));
    }
    fixture_close(&run);
}

Test(scatter, the_crowd_is_merged_and_resolves_as_the_camera_nears)
{
    fixture run;
    fixture_open(&run, &rs_scene_scatter, "900 12 slow=7:50");
    cr_assert_not_null(fixture_text(&run, "crowd's name", "899 ranks"));
    size_t far = node_of(&run, "crowd", RS_NODE_BALLS)->balls.count;
    cr_assert_lt(far, 200);
    rs_point pixel = fixture_project(&run, node_of(&run, "crowd", RS_NODE_BALLS)->balls.items[0].at);
    fixture_input(&run, (rs_input){RS_INPUT_WHEEL, pixel.x, pixel.y, .notches = 12});
    cr_assert_gt(node_of(&run, "crowd", RS_NODE_BALLS)->balls.count, 3 * far);
    fixture_close(&run);
}

Test(scatter, balls_glide_between_axes_that_stay)
{
    fixture run;
    fixture_open(&run, &rs_scene_scatter, "16 60 slow=5:50");
    seek(&run, 1);
    rs_point tick = fixture_text(&run, "axes", "80%")->anchor;
    rs_point last = only_stray(&run).at;
    size_t trail = node_of(&run, "trails", RS_NODE_LINES)->lines.count;
    float travelled = 0;
    for (uint64_t percent = 2; percent <= 100; percent++) {
        seek(&run, percent);
        float moved = glms_vec3_distance(rs_vector_of(last), rs_vector_of(only_stray(&run).at));
        cr_assert_lt(moved, 0.05F);
        cr_assert_eq(fixture_text(&run, "axes", "80%")->anchor.x, tick.x);
        travelled += moved;
        last = only_stray(&run).at;
    }
    cr_assert_gt(travelled, 0);
    cr_assert_gt(node_of(&run, "trails", RS_NODE_LINES)->lines.count, 10 * trail);
    fixture_close(&run);
}

Test(scatter, the_hot_colour_follows_a_moving_imbalance_whose_trail_can_be_picked)
{
    fixture run;
    fixture_open(&run, &rs_scene_scatter, "16 60 slow=3:50 move=20");
    seek(&run, 15);
    uint32_t first = fixture_pick(&run, only_stray(&run).at).rank;
    seek(&run, 85);
    rs_ball stray = only_stray(&run);
    cr_assert(is_hot(&run, stray.color));
    cr_assert_neq(fixture_pick(&run, stray.at).rank, first);

    const rs_node *trails = node_of(&run, "trails", RS_NODE_LINES);
    size_t earlier = 0;
    for (size_t index = 0; index < trails->lines.count; index++) {
        rs_pick pick = fixture_pick(&run, trails->lines.items[index].from);
        earlier += pick.kind == RS_PICK_RANK && pick.rank == first && pick.window.to < run.view.playback.playhead;
    }
    cr_assert_gt(earlier, 0);
    fixture_close(&run);
}

Test(scatter, a_selected_rank_shows_messages_that_can_be_picked)
{
    fixture run;
    fixture_open(&run, &rs_scene_scatter, "16 30 slow=5:50");
    cr_assert_null(fixture_node(&run, "messages", RS_NODE_LINES));
    rs_point pixel = fixture_project(&run, only_stray(&run).at);
    fixture_input(&run, (rs_input){RS_INPUT_CLICK, pixel.x, pixel.y});
    rs_description rank = fixture_describe(&run, run.view.selection);
    cr_assert_str_eq(rank.title, "Rank 5");
    cr_assert_str_eq(fact_of(&rank, "Cluster"), "Rank 5");

    rs_pick pick = fixture_pick(&run, node_of(&run, "messages", RS_NODE_LINES)->lines.items[8].from);
    cr_assert_eq(pick.kind, RS_PICK_MESSAGE);
    rs_description message = fixture_describe(&run, pick);
    cr_assert(strcmp(fact_of(&message, "From rank"), "5") == 0 || strcmp(fact_of(&message, "To rank"), "5") == 0);
    fixture_close(&run);
}

Test(scatter, bound_metrics_name_their_axes_and_the_legend)
{
    fixture run;
    rs_arena arena = {0};
    rs_error error = {0};
    fixture_open(&run, &rs_scene_scatter, "16 30 slow=5:50");
    rs_legend legend = rs_stage_legend(run.stage, &run.view);
    cr_assert_not_null(strstr(legend.entries[0].name, "11 ranks: compute"));
    cr_assert_not_null(strstr(legend.entries[2].name, "Rank 5: compute"));

    run.view.bound[RS_CHANNEL_Z] = rs_binding_create("messages", &arena, &error);
    run.view.bound[RS_CHANNEL_COLOR] = rs_binding_create("waiting", &arena, &error);
    fixture_build(&run);
    cr_assert_not_null(fixture_text(&run, "axes", "Messages sent"));
    cr_assert_not_null(strstr(rs_stage_legend(run.stage, &run.view).entries[0].name, "Colour: Waiting, 0% to "));
    rs_description stray = fixture_describe(&run, fixture_pick(&run, only_stray(&run).at));
    cr_assert_str_not_empty(fact_of(&stray, "Waiting"));
    fixture_close(&run);
    rs_arena_release(&arena);
}

Test(scatter, it_follows_the_visible_ranks_and_the_shortest_window)
{
    fixture run;
    fixture_open(&run, &rs_scene_scatter, "16 30 slow=5:50");
    rs_view_show_positions(&run.view, (rs_positions){8, 8});
    fixture_build(&run);
    cr_assert_eq(node_of(&run, "crowd", RS_NODE_BALLS)->balls.count, 8);
    cr_assert_null(fixture_node(&run, "strays", RS_NODE_BALLS));
    rs_view_show_positions(&run.view, (rs_positions){5, 1});
    rs_view_zoom_time(&run.view, 1e12, 0.5);
    fixture_build(&run);
    cr_assert_not_null(fixture_text(&run, "note", "One rank"));
    fixture_close(&run);
}

Test(scatter, a_dial_shows_single_calls_that_can_be_picked)
{
    fixture run;
    fixture_open(&run, &rs_scene_scatter, "16 30 slow=5:50");
    cr_assert_null(fixture_node(&run, "dials", RS_NODE_TRIANGLES));
    rs_point middle = fixture_project(&run, only_stray(&run).at);
    run.view.selection = fixture_pick(&run, only_stray(&run).at);
    fixture_build(&run);
    cr_assert_not_null(fixture_text(&run, "dials", "compute"));

    float radius = 0;
    while (radius < 200 && rs_stage_pick(run.stage, middle.x + radius, middle.y).kind != RS_PICK_CALL)
        radius++;
    rs_pick right = rs_stage_pick(run.stage, middle.x + radius + 2, middle.y);
    rs_pick left = rs_stage_pick(run.stage, middle.x - radius - 2, middle.y);
    cr_assert(right.kind == RS_PICK_CALL && left.kind == RS_PICK_CALL && right.rank == 5 && left.rank == 5);
    /* Half a turn is half an iteration. */
    double iteration = (double)(run.view.window.to - run.view.window.from) / 30;
    cr_assert_float_eq((double)(left.time - right.time), iteration / 2, iteration / 20);
    fixture_close(&run);
}
