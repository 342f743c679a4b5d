/* The wall's mesh. Its slices are cut at fixed times, so that its relief moves with it. Only the quads whose inner face
 * is seen are drawn, which cuts the near side away for an eye outside. */
#include "scenes/tunnel/tunnel.h"

enum { SECTORS = 64, SECTORS_AT_REST = 128, MOST_STAVES = 64, SLICES_A_UNIT = 2, SLICES_A_UNIT_OF_RELIEF = 4 };

static const float SEAM = 0.0007F; /* on each side of a stave, as a share of the way around */
static const float SLOPE_STEP = 0.004F;

static const float DIMMEST = 0.56F;
static const float DIMMEST_IN_LIGHT_THEME = 0.84F;
static const vec3s TO_LIGHT = {{-0.45F, 0.62F, 0.64F}};

typedef struct mesh {
    const rs_tunnel *tunnel;
    rs_canvas *canvas;
    rs_image image;
    rs_theme theme;
    uint32_t staves; /* ranks, if they are few enough to be parted by seams, and otherwise 1 */
    uint32_t sectors_a_stave;
    uint32_t triangles;
} mesh;

static vec3s wall_vector(const rs_tunnel *tunnel, float around, float depth)
{
    return rs_vector_of(rs_tunnel_wall(tunnel, around, depth, 0));
}

/* Toward the inside. */
static vec3s normal_at(const rs_tunnel *tunnel, float around, float depth)
{
    vec3s clockwise =
        glms_vec3_sub(wall_vector(tunnel, around + SLOPE_STEP, depth), wall_vector(tunnel, around - SLOPE_STEP, depth));
    vec3s onward =
        glms_vec3_sub(wall_vector(tunnel, around, depth + SLOPE_STEP), wall_vector(tunnel, around, depth - SLOPE_STEP));
    return glms_vec3_crossn(onward, clockwise);
}

static float light_at(const rs_tunnel *tunnel, rs_theme theme, float around, float depth)
{
    float lit = (1 + glms_vec3_dot(normal_at(tunnel, around, depth), TO_LIGHT)) / 2;
    return glm_lerp(rs_theme_base(theme) == RS_THEME_LIGHT ? DIMMEST_IN_LIGHT_THEME : DIMMEST, 1, lit);
}

rs_color rs_tunnel_shade(const rs_tunnel *tunnel, const rs_shot *shot, rs_color color, float around, float depth)
{
    color = rs_color_mix((rs_color){.alpha = UINT8_MAX}, color, light_at(tunnel, shot->view->theme, around, depth));
    return rs_color_mix(shot->canvas->palette->background, color, rs_tunnel_clarity(tunnel, depth));
}

static rs_skin_vertex corner_at(const mesh *self, float around, rs_time time, unsigned level)
{
    const rs_tunnel *tunnel = self->tunnel;
    const rs_query *query = &tunnel->lining.query;
    float depth = rs_tunnel_depth(tunnel, time);
    double position = (double)tunnel->shown.first - query->first + around * (double)tunnel->shown.count;
    double along = (double)(time - query->window.from) / (double)(query->window.to - query->window.from);
    double copy = 1 / (double)(1U << level);
    return (rs_skin_vertex){.at = rs_tunnel_wall(tunnel, around, depth, 0),
                            .across = (float)(1 - copy + copy * along / 2),
                            .down = (float)(position / query->rows / rs_query_ranks_a_row(query)),
                            .light = light_at(tunnel, self->theme, around, depth),
                            .haze = 1 - rs_tunnel_clarity(tunnel, depth)};
}

/* The copy of the lining whose columns are no thinner than a pixel in that slice, so that they do not shimmer. */
static unsigned level_of(const rs_tunnel *tunnel, rs_window slice)
{
    const rs_query *query = &tunnel->lining.query;
    const rs_orbit *orbit = &tunnel->space.orbit;
    float pixels = 0;
    for (int side = 1; side <= 3; side++) {
        float around = (float)side / 4;
        rs_point near = rs_orbit_project(orbit, rs_tunnel_wall(tunnel, around, rs_tunnel_depth(tunnel, slice.from), 0));
        rs_point far = rs_orbit_project(orbit, rs_tunnel_wall(tunnel, around, rs_tunnel_depth(tunnel, slice.to), 0));
        if (near.z <= 0 || far.z <= 0)
            return 0;
        pixels += hypotf(near.x - far.x, near.y - far.y) / 3;
    }
    double columns = (double)(slice.to - slice.from) / (double)(query->window.to - query->window.from) * query->columns;
    unsigned level = 0;
    while (level + 1 < RS_LINING_LEVELS && columns > pixels * (double)(1U << level))
        level++;
    return level;
}

/* By the plain wall, so that no slope of the relief is left out. */
bool rs_tunnel_faces_eye(const rs_tunnel *tunnel, float around)
{
    const rs_orbit *orbit = &tunnel->space.orbit;
    vec2s eye = {{orbit->eye.position.x / orbit->half.x, orbit->eye.position.y / orbit->half.y}};
    return glms_vec2_dot(eye, rs_tunnel_direction(rs_tunnel_angle(around))) < 1;
}

static void draw_slice(mesh *self, rs_window slice)
{
    unsigned level = level_of(self->tunnel, slice);
    float seam = self->staves > 1 ? SEAM : 0;
    for (uint32_t stave = 0; stave < self->staves; stave++) {
        float first = (float)stave / (float)self->staves + seam;
        float width = (1 / (float)self->staves - 2 * seam) / (float)self->sectors_a_stave;
        rs_skin_vertex quad[4] = {0};
        for (uint32_t edge = 0; edge <= self->sectors_a_stave; edge++) {
            float around = first + (float)edge * width;
            quad[0] = quad[3];
            quad[1] = quad[2];
            quad[2] = corner_at(self, around, slice.to, level);
            quad[3] = corner_at(self, around, slice.from, level);
            if (edge > 0 && rs_tunnel_faces_eye(self->tunnel, around - width / 2)) {
                rs_canvas_skin(self->canvas, self->image, quad);
                self->triangles += 2;
            }
        }
    }
}

uint32_t rs_tunnel_draw_wall(const rs_tunnel *tunnel, const rs_shot *shot)
{
    const rs_lining *lining = &tunnel->lining;
    if (!lining->stamp)
        return 0;
    bool fine = tunnel->relief.serial && !shot->frame->moving;
    mesh self = {
        .tunnel = tunnel,
        .canvas = shot->canvas,
        .image = {lining->stamp, 2 * lining->query.columns, lining->query.rows, lining->pixels.items},
        .theme = shot->view->theme,
        .staves = tunnel->shown.count <= MOST_STAVES ? tunnel->shown.count : 1,
    };
    self.sectors_a_stave = (uint32_t)((shot->frame->moving ? SECTORS : SECTORS_AT_REST) - 1) / self.staves + 1;
    rs_time length = tunnel->sight.unit / (tunnel->relief.serial ? SLICES_A_UNIT_OF_RELIEF << fine : SLICES_A_UNIT);
    rs_time end = RS_MIN(tunnel->sight.time.to, lining->query.window.to);
    rs_canvas_group(shot->canvas, "wall", RS_LAYER_WORLD, tunnel->space.scenery.area);
    for (rs_time from = RS_MAX(tunnel->sight.time.from, lining->query.window.from); from < end;) {
        rs_time to = RS_MIN((from / length + 1) * length, end);
        draw_slice(&self, (rs_window){from, to});
        from = to;
    }
    return self.triangles;
}
