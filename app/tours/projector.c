#include "app/tours/projector.h"

#include <float.h>
#include <math.h>

#include "scenes/tour/travel.h"

static const double LONGEST_STEP_SECONDS = 0.5; /* a stall skips no more of the tour than this */
static const double HASTE = 0.5;                /* of a travel that the user asked for, and so waits for */

bool rs_projector_has_tour(const rs_projector *projector)
{
    return projector->tour.stops.count > 0;
}

bool rs_projector_running(const rs_projector *projector)
{
    return projector->way_seconds > 0 || (rs_projector_has_tour(projector) && !projector->paused);
}

rs_narration rs_projector_narration(const rs_projector *projector)
{
    return projector->sight.narration;
}

static rs_tour_sight destination(const rs_projector *projector)
{
    if (!rs_projector_has_tour(projector))
        return (rs_tour_sight){projector->goal};
    rs_tour_sight sight = rs_tour_at(&projector->tour, projector->second);
    sight.view.playback.playing &= !projector->paused;
    return sight;
}

/* The theme is the user's, and pausing is no move. */
static bool is_elsewhere(rs_view one, const rs_view *other)
{
    one.theme = other->theme;
    one.dyes = other->dyes;
    return rs_view_differs(&one, other) || one.playback.playhead != other->playback.playhead;
}

static void set_out(rs_projector *projector, const rs_view *view)
{
    rs_tour_sight arrival = destination(projector);
    projector->sight.view = *view;
    projector->sight.stop = arrival.stop;
    projector->departure = projector->sight;
    projector->way_gone = 0;
    bool far = is_elsewhere(arrival.view, view) || projector->sight.narration.text != arrival.narration.text;
    /* A way of no length is still taken, so that the arrival is shown during a pause too. */
    projector->way_seconds = far ? HASTE * rs_travel_seconds(view, &arrival.view) : DBL_MIN;
}

void rs_projector_start(rs_projector *projector, rs_tour *tour, const rs_view *view)
{
    rs_projector_release(projector);
    projector->tour = *tour;
    *tour = (rs_tour){0};
    projector->sight.narration = (rs_narration){"", ""};
    set_out(projector, view);
}

void rs_projector_visit(rs_projector *projector, const rs_view *goal, const rs_view *view)
{
    rs_projector_release(projector);
    projector->goal = *goal;
    set_out(projector, view);
}

void rs_projector_step(rs_projector *projector, int stops, const rs_view *view)
{
    int last = (int)projector->tour.stops.count - 1;
    int stop = (int)projector->sight.stop + stops;
    if (stop > last)
        return;
    projector->second = rs_tour_arrival(&projector->tour, (size_t)RS_MAX(stop, 0));
    set_out(projector, view);
}

void rs_projector_resume(rs_projector *projector, const rs_view *view)
{
    if (projector->second >= rs_tour_seconds(&projector->tour))
        projector->second = 0;
    projector->paused = false;
    set_out(projector, view);
}

/* A camera that was between two modes settles in the nearer, and a picture that was fading comes back. */
static void let_go(rs_projector *projector, rs_view *view)
{
    rs_camera *goal = &view->camera_goal;
    goal->flight = roundf(goal->flight);
    goal->following = roundf(goal->following);
    goal->riding = roundf(goal->riding);
    if (rs_projector_has_tour(projector)) {
        if (rs_tour_at(&projector->tour, projector->second).travelling)
            projector->second = rs_tour_arrival(&projector->tour, projector->sight.stop);
        projector->sight.narration = destination(projector).narration;
    }
    projector->sight.narration.veil = 0;
    projector->way_seconds = 0;
    projector->paused = true;
}

void rs_projector_pause(rs_projector *projector, rs_view *view)
{
    view->playback.playing &= !rs_projector_running(projector);
    let_go(projector, view);
}

void rs_projector_leave(rs_projector *projector, rs_view *view)
{
    rs_projector_pause(projector, view);
    rs_projector_release(projector);
}

void rs_projector_release(rs_projector *projector)
{
    rs_tour_release(&projector->tour);
    *projector = (rs_projector){0};
}

static bool is_taken_over(const rs_projector *projector, const rs_view *view)
{
    const rs_playback *set = &projector->sight.view.playback;
    const rs_playback *found = &view->playback;
    return is_elsewhere(projector->sight.view, view) || set->playing != found->playing || set->loop != found->loop ||
           set->backward != found->backward || set->speed != found->speed;
}

static rs_tour_sight move_on(rs_projector *projector, double seconds)
{
    if (projector->way_seconds == 0) {
        double whole = rs_tour_seconds(&projector->tour);
        projector->second = fmin(projector->second + seconds, whole);
        projector->paused = projector->second == whole;
        return destination(projector);
    }
    rs_tour_sight arrival = destination(projector);
    projector->way_gone += seconds;
    if (projector->way_gone < projector->way_seconds)
        return rs_tour_between(&projector->departure, &arrival, projector->way_gone / projector->way_seconds);
    projector->way_seconds = 0;
    return arrival;
}

bool rs_projector_advance(rs_projector *projector, rs_view *view, rs_time elapsed)
{
    if (rs_projector_running(projector) && is_taken_over(projector, view))
        let_go(projector, view);
    if (!rs_projector_running(projector))
        return false;
    projector->sight = move_on(projector, fmin(rs_seconds(elapsed), LONGEST_STEP_SECONDS));
    projector->sight.view.theme = view->theme;
    projector->sight.view.dyes = view->dyes;
    *view = projector->sight.view;
    return true;
}
