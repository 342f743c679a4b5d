/* What makes depth readable: the floor, the axes, and the balls' shadows on the floor and the two far walls. */
#include "base/map.h"
#include "scenes/scatter/scatter.h"
#include "scenes/space/axes.h"

enum {
    MOST_DROP_LINES = 24,
    MOST_GUIDED = 3,         /* strays with lines to the walls too */
    CORNERS_OF_LARGE = 20,   /* the shadows of the rank at fault and of balls with a drop line */
    CORNERS_OF_SMALL = 6,    /* and of the others */
    TRIANGLES_A_SHADOW = 64, /* of the picture's, for each shadow on one plane */
    TITLE_SIZE = 48,
};

/* In the world. They keep the floor, the grid and the shadows from fighting for a pixel. */
static const float FLOOR_DEPTH = 0.006F;
static const float SHADOW_LIFT = 0.003F;

/* Where a point falls on the floor or on a far wall. */
static vec3s fallen(const rs_space *space, rs_point at, rs_dimension across)
{
    vec3s place = rs_vector_of(at);
    float wall = rs_vector_of(space->scenery.half).raw[across] - SHADOW_LIFT;
    place.raw[across] = across == RS_UPWARD ? SHADOW_LIFT : space->orbit.aspect.raw[across] > 0 ? wall : -wall;
    return place;
}

static void draw_disc(rs_canvas *canvas, vec3s middle, rs_dimension across, rs_ball ball, int corners)
{
    rs_vertex first = {0};
    rs_vertex last = {0};
    for (int corner = 0; corner < corners; corner++) {
        float angle = 2 * GLM_PIf * (float)corner / (float)corners;
        vec3s at = middle;
        at.raw[(across + 1) % RS_DIMENSIONS] += ball.radius * cosf(angle);
        at.raw[(across + 2) % RS_DIMENSIONS] += ball.radius * sinf(angle);
        rs_vertex vertex = {rs_point_of(at), ball.color};
        if (corner == 0)
            first = vertex;
        else if (corner > 1)
            rs_canvas_triangle(canvas, first, last, vertex);
        last = vertex;
    }
}

static bool has_drop_line(const rs_scatter *scatter, size_t number)
{
    return scatter->courses.positions.count <= MOST_DROP_LINES ||
           (number < MOST_DROP_LINES && scatter->balls.items[number].astray > 0);
}

/* Of shadows that would cover each other, only the first is drawn. */
static void draw_shadows(const rs_scatter *scatter, const rs_shot *shot, rs_dimension across)
{
    const rs_palette *palette = shot->canvas->palette;
    rs_map covered = RS_MAP_OF(bool);
    size_t most = rs_shot_triangles(shot) / TRIANGLES_A_SHADOW;
    for (size_t number = 0; number < scatter->balls.count && covered.count < most; number++) {
        rs_ball ball = scatter->balls.items[number].shape;
        vec3s middle = fallen(&scatter->space, ball.at, across);
        float cell = exp2f(ceilf(log2f(ball.radius))) / (shot->frame->moving ? 1.0F : 2.0F);
        uint64_t key = 0;
        for (size_t axis = 0; axis < RS_DIMENSIONS; axis++)
            key = rs_hash_mix(key, (uint64_t)llroundf(middle.raw[axis] / cell));
        bool *taken = rs_map_insert(&covered, key);
        if (*taken)
            continue;
        *taken = true;
        ball.color = across == RS_UPWARD ? rs_color_mix(palette->surface, ball.color, 0.36F)
                                         : rs_color_mix(palette->background, ball.color, 0.2F);
        bool large = has_drop_line(scatter, number) ||
                     rs_scatter_rank(scatter, scatter->balls.items[number].index) == scatter->culprit;
        draw_disc(shot->canvas, middle, across, ball, large ? CORNERS_OF_LARGE : CORNERS_OF_SMALL);
    }
    rs_map_release(&covered);
}

static void draw_drop_lines(const rs_scatter *scatter, rs_canvas *canvas, rs_point at, rs_color color, bool to_walls)
{
    for (rs_dimension across = 0; across < RS_DIMENSIONS; across++)
        if (across == RS_UPWARD || to_walls)
            rs_canvas_line(canvas, at, rs_point_of(fallen(&scatter->space, at, across)),
                           (across == RS_UPWARD ? 1.4F : 1) * canvas->scale,
                           rs_color_faded(color, across == RS_UPWARD ? 0.7F : 0.3F));
}

void rs_scatter_draw_room(const rs_scatter *scatter, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    rs_box area = scatter->space.scenery.area;
    rs_point half = scatter->space.scenery.half;
    rs_color floor = canvas->palette->surface;
    rs_canvas_group(canvas, "floor", RS_LAYER_WORLD, area);
    rs_canvas_quad(canvas, (rs_vertex[]){{{-half.x, -FLOOR_DEPTH, -half.z}, floor},
                                         {{half.x, -FLOOR_DEPTH, -half.z}, floor},
                                         {{half.x, -FLOOR_DEPTH, half.z}, floor},
                                         {{-half.x, -FLOOR_DEPTH, half.z}, floor}});
    rs_canvas_group(canvas, "shadows", RS_LAYER_WORLD, area);
    for (rs_dimension across = 0; across < RS_DIMENSIONS; across++)
        draw_shadows(scatter, shot, across);
    rs_canvas_group(canvas, "drop lines", RS_LAYER_MARKS, area);
    for (size_t number = 0; number < scatter->balls.count && has_drop_line(scatter, number); number++) {
        const rs_scatter_ball *ball = &scatter->balls.items[number];
        draw_drop_lines(scatter, canvas, ball->shape.at, ball->shape.color, ball->astray > 0 && number < MOST_GUIDED);
    }
}

void rs_scatter_draw_axes(rs_scatter *scatter, const rs_shot *shot)
{
    rs_axes axes = {.grid = true};
    char titles[RS_DIMENSIONS][TITLE_SIZE];
    for (rs_dimension dimension = 0; dimension < RS_DIMENSIONS; dimension++) {
        const rs_metric_scale *scale = &scatter->courses.scales[rs_courses_axes[dimension]];
        rs_axis *axis = &axes.of[dimension];
        rs_name_clean(titles[dimension], TITLE_SIZE, scale->title);
        axis->title = titles[dimension];
        rs_axis_add_values(&axes, dimension, &scatter->space, shot->canvas, scale);
        for (size_t tick = 0; tick < axis->count; tick++)
            axis->ticks[tick].at = rs_scatter_inset(axis->ticks[tick].at);
    }
    rs_axes_draw(&axes, &scatter->space, shot->canvas);
}
