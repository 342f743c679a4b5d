#include "scenes/tour/tour.h"

#include <math.h>
#include <string.h>

#include "scenes/tour/travel.h"

static const double GLANCE_SECONDS = 3;
static const double LETTERS_A_SECOND = 22;

/* Shares of a travel's time. */
static const double WORDS_FADE = 0.3;
static const double SCENE_FADE = 0.25;

/* A drift slows down, so that however long the stay, the picture is still the one that was meant. */
static const double DRIFT_SECONDS = 9;
static const double DRIFT_RADIANS = 0.26;
static const double DRIFT_ZOOM = 1.08;
static const float STEEPEST_TURNING_TILT = 1.3F; /* seen from higher up, a turn only puts the axes askew */

static const char *printable(rs_arena *texts, const char *text)
{
    char *safe = rs_text_safe(text ? text : "");
    const char *kept = rs_arena_text(texts, safe, strlen(safe));
    free(safe);
    return kept;
}

void rs_tour_add(rs_tour *tour, const rs_stop *stop)
{
    rs_stop kept = *stop;
    kept.title = printable(&tour->texts, stop->title);
    kept.caption = printable(&tour->texts, stop->caption);
    kept.view.camera = kept.view.camera_goal;
    RS_ARRAY_PUSH(tour->stops, kept);
}

void rs_tour_release(rs_tour *tour)
{
    RS_ARRAY_RELEASE(tour->stops);
    rs_arena_release(&tour->texts);
}

double rs_stop_seconds(const rs_stop *stop)
{
    size_t letters = rs_text_length(stop->title) + rs_text_length(stop->caption);
    return stop->seconds > 0 ? stop->seconds : GLANCE_SECONDS + (double)letters / LETTERS_A_SECOND;
}

static double travel_seconds(const rs_tour *tour, size_t index)
{
    const rs_stop *stop = &tour->stops.items[index];
    if (index == 0)
        return 0;
    return stop->travel > 0 ? stop->travel : rs_travel_seconds(&stop[-1].view, &stop->view);
}

double rs_tour_arrival(const rs_tour *tour, size_t stop)
{
    double second = 0;
    for (size_t index = 0; index < stop; index++)
        second += rs_stop_seconds(&tour->stops.items[index]) + travel_seconds(tour, index + 1);
    return second;
}

double rs_tour_seconds(const rs_tour *tour)
{
    size_t count = tour->stops.count;
    return count ? rs_tour_arrival(tour, count - 1) + rs_stop_seconds(&tour->stops.items[count - 1]) : 0;
}

/* Without a loop the window turns by whole pages, which keeps this a function of the seconds alone. */
static void play(rs_view *view, double seconds)
{
    rs_playback *playback = &view->playback;
    rs_window window = view->window;
    rs_time length = window.to - window.from;
    double way = seconds * playback->speed * (double)RS_SECOND * (playback->backward ? -1 : 1);
    if (playback->loop) {
        rs_time offset = RS_CLAMP(playback->playhead, window.from, window.to) - window.from;
        playback->playhead = window.from + (offset + llround(fmod(way, (double)length)) + length) % length;
        return;
    }
    double reach = (double)(view->bounds.to - view->bounds.from);
    bool was_visible = playback->playhead >= window.from && playback->playhead <= window.to;
    rs_view_seek(view, playback->playhead + llround(RS_CLAMP(way, -reach, reach)));
    playback->playing = playback->playhead != (playback->backward ? view->bounds.from : view->bounds.to);
    rs_time pages = playback->backward ? (playback->playhead - window.to + 1) / length
                                       : (playback->playhead - window.from - 1) / length;
    if (was_visible)
        rs_view_show_window(view, (rs_window){window.from + pages * length, window.to + pages * length});
}

static void drift(rs_view *view, double seconds)
{
    double share = tanh(seconds / DRIFT_SECONDS);
    if (view->scene->spatial && view->scene->first_tilt + view->camera.tilt < STEEPEST_TURNING_TILT) {
        float toward_front = remainderf(view->scene->first_turn + view->camera.turn, 2 * (float)M_PI) > 0 ? -1 : 1;
        view->camera.turn += toward_front * (float)(share * DRIFT_RADIANS);
        view->camera_goal = view->camera;
    } else if (!view->playback.playing) {
        rs_view_zoom_time(view, pow(DRIFT_ZOOM, share), 0.5);
    }
}

static rs_tour_sight stay(const rs_tour *tour, size_t index, double seconds)
{
    const rs_stop *stop = &tour->stops.items[index];
    rs_tour_sight sight = {stop->view, {stop->title, stop->caption, .opacity = 1}, index};
    if (!stop->still && seconds > 0)
        drift(&sight.view, seconds);
    if (stop->view.playback.playing && seconds > 0)
        play(&sight.view, seconds);
    return sight;
}

rs_tour_sight rs_tour_between(const rs_tour_sight *departure, const rs_tour_sight *arrival, double share)
{
    const rs_narration *before = &departure->narration;
    const rs_narration *after = &arrival->narration;
    rs_tour_sight sight = {rs_travel_at(&departure->view, &arrival->view, share), share < 0.5 ? *before : *after,
                           arrival->stop, .travelling = true};
    double from_middle = fabs(share - 0.5);
    if (before->text != after->text)
        sight.narration.opacity *= (float)rs_eased(from_middle / WORDS_FADE);
    if (rs_travel_cuts(&departure->view, &arrival->view))
        sight.narration.veil = fmaxf(sight.narration.veil, 1 - (float)rs_eased(from_middle / SCENE_FADE));
    sight.narration.progress = before->progress + (after->progress - before->progress) * (float)share;
    return sight;
}

rs_tour_sight rs_tour_at(const rs_tour *tour, double second)
{
    double whole = rs_tour_seconds(tour);
    second = RS_CLAMP(second, 0, whole);
    size_t index = 0;
    double arrival = 0;
    for (; index + 1 < tour->stops.count; index++) {
        double seconds = rs_stop_seconds(&tour->stops.items[index]);
        if (second < arrival + seconds)
            break;
        arrival += seconds + travel_seconds(tour, index + 1);
    }
    rs_tour_sight sight = stay(tour, index, second - arrival);
    if (second < arrival) {
        rs_tour_sight departure = stay(tour, index - 1, rs_stop_seconds(&tour->stops.items[index - 1]));
        sight = rs_tour_between(&departure, &sight, 1 - (arrival - second) / travel_seconds(tour, index));
    }
    sight.narration.progress = (float)(second / whole);
    return sight;
}
