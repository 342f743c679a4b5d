#include "scenes/space/orbit.h"

#include <string.h>

/* Radians. */
static const float LONG_LENS = 0.36F;
static const float FLIGHT_LENS = 1.0F;
static const float TURN_A_PICTURE = 3.0F; /* of a drag as long as the picture is high */

static const float VISIT_CLOSENESS = 1.2F;
static const float VISIT_TILT = 0.35F; /* at least, after a flight */
static const float FARTHEST = 200;

/* In the world. */
static const float FLIGHT_SPEED = 1.1F;   /* a second */
static const float SLOWEST_SHARE = 0.35F; /* of that, on the ground; it grows with the height */
static const float FASTEST_SHARE = 1.5F;
static const float NEAREST_IN_FLIGHT = 0.01F;
static const float FOCUS_IN_FLIGHT = 0.9F;
static const float LOWEST_FLIGHT = 0.03F;
static const float LOWEST_FLIGHT_OVER_GROUND = 0.2F;
static const float FLIGHT_MARGIN = 3; /* around the box */

enum { FITTING_STEPS = 24 };

typedef struct pose {
    float turn;
    float tilt;
    float distance;
    vec3s target;
    float focus; /* the focal length, in pixels */
    float near;
    vec2s centre; /* where the target is on the screen */
} pose;

static vec3s backward(float turn, float tilt)
{
    return (vec3s){{sinf(turn) * cosf(tilt), sinf(tilt), cosf(turn) * cosf(tilt)}};
}

static void aim(rs_orbit *orbit, const pose *at)
{
    vec3s back = backward(at->turn, at->tilt);
    vec3s position = glms_vec3_add(at->target, glms_vec3_scale(back, at->distance));
    orbit->distance = at->distance;
    orbit->aspect = orbit->forward = glms_vec3_negate(back);
    orbit->right = (vec3s){{cosf(at->turn), 0, -sinf(at->turn)}};
    orbit->up = glms_vec3_cross(back, orbit->right);

    float near = at->near;
    float a_pixel = near / at->focus;
    mat4s view = glms_lookat(position, at->target, orbit->up);
    mat4s projection = glms_frustum(-at->centre.x * a_pixel, (orbit->width - at->centre.x) * a_pixel,
                                    (at->centre.y - orbit->height) * a_pixel, at->centre.y * a_pixel, near,
                                    glms_vec3_norm(position) + 4 * glms_vec3_norm(rs_vector_of(orbit->half)));
    orbit->transform = glms_mat4_mul(projection, view);
    orbit->eye.position = rs_point_of(position);
    memcpy(orbit->eye.view, view.raw, sizeof orbit->eye.view);
    memcpy(orbit->eye.projection, projection.raw, sizeof orbit->eye.projection);
}

static rs_box box_on_screen(const rs_orbit *orbit)
{
    rs_box box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    rs_point half = orbit->half;
    for (int corner = 0; corner < 8; corner++) {
        rs_point at = rs_orbit_project(orbit, (rs_point){corner & 1 ? half.x : -half.x,
                                                         orbit->bottom + (corner & 2 ? 2 * half.y : 0),
                                                         corner & 4 ? half.z : -half.z});
        box = (rs_box){fminf(box.left, at.x), fminf(box.top, at.y), fmaxf(box.right, at.x), fmaxf(box.bottom, at.y)};
    }
    return box;
}

/* The pose from which the box just fills the frame. */
static pose fit(rs_orbit *orbit, rs_box frame, float turn, float tilt, float lens)
{
    float width = fmaxf(frame.right - frame.left, 1);
    float height = fmaxf(frame.bottom - frame.top, 1);
    pose at = {.turn = turn, .tilt = tilt, .focus = fminf(width, height) / 2 / tanf(lens / 2), .near = 1};
    float too_near = 2 * glms_vec3_norm(rs_vector_of(orbit->half)) * 0.7F;
    float far_enough = FARTHEST;
    rs_box box = {0};
    for (int step = 0; step < FITTING_STEPS; step++) {
        at.distance = (too_near + far_enough) / 2;
        aim(orbit, &at);
        box = box_on_screen(orbit);
        bool fits = box.right - box.left <= width && box.bottom - box.top <= height;
        *(fits ? &far_enough : &too_near) = at.distance;
    }
    at.centre = (vec2s){
        {(frame.left + frame.right - box.left - box.right) / 2, (frame.top + frame.bottom - box.top - box.bottom) / 2}};
    return at;
}

/* What one unit of a camera's target is in the world. */
static vec3s target_unit(rs_point half)
{
    return (vec3s){{half.x, 2 * half.y, half.z}};
}

rs_orbit rs_orbit_of(const rs_view *view, const rs_framing *framing, rs_point followed, const rs_graph *graph)
{
    const rs_camera *camera = &view->camera;
    rs_point half = framing->half;
    rs_orbit orbit = {.width = (float)graph->width, .height = (float)graph->height, .half = half};
    orbit.bottom = framing->floats ? -half.y : 0;
    float lens = framing->field_of_view > 0 ? framing->field_of_view : LONG_LENS;
    float turn = view->scene->first_turn + camera->turn;
    float tilt = view->scene->first_tilt + camera->tilt;
    pose at = fit(&orbit, framing->frame, view->scene->first_turn, view->scene->first_tilt, lens);
    float wider = fmaxf(tanf(FLIGHT_LENS / 2) / tanf(lens / 2), 1);
    orbit.flight_distance = at.distance / wider;
    /* An orbit that stands back keeps the whole box in the frame from every side. */
    pose turned = fit(&orbit, framing->frame, turn, fmaxf(tilt, 0), lens);
    float whole = RS_CLAMP(1 - camera->closeness, 0, 1) * (1 - camera->flight);
    at.distance = glm_lerp(at.distance, fmaxf(at.distance, turned.distance), whole);
    at.centre = glms_vec2_lerp(at.centre, turned.centre, whole);
    at.turn = turn;
    at.tilt = tilt;

    /* Most of an approach narrows the lens instead, which keeps the eye out of the data. A flight widens it and comes
     * as much nearer, so that the target keeps its size. */
    float narrowing = exp2f(camera->closeness * 2 / 3);
    float widening = powf(wider * narrowing, camera->flight);
    at.distance *= exp2f(-camera->closeness / 3) / widening;
    at.focus *= narrowing / widening;
    at.near = glm_lerp(at.distance / 20, NEAREST_IN_FLIGHT, camera->flight);
    vec3s own = glms_vec3_mul(rs_vector_of(camera->target), target_unit(half));
    orbit.followed = rs_vector_of(followed);
    at.target = glms_vec3_add(own, orbit.followed);
    aim(&orbit, &at);
    orbit.eye.focus = glm_lerp(at.distance, fminf(at.distance, FOCUS_IN_FLIGHT), camera->flight);
    return orbit;
}

rs_orbit rs_orbit_of_visitor(const rs_visitor *visitor, const rs_framing *framing, const rs_graph *graph)
{
    rs_orbit orbit = {.width = (float)graph->width, .height = (float)graph->height, .half = framing->half};
    orbit.bottom = framing->floats ? -framing->half.y : 0;
    orbit.aspect = glms_vec3_normalize(glms_vec3_negate(rs_vector_of(visitor->eye.position)));
    rs_orbit_move(&orbit, visitor->eye);
    return orbit;
}

void rs_orbit_move(rs_orbit *orbit, rs_eye eye)
{
    mat4s view = rs_matrix_of(eye.view);
    orbit->eye = eye;
    orbit->transform = glms_mat4_mul(rs_matrix_of(eye.projection), view);
    orbit->distance = orbit->flight_distance = eye.focus;
    orbit->right = (vec3s){{view.m00, view.m10, view.m20}};
    orbit->up = (vec3s){{view.m01, view.m11, view.m21}};
    orbit->forward = (vec3s){{-view.m02, -view.m12, -view.m22}};
}

bool rs_orbit_cross(const rs_orbit *orbit, rs_ray ray, float ahead, rs_point *at)
{
    vec3s from_eye = glms_vec3_sub(rs_vector_of(ray.from), rs_vector_of(orbit->eye.position));
    float length =
        (ahead - glms_vec3_dot(from_eye, orbit->forward)) / glms_vec3_dot(rs_vector_of(ray.way), orbit->forward);
    *at = rs_ray_at(ray, length);
    return length > 0 && isfinite(length);
}

rs_point rs_orbit_project(const rs_orbit *orbit, rs_point point)
{
    vec4s clip = glms_mat4_mulv(orbit->transform, glms_vec4(rs_vector_of(point), 1));
    return (rs_point){(1 + clip.x / clip.w) * orbit->width / 2, (1 - clip.y / clip.w) * orbit->height / 2, clip.w};
}

vec3s rs_orbit_ray(const rs_orbit *orbit, float x, float y)
{
    const float *projection = orbit->eye.projection;
    float across = (2 * x / orbit->width - 1 + projection[8]) / projection[0];
    float upward = (1 - 2 * y / orbit->height + projection[9]) / projection[5];
    vec3s aside = glms_vec3_add(glms_vec3_scale(orbit->right, across), glms_vec3_scale(orbit->up, upward));
    return glms_vec3_normalize(glms_vec3_add(orbit->forward, aside));
}

/* From the world's units to those of a camera's target. */
static vec3s as_target(const rs_orbit *orbit, vec3s vector)
{
    return glms_vec3_div(vector, target_unit(orbit->half));
}

static vec3s goal_backward(const rs_view *view)
{
    return backward(view->scene->first_turn + view->camera_goal.turn, view->scene->first_tilt + view->camera_goal.tilt);
}

/* Where the eye of a flight will be when the camera has reached its goal. */
static vec3s goal_eye(const rs_orbit *orbit, const rs_view *view)
{
    vec3s target = glms_vec3_mul(rs_vector_of(view->camera_goal.target), target_unit(orbit->half));
    return glms_vec3_muladds(goal_backward(view), orbit->flight_distance * exp2f(-view->camera_goal.closeness), target);
}

/* As much of the way as keeps the eye above the ground and near the data. */
static vec3s within_range(const rs_orbit *orbit, const rs_view *view, vec3s way)
{
    /* A box that floats is hollow, and one on the ground has things standing in it. */
    float lowest = orbit->bottom < 0 ? orbit->bottom + LOWEST_FLIGHT : LOWEST_FLIGHT_OVER_GROUND;
    vec3s eye = goal_eye(orbit, view);
    for (int axis = 0; axis < 3; axis++) {
        float high = target_unit(orbit->half).raw[axis] + FLIGHT_MARGIN;
        float low = axis == 1 ? lowest : -high;
        way.raw[axis] = RS_CLAMP(way.raw[axis], fminf(low - eye.raw[axis], 0), fmaxf(high - eye.raw[axis], 0));
    }
    return way;
}

void rs_orbit_fly(const rs_orbit *orbit, rs_view *view, rs_point flown)
{
    /* A flight begins where the camera is, also if that was following something. */
    vec3s followed = rs_view_camera_mode(view) == RS_CAMERA_FLY ? glms_vec3_zero() : orbit->followed;
    rs_view_set_camera_mode(view, RS_CAMERA_FLY);
    rs_view_move_camera(view, (rs_camera){.target = rs_point_of(as_target(orbit, followed))}, true);

    vec3s way = glms_vec3_add(glms_vec3_scale(orbit->right, flown.x), glms_vec3_scale(orbit->forward, flown.z));
    way.y += flown.y;
    float height = goal_eye(orbit, view).y - orbit->bottom;
    float speed = FLIGHT_SPEED * RS_CLAMP(SLOWEST_SHARE + height, SLOWEST_SHARE, FASTEST_SHARE);
    way = within_range(orbit, view, glms_vec3_scale(way, speed));
    rs_view_move_camera(view, (rs_camera){.target = rs_point_of(as_target(orbit, way))}, true);
}

static void look_around(const rs_orbit *orbit, rs_view *view, float moved_x, float moved_y)
{
    float a_pixel = FLIGHT_LENS / orbit->height;
    vec3s before = goal_backward(view);
    rs_view_drag_camera(view, (rs_camera){.turn = -moved_x * a_pixel, .tilt = moved_y * a_pixel});
    vec3s swing = glms_vec3_scale(glms_vec3_sub(before, goal_backward(view)), orbit->distance);
    rs_view_drag_camera(view, (rs_camera){.target = rs_point_of(as_target(orbit, swing))});
}

void rs_orbit_drag(const rs_orbit *orbit, rs_view *view, float moved_x, float moved_y, bool alternate)
{
    if (!alternate && rs_view_camera_mode(view) == RS_CAMERA_FLY) {
        look_around(orbit, view, moved_x, moved_y);
        return;
    }
    if (!alternate) {
        float a_pixel = TURN_A_PICTURE / orbit->height;
        rs_view_drag_camera(view, (rs_camera){.turn = -moved_x * a_pixel, .tilt = moved_y * a_pixel});
        return;
    }
    float a_pixel = 2 * orbit->distance / (orbit->eye.projection[5] * orbit->height);
    vec3s ahead = {{orbit->right.z, 0, -orbit->right.x}};
    float foreshortening = fmaxf(-orbit->forward.y, 0.3F);
    vec3s slide = glms_vec3_add(glms_vec3_scale(orbit->right, -moved_x * a_pixel),
                                glms_vec3_scale(ahead, moved_y * a_pixel / foreshortening));
    if (rs_view_camera_mode(view) == RS_CAMERA_FLY)
        slide = within_range(orbit, view, slide);
    rs_view_drag_camera(view, (rs_camera){.target = rs_point_of(as_target(orbit, slide))});
}

static rs_point way_to(const rs_orbit *orbit, const rs_view *view, rs_point point, float share)
{
    vec3s way = glms_vec3_sub(as_target(orbit, rs_vector_of(point)), rs_vector_of(view->camera_goal.target));
    return rs_point_of(glms_vec3_scale(way, share));
}

void rs_orbit_approach(const rs_orbit *orbit, rs_view *view, rs_point point, float closeness)
{
    float before = view->camera_goal.closeness;
    rs_view_move_camera(view, (rs_camera){.closeness = closeness}, true);
    float after = view->camera_goal.closeness;
    if (rs_view_camera_mode(view) != RS_CAMERA_ORBIT)
        return;
    /* Backing off leads home to the middle, wherever the pointer is. */
    rs_point way = after > before ? way_to(orbit, view, point, 1 - exp2f(before - after))
                                  : way_to(orbit, view, (rs_point){0}, after > 0 ? 1 - after / before : 1);
    rs_view_move_camera(view, (rs_camera){.target = way}, true);
}

void rs_orbit_visit(const rs_orbit *orbit, rs_view *view, rs_point point)
{
    if (rs_view_camera_mode(view) != RS_CAMERA_FLY)
        rs_view_set_camera_mode(view, RS_CAMERA_ORBIT);
    float closer = fmaxf(VISIT_CLOSENESS - view->camera_goal.closeness, 0);
    float lift = rs_view_camera_mode(view) == RS_CAMERA_FLY
                     ? fmaxf(VISIT_TILT - view->scene->first_tilt - view->camera_goal.tilt, 0)
                     : 0;
    rs_view_move_camera(view, (rs_camera){.tilt = lift, .closeness = closer, .target = way_to(orbit, view, point, 1)},
                        true);
}
