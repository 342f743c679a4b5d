/* When a view counts as being at rest, which is when its picture is refined. */
#pragma once

#include "reduce/query/asker.h"
#include "scenes/view.h"

/* Longer than the pause between two notches of a turning wheel. */
#define RS_REST_AFTER (150 * RS_MILLISECOND)

static inline bool rs_rest_reached(const rs_view *view, rs_time since_last_move)
{
    return since_last_move >= RS_REST_AFTER && !rs_view_camera_moving(view);
}

/* Smoothing a picture can take as long as a round trip, so it waits for the answers of another machine until then. */
#define RS_SMOOTH_BY RS_SECOND

/* Ask once the scene is built. */
static inline bool rs_rest_awaits_answers(const rs_source *source, const rs_asker *asker, rs_time since_last_move)
{
    return rs_source_connection(source).host && !rs_asker_settled(asker) && since_last_move < RS_SMOOTH_BY;
}
