/* Where a rank is in the scatter, and what is under a pixel. */
#include "scenes/describe.h"
#include "scenes/scatter/scatter.h"

static const float REACH_A_PICTURE = 0.008F; /* how near the pointer must be to a thin thing, in the picture's height */

uint32_t rs_scatter_index(const rs_scatter *scatter, uint32_t rank)
{
    uint32_t position = rank == RS_NONE ? RS_NONE : rs_rank_set_position(scatter->space.ranks, rank);
    rs_positions shown = scatter->courses.positions;
    return position >= shown.first && position - shown.first < shown.count ? position - shown.first : RS_NONE;
}

/* Marks belong on the ball, whatever their time. */
static bool locate(const rs_space *space, uint32_t position, rs_time time, rs_point *at)
{
    const rs_scatter *scatter = (const rs_scatter *)space;
    rs_positions shown = scatter->courses.positions;
    if (position < shown.first || position - shown.first >= shown.count)
        return false;
    *at = rs_scatter_point(scatter, rs_courses_place(&scatter->courses, position - shown.first, scatter->moment));
    return true;
}

/* The selected rank, the rank at fault, or else the crowd. */
static rs_point followed(const rs_space *space, const rs_view *view)
{
    const rs_scatter *scatter = (const rs_scatter *)space;
    uint32_t rank = view->selection.kind == RS_PICK_NOTHING ? scatter->culprit : view->selection.rank;
    rs_point at = rs_scatter_point(scatter, scatter->middle);
    if (rank != RS_NONE)
        rs_space_locate(space, rank, scatter->time, &at);
    return at;
}

static rs_pick pick_of_rank(const rs_scatter *scatter, uint32_t index, uint32_t knot)
{
    const rs_courses *courses = &scatter->courses;
    rs_window window = rs_courses_knot_window(courses, knot);
    rs_pick pick = {.kind = RS_PICK_RANK,
                    .rank = rs_scatter_rank(scatter, index),
                    .time = window.from + (window.to - window.from) / 2,
                    .window = window};
    for (rs_channel channel = 0; channel < RS_CHANNEL_COUNT; channel++) {
        const rs_metric_scale *scale = &courses->scales[channel];
        if (courses->bound[channel])
            rs_pick_note(&pick, scale->title,
                         rs_label_metric(scale, rs_courses_value(courses, channel, index, (float)knot)).text);
    }
    const rs_clusters *clusters = &scatter->clusters;
    if (clusters->count > 1)
        rs_pick_note(&pick, "Cluster",
                     rs_cluster_name(&clusters->items[rs_cluster_of(clusters, courses->positions.first + index)]).text);
    return pick;
}

static rs_pick pick_of_ball(const rs_scatter *scatter, const rs_scatter_ball *ball)
{
    rs_pick pick = pick_of_rank(scatter, ball->index, (uint32_t)lroundf(scatter->moment));
    if (ball->ranks > 1)
        rs_pick_note(&pick, "Ranks in this ball", rs_label_count(ball->ranks).text);
    return pick;
}

float rs_ball_pixels(const rs_orbit *orbit, rs_ball ball)
{
    return ball.radius * orbit->eye.projection[5] * orbit->height / 2 / rs_orbit_project(orbit, ball.at).z;
}

/* Of the balls within `reach` pixels, the one whose middle is nearest: the larger ones hide no small one from it. */
static const rs_scatter_ball *ball_at(const rs_scatter *scatter, vec2s pointer, float reach)
{
    const rs_orbit *orbit = &scatter->space.orbit;

    const rs_scatter_ball *found = NULL;
    float nearest = INFINITY;
    for (size_t number = 0; number < scatter->balls.count; number++) {
        const rs_scatter_ball *ball = &scatter->balls.items[number];
        rs_point seen = rs_orbit_project(orbit, ball->shape.at);
        float away = hypotf(seen.x - pointer.x, seen.y - pointer.y);
        if (seen.z > 0 && away < nearest && away <= rs_ball_pixels(orbit, ball->shape) + reach) {
            found = ball;
            nearest = away;
        }
    }
    return found;
}

/* In pixels. */
static float distance_to_line(const rs_orbit *orbit, vec2s pointer, rs_point from, rs_point to)
{
    rs_point one = rs_orbit_project(orbit, from);
    rs_point other = rs_orbit_project(orbit, to);
    if (one.z <= 0 || other.z <= 0)
        return INFINITY;
    vec2s way = {{other.x - one.x, other.y - one.y}};
    vec2s offset = {{pointer.x - one.x, pointer.y - one.y}};
    float along = glms_vec2_dot(offset, way) / fmaxf(glms_vec2_norm2(way), FLT_EPSILON);
    return glms_vec2_distance(offset, glms_vec2_scale(way, RS_CLAMP(along, 0, 1)));
}

static rs_pick thin_thing_at(const rs_scatter *scatter, vec2s pointer, float reach, rs_point *at)
{
    const rs_orbit *orbit = &scatter->space.orbit;
    rs_pick pick = {0};
    for (size_t number = 0; number < scatter->trail_points.count; number++) {
        const rs_trail_point *point = &scatter->trail_points.items[number];
        float away = distance_to_line(orbit, pointer, point->at, point->at);
        if (away < reach) {
            reach = away;
            *at = point->at;
            pick = pick_of_rank(scatter, point->index, point->knot);
        }
    }
    for (size_t number = 0; number < scatter->links.count; number++) {
        const rs_scatter_link *link = &scatter->links.items[number];
        for (int point = 1; point < RS_LINK_POINTS; point++) {
            float away = distance_to_line(orbit, pointer, link->points[point - 1], link->points[point]);
            if (away < reach) {
                reach = away;
                *at = link->points[point];
                pick = (rs_pick){RS_PICK_MESSAGE, link->sender, link->message.sender, .time = link->message.sent,
                                 .message = link->message};
            }
        }
    }
    return pick;
}

static rs_pick pick_at(const rs_space *space, float x, float y, rs_point *at)
{
    const rs_scatter *scatter = (const rs_scatter *)space;
    vec2s pointer = {{x, y}};
    rs_pick call = rs_scatter_dial_pick(scatter, pointer, at);
    if (call.kind != RS_PICK_NOTHING)
        return call;
    float reach = REACH_A_PICTURE * space->orbit.height;
    const rs_scatter_ball *ball = ball_at(scatter, pointer, 0);
    rs_pick thin = ball ? (rs_pick){0} : thin_thing_at(scatter, pointer, reach, at);
    if (thin.kind != RS_PICK_NOTHING)
        return thin;
    ball = ball ? ball : ball_at(scatter, pointer, reach);
    if (ball) {
        *at = ball->shape.at;
        return pick_of_ball(scatter, ball);
    }
    /* The wheel then moves toward the pointer, as far away as the crowd is. */
    vec3s eye = rs_vector_of(space->orbit.eye.position);
    float away = glms_vec3_distance(eye, rs_vector_of(rs_scatter_point(scatter, scatter->middle)));
    *at = rs_point_of(glms_vec3_muladds(rs_orbit_ray(&space->orbit, x, y), away, eye));
    return (rs_pick){0};
}

const rs_places rs_scatter_places = {.locate = locate, .pick = pick_at, .playhead = followed};
