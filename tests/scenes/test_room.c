#include <criterion/criterion.h>

#include "scenes/room/room.h"
#include "tests/scenes/fixture.h"

enum { SLOW_RANK = 5 };

static const rs_point HEAD = {0.3F, 1.7F, 0.2F};
static const rs_bulk BULK = {{1, 0.2F, 0.6F}};

static float apart(rs_point one, rs_point other)
{
    return glms_vec3_distance(rs_vector_of(one), rs_vector_of(other));
}

static rs_wearer wearer_at(rs_point at, float yaw, float pitch)
{
    versors turn = glms_quat_mul(glms_quatv(yaw, GLMS_YUP), glms_quatv(pitch, GLMS_XUP));
    rs_wearer wearer = {.width = 1000, .height = 1000, .head = {at, {turn.x, turn.y, turn.z, turn.w}}};
    for (rs_side side = 0; side < RS_SIDES; side++)
        wearer.eyes[side] = (rs_ocular){wearer.head, {-1, 1, 1, -1}};
    return wearer;
}

static void look(fixture *self, const rs_room *room, rs_wearer wearer)
{
    rs_optics optics = rs_optics_of(room, &wearer, 1);
    self->frame = (rs_frame){optics.width, optics.height, optics.scale, .playhead = true, .visitor = &optics.visitor};
    fixture_build(self);
    self->frame.visitor = NULL;
}

static rs_room visit(fixture *self, const rs_scene *scene)
{
    fixture_open(self, scene, "16 40 slow=5:80");
    rs_room room = {.stance.scale = 1};
    look(self, &room, wearer_at(HEAD, 0, 0));
    rs_bulk bulk;
    cr_assert(rs_stage_bulk(self->stage, &bulk));
    room.stance = rs_stance_before(HEAD, 0, scene, bulk, false);
    look(self, &room, wearer_at(HEAD, 0, -0.4F));
    return room;
}

Test(room, a_ray_from_a_hand_meets_the_slow_rank_in_every_scene)
{
    for (const rs_scene *const *scene = rs_scenes + 1; *scene; scene++) {
        fixture self;
        rs_room room = visit(&self, *scene);
        rs_point target;
        rs_point met;
        self.view.playback.playhead = rs_window_edge(self.view.window, 1, *scene == &rs_scene_tunnel ? 100 : 2);
        self.view.hidden_overlays = ~0U;
        look(&self, &room, wearer_at(HEAD, 0, -0.4F));
        cr_assert(rs_stage_locate(self.stage, SLOW_RANK, &target));
        rs_point hand = *scene == &rs_scene_tunnel ? (rs_point){0.1F, 0, 2} : (rs_point){target.x + 0.05F, 3, target.z};
        target.z -= *scene == &rs_scene_tunnel ? 0.1F : 0;
        rs_ray ray = {hand, rs_point_of(glms_vec3_normalize(glms_vec3_sub(rs_vector_of(target), rs_vector_of(hand))))};
        rs_pick pick = rs_stage_point(self.stage, ray, &met);
        cr_expect(pick.kind != RS_PICK_NOTHING && pick.rank == SLOW_RANK, "%s: rank %u", (*scene)->name, pick.rank);
        ray.way = (rs_point){0, 0.6F, 0.8F};
        cr_expect_eq(rs_stage_point(self.stage, ray, &met).kind, RS_PICK_NOTHING, "%s", (*scene)->name);
        fixture_close(&self);
    }
}

Test(room, a_flag_knows_the_depth_of_what_it_names)
{
    for (const rs_scene *const *scene = rs_scenes + 1; *scene; scene++) {
        fixture self;
        rs_room room = visit(&self, *scene);
        const rs_text *flag = fixture_text(&self, "call-out", "Rank 5");
        cr_assert(flag, "%s", (*scene)->name);
        float metres = flag->anchor.z * room.stance.scale;
        cr_expect(metres > 0.4F && metres < 2, "%s: %g m", (*scene)->name, metres);
        fixture_close(&self);
    }
}

static uint64_t ground_of(const fixture *self)
{
    const rs_node *lines = fixture_node(self, "ground", RS_NODE_LINES);
    uint64_t sum = lines->lines.count;
    for (size_t index = 0; index < lines->lines.count; index++)
        sum = sum * 31 +
              (uint64_t)llroundf(1000 * (lines->lines.items[index].from.x + 7 * lines->lines.items[index].to.z));
    return sum;
}

Test(room, turning_the_head_moves_no_axis_and_no_camera_moves_the_head)
{
    fixture self;
    rs_room room = visit(&self, &rs_scene_terrain);
    uint64_t ground = ground_of(&self);
    rs_point eye = self.graph->eye.position;
    rs_view_set_camera_mode(&self.view, RS_CAMERA_FOLLOW);
    self.view.camera = self.view.camera_goal;
    for (int step = -3; step <= 3; step++) {
        look(&self, &room, wearer_at(HEAD, 0.3F * (float)step, -0.1F));
        cr_expect_eq(ground_of(&self), ground, "step %d", step);
        cr_expect_lt(apart(self.graph->eye.position, eye), 1e-5);
    }
    fixture_close(&self);
}

Test(room, what_two_hands_hold_stays_in_them)
{
    rs_stance stance = rs_stance_before(HEAD, 0.7F, &rs_scene_terrain, BULK, false);
    rs_hand before[] = {{.aim.at = {-0.1F, 1, -0.5F}, .grabbing = true},
                        {.aim.at = {0.1F, 1, -0.5F}, .grabbing = true}};
    rs_hand after[] = {{.aim.at = {0, 1.2F, -0.2F}, .grabbing = true},
                       {.aim.at = {0.36F, 1.2F, -0.68F}, .grabbing = true}};
    rs_stance old = stance;
    cr_expect(rs_stance_grab(&stance, before, after));
    cr_expect_float_eq(stance.scale, 3 * old.scale, 1e-4);
    for (rs_side side = 0; side < RS_SIDES; side++)
        cr_expect_lt(apart(rs_room_to_world(&old, before[side].aim.at), rs_room_to_world(&stance, after[side].aim.at)),
                     1e-4);
}

Test(room, hands_that_meet_or_have_just_closed_do_not_scale)
{
    rs_stance stance = {.scale = 1};
    rs_hand together[] = {{.aim.at = {0, 1, 0}, .grabbing = true}, {.aim.at = {0, 1, 0}, .grabbing = true}};
    rs_hand parted[] = {{.aim.at = {-1, 1, 0}, .grabbing = true}, {.aim.at = {1, 1, 0}, .grabbing = true}};
    rs_stance_grab(&stance, together, parted);
    cr_expect(!rs_stance_grab(&stance, (rs_hand[RS_SIDES]){0}, parted));
    cr_expect(stance.scale == 1 && stance.turn == 0 && apart(stance.origin, (rs_point){0}) < 1e-6);
}

Test(room, a_teleport_onto_a_model_steps_inside_it)
{
    rs_stance stance = rs_stance_before(HEAD, 0, &rs_scene_terrain, BULK, false);
    cr_expect(!rs_stance_is_large(&stance));
    rs_point spot = {0.4F, 0, -0.2F};
    rs_stance_teleport(&stance, HEAD, rs_room_from_world(&stance, spot), &BULK);
    cr_expect(rs_stance_is_large(&stance));
    cr_expect_lt(apart(rs_room_from_world(&stance, spot), (rs_point){HEAD.x, 0, HEAD.z}), 1e-4);
}

Test(room, the_floor_is_met_only_below_and_nearby)
{
    rs_point at;
    cr_expect(rs_room_floor_at((rs_ray){{0, 1.2F, 0}, {0, -0.6F, -0.8F}}, &at) &&
              apart(at, (rs_point){0, 0, -1.6F}) < 1e-5);
    cr_expect(!rs_room_floor_at((rs_ray){{0, 1.2F, 0}, {0, 0, -1}}, &at));
    cr_expect(!rs_room_floor_at((rs_ray){{0, 1.2F, 0}, {0, -0.001F, -1}}, &at));
}

Test(room, a_ray_through_an_empty_part_of_a_model_finds_a_place_in_it)
{
    rs_stance stance = {{0, 1, -1}, 0, 0.5F};
    rs_point at;
    cr_expect(rs_stance_pierce(&stance, BULK, (rs_ray){{0, 1.6F, -0.2F}, {0, -0.6F, -0.8F}}, &at));
    cr_expect_lt(apart(at, stance.origin), 1e-5);
    cr_expect(!rs_stance_pierce(&stance, BULK, (rs_ray){{0, 1.6F, -0.2F}, {0, -1, 0}}, &at));
}
