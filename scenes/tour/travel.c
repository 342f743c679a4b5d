#include "scenes/tour/travel.h"

#include <math.h>

#include "scenes/scene.h"

static const double SHORTEST_SECONDS = 1.4;
static const double LONGEST_SECONDS = 4;
static const double SECONDS_A_FOLD = 0.3; /* for each factor of e in a zoom */
static const double SECONDS_A_RADIAN = 0.8;

/* A visible part of one axis. */
typedef struct extent {
    double middle;
    double width;
} extent;

/* Zooming and panning at an even apparent speed is a half circle in the plane of middle and width, after van Wijk and
 * Nuij, "Smooth and efficient zooming and panning", with their rho at the square root of 2. */
typedef struct arc {
    extent from;
    double shift; /* of the middle; 0 for a plain zoom */
    double start; /* the hyperbolic angle on the circle */
    double sweep;
} arc;

static arc arc_between(extent from, extent to)
{
    static const double NEGLIGIBLE = 1e-6; /* of the narrower width */
    double shift = to.middle - from.middle;
    double distance = fabs(shift);
    if (distance < NEGLIGIBLE * fmin(from.width, to.width))
        return (arc){from, .sweep = log(to.width / from.width)};
    double growth = to.width * to.width - from.width * from.width;
    double start = -asinh((growth + 4 * distance * distance) / (4 * from.width * distance));
    double end = -asinh((growth - 4 * distance * distance) / (4 * to.width * distance));
    return (arc){from, shift, start, end - start};
}

static extent arc_at(arc way, double share)
{
    double swept = way.sweep * share;
    if (way.shift == 0)
        return (extent){way.from.middle, way.from.width * exp(swept)};
    double scale = way.from.width / cosh(way.start + swept);
    return (extent){way.from.middle + copysign(scale * sinh(swept) / 2, way.shift), scale * cosh(way.start)};
}

/* From `origin`, since a double cannot hold every nanosecond of a long run. */
static extent time_extent(const rs_view *view, rs_time origin)
{
    double width = (double)(view->window.to - view->window.from);
    return (extent){(double)(view->window.from - origin) + width / 2, width};
}

static arc time_arc(const rs_view *from, const rs_view *to)
{
    return arc_between(time_extent(from, from->window.from), time_extent(to, from->window.from));
}

static arc rank_arc(const rs_view *from, const rs_view *to)
{
    return arc_between((extent){from->first_shown + from->count_shown / 2, from->count_shown},
                       (extent){to->first_shown + to->count_shown / 2, to->count_shown});
}

static float shortest_turn(const rs_view *from, const rs_view *to)
{
    return remainderf(to->camera.turn - from->camera.turn, 2 * (float)M_PI);
}

bool rs_travel_cuts(const rs_view *from, const rs_view *to)
{
    if (!rs_order_equal(&from->order, &to->order) || strcmp(from->filter, to->filter) != 0)
        return true;
    for (rs_channel channel = 0; channel < RS_CHANNEL_COUNT; channel++)
        if (from->scene->channels & 1U << channel && !rs_binding_equal(from->bound[channel], to->bound[channel]))
            return true;
    return from->scene != to->scene ||
           (from->scene->spatial &&
            (from->split != to->split || !rs_arrangement_equal(&from->arrangement, &to->arrangement)));
}

double rs_travel_seconds(const rs_view *from, const rs_view *to)
{
    double folds = fmax(fabs(time_arc(from, to).sweep), fabs(rank_arc(from, to).sweep));
    double radians = from->scene == to->scene ? fabsf(shortest_turn(from, to)) : 0;
    return fmin(SHORTEST_SECONDS + fmax(folds * SECONDS_A_FOLD, radians * SECONDS_A_RADIAN), LONGEST_SECONDS);
}

double rs_eased(double share)
{
    share = RS_CLAMP(share, 0, 1);
    return share * share * (3 - 2 * share);
}

static void zoom(rs_view *view, const rs_view *from, const rs_view *to, double share)
{
    extent time = arc_at(time_arc(from, to), share);
    time.width = fmin(time.width, (double)(view->bounds.to - view->bounds.from));
    rs_time start = from->window.from + llround(time.middle - time.width / 2);
    rs_view_show_window(view, (rs_window){start, start + llround(time.width)});

    extent ranks = arc_at(rank_arc(from, to), share);
    view->count_shown = RS_CLAMP(ranks.width, 1, view->rank_count);
    view->first_shown = RS_CLAMP(ranks.middle - view->count_shown / 2, 0, view->rank_count - view->count_shown);
}

static double playhead_place(const rs_view *view)
{
    return (double)(view->playback.playhead - view->window.from) / (double)(view->window.to - view->window.from);
}

/* It moves evenly across the picture, so that a camera that follows it does too. */
static void glide_playhead(rs_view *view, const rs_view *from, const rs_view *to, double share)
{
    double place = playhead_place(from) + (playhead_place(to) - playhead_place(from)) * share;
    double offset = place * (double)(view->window.to - view->window.from);
    double reach = (double)(view->bounds.to - view->bounds.from);
    bool stays = from->playback.playhead == to->playback.playhead;
    rs_view_seek(view, stays ? to->playback.playhead : view->window.from + llround(RS_CLAMP(offset, -reach, reach)));
}

rs_view rs_travel_at(const rs_view *from, const rs_view *to, double share)
{
    rs_view view = share < 0.5 ? *from : *to;
    view.playback.playing = false;
    if (share > 0 && share < 1) {
        share = rs_eased(share);
        zoom(&view, from, to, share);
        glide_playhead(&view, from, to, share);
        rs_camera start = from->camera;
        start.turn = to->camera.turn - shortest_turn(from, to);
        if (from->scene == to->scene)
            view.camera = rs_camera_mix(start, to->camera, (float)share);
    }
    view.camera_goal = view.camera;
    return view;
}
