/* The slab, the terraces on it, and the axes. */
#include "scenes/logical/logical.h"
#include "scenes/space/axes.h"
#include "scenes/ticks.h"

enum { STEP_SPACING = 60 /* points */, MOST_SEAMS = 32, TRIANGLES_A_FACE = 3 };

static const float MOST_HAZE = 0.22F;
static const float SEAM_LIFT = 0.004F;

static bool faces_eye(const rs_logical *self, rs_facing facing, rs_point at)
{
    rs_point eye = self->space.orbit.eye.position;
    const bool seen[] = {[RS_FACING_UP] = true,
                         [RS_FACING_EARLIER] = eye.x < at.x,
                         [RS_FACING_LATER] = at.x < eye.x,
                         [RS_FACING_FIRST_RANK] = eye.z < at.z,
                         [RS_FACING_LAST_RANK] = at.z < eye.z};
    return seen[facing];
}

static rs_skin_vertex skin_vertex(const rs_logical *self, rs_facing facing, rs_point place)
{
    /* A wall has the colour of the cell behind it. */
    static const struct {
        float light;
        float columns;
        float rows;
    } looks[] = {[RS_FACING_UP] = {1},
                 [RS_FACING_EARLIER] = {0.74F, 0.5F},
                 [RS_FACING_LATER] = {0.62F, -0.5F},
                 [RS_FACING_FIRST_RANK] = {0.62F, 0, 0.5F},
                 [RS_FACING_LAST_RANK] = {0.8F, 0, -0.5F}};
    const rs_sheet *sheet = &self->whole;
    float columns = (float)sheet->grid.columns;
    float rows = (float)sheet->query.rows;
    /* The last column and the last row may be narrower than the others. */
    place.x = fminf(place.x, (float)sheet->grid.count / (float)sheet->grid.steps_a_column);
    place.z = fminf(place.z, (float)sheet->query.count / (float)sheet->query.ranks_a_row);
    rs_point at = rs_logical_point(self, sheet->grid.first + (double)place.x * sheet->grid.steps_a_column,
                                   sheet->query.first + (double)place.z * sheet->query.ranks_a_row, place.y);
    vec3s eye = rs_vector_of(self->space.orbit.eye.position);
    float beyond_middle = glms_vec3_distance(rs_vector_of(at), eye) - glms_vec3_norm(eye);
    return (rs_skin_vertex){at, (place.x + looks[facing].columns) / columns, (place.z + looks[facing].rows) / rows,
                            looks[facing].light, MOST_HAZE * RS_CLAMP((beyond_middle + 0.5F) / 2.5F, 0, 1)};
}

static void draw_face(const rs_logical *self, rs_canvas *canvas, rs_face face)
{
    const rs_sheet *sheet = &self->whole;
    rs_skin_vertex first = skin_vertex(self, face.facing, face.low);
    if (!faces_eye(self, face.facing, first.at))
        return;
    rs_point second = {face.high.x, face.low.y, face.facing == RS_FACING_UP ? face.low.z : face.high.z};
    rs_point fourth = {face.low.x, face.high.y, face.facing == RS_FACING_UP ? face.high.z : face.low.z};
    rs_canvas_skin(canvas, (rs_image){sheet->stamp, sheet->grid.columns, sheet->query.rows, sheet->colors},
                   (rs_skin_vertex[]){first, skin_vertex(self, face.facing, second),
                                      skin_vertex(self, face.facing, face.high),
                                      skin_vertex(self, face.facing, fourth)});
}

static void draw_slab(const rs_logical *self, rs_canvas *canvas)
{
    const rs_space *space = &self->space;
    const rs_palette *palette = canvas->palette;
    float x = space->orbit.eye.position.x > 0 ? 1 : 0;
    float z = space->orbit.eye.position.z > 0 ? 1 : 0;
    const vec2s ends[] = {{{1 - x, z}}, {{x, 1 - z}}};
    for (size_t side = 0; side < RS_COUNT(ends); side++) {
        rs_color color = rs_color_mix(palette->rule, palette->ramp[0], side ? 0.15F : 0.35F);
        rs_canvas_quad(canvas,
                       (rs_vertex[]){{rs_space_point(space, x, 0, z), color},
                                     {rs_space_point(space, ends[side].x, 0, ends[side].y), color},
                                     {rs_space_point(space, ends[side].x, -RS_LOGICAL_SLAB, ends[side].y), color},
                                     {rs_space_point(space, x, -RS_LOGICAL_SLAB, z), color}});
    }
}

static void draw_seams(const rs_logical *self, rs_canvas *canvas)
{
    uint32_t count = self->whole.query.count;
    for (uint32_t seam = 1; count <= MOST_SEAMS && !self->close.grid.cells && seam < count; seam++) {
        float across = (float)seam / (float)count;
        rs_canvas_line(canvas, rs_space_point(&self->space, 0, SEAM_LIFT, across),
                       rs_space_point(&self->space, 1, SEAM_LIFT, across), canvas->scale,
                       rs_color_faded(canvas->palette->background, 0.45F));
    }
}

void rs_logical_shape_ground(rs_logical *self, const rs_shot *shot)
{
    /* Half of the walls face away, and the towers or the blocks need their part. */
    uint32_t most_faces = rs_shot_triangles(shot) / TRIANGLES_A_FACE / (self->close.grid.cells ? 3 : 1);
    rs_terraces_build(&self->terraces, &self->whole, self->close.patch, most_faces);
}

void rs_logical_draw_ground(rs_logical *self, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    const rs_sheet *sheet = &self->whole;
    rs_patch hole = self->close.patch;
    rs_canvas_group(canvas, "steps", RS_LAYER_WORLD, self->space.scenery.area);
    for (size_t index = 0; index < self->terraces.faces.count; index++)
        draw_face(self, canvas, self->terraces.faces.items[index]);
    if (hole.steps < sheet->patch.steps || hole.positions.count < sheet->patch.positions.count)
        draw_face(self, canvas,
                  (rs_face){RS_FACING_UP, {0}, {(float)sheet->grid.columns, 0, (float)sheet->query.rows}});
    draw_slab(self, canvas);
    draw_seams(self, canvas);
}

static void add_steps(rs_axes *axes, const rs_logical *self, const rs_canvas *canvas)
{
    rs_patch all = self->whole.patch;
    double least = all.steps / (double)rs_axis_room(&self->space, canvas, RS_ALONG_X, STEP_SPACING);
    uint64_t stride = (uint64_t)rs_round_step(fmax(least, 1));
    for (uint64_t step = (all.first_step + stride - 1) / stride * stride; step < all.first_step + all.steps;
         step += stride)
        rs_axis_add(&axes->of[RS_ALONG_X], ((float)(step - all.first_step) + 0.5F) / (float)all.steps,
                    rs_label_count(step).text, false);
}

void rs_logical_draw_axes(rs_logical *self, const rs_shot *shot)
{
    rs_axes axes = {.of = {{"Logical step"}, {NULL}, {"Rank"}}, .ground = -RS_LOGICAL_SLAB, .grid = true};
    char title[RS_METRIC_TEXT_SIZE];
    if (self->whole.grid.cells) {
        rs_name_clean(title, sizeof title, self->gauges.height.scale.title);
        axes.of[RS_UPWARD].title = title;
        axes.grid = false;
        add_steps(&axes, self, shot->canvas);
        rs_axis_add_values(&axes, RS_UPWARD, &self->space, shot->canvas, &self->gauges.height.scale);
    }
    rs_axis_add_ranks(&axes, RS_ALONG_Z, &self->space, shot, self->whole.patch.positions);
    rs_axes_draw(&axes, &self->space, shot->canvas);
}
