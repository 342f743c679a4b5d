#include "app/panels/space_actions.h"

#include <math.h>

#include "app/cli/stereo.h"

static bool needs_space(rs_desk *desk)
{
    if (!desk->view.scene->spatial)
        desk->notice = "That needs a 3D scene: press 2";
    return desk->view.scene->spatial;
}

void rs_desk_set_camera(rs_desk *desk, double mode)
{
    rs_view *view = &desk->view;
    if (!needs_space(desk))
        return;
    /* The stage knows where the camera is, so that a flight can begin there. */
    if (mode == RS_CAMERA_FLY)
        rs_desk_fly(desk, (rs_point){0});
    rs_view_set_camera_mode(view, (rs_camera_mode)mode);
    if (mode == RS_CAMERA_RIDE && !view->playback.playing)
        rs_view_play(view, false);
}

void rs_desk_look_from(rs_desk *desk, double viewpoint)
{
    if (needs_space(desk))
        rs_view_look_from(&desk->view, (rs_viewpoint)viewpoint);
}

void rs_desk_toggle_path(rs_desk *desk, double unused)
{
    rs_view *view = &desk->view;
    view->shows_path = !rs_view_shows_path(view);
    if (rs_view_camera_mode(view) == RS_CAMERA_RIDE)
        rs_view_set_camera_mode(view, RS_CAMERA_ORBIT);
}

void rs_desk_toggle_map(rs_desk *desk, double unused)
{
    if (!needs_space(desk))
        return;
    desk->habits.map_hidden = !desk->habits.map_hidden;
    if (!desk->habits.map_hidden)
        desk->notice = "The map appears once you come closer or show a part of the run";
}

void rs_desk_toggle_split(rs_desk *desk, double unused)
{
    if (needs_space(desk))
        desk->view.split = !desk->view.split;
}

void rs_desk_spread_eyes(rs_desk *desk, double direction)
{
    static const float STEP = 0.005F;
    rs_stereo *stereo = &desk->habits.stereo;
    if (stereo->mode == RS_STEREO_NONE) {
        desk->notice = "That needs two eyes: start with --stereo";
        return;
    }
    float distance = RS_CLAMP(fabsf(stereo->eye_distance) + (float)direction * STEP, 0, RS_WIDEST_EYES);
    stereo->eye_distance = copysignf(distance, stereo->eye_distance);
    snprintf(desk->worded, sizeof desk->worded, "Eye distance: %.1f%%", 100 * stereo->eye_distance);
    desk->notice = desk->worded;
}

void rs_desk_choose_metric(rs_desk *desk, double channel)
{
    if (!(desk->view.scene->channels & 1U << (unsigned)channel)) {
        desk->notice = "This scene cannot show another metric there";
        return;
    }
    desk->helping = false;
    rs_chooser_open(&desk->chooser, (rs_channel)channel);
}

static bool needs_topology(rs_desk *desk)
{
    if (desk->view.scene != &rs_scene_topology)
        desk->notice = "That arranges the topology: press 4";
    return desk->view.scene == &rs_scene_topology;
}

void rs_desk_step_layout(rs_desk *desk, double unused)
{
    if (needs_topology(desk))
        rs_arrangement_step_layout(&desk->view.arrangement);
}

void rs_desk_toggle_stack(rs_desk *desk, double unused)
{
    if (needs_topology(desk))
        desk->view.arrangement.stacked = !desk->view.arrangement.stacked;
}

void rs_desk_move_slice(rs_desk *desk, double layers)
{
    if (!needs_topology(desk))
        return;
    if (layers == 0)
        rs_arrangement_step_slice_axis(&desk->view.arrangement);
    else
        rs_arrangement_move_slice(&desk->view.arrangement, (int32_t)layers);
}
