/* What is heard lights up where it happened, in every scene. */
#include <criterion/criterion.h>
#include <math.h>

#include "tests/scenes/fixture.h"

static const rs_node *light(fixture *self, rs_glow glow)
{
    rs_glows glows = {1, {glow}};
    self->frame.glows = &glows;
    fixture_build(self);
    self->frame.glows = NULL;
    return fixture_node(self, "glows", RS_NODE_TRIANGLES);
}

static rs_time go_to_middle(fixture *self)
{
    rs_view_seek(&self->view, (self->view.window.from + self->view.window.to) / 2);
    return self->view.playback.playhead;
}

Test(glows, every_scene_lights_a_rank_and_all_ranks_and_names_a_marker)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "16 12 slow=3:50");
    rs_time time = go_to_middle(&self);
    for (const rs_scene *const *scene = rs_scenes; *scene; scene++) {
        self.view.scene = *scene;
        fixture_build(&self);
        cr_assert_null(fixture_node(&self, "glows", RS_NODE_TRIANGLES));
        cr_assert_not_null(light(&self, (rs_glow){RS_GLOW_COLLECTIVE, time, RS_NONE, 1}), "%s", (*scene)->name);
        cr_assert_not_null(light(&self, (rs_glow){RS_GLOW_MARKER, time, 3, 1, .name = "solve"}), "%s", (*scene)->name);
        cr_assert_not_null(fixture_text(&self, "glow name", "solve"), "%s", (*scene)->name);
    }
    fixture_close(&self);
}

Test(glows, the_timeline_lights_the_very_place_and_nothing_that_is_out_of_sight)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "64 13");
    rs_glow glow = {RS_GLOW_OUTLIER, go_to_middle(&self), 41, 1};
    rs_point middle = light(&self, glow)->vertices.items[0].at;
    rs_pick pick = rs_stage_pick(self.stage, middle.x, middle.y);
    cr_assert_eq(pick.rank, 41);
    cr_assert_lt(llabs(pick.time - glow.time), (self.view.window.to - self.view.window.from) / 100);

    rs_view_show_positions(&self.view, (rs_positions){0, 32});
    cr_assert_null(light(&self, glow));
    fixture_close(&self);
}
