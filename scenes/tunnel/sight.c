#include "scenes/tunnel/sight.h"

#include <math.h>

#include "scenes/loops.h"
#include "scenes/pins.h"
#include "scenes/sifting.h"

enum {
    ITERATIONS_IN_SIGHT = 6,
    MOST_UNITS_IN_SIGHT = 8,
    SHORTEST_UNIT = 128, /* nanoseconds: one for each of the wall's columns */
    STRIDE_UNITS = 2,    /* by which the stock moves on */
};

/* Backing the camera off by one unit of closeness doubles the sight so many times. */
static const float DOUBLINGS_BACKING_OFF = 3;

/* A picture without a playhead is about its selection, or else about a single delay that upsets the rhythm. */
static bool find_subject(const rs_shot *shot, rs_time period, rs_window *time)
{
    if (shot->frame->playhead)
        return false;
    if (shot->view->selection.kind != RS_PICK_NOTHING) {
        *time = (rs_window){shot->view->selection.time, shot->view->selection.time};
        return true;
    }
    rs_positions shown = rs_view_positions(shot->view);
    rs_query query = {.kind = RS_QUERY_ABNORMAL,
                      .window = shot->view->window,
                      .ranks = shot->trace->ranks,
                      .first = shown.first,
                      .count = shown.count,
                      .rows = rs_query_rows(shown.count, RS_PIN_LIMIT),
                      .columns = RS_PIN_LIMIT,
                      .limit = 1,
                      .folds_habits = true};
    const rs_answer *answer = rs_shot_ask(shot, "tunnel subject", 0, &query);
    if (!answer || answer->oddities.count == 0 || rs_oddity_weight(answer->oddities.items) < period / 2)
        return false;
    *time = answer->oddities.items[0].time;
    return true;
}

static rs_time length_in_sight(const rs_view *view, rs_time period)
{
    rs_time window = view->window.to - view->window.from;
    double iterations = ITERATIONS_IN_SIGHT * exp2f(DOUBLINGS_BACKING_OFF * fmaxf(-view->camera.closeness, 0));
    return period > 0 ? (rs_time)fmin(iterations * (double)period, (double)window) : window;
}

rs_sight rs_sight_of(const rs_shot *shot)
{
    const rs_view *view = shot->view;
    rs_time mouth = RS_CLAMP(view->playback.playhead, view->window.from, view->window.to);
    const rs_table *loops = rs_loops_ask(shot);
    rs_sight sight = {.period = rs_loops_period_at(loops, mouth), .unit = SHORTEST_UNIT};
    rs_window subject = {0};
    if (find_subject(shot, sight.period, &subject)) {
        sight.period = rs_loops_period_at(loops, subject.from);
        mouth = RS_MAX(subject.from - length_in_sight(view, sight.period) / RS_SIGHT_LEAD_PART, view->window.from);
    }
    /* The iterations in sight are those after the subject, in which its effect spreads. */
    rs_time length = length_in_sight(view, sight.period) + subject.to - subject.from;
    length = RS_MAX(RS_MIN(length, view->window.to - view->window.from), 1);
    mouth = RS_MAX(RS_MIN(mouth, (shot->frame->playhead ? view->bounds.to : view->window.to) - length), 0);
    sight.time = (rs_window){mouth, mouth + length};

    while (sight.unit < length / MOST_UNITS_IN_SIGHT)
        sight.unit *= 2;
    /* A unit to spare on each side stands in while the next answer is made, whichever way the playhead runs. */
    rs_time first = mouth / sight.unit / STRIDE_UNITS * STRIDE_UNITS;
    rs_time end = first + STRIDE_UNITS + (length - 1) / sight.unit + 1;
    sight.stock = (rs_window){RS_MAX(first - 1, 0) * sight.unit, (end + 1) * sight.unit};
    return sight;
}
