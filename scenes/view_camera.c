/* The camera of the viewing state: its limits, its modes and its easing. */
#include <math.h>

#include "scenes/scene.h"

static const double EASING_SECONDS = 0.07; /* in which the camera covers 63% of its way */
static const float CAMERA_AT_REST = 2e-3F;

/* Radians above the ground. An orbit is never underground and never over the top; in flight one may look up. */
static const float LOWEST_TILT = 0.02F;
static const float LOWEST_TILT_IN_FLIGHT = -1.2F;
static const float HIGHEST_TILT = 1.57F;
static const float FRONT_TILT = 0.08F;
static const float FLIGHT_RANGE = 200; /* of the target, which lies well ahead of the eye */
static const float RIDING_CLOSENESS = 1.3F;
static const float LEAST_CLOSENESS = -1;
static const float MOST_CLOSENESS = 3;

/* one + share * other */
static rs_camera camera_sum(rs_camera one, rs_camera other, float share)
{
    return (rs_camera){
        .turn = one.turn + share * other.turn,
        .tilt = one.tilt + share * other.tilt,
        .closeness = one.closeness + share * other.closeness,
        .target = {one.target.x + share * other.target.x, one.target.y + share * other.target.y,
                   one.target.z + share * other.target.z},
        .flight = one.flight + share * other.flight,
        .following = one.following + share * other.following,
        .riding = one.riding + share * other.riding,
    };
}

rs_camera rs_camera_mix(rs_camera one, rs_camera other, float share)
{
    return camera_sum(one, camera_sum(other, one, -1), share);
}

float rs_camera_gap(rs_camera one, rs_camera other)
{
    rs_camera gap = camera_sum(one, other, -1);
    return fabsf(gap.turn) + fabsf(gap.tilt) + fabsf(gap.closeness) + fabsf(gap.target.x) + fabsf(gap.target.y) +
           fabsf(gap.target.z) + fabsf(gap.flight) + fabsf(gap.following) + fabsf(gap.riding);
}

bool rs_view_camera_moving(const rs_view *view)
{
    return rs_camera_gap(view->camera, view->camera_goal) > 0;
}

void rs_view_ease_camera(rs_view *view, rs_time elapsed)
{
    float share = (float)-expm1(-rs_seconds(elapsed) / EASING_SECONDS);
    view->camera = rs_camera_mix(view->camera, view->camera_goal, share);
    if (rs_camera_gap(view->camera, view->camera_goal) < CAMERA_AT_REST)
        view->camera = view->camera_goal;
}

void rs_view_move_camera(rs_view *view, rs_camera change, bool eased)
{
    rs_camera goal = camera_sum(view->camera_goal, change, 1);
    float first_tilt = view->scene->first_tilt;
    float lowest = goal.flight > 0 ? LOWEST_TILT_IN_FLIGHT : LOWEST_TILT;
    float range = goal.flight > 0 ? FLIGHT_RANGE : 1;
    goal.tilt = RS_CLAMP(goal.tilt, lowest - first_tilt, HIGHEST_TILT - first_tilt);
    goal.closeness = RS_CLAMP(goal.closeness, LEAST_CLOSENESS, MOST_CLOSENESS);
    goal.target = (rs_point){RS_CLAMP(goal.target.x, -range, range), RS_CLAMP(goal.target.y, -range, range),
                             RS_CLAMP(goal.target.z, -range, range)};
    view->camera_goal = goal;
    if (!eased)
        view->camera = goal;
}

void rs_view_drag_camera(rs_view *view, rs_camera change)
{
    rs_camera lag = camera_sum(view->camera, view->camera_goal, -1);
    rs_view_move_camera(view, change, true);
    view->camera = camera_sum(view->camera_goal, lag, 1);
}

const char *rs_camera_mode_name(rs_camera_mode mode)
{
    static const char *const names[RS_CAMERA_MODES] = {"orbit", "fly", "follow", "ride"};
    return names[mode];
}

const char *rs_viewpoint_name(rs_viewpoint viewpoint)
{
    static const char *const names[RS_VIEWPOINTS] = {"first", "top", "front", "side"};
    return names[viewpoint];
}

rs_camera_mode rs_view_camera_mode(const rs_view *view)
{
    const rs_camera *goal = &view->camera_goal;
    if (goal->flight > 0)
        return RS_CAMERA_FLY;
    if (goal->riding > 0)
        return RS_CAMERA_RIDE;
    return goal->following > 0 ? RS_CAMERA_FOLLOW : RS_CAMERA_ORBIT;
}

void rs_view_set_camera_mode(rs_view *view, rs_camera_mode mode)
{
    rs_camera *goal = &view->camera_goal;
    rs_camera_mode before = rs_view_camera_mode(view);
    if (mode == before)
        return;
    goal->flight = mode == RS_CAMERA_FLY ? 1.0F : 0.0F;
    goal->following = mode == RS_CAMERA_FOLLOW ? 1.0F : 0.0F;
    goal->riding = mode == RS_CAMERA_RIDE ? 1.0F : 0.0F;
    if (mode != RS_CAMERA_FLY)
        goal->target = (rs_point){0};
    if (mode == RS_CAMERA_RIDE || (before == RS_CAMERA_RIDE && mode != RS_CAMERA_FLY))
        goal->closeness = mode == RS_CAMERA_RIDE ? RIDING_CLOSENESS : 0;
    rs_view_move_camera(view, (rs_camera){0}, true);
}

void rs_view_look_from(rs_view *view, rs_viewpoint viewpoint)
{
    const float turns[RS_VIEWPOINTS] = {view->scene->first_turn, 0, 0, (float)M_PI / 2};
    const float tilts[RS_VIEWPOINTS] = {view->scene->first_tilt, HIGHEST_TILT, FRONT_TILT, FRONT_TILT};
    view->camera.turn = remainderf(view->camera.turn, 2 * (float)M_PI);
    view->camera_goal =
        (rs_camera){.turn = turns[viewpoint] - turns[RS_VIEW_FIRST], .tilt = tilts[viewpoint] - tilts[RS_VIEW_FIRST]};
}
