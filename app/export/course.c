#include "app/export/course.h"

#include <math.h>

/* The closest view has room for the names of calls, and for the nested calls of its ranks. */
static const double CLOSEST_VISITS = 8;
static const double CLOSEST_RANKS = 8;
static const double LEAST_TIME_ZOOM = 8;

/* Off the middle, where edges of the index would meet those of the picture. */
static const double TIME_PIVOT = 0.43;
static const double RANK_PIVOT = 0.61;

static const float STEP = 1.0F / RS_COURSE_STEPS_A_LEG; /* of a leg */

typedef struct move {
    double time_zoom; /* shares of the way from the whole view to the closest, on a scale of powers */
    double rank_zoom;
    double time_pan; /* shares of what is visible */
    double rank_pan;
    rs_camera orbit;
    double played; /* a share of the visible time */
    rs_camera_mode mode;
    rs_point flown; /* as in rs_input */
} move;

static const move legs[] = {
    /* Into time, over all ranks. */
    {.time_zoom = 0.125, .orbit = {.turn = 0.3F}},
    {.time_zoom = 0.125, .orbit = {.turn = 0.3F, .tilt = 0.2F}},
    {.time_pan = 0.6, .orbit = {.turn = 0.3F}},
    {.time_zoom = 0.25, .orbit = {.turn = 0.3F, .closeness = 0.3F}},
    {.time_zoom = 0.25, .orbit = {.turn = 0.3F}},
    {.time_pan = -0.6, .orbit = {.turn = 0.3F, .tilt = -0.3F}},
    {.time_zoom = 0.25, .orbit = {.turn = 0.3F}},
    /* Into the ranks, and along single calls. */
    {.rank_zoom = 0.25, .orbit = {.turn = 0.3F, .closeness = -0.3F}},
    {.rank_zoom = 0.25, .orbit = {.turn = 0.3F}},
    {.rank_zoom = 0.25, .rank_pan = 0.3, .orbit = {.turn = 0.3F, .tilt = 0.1F}},
    {.rank_zoom = 0.25, .orbit = {.turn = 0.3F}},
    {.time_pan = 1.5, .orbit = {.turn = 0.3F}},
    {.rank_pan = -1.5, .orbit = {.turn = 0.3F, .tilt = 0.4F}},
    {.time_pan = -1, .rank_pan = 0.5, .orbit = {.turn = 0.3F}},
    /* Out of both at once, then out of time over a few ranks, and out of those. */
    {.time_zoom = -0.2, .rank_zoom = -0.2, .orbit = {.turn = 0.3F, .tilt = -0.4F}},
    {.time_zoom = -0.2, .rank_zoom = -0.2, .orbit = {.turn = 0.3F}},
    {.time_zoom = -0.2, .rank_zoom = -0.2, .orbit = {.turn = 0.3F, .closeness = 0.5F}},
    {.time_pan = 0.6, .rank_pan = -0.4, .orbit = {.turn = 0.3F}},
    {.time_zoom = -0.2, .rank_zoom = 0.3, .orbit = {.turn = 0.3F, .closeness = -0.5F}},
    {.time_zoom = -0.2, .rank_zoom = 0.3, .orbit = {.turn = 0.3F}},
    {.rank_zoom = -0.4, .orbit = {.turn = 0.1F}},
    {.rank_zoom = -0.3, .orbit = {.turn = 0.1F}},
    {.rank_pan = 0.3, .orbit = {.turn = 0.1F}},
    {.rank_zoom = -0.3, .orbit = {.turn = 0.1F}},
    /* Only in a spatial scene: playback, seen from outside and then followed, and a flight in and around. */
    {.played = 0.1},
    {.played = 0.1, .orbit = {.turn = -0.3F}},
    {.played = 0.1, .mode = RS_CAMERA_FOLLOW, .orbit = {.closeness = 0.5F}},
    {.played = 0.1, .mode = RS_CAMERA_FOLLOW},
    {.mode = RS_CAMERA_FLY, .flown = {.z = 0.5F}},
    {.mode = RS_CAMERA_FLY, .flown = {.y = -0.1F, .z = 0.4F}},
    {.mode = RS_CAMERA_FLY, .flown = {.x = 0.4F}, .played = 0.1},
    {.mode = RS_CAMERA_FLY, .flown = {.x = -0.2F, .y = 0.2F, .z = -0.6F}},
};

enum { SPATIAL_LEGS = 8 };

rs_course rs_course_of(const rs_view *view, const rs_summary *summary)
{
    double share_shown = (double)(view->bounds.to - view->bounds.from) / (double)RS_MAX(summary->duration, 1);
    double visits_shown = share_shown * (double)summary->visits / summary->location_count;
    return (rs_course){.time_zoom = fmax(visits_shown / CLOSEST_VISITS, LEAST_TIME_ZOOM),
                       .rank_zoom = fmax(view->rank_count / CLOSEST_RANKS, 1),
                       .leg_count = RS_COUNT(legs) - (view->scene->spatial ? 0 : SPATIAL_LEGS)};
}

static void move_camera(const move *whole, rs_stage *stage, rs_view *view)
{
    rs_camera orbit = whole->orbit;
    rs_point flown = whole->flown;
    if (whole->mode != RS_CAMERA_ORBIT)
        rs_view_set_camera_mode(view, whole->mode);
    if (whole->mode == RS_CAMERA_FLY)
        rs_stage_input(stage, view,
                       &(rs_input){.kind = RS_INPUT_FLY, .flown = {flown.x * STEP, flown.y * STEP, flown.z * STEP}});
    rs_view_move_camera(view, (rs_camera){orbit.turn * STEP, orbit.tilt * STEP, orbit.closeness * STEP}, false);
}

void rs_course_step(const rs_course *course, size_t leg, rs_stage *stage, rs_view *view)
{
    const move *whole = &legs[leg];
    rs_view_zoom_time(view, pow(course->time_zoom, whole->time_zoom * STEP), TIME_PIVOT);
    rs_view_zoom_ranks(view, pow(course->rank_zoom, whole->rank_zoom * STEP), RANK_PIVOT);
    rs_view_pan_time(view, whole->time_pan * STEP);
    rs_view_pan_ranks(view, whole->rank_pan * STEP);
    view->playback.playing = whole->played > 0;
    if (view->playback.playing) {
        rs_time step = llround(whole->played * STEP * (double)(view->window.to - view->window.from));
        rs_view_seek(view, RS_MAX(view->playback.playhead, view->window.from) + step);
    }
    if (view->scene->spatial)
        move_camera(whole, stage, view);
}
