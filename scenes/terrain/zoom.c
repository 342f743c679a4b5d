/* The way from the whole run to single calls and back. The camera comes only so near; from there on, the window and
 * the ranks narrow about what is pointed at, so the axes stay in sight. */
#include "scenes/terrain/terrain.h"

static const float NEAREST_CLOSENESS = 0.25F;

/* What the narrowing heads for, in time and in ranks at once. Beyond it, time alone narrows. */
static const double GOAL_RANKS = 10;
static const double GOAL_VISITS = 24; /* of one rank */

/* The zoom of a notch is this many times the usual one while the goal is far, on a scale of powers. */
static const double HASTE = 1.6;

/* Flying at the land from nearer than this narrows, and backing off from farther widens. In the world. */
static const float NEAR_FLIGHT = 1.2F;
static const float FAR_FLIGHT = 2.5F;
static const double NOTCHES_A_SECOND_OF_FLIGHT = 6;

/* Logarithms of factors. */
typedef struct extent {
    double time;
    double ranks;
} extent;

static extent way_to_goal(const rs_terrain *terrain, const rs_view *view)
{
    const rs_summary *summary = rs_source_summary(terrain->source);
    double visits = (double)summary->visits / summary->location_count * (double)rs_window_length(view->window) /
                    (double)RS_MAX(summary->duration, 1);
    return (extent){log(fmax(visits, 1) / GOAL_VISITS), log(view->count_shown / GOAL_RANKS)};
}

static extent way_to_whole(const rs_view *view)
{
    return (extent){log((double)rs_window_length(view->bounds) / (double)rs_window_length(view->window)),
                    log(view->rank_count / view->count_shown)};
}

static bool is_narrowed(const rs_view *view)
{
    extent way = way_to_whole(view);
    return way.time > 0 || way.ranks > 0;
}

/* So many notches along a way, which both parts finish together. */
static extent step_along(extent way, double notches)
{
    double longer = fmax(way.time, way.ranks);
    double step = notches * log(RS_NOTCH_FACTOR) * RS_CLAMP(longer, 1, HASTE) / longer;
    return (extent){fmax(way.time, 0) * step, fmax(way.ranks, 0) * step};
}

static extent step_of(const rs_terrain *terrain, const rs_view *view, double notches)
{
    static const double ARRIVED = 0.05;
    extent goal = way_to_goal(terrain, view);
    extent whole = way_to_whole(view);
    bool arrived = fmax(goal.time, goal.ranks) < ARRIVED;
    if (notches > 0 ? arrived : arrived && goal.time < 0 && whole.time > 0)
        return step_along((extent){1, 0}, notches);
    return step_along(notches > 0 ? goal : whole, notches);
}

static void narrow(const rs_terrain *terrain, rs_view *view, const rs_pick *pick, double notches)
{
    double along = 0.5;
    double across = 0.5;
    if (pick->kind != RS_PICK_NOTHING) {
        along = (double)(pick->time - view->window.from) / (double)rs_window_length(view->window);
        across = (rs_rank_set_position(terrain->space.ranks, pick->rank) + 0.5 - view->first_shown) / view->count_shown;
    }
    extent step = step_of(terrain, view, notches);
    rs_view_zoom_time(view, exp(step.time), RS_CLAMP(along, 0, 1));
    rs_view_zoom_ranks(view, exp(step.ranks), RS_CLAMP(across, 0, 1));
}

static bool turn_wheel(const rs_terrain *terrain, rs_view *view, const rs_input *input)
{
    float closeness = view->camera_goal.closeness;
    bool narrows =
        input->notches > 0 ? closeness >= NEAREST_CLOSENESS : closeness < 2 * NEAREST_CLOSENESS && is_narrowed(view);
    if (!narrows)
        return false;
    rs_pick pick = rs_terrain_pick_surface(terrain, input->x, input->y, &(rs_point){0});
    narrow(terrain, view, &pick, input->notches);
    return true;
}

static bool fly_ahead(const rs_terrain *terrain, rs_view *view, double notches)
{
    rs_box area = terrain->space.scenery.area;
    rs_point at = {0};
    rs_pick pick = rs_terrain_pick_surface(terrain, (area.left + area.right) / 2, (area.top + area.bottom) / 2, &at);
    float distance = glms_vec3_distance(rs_vector_of(at), rs_vector_of(terrain->space.orbit.eye.position));
    bool narrows = notches > 0 ? pick.kind == RS_PICK_RANK && distance < NEAR_FLIGHT
                               : notches < 0 && distance > FAR_FLIGHT && is_narrowed(view);
    if (narrows)
        narrow(terrain, view, &pick, notches);
    return narrows;
}

bool rs_terrain_input(const void *state, rs_view *view, const rs_input *input)
{
    const rs_terrain *terrain = state;
    bool flies = terrain->has_land && rs_view_camera_mode(view) == RS_CAMERA_FLY;
    rs_input rest = *input;
    if (input->kind == RS_INPUT_FLY && flies && fly_ahead(terrain, view, input->flown.z * NOTCHES_A_SECOND_OF_FLIGHT))
        rest.flown.z = 0;
    if (input->kind == RS_INPUT_WHEEL && !input->alternate && terrain->has_land &&
        (flies ? fly_ahead(terrain, view, input->notches) : turn_wheel(terrain, view, input)))
        return true;
    return rs_space_input(state, view, &rest);
}

const char *rs_terrain_hint(const void *state, float x, float y)
{
    return "Drag: turn · Shift+drag: slide · Wheel: zoom to single calls · Shift+wheel: time only · WASD: fly";
}
