/* What the actions of the 3D scenes do. The table in actions.c gives each its amount. Where one means nothing in the
 * scene that is shown, it leaves a notice. */
#pragma once

#include "app/panels/desk.h"

void rs_desk_set_camera(rs_desk *desk, double mode);
void rs_desk_look_from(rs_desk *desk, double viewpoint);
void rs_desk_toggle_path(rs_desk *desk, double unused);
void rs_desk_toggle_map(rs_desk *desk, double unused);
void rs_desk_toggle_split(rs_desk *desk, double unused);
void rs_desk_choose_metric(rs_desk *desk, double channel);

void rs_desk_spread_eyes(rs_desk *desk, double direction);

void rs_desk_step_layout(rs_desk *desk, double unused);
void rs_desk_toggle_stack(rs_desk *desk, double unused);

/* By so many layers, or with 0 to the next axis. */
void rs_desk_move_slice(rs_desk *desk, double layers);
