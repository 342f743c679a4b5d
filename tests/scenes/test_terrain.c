#include <criterion/criterion.h>
#include <string.h>

#include "reduce/replay/synth.h"
#include "scenes/space/orbit.h"
#include "tests/scenes/fixture.h"
#include "tests/support/scratch.h"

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
    vec3s within = glms_vec3_mul(rs_vector_of(place), rs_vector_of(field->size));
    return fixture_project(self, rs_point_of(glms_vec3_add(rs_vector_of(field->origin), within)));
}

Test(terrain, a_slow_rank_is_an_even_ridge_at_rest_and_in_motion)
{
    fixture self;
    fixture_open(&self, &rs_scene_terrain, "16 24 slow=11:50");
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
    fixture_open(&self, &rs_scene_terrain, "16 24 slow=3:50");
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
    fixture_open(&self, &rs_scene_terrain, "16 24");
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
    fixture_open(&self, &rs_scene_terrain, "16 24");
    rs_view_seek(&self.view, self.view.window.to);
    fixture_build(&self);
    rs_soundscape scape;
    cr_assert(rs_stage_soundscape(self.stage, &scape));
    rs_point first;
    rs_point last;
    cr_assert(rs_stage_locate(self.stage, 0, &first) && rs_stage_locate(self.stage, 15, &last));
    cr_assert_float_eq(first.x, field_of(&self)->origin.x + field_of(&self)->size.x, 1e-4);
    cr_assert(first.z < 0 && last.z > 0 && scape.forward.y < 0);
    fixture_close(&self);
}

static void open_ring(fixture *self, uint32_t ranks, uint32_t iterations, rs_faults faults)
{
    rs_error error = {0};
    rs_synth_request request = {rs_pattern_find("ring", &error), ranks, iterations, faults,
                                .path = scratch_path("ring.rks")};
    cr_assert(rs_synth_write(&request, &(rs_synth_outcome){0}, &error), "%s", error.message);
    rs_source *source =
        rs_source_open(request.path, &(rs_store_options){.index_folder = scratch_path("indexes")}, NULL, &error);
    cr_assert(source, "%s", error.message);
    const rs_summary *summary = rs_source_summary(source);
    fixture_show(self, &rs_scene_terrain, source, (rs_window){summary->init, summary->finalize});
}

/* An iteration takes a millisecond, and the wave moves on by a rank in each. */
static void check_wave(uint32_t ranks, uint32_t iterations, rs_time delay)
{
    rs_planted_delay planted = {ranks / 8, iterations / 10, delay};
    fixture self;
    open_ring(&self, ranks, iterations, (rs_faults){.delays = {.items = &planted, .count = 1}, .noise = 0.02});
    float length = (float)rs_seconds(self.view.window.to - self.view.window.from) * 1000;
    float start = (float)planted.iteration + (float)rs_seconds(delay) * 1000;
    for (int step = 1; step <= 4; step++) {
        float passed = (float)(step * (int)iterations) / 6;
        rs_point top = crest(&self, (start + passed) / length);
        cr_assert_gt(top.y, 0.2F, "%f", (double)top.y);
        cr_assert_float_eq(rank_at(&self, top), (float)planted.rank + passed, 0.03F * (float)ranks + 2);
    }
    cr_assert_lt(crest(&self, 0.01F).y, 0.1F);
    fixture_close(&self);
}

Test(terrain, a_short_delay_in_a_small_ring_is_a_wave)
{
    check_wave(64, 50, 3 * RS_MILLISECOND / 2);
}

Test(terrain, a_long_delay_in_a_small_ring_is_a_wave)
{
    check_wave(64, 50, 12 * RS_MILLISECOND);
}

Test(terrain, a_short_delay_in_a_large_ring_is_a_wave)
{
    check_wave(1024, 150, 2 * RS_MILLISECOND);
}

Test(terrain, a_long_delay_in_a_large_ring_is_a_wave)
{
    check_wave(1024, 150, 30 * RS_MILLISECOND);
}

Test(terrain, a_ring_without_a_delay_is_low)
{
    fixture self;
    open_ring(&self, 256, 60, (rs_faults){.noise = 0.02});
    for (int step = 0; step <= 50; step++)
        cr_assert_lt(crest(&self, (float)step / 50).y, 0.15F);
    fixture_close(&self);
}

Test(terrain, the_mesh_and_the_texture_follow_the_machine)
{
    fixture self;
    fixture_open(&self, &rs_scene_terrain, "16 24");
    self.frame.moving = true;
    fixture_build(&self);
    rs_node plain = *fixture_node(&self, "land", RS_NODE_FIELD);
    self.frame.detail = 32;
    fixture_build(&self);
    const rs_node *fine = fixture_node(&self, "land", RS_NODE_FIELD);
    cr_assert_gt(fine->field.rows * fine->field.columns, 10 * plain.field.rows * plain.field.columns);
    cr_assert_gt(fine->image.width, plain.image.width);
    fixture_close(&self);
}

Test(terrain, the_wheel_leads_from_a_ridge_to_its_calls_and_back)
{
    fixture self;
    fixture_open(&self, &rs_scene_terrain, "300 16 slow=101:50");
    rs_point flank = crest(&self, 0.6F);
    flank.y *= 0.5F;
    rs_point pixel = on_screen(&self, flank);
    for (int notch = 0; notch < 12; notch++)
        fixture_input(&self, (rs_input){RS_INPUT_WHEEL, pixel.x, pixel.y, .notches = 1});
    rs_positions shown = rs_view_positions(&self.view);
    cr_assert_lt(101 - shown.first, shown.count);
    cr_assert_not_null(fixture_node(&self, "calls", RS_NODE_SOLIDS));
    const rs_node *names = fixture_node(&self, "call names", RS_NODE_TEXTS);
    cr_assert(names && names->texts.count < 24);
    for (int notch = 0; notch < 14; notch++)
        fixture_input(&self, (rs_input){RS_INPUT_WHEEL, pixel.x, pixel.y, .notches = -1});
    cr_assert_eq(rs_view_positions(&self.view).count, 300);
    cr_assert(self.view.window.from == self.view.bounds.from && self.view.window.to == self.view.bounds.to);
    cr_assert_null(fixture_node(&self, "calls", RS_NODE_SOLIDS));
    fixture_close(&self);
}

Test(terrain, flying_at_the_land_resolves_it)
{
    fixture self;
    fixture_open(&self, &rs_scene_terrain, "100 24 slow=50:50");
    for (int step = 0; step < 60 && !fixture_node(&self, "calls", RS_NODE_SOLIDS); step++)
        fixture_input(&self, (rs_input){RS_INPUT_FLY, .flown.z = 0.15F});
    cr_assert_not_null(fixture_node(&self, "calls", RS_NODE_SOLIDS));
    fixture_close(&self);
}

Test(terrain, blocks_are_picked_as_calls_and_arcs_as_messages)
{
    fixture self;
    fixture_open(&self, &rs_scene_terrain, "8 3 slow=5:50");
    const rs_node *blocks = fixture_node(&self, "calls", RS_NODE_SOLIDS);
    rs_solid tallest = {0};
    for (const rs_solid *block = blocks->solids.items; block < blocks->solids.items + blocks->solids.count; block++)
        tallest = block->high.x - block->low.x > 0.2F && block->high.y > tallest.high.y ? *block : tallest;
    rs_point pixel = fixture_project(
        &self, rs_point_of(glms_vec3_lerp(rs_vector_of(tallest.low), rs_vector_of(tallest.high), 0.8F)));
    rs_pick call = rs_stage_pick(self.stage, pixel.x, pixel.y);
    cr_assert(call.kind == RS_PICK_CALL && call.rank == 5);
    rs_description description = fixture_describe(&self, call);
    cr_assert_str_not_empty(fact_of(&description, "Length"));
    cr_assert_gt(strtod(fact_of(&description, "Ranks kept waiting"), NULL), 1);

    const rs_node *arcs = fixture_node(&self, "arcs", RS_NODE_LINES);
    size_t picked = 0;
    size_t tried = 0;
    for (size_t index = 0; index < arcs->lines.count; index += 23, tried++) {
        pixel = fixture_project(&self, arcs->lines.items[index].to);
        picked += rs_stage_pick(self.stage, pixel.x, pixel.y).kind == RS_PICK_MESSAGE;
    }
    cr_assert_gt(2 * picked, tried);
    fixture_close(&self);
}

Test(terrain, bound_metrics_shape_the_land_and_are_named)
{
    fixture self;
    rs_arena arena = {0};
    fixture_open(&self, &rs_scene_terrain, "16 24 slow=11:50");
    self.view.bound[RS_CHANNEL_HEIGHT] = rs_binding_create("computing", &arena, &(rs_error){0});
    self.view.bound[RS_CHANNEL_COLOR] = rs_binding_create("efficiency", &arena, &(rs_error){0});
    self.frame.legend = true;
    fixture_build(&self);
    rs_point top = crest(&self, 0.5F);
    cr_assert_float_eq(rank_at(&self, top), 11, 0.3);
    cr_assert_not_null(fixture_text(&self, "axes", "Computing"));
    cr_assert_not_null(fixture_text(&self, "legend", "Colour: Efficiency, 0% to 100%"));
    top.y -= 0.03F;
    rs_point pixel = on_screen(&self, top);
    rs_description description = fixture_describe(&self, rs_stage_pick(self.stage, pixel.x, pixel.y));
    cr_assert_gt(strtod(fact_of(&description, "Efficiency"), NULL), 85);
    fixture_close(&self);
    rs_arena_release(&arena);
}

Test(terrain, a_pin_behind_a_ridge_is_faint)
{
    fixture self;
    fixture_open(&self, &rs_scene_terrain, "16 40 slow=8:200 spike=6:20:150000");
    for (int behind = 1; behind >= 0; behind--) {
        const rs_node *pins = fixture_node(&self, "abnormal", RS_NODE_TRIANGLES);
        cr_assert_eq(pins->vertices.items[0].color.alpha < UINT8_MAX, behind);
        rs_view_move_camera(&self.view, (rs_camera){.turn = (float)M_PI}, false);
        fixture_build(&self);
    }
    fixture_close(&self);
}
