/* Plays a tour in a view that the user can take over at any moment, and travels to single bookmarks. */
#pragma once

#include "scenes/tour/tour.h"

typedef struct rs_projector {
    rs_tour tour; /* has no stops while none is shown */
    double second;
    bool paused;
    rs_tour_sight sight; /* as it was last shown */

    /* The way from wherever the view was: to the tour at `second`, or without a tour to `goal`. */
    rs_tour_sight departure;
    rs_view goal;
    double way_seconds; /* 0 if there is no such way */
    double way_gone;
} rs_projector;

/* Takes over the tour, which has a stop, and travels from the view to its start. */
void rs_projector_start(rs_projector *projector, rs_tour *tour, const rs_view *view);

/* Leaves any tour, and travels to the goal. */
void rs_projector_visit(rs_projector *projector, const rs_view *goal, const rs_view *view);

/* Travels to the stop that is so many after the present one, within the tour. A pause goes on there. */
void rs_projector_step(rs_projector *projector, int stops, const rs_view *view);

/* Resuming travels back from wherever the user has gone, and after the end to the start. */
void rs_projector_resume(rs_projector *projector, const rs_view *view);
void rs_projector_pause(rs_projector *projector, rs_view *view);

/* Leaves the view where it is. */
void rs_projector_leave(rs_projector *projector, rs_view *view);
void rs_projector_release(rs_projector *projector);

/* Moves the view on, unless it has been changed since the last call: then the user has taken over, and the tour pauses.
 * The theme stays the user's. False if the view was left alone. */
bool rs_projector_advance(rs_projector *projector, rs_view *view, rs_time elapsed);

bool rs_projector_has_tour(const rs_projector *projector);
bool rs_projector_running(const rs_projector *projector);

/* For the frame. Without a tour it has no band, but may fade between scenes. */
rs_narration rs_projector_narration(const rs_projector *projector);
