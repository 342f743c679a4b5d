#include "app/export/course.h"

#include <math.h>

#include "scenes/scene.h"

/* The closest view has room for the names of calls, and for the nested calls of its ranks. */
static const double CLOSEST_VISITS = 8;
static const double CLOSEST_RANKS = 8;
static const double LEAST_TIME_ZOOM = 8;

/* Off the middle, where edges of the index would meet those of the picture. */
static const double TIME_PIVOT = 0.43;
static const double RANK_PIVOT = 0.61;

typedef struct move {
    double time_zoom; /* shares of the way from the whole view to the closest, on a scale of powers */
    double rank_zoom;
    double time_pan; /* shares of what is visible */
    double rank_pan;
    rs_camera orbit;
} move;

static const move legs[RS_COURSE_LEGS] = {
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
};

rs_course rs_course_of(const rs_view *view, const rs_summary *summary)
{
    double share_shown = (double)(view->bounds.to - view->bounds.from) / (double)RS_MAX(summary->duration, 1);
    double visits_shown = share_shown * (double)summary->visits / summary->location_count;
    return (rs_course){fmax(visits_shown / CLOSEST_VISITS, LEAST_TIME_ZOOM), fmax(view->rank_count / CLOSEST_RANKS, 1)};
}

void rs_course_step(const rs_course *course, size_t leg, rs_view *view)
{
    const move *whole = &legs[leg];
    const float part = 1.0F / RS_COURSE_STEPS_A_LEG;
    rs_view_zoom_time(view, pow(course->time_zoom, whole->time_zoom * part), TIME_PIVOT);
    rs_view_zoom_ranks(view, pow(course->rank_zoom, whole->rank_zoom * part), RANK_PIVOT);
    rs_view_pan_time(view, whole->time_pan * part);
    rs_view_pan_ranks(view, whole->rank_pan * part);
    rs_camera orbit = whole->orbit;
    if (view->scene->spatial)
        rs_view_move_camera(view, (rs_camera){orbit.turn * part, orbit.tilt * part, orbit.closeness * part}, false);
}
