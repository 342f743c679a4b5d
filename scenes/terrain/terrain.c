#include "scenes/terrain/terrain.h"

#include <string.h>

#include "base/map.h"

/* Of the grid. It does not depend on the picture's size, so neither does the land's shape. */
enum { GRID_ROWS = 256, GRID_COLUMNS = 768 };

enum { COVER_ROWS = 512, FEWEST_ROWS_FOR_SEAM = 8 };

static const float FULL_HEIGHT = 0.40F;

/* Long in a wide picture and deep in a tall one; a few ranks make a narrow strip. */
static rs_point half_size(rs_box area, uint32_t ranks)
{
    float aspect = (area.right - area.left) / (area.bottom - area.top);
    float depth = fminf(0.3F + 0.25F * log2f((float)ranks), 0.80F);
    return (rs_point){RS_CLAMP(0.66F * aspect, 0.6F, 1.7F), FULL_HEIGHT / 2, depth};
}

/* Iterations about two columns long beat against the columns, and against the pixels of a slanted ground. Mixing each
 * cell with its neighbours removes that rhythm and little else. */
static void copy_softened(rs_color *to, const rs_color *from, uint32_t count)
{
    for (uint32_t column = 0; column < count; column++) {
        rs_color around = rs_color_mix(from[column > 0 ? column - 1 : 0], from[RS_MIN(column + 1, count - 1)], 0.5F);
        to[column] = rs_color_mix(from[column], around, 0.5F);
    }
}

/* The land's colours. A row of the grid is repeated so that it keeps its edges, with a seam where there is room. */
static rs_image cover(rs_terrain *terrain, const rs_answer *answer, const rs_shot *shot)
{
    rs_image cells = rs_mosaic_image(&terrain->mosaic, answer, shot->view);
    uint32_t repeats = RS_MAX(COVER_ROWS / cells.height, 1);
    rs_image image = {rs_hash_mix(cells.stamp, repeats), cells.width, cells.height * repeats};
    if (!terrain->cover.items || terrain->cover_stamp != image.stamp) {
        RS_ARRAY_RESERVE(terrain->cover, (size_t)image.width * image.height);
        for (uint32_t row = 0; row < image.height; row++) {
            rs_color *pixels = &terrain->cover.items[row * image.width];
            if (row % repeats < 2)
                copy_softened(pixels, &cells.pixels[row / repeats * image.width], image.width);
            else
                memcpy(pixels, pixels - image.width, image.width * sizeof(rs_color));
            bool seam = repeats >= FEWEST_ROWS_FOR_SEAM && row > 0 && row % repeats == 0;
            for (uint32_t column = 0; seam && column < image.width; column++)
                pixels[column] = rs_color_mix(pixels[column], shot->canvas->palette->background, 0.4F);
        }
        terrain->cover_stamp = image.stamp;
    }
    image.pixels = terrain->cover.items;
    return image;
}

static rs_vertex side_vertex(const rs_terrain *terrain, const rs_palette *palette, vec2s place, float height)
{
    rs_color slab = rs_color_mix(palette->rule, palette->states[RS_STATE_COMPUTING], 0.25F);
    rs_color hot = rs_color_mix(palette->caused[0], (rs_color){0, 0, 0, UINT8_MAX}, 0.25F);
    return (rs_vertex){rs_terrain_point(terrain, place.x, place.y, height),
                       rs_color_mix(slab, hot, RS_CLAMP(height * 1.5F, 0, 1))};
}

/* Closes one edge of the mesh, so that the land is a solid. Its `count` vertices lie `stride` apart from `first` on. */
static void draw_side(const rs_terrain *terrain, rs_canvas *canvas, const rs_land_mesh *mesh, uint32_t first,
                      uint32_t stride, uint32_t count)
{
    rs_vertex quad[4] = {0};
    for (uint32_t step = 0; step < count; step++) {
        uint32_t index = first + step * stride;
        vec2s place = {{mesh->column_at[index % mesh->columns], mesh->row_at[index / mesh->columns]}};
        quad[0] = quad[3];
        quad[1] = quad[2];
        quad[2] = side_vertex(terrain, canvas->palette, place, mesh->heights[index]);
        quad[3] = side_vertex(terrain, canvas->palette, place, -RS_SLAB_THICKNESS);
        if (step > 0)
            rs_canvas_quad(canvas, quad);
    }
}

static void draw_land(rs_terrain *terrain, const rs_answer *answer, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    const rs_land_mesh *mesh = shot->frame->moving ? &terrain->land.coarse : &terrain->land.fine;
    rs_point half = terrain->space.orbit.half;
    rs_height_field field = {
        .stamp = rs_hash_mix(rs_hash_mix(answer->serial, mesh->rows), (uint64_t)(1e6F * (half.x + 4 * half.z))),
        .columns = mesh->columns,
        .rows = mesh->rows,
        .column_at = mesh->column_at,
        .row_at = mesh->row_at,
        .heights = mesh->heights,
        .origin = rs_terrain_point(terrain, 0, 0, 0),
        .size = {2 * half.x, 2 * half.y, 2 * half.z},
        .tints = {canvas->palette->states[RS_STATE_WAITING], canvas->palette->caused[0], canvas->palette->caused[1]},
        .contour = terrain->land.step / terrain->land.top,
    };
    rs_canvas_group(canvas, "land", RS_LAYER_WORLD, terrain->space.scenery.area);
    rs_canvas_field(canvas, field, cover(terrain, answer, shot));
    rs_point eye = terrain->space.orbit.eye.position;
    draw_side(terrain, canvas, mesh, eye.z > 0 ? (mesh->rows - 1) * mesh->columns : 0, 1, mesh->columns);
    draw_side(terrain, canvas, mesh, eye.x > 0 ? mesh->columns - 1 : 0, mesh->columns, mesh->rows);
}

static void build(void *state, const rs_shot *shot, rs_box area)
{
    rs_terrain *terrain = state;
    const rs_view *view = shot->view;
    uint32_t columns = (uint32_t)RS_MIN(GRID_COLUMNS, view->window.to - view->window.from);
    rs_query query = rs_grid_query(shot->trace->ranks, rs_view_positions(view), view->window, GRID_ROWS, columns);
    const rs_answer *answer = rs_asker_get(shot->trace->asker, "terrain grid", 0, &query);
    if (answer)
        rs_land_shape(&terrain->land, answer, shot->blame.serious);
    else
        rs_land_release(&terrain->land);
    rs_scenery scenery = {&rs_terrain_places, area, half_size(area, rs_view_positions(view).count),
                          .shown = answer ? answer->query.window : view->window};
    rs_space_begin(&terrain->space, shot, &scenery);
    if (!answer)
        return;
    draw_land(terrain, answer, shot);
    rs_terrain_draw_marks(terrain, shot);
    rs_space_finish(&terrain->space, shot);
    rs_terrain_draw_axes(terrain, shot);
}

static void release(void *state)
{
    rs_terrain *terrain = state;
    rs_land_release(&terrain->land);
    rs_mosaic_release(&terrain->mosaic);
    RS_ARRAY_RELEASE(terrain->cover);
}

static void extend_legend(const void *state, const rs_view *view, rs_legend *legend)
{
    const rs_palette *palette = rs_palette_of(view->theme);
    rs_legend_add_states(legend, view);
    rs_legend_add(legend, RS_LEGEND_SWATCH, "Height: waiting caused",
                  "How many ranks a rank keeps waiting, on average around that time", palette->caused[0],
                  palette->caused[1]);
    rs_space_extend_legend(view, legend);
}

static const struct rs_scene_methods methods = {
    .state_size = sizeof(rs_terrain),
    .build = build,
    .release = release,
    .pick = rs_space_pick,
    .hint = rs_space_hint,
    .input = rs_space_input,
    .frame = rs_space_frame,
    .legend = extend_legend,
    .soundscape = rs_space_soundscape,
};

const rs_scene rs_scene_terrain = {
    .name = "terrain",
    .title = "Terrain",
    .question = "Where and when is the trouble?",
    .spatial = true,
    .first_turn = 0.46F,
    .first_tilt = 0.54F,
    .methods = &methods,
};
