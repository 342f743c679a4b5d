/* The critical path, and the chain from a wait to its cause. */
#include <criterion/criterion.h>

#include "tests/scenes/fixture.h"

enum { SLOW = 5, FAR = 15 };

static rs_answer *ask(const fixture *self, rs_query query)
{
    rs_error error;
    rs_answer *answer = rs_source_ask(self->source, &query, NULL, &error);
    cr_assert_not_null(answer, "%s", error.message);
    return answer;
}

Test(routes, the_path_runs_along_the_slow_rank_and_a_camera_rides_it)
{
    fixture self;
    fixture_open(&self, &rs_scene_terrain, "16 40 slow=5:50");
    rs_window window = self.view.window;
    rs_answer *path = ask(&self, (rs_query){RS_QUERY_PATH, window, .columns = 64});
    rs_time on_slow_rank = 0;
    for (const rs_span *leg = path->spans.items; leg < path->spans.items + path->spans.count; leg++) {
        cr_assert(leg == path->spans.items || leg[-1].end <= leg->start);
        on_slow_rank += leg->location == SLOW ? leg->end - leg->start : 0;
    }
    cr_expect_gt(on_slow_rank, (window.to - window.from) * 9 / 10);
    rs_answer_destroy(&path);

    cr_assert_null(fixture_node(&self, "critical path", RS_NODE_LINES));
    rs_view_seek(&self.view, window.from + (window.to - window.from) / 4);
    rs_view_set_camera_mode(&self.view, RS_CAMERA_RIDE);
    self.view.camera = self.view.camera_goal;
    fixture_build(&self);
    cr_assert_not_null(fixture_node(&self, "critical path", RS_NODE_LINES));
    rs_pick ahead = rs_stage_pick(self.stage, (float)self.frame.width / 2, (float)self.frame.height * 0.62F);
    cr_expect_eq(ahead.rank, SLOW);
    cr_expect_lt(llabs(ahead.time - self.view.playback.playhead), (window.to - window.from) / 8);
    fixture_close(&self);
}

Test(routes, a_selected_wait_leads_through_a_neighbour_to_the_slow_rank)
{
    fixture self;
    fixture_open(&self, &rs_scene_terrain, "16 40 slow=5:50");
    /* The first iteration begins at 50 µs. Others compute until about 160 µs, and the slow rank until 200 µs. */
    rs_time time = 185 * RS_MICROSECOND;
    rs_answer *chain = ask(&self, (rs_query){RS_QUERY_CHAIN, {time, time + 1}, .location = FAR, .limit = 9});
    const rs_span *links = chain->spans.items;
    cr_assert_eq(chain->spans.count, 3);
    cr_expect(links[0].location == FAR && links[0].wait_kind == RS_WAIT_COLLECTIVE);
    cr_expect(links[1].location == links[0].waited_for && links[1].waited_for == SLOW);
    cr_expect(links[2].location == SLOW && links[2].waiting == 0 && links[2].start == 50 * RS_MICROSECOND);
    rs_answer_destroy(&chain);

    for (const rs_scene *const *scene = rs_scenes; *scene; scene++) {
        self.view = rs_view_of(*scene, self.view.bounds, self.ranks.count);
        self.view.selection = (rs_pick){RS_PICK_CALL, FAR, FAR, RS_NONE, time};
        fixture_build(&self);
        cr_expect_not_null(fixture_node(&self, "chain", RS_NODE_LINES), "%s", (*scene)->name);
        cr_expect_not_null(fixture_text(&self, "cause", "Cause: rank 5, compute"), "%s", (*scene)->name);
        self.view.selection.time = 100 * RS_MICROSECOND;
        fixture_build(&self);
        cr_expect_null(fixture_node(&self, "chain", RS_NODE_LINES), "%s", (*scene)->name);
    }
    fixture_close(&self);
}
