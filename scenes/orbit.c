#include "scenes/orbit.h"

#include <string.h>

/* Radians. */
static const float FIRST_TURN = 0.46F;
static const float FIRST_TILT = 0.54F;
static const float FIELD_OF_VIEW = 0.36F; /* over the frame's height */
static const float TURN_A_PICTURE = 3.0F; /* of a drag as long as the picture is high */

static const float VISIT_CLOSENESS = 1.2F;
static const float FARTHEST = 200;

enum { FITTING_STEPS = 24 };

typedef struct pose {
    float turn;
    float tilt;
    float distance;
    vec3s target;
    float focus;  /* the focal length, in pixels */
    vec2s centre; /* where the target is on the screen */
} pose;

static void aim(rs_orbit *orbit, const pose *at)
{
    vec3s back = {{sinf(at->turn) * cosf(at->tilt), sinf(at->tilt), cosf(at->turn) * cosf(at->tilt)}};
    vec3s position = glms_vec3_add(at->target, glms_vec3_scale(back, at->distance));
    orbit->distance = at->distance;
    orbit->forward = glms_vec3_negate(back);
    orbit->right = (vec3s){{cosf(at->turn), 0, -sinf(at->turn)}};
    orbit->up = glms_vec3_cross(back, orbit->right);

    float near = at->distance / 20;
    float a_pixel = near / at->focus;
    mat4s view = glms_lookat(position, at->target, orbit->up);
    mat4s projection = glms_frustum(-at->centre.x * a_pixel, (orbit->width - at->centre.x) * a_pixel,
                                    (at->centre.y - orbit->height) * a_pixel, at->centre.y * a_pixel, near,
                                    at->distance + 4 * glms_vec3_norm(rs_vector_of(orbit->half)));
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
        rs_point at = rs_orbit_project(orbit, (rs_point){corner & 1 ? half.x : -half.x, corner & 2 ? 2 * half.y : 0,
                                                         corner & 4 ? half.z : -half.z});
        box = (rs_box){fminf(box.left, at.x), fminf(box.top, at.y), fmaxf(box.right, at.x), fmaxf(box.bottom, at.y)};
    }
    return box;
}

static pose first_pose(rs_orbit *orbit, rs_box frame)
{
    float width = fmaxf(frame.right - frame.left, 1);
    float height = fmaxf(frame.bottom - frame.top, 1);
    pose at = {.turn = FIRST_TURN, .tilt = FIRST_TILT, .focus = fminf(width, height) / 2 / tanf(FIELD_OF_VIEW / 2)};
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

rs_orbit rs_orbit_of(const rs_camera *camera, rs_point half, const rs_graph *graph, rs_box frame)
{
    rs_orbit orbit = {.width = (float)graph->width, .height = (float)graph->height, .half = half};
    pose at = first_pose(&orbit, frame);
    at.turn += camera->turn;
    at.tilt += camera->tilt;
    /* Most of an approach narrows the lens instead, which keeps the eye out of the data. */
    at.distance *= exp2f(-camera->closeness / 3);
    at.focus *= exp2f(camera->closeness * 2 / 3);
    at.target = glms_vec3_mul(rs_vector_of(camera->target), (vec3s){{half.x, 2 * half.y, half.z}});
    aim(&orbit, &at);
    return orbit;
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
    return glms_vec3_div(vector, (vec3s){{orbit->half.x, 2 * orbit->half.y, orbit->half.z}});
}

void rs_orbit_drag(const rs_orbit *orbit, rs_view *view, float moved_x, float moved_y, bool alternate)
{
    if (!alternate) {
        float a_pixel = TURN_A_PICTURE / orbit->height;
        rs_view_move_camera(view, (rs_camera){.turn = -moved_x * a_pixel, .tilt = moved_y * a_pixel}, false);
        return;
    }
    float a_pixel = 2 * orbit->distance / (orbit->eye.projection[5] * orbit->height);
    vec3s ahead = {{orbit->right.z, 0, -orbit->right.x}};
    float foreshortening = fmaxf(-orbit->forward.y, 0.3F);
    vec3s slide = glms_vec3_add(glms_vec3_scale(orbit->right, -moved_x * a_pixel),
                                glms_vec3_scale(ahead, moved_y * a_pixel / foreshortening));
    rs_view_move_camera(view, (rs_camera){.target = rs_point_of(as_target(orbit, slide))}, false);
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
    /* Backing off leads home to the middle, wherever the pointer is. */
    rs_point way = after > before ? way_to(orbit, view, point, 1 - exp2f(before - after))
                                  : way_to(orbit, view, (rs_point){0}, after > 0 ? 1 - after / before : 1);
    rs_view_move_camera(view, (rs_camera){.target = way}, true);
}

void rs_orbit_visit(const rs_orbit *orbit, rs_view *view, rs_point point)
{
    float closer = fmaxf(VISIT_CLOSENESS - view->camera_goal.closeness, 0);
    rs_view_move_camera(view, (rs_camera){.closeness = closer, .target = way_to(orbit, view, point, 1)}, true);
}
