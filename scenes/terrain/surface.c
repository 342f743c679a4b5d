/* The land as a solid, in as fine a mesh as the picture can afford. */
#include "base/map.h"
#include "scenes/sifting.h"
#include "scenes/terrain/terrain.h"
#include "scenes/ticks.h"

/* Sides of meshes go in steps, so that a wavering budget does not remake them. */
enum { SIDE_STEP = 8, FEWEST_QUADS = 24 };

static const float MESH_SHARE = 0.5F; /* of the picture's triangles */
static const float NO_CONTOURS = 2;   /* a step above the full height */
static const float FLATTEST = 1e-3F;

static void fill_evenly(float *places, size_t count)
{
    for (size_t index = 0; index < count; index++)
        places[index] = (float)index / (float)(count - 1);
}

static void fit_mesh(rs_terrain *terrain, const rs_shot *shot)
{
    rs_terrain_mesh *mesh = &terrain->mesh;
    uint32_t side = (uint32_t)sqrtf((float)rs_shot_triangles(shot) * MESH_SHARE / 2) / SIDE_STEP * SIDE_STEP;
    side = terrain->resolved < 1 ? RS_MAX(side, FEWEST_QUADS) : SIDE_STEP;
    uint64_t stamp = rs_hash_mix(terrain->serials[RS_CHANNEL_HEIGHT], side);
    if (mesh->heights.items && mesh->stamp == stamp)
        return;
    size_t columns = RS_MIN(side, RS_LAND_COLUMNS) + 1;
    size_t rows = RS_MIN(side, RS_LAND_LINES) + 1;
    RS_ARRAY_RESERVE(mesh->column_at, columns);
    RS_ARRAY_RESERVE(mesh->row_at, rows);
    RS_ARRAY_RESERVE(mesh->heights, columns * rows);
    mesh->stamp = stamp;
    fill_evenly(mesh->column_at.items, mesh->column_at.count = columns);
    fill_evenly(mesh->row_at.items, mesh->row_at.count = rows);
    /* A mesh whose rows miss a crest still reaches it. */
    float slack = 0.5F / (float)rows;
    for (size_t index = 0; index < columns * rows; index++) {
        float along = mesh->column_at.items[index % columns];
        float across = mesh->row_at.items[index / columns];
        mesh->heights.items[index] = fmaxf(rs_land_height(&terrain->land, along, across - slack),
                                           rs_land_height(&terrain->land, along, across + slack));
        mesh->heights.items[index] = fmaxf(mesh->heights.items[index], rs_land_height(&terrain->land, along, across));
    }
}

static rs_vertex side_vertex(const rs_height_field *field, const rs_palette *palette, size_t index, float height)
{
    rs_color slab = rs_color_mix(palette->rule, palette->states[RS_STATE_COMPUTING], 0.25F);
    rs_color hot = rs_color_mix(palette->caused[0], (rs_color){0, 0, 0, UINT8_MAX}, 0.25F);
    rs_point at = {field->origin.x + field->column_at[index % field->columns] * field->size.x, height,
                   field->origin.z + field->row_at[index / field->columns] * field->size.z};
    float tinted = RS_CLAMP(1.5F * height / field->size.y, 0, 1) * (float)field->tints[0].alpha / UINT8_MAX;
    return (rs_vertex){at, rs_color_mix(slab, hot, tinted)};
}

/* Closes one edge of the mesh. Its `count` vertices lie `stride` apart from `first` on. */
static void draw_side(const rs_terrain *terrain, rs_canvas *canvas, const rs_height_field *field, size_t first,
                      size_t stride, size_t count)
{
    float bottom = rs_terrain_point(terrain, 0, 0, -RS_SLAB_THICKNESS).y;
    rs_vertex quad[4] = {0};
    for (size_t step = 0; step < count; step++) {
        size_t index = first + step * stride;
        quad[0] = quad[3];
        quad[1] = quad[2];
        quad[2] = side_vertex(field, canvas->palette, index, field->heights[index] * field->size.y);
        quad[3] = side_vertex(field, canvas->palette, index, bottom);
        if (step > 0)
            rs_canvas_quad(canvas, quad);
    }
}

void rs_terrain_draw_land(rs_terrain *terrain, const rs_shot *shot, rs_image cover)
{
    rs_canvas *canvas = shot->canvas;
    const rs_palette *palette = canvas->palette;
    const rs_terrain_mesh *mesh = &terrain->mesh;
    fit_mesh(terrain, shot);
    rs_point half = terrain->space.scenery.half;
    float standing = fmaxf(1 - terrain->resolved, FLATTEST);
    double range = terrain->land.scale.high - terrain->land.scale.low;
    /* Heat stands for waiting caused, so it tints no other height and hides no other colour. */
    bool tinted =
        terrain->land.query.kind == RS_QUERY_GRID && !terrain->has_coloring && !rs_view_highlights_states(shot->view);
    rs_height_field field = {
        .stamp = rs_hash_mix(mesh->stamp, (uint64_t)(1e6F * (half.x + 4 * half.z + 16 * standing))),
        .columns = (uint32_t)mesh->column_at.count,
        .rows = (uint32_t)mesh->row_at.count,
        .column_at = mesh->column_at.items,
        .row_at = mesh->row_at.items,
        .heights = mesh->heights.items,
        .origin = rs_terrain_point(terrain, 0, 0, 0),
        .size = {2 * half.x, 2 * half.y * standing, 2 * half.z},
        .tints = {rs_color_faded(palette->states[RS_STATE_WAITING], tinted ? standing : 0), palette->caused[0],
                  palette->caused[1]},
        .contour = terrain->resolved < 1 && terrain->land.knee == 0
                       ? (float)(rs_round_step(range / RS_CONTOURS) / range)
                       : NO_CONTOURS,
        .faintness = terrain->resolved,
    };
    rs_canvas_group(canvas, "land", RS_LAYER_WORLD, terrain->space.scenery.area);
    rs_canvas_field(canvas, field, cover);
    rs_point eye = terrain->space.orbit.eye.position;
    draw_side(terrain, canvas, &field, eye.z > 0 ? (field.rows - 1) * field.columns : 0, 1, field.columns);
    draw_side(terrain, canvas, &field, eye.x > 0 ? field.columns - 1 : 0, field.columns, field.rows);
}
