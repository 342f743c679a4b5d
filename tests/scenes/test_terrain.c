#include <criterion/criterion.h>
#include <string.h>

#include "scenes/space/orbit.h"
#include "tests/scenes/fixture.h"

static const rs_height_field *field_of(const fixture *self)
{
    return &fixture_node(self, "land", RS_NODE_FIELD)->field;
}

/* The highest vertex at a share of the time: its place in the field's box. */
static rs_point crest(const fixture *self, float along)
{
    const rs_height_field *field = field_of(self);
    uint32_t column = (uint32_t)(along * (float)(field->columns - 1));
    rs_point best = {field->column_at[column]};
    for (uint32_t row = 0; row < field->rows; row++)
        if (field->heights[row * field->columns + column] > best.y)
            best = (rs_point){best.x, field->heights[row * field->columns + column], field->row_at[row]};
    return best;
}

static float rank_at(const fixture *self, rs_point place)
{
    return place.z * (float)self->ranks.count - 0.5F;
}

static rs_point on_screen(const fixture *self, rs_point place)
{
    const rs_height_field *field = field_of(self);
    rs_orbit orbit = {.width = (float)self->frame.width, .height = (float)self->frame.height};
    mat4s view;
    mat4s projection;
    memcpy(view.raw, self->graph->eye.view, sizeof view.raw);
    memcpy(projection.raw, self->graph->eye.projection, sizeof projection.raw);
    orbit.transform = glms_mat4_mul(projection, view);
    vec3s within = glms_vec3_mul(rs_vector_of(place), rs_vector_of(field->size));
    return rs_orbit_project(&orbit, rs_point_of(glms_vec3_add(rs_vector_of(field->origin), within)));
}

Test(terrain, a_slow_rank_is_an_even_ridge_in_both_meshes)
{
    fixture self;
    fixture_open(&self, &rs_scene_terrain, "16 12 slow=11:50");
    for (int moving = 0; moving < 2; moving++) {
        self.frame.moving = moving;
        fixture_build(&self);
        for (int step = 0; step <= 50; step++) {
            rs_point top = crest(&self, (float)step / 50);
            cr_assert_float_eq(rank_at(&self, top), 11, 0.3);
            cr_assert_gt(top.y, 0.75F);
        }
    }
    cr_assert_lt(2 * field_of(&self)->rows * field_of(&self)->columns, 30000);
    cr_assert_not_null(fixture_text(&self, "call-out", "Rank 11 "));
    cr_assert_not_null(fixture_text(&self, "axes", "Ranks kept waiting"));
    fixture_close(&self);
}

Test(terrain, a_balanced_run_is_low)
{
    fixture self;
    fixture_open(&self, &rs_scene_terrain, "16 400 slow=0:0");
    for (int step = 0; step <= 50; step++)
        cr_assert_lt(crest(&self, (float)step / 50).y, 0.3F);
    cr_assert_null(fixture_node(&self, "call-out", RS_NODE_TEXTS));
    fixture_close(&self);
}

Test(terrain, a_moving_imbalance_is_a_moving_ridge)
{
    fixture self;
    fixture_open(&self, &rs_scene_terrain, "16 80 slow=2:50 move=20");
    for (int quarter = 0; quarter < 4; quarter++)
        cr_assert_float_eq(rank_at(&self, crest(&self, ((float)quarter + 0.5F) / 4)), 2 + quarter, 0.3);
    fixture_close(&self);
}

Test(terrain, the_ridge_picks_its_rank_among_many_from_any_side)
{
    fixture self;
    fixture_open(&self, &rs_scene_terrain, "300 6 slow=101:50");
    rs_window window = self.view.window;
    for (int side = 0; side < 4; side++) {
        rs_point flank = crest(&self, 0.6F);
        flank.y *= 0.8F;
        rs_point pixel = on_screen(&self, flank);
        rs_pick pick = rs_stage_pick(self.stage, pixel.x, pixel.y);
        cr_assert(pick.kind == RS_PICK_RANK && pick.rank == 101);
        cr_assert_float_eq((double)(pick.time - window.from) / (double)(window.to - window.from), 0.6, 0.08);
        fixture_input(&self, (rs_input){RS_INPUT_DRAG, .moved_x = 377});
    }
    cr_assert_eq(rs_stage_pick(self.stage, 20, 20).kind, RS_PICK_NOTHING);
    fixture_close(&self);
}

Test(terrain, a_double_click_selects_low_ground_and_flies_there)
{
    fixture self;
    fixture_open(&self, &rs_scene_terrain, "16 12 slow=3:50");
    rs_point place = {0.3F, 0, 13.5F / 16};
    rs_point pixel = on_screen(&self, place);
    fixture_input(&self, (rs_input){RS_INPUT_DOUBLE_CLICK, pixel.x, pixel.y});
    cr_assert_not_null(fixture_text(&self, "selection", "Rank 13"));
    rs_description description = fixture_describe(&self, self.view.selection);
    cr_assert_str_not_empty(fact_of(&description, "Waiting"));
    cr_assert_gt(self.view.camera.closeness, 1);
    cr_assert_float_eq(on_screen(&self, place).x, 640, 100);
    fixture_close(&self);
}

Test(terrain, the_first_camera_fills_any_shape_of_picture)
{
    static const uint32_t sizes[][2] = {{640, 360}, {2560, 500}, {500, 1200}, {900, 900}};
    fixture self;
    fixture_open(&self, &rs_scene_terrain, "16 4");
    for (size_t index = 0; index < RS_COUNT(sizes); index++) {
        self.frame = (rs_frame){.width = sizes[index][0], .height = sizes[index][1]};
        fixture_build(&self);
        float farthest = 0;
        for (int corner = 0; corner < 8; corner++) {
            rs_point pixel =
                on_screen(&self, (rs_point){(float)(corner & 1), (float)(corner >> 1 & 1), (float)(corner >> 2)});
            farthest = fmaxf(farthest, fabsf(2 * pixel.x / (float)self.frame.width - 1));
            farthest = fmaxf(farthest, fabsf(2 * pixel.y / (float)self.frame.height - 1));
        }
        cr_assert(farthest > 0.8F && farthest < 1, "%f", (double)farthest);
    }
    fixture_close(&self);
}

Test(terrain, sound_comes_from_the_playhead)
{
    fixture self;
    fixture_open(&self, &rs_scene_terrain, "16 4");
    rs_view_seek(&self.view, self.view.window.to);
    fixture_build(&self);
    rs_soundscape scape;
    cr_assert(rs_stage_soundscape(self.stage, &scape));
    cr_assert_float_eq(scape.first_rank.x, field_of(&self)->origin.x + field_of(&self)->size.x, 1e-4);
    cr_assert(scape.first_rank.z < 0 && scape.last_rank.z > 0 && scape.forward.y < 0);
    fixture_close(&self);
}
