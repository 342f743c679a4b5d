#include "scenes/reveal.h"

#include <math.h>

/* Shares of the visible time. A thing below the first is enlarged to the second. */
static const double LEAST_READABLE = 0.02;
static const double ENLARGED = 0.125;
static const double MARGIN = 0.08;

/* More rows than the first are too thin to tell one by, and give way to the second. */
enum { MOST_READABLE_RANKS = 64, NARROWED_RANKS = 32 };

static rs_positions hull_of(rs_positions one, rs_positions other)
{
    if (one.count == 0 || other.count == 0)
        return one.count ? one : other;
    uint32_t first = RS_MIN(one.first, other.first);
    return (rs_positions){first, RS_MAX(one.first + one.count, other.first + other.count) - first};
}

static rs_positions positions_of(const rs_stage_parameters *trace, uint32_t rank)
{
    uint32_t position = rs_rank_set_position(trace->ranks, rank);
    return position == RS_NONE ? (rs_positions){0} : (rs_positions){position, 1};
}

rs_tract rs_tract_of_pick(const rs_stage_parameters *trace, const rs_pick *pick)
{
    rs_tract tract = {pick->window, positions_of(trace, pick->rank)};
    if (pick->kind == RS_PICK_MESSAGE)
        tract.positions = hull_of(tract.positions,
                                  positions_of(trace, rs_source_location(trace->source, pick->message.receiver).rank));
    return tract;
}

static void reveal_time(rs_view *view, rs_window time)
{
    rs_window window = view->window;
    double visible = (double)(window.to - window.from);
    double length = (double)(time.to - time.from);
    if (time.from < window.from || time.to > window.to) {
        double wider = fmin(length / (1 - 2 * MARGIN), (double)(view->bounds.to - view->bounds.from));
        visible = fmax(visible, ceil(wider));
        rs_time margin = (rs_time)(MARGIN * visible);
        rs_time from = RS_MIN(RS_MAX(window.from, time.to + margin - (rs_time)visible), time.from - margin);
        rs_view_show_window(view, (rs_window){from, from + (rs_time)visible});
    }
    if (length == 0 || length >= LEAST_READABLE * visible)
        return;
    /* It keeps its place on the screen. */
    double across = ((double)(time.from - view->window.from) + length / 2) / visible;
    double zoomed = length / ENLARGED;
    rs_time from = time.from + llround(length / 2 - RS_CLAMP(across, ENLARGED, 1 - ENLARGED) * zoomed);
    rs_view_show_window(view, (rs_window){from, from + (rs_time)ceil(zoomed)});
}

static void reveal_positions(rs_view *view, rs_positions wanted)
{
    rs_positions shown = rs_view_positions(view);
    uint32_t count = RS_MAX(shown.count > MOST_READABLE_RANKS ? NARROWED_RANKS : shown.count, wanted.count);
    uint32_t end = wanted.first + wanted.count;
    uint32_t first = count < shown.count ? wanted.first - RS_MIN(wanted.first, (count - wanted.count) / 2)
                                         : RS_CLAMP(shown.first, end - RS_MIN(end, count), wanted.first);
    if (first != shown.first || count != shown.count)
        rs_view_show_positions(view, (rs_positions){first, count});
}

void rs_view_reveal(rs_view *view, rs_tract wanted, const rs_tract *beside)
{
    if (beside) {
        rs_window both = rs_window_hull(wanted.time, beside->time);
        rs_time visible = view->window.to - view->window.from;
        if ((double)(both.to - both.from) <= fmax((double)visible, (double)(wanted.time.to - wanted.time.from)))
            wanted.time = both;
        rs_positions all = hull_of(wanted.positions, beside->positions);
        if (all.count <= MOST_READABLE_RANKS)
            wanted.positions = all;
    }
    wanted.time.from = RS_CLAMP(wanted.time.from, view->bounds.from, view->bounds.to);
    wanted.time.to = RS_CLAMP(wanted.time.to, view->bounds.from, view->bounds.to);
    reveal_time(view, wanted.time);
    if (wanted.positions.count > 0)
        reveal_positions(view, wanted.positions);
}
