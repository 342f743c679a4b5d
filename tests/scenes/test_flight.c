#include <criterion/criterion.h>

#include "scenes/space/orbit.h"
#include "tests/scenes/fixture.h"

static vec3s eye_of(const fixture *self)
{
    return rs_vector_of(self->graph->eye.position);
}

static void fly(fixture *self, rs_point flown)
{
    fixture_input(self, (rs_input){RS_INPUT_FLY, .flown = flown});
}

static void look(fixture *self, float right, float down)
{
    fixture_input(self, (rs_input){RS_INPUT_DRAG, .moved_x = right, .moved_y = down});
}

Test(flight, looking_around_keeps_the_eye_in_place)
{
    fixture self;
    fixture_open(&self, &rs_scene_terrain, "16 10");
    fly(&self, (rs_point){.z = 0.5F});
    vec3s before = eye_of(&self);
    look(&self, 900, -2000);
    look(&self, -300, 4000);
    cr_expect_lt(glms_vec3_distance(eye_of(&self), before), 1e-3);
    fixture_close(&self);
}

Test(flight, stays_above_the_ground_and_near_the_data_and_home_leads_back)
{
    static const rs_point ways[] = {{0, 0, 50}, {0, -50, 0}, {-50, 0, 0}, {0, 50, -50}};
    fixture self;
    fixture_open(&self, &rs_scene_terrain, "16 10");
    vec3s first = eye_of(&self);
    for (size_t index = 0; index < 2 * RS_COUNT(ways); index++) {
        fly(&self, ways[index / 2]);
        cr_expect(eye_of(&self).y > 0 && glms_vec3_norm(eye_of(&self)) < 8);
    }
    rs_view_reset(&self.view);
    rs_view_advance(&self.view, RS_SECOND);
    fixture_build(&self);
    cr_expect_lt(glms_vec3_distance(eye_of(&self), first), 1e-3);
    fixture_close(&self);
}

Test(flight, begins_where_the_followed_playhead_is)
{
    fixture self;
    fixture_open(&self, &rs_scene_terrain, "16 10");
    float across[2];
    for (int late = 0; late < 2; late++) {
        rs_view_seek(&self.view, late ? self.view.bounds.to : self.view.bounds.from);
        rs_view_set_camera_mode(&self.view, RS_CAMERA_FOLLOW);
        look(&self, 0, 0);
        fly(&self, (rs_point){0});
        across[late] = eye_of(&self).x;
    }
    cr_expect_gt(across[1] - across[0], 1);
    fixture_close(&self);
}
