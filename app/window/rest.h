/* When a view counts as being at rest, which is when its picture is refined. */
#pragma once

#include "scenes/view.h"

/* Longer than the pause between two notches of a turning wheel. */
#define RS_REST_AFTER (150 * RS_MILLISECOND)

static inline bool rs_rest_reached(const rs_view *view, rs_time since_last_move)
{
    return since_last_move >= RS_REST_AFTER && !rs_view_camera_moving(view);
}
