/* What the mouse does in the timeline. */
#include <math.h>

#include "scenes/timeline/gutter.h"

/* In points. */
static const float ARROW_REACH = 3;
static const float BAR_REACH = 6;

typedef enum zone { ZONE_NONE, ZONE_PLOT, ZONE_LABELS, ZONE_AFTERMATH, ZONE_MARGIN, ZONE_RULER } zone;

static zone zone_at(const rs_layout *layout, float x, float y)
{
    rs_box plot = layout->plot;
    if (y < plot.top)
        return ZONE_NONE;
    if (y >= plot.bottom)
        return ZONE_RULER;
    if (x >= plot.right)
        return x < layout->aftermath.right ? ZONE_AFTERMATH : ZONE_MARGIN;
    return x < plot.left ? ZONE_LABELS : ZONE_PLOT;
}

static float distance_to(rs_point from, rs_point to, float x, float y)
{
    float run = to.x - from.x;
    float rise = to.y - from.y;
    float along = ((x - from.x) * run + (y - from.y) * rise) / fmaxf(run * run + rise * rise, 1);
    along = RS_CLAMP(along, 0, 1);
    return hypotf(x - from.x - along * run, y - from.y - along * rise);
}

static const rs_arrow *arrow_at(const rs_timeline *timeline, float x, float y)
{
    const rs_arrow *nearest = NULL;
    float least = ARROW_REACH * timeline->layout.scale;
    for (size_t index = 0; index < timeline->arrows.count; index++) {
        float distance = distance_to(timeline->arrows.items[index].from, timeline->arrows.items[index].to, x, y);
        if (distance < least) {
            least = distance;
            nearest = &timeline->arrows.items[index];
        }
    }
    return nearest;
}

static const rs_strand *strand_at(const rs_timeline *timeline, float x, float y)
{
    const rs_strand *nearest = NULL;
    float least = ARROW_REACH * timeline->layout.scale;
    for (size_t index = 0; index < timeline->strands.count; index++) {
        const rs_strand *strand = &timeline->strands.items[index];
        for (size_t segment = 0; segment < strand->segments; segment++) {
            float distance = distance_to(strand->points[segment], strand->points[segment + 1], x, y);
            if (distance < least) {
                least = distance;
                nearest = strand;
            }
        }
    }
    return nearest;
}

static rs_pick pick_of_strand(const rs_timeline *timeline, const rs_strand *strand)
{
    rs_window sent = strand->bundle.senders.time;
    return (rs_pick){.kind = RS_PICK_BUNDLE,
                     .rank = rs_rank_set_at(timeline->trace.ranks, strand->bundle.senders.first),
                     .time = rs_window_edge(sent, 1, 2),
                     .window = rs_window_hull(sent, strand->bundle.receivers.time),
                     .bundle = strand->bundle,
                     .estimated = strand->estimated};
}

static const rs_rod *rod_at(const rs_timeline *timeline, float x, float y)
{
    const rs_rod *nearest = NULL;
    float least = ARROW_REACH * timeline->layout.scale;
    for (size_t index = 0; index < timeline->rods.count; index++) {
        rs_box box = timeline->rods.items[index].box;
        float distance = distance_to((rs_point){box.left, box.top}, (rs_point){box.left, box.bottom}, x, y);
        if (distance < least) {
            least = distance;
            nearest = &timeline->rods.items[index];
        }
    }
    return nearest;
}

static rs_pick pick_of_collective(const rs_source *source, const rs_collective *collective)
{
    return (rs_pick){.kind = RS_PICK_COLLECTIVE,
                     .rank = rs_source_location(source, collective->first_location).rank,
                     .location = collective->first_location,
                     .depth = RS_NONE,
                     .time = collective->first_entered,
                     .window = {collective->first_entered, collective->last_entered},
                     .collective = *collective};
}

static uint32_t rank_at(const rs_timeline *timeline, float y)
{
    return rs_rank_set_at(timeline->trace.ranks, rs_layout_position(&timeline->layout, y));
}

/* Where rows are too thin to point at, the rank near `y` that causes the most waiting. */
static uint32_t blamed_rank_at(const rs_timeline *timeline, float y)
{
    float reach = BAR_REACH * timeline->layout.scale;
    for (size_t index = 0; rs_layout_pitch_at(&timeline->layout, rs_layout_position(&timeline->layout, y)) < reach &&
                           index < timeline->bars.count;
         index++) {
        const rs_blame_bar *bar = &timeline->bars.items[index];
        if (fabsf(y - (bar->box.top + bar->box.bottom) / 2) <= reach && !rs_layout_lane_at(&timeline->layout, y))
            return bar->rank;
    }
    return rank_at(timeline, y);
}

static rs_pick hang_at(const rs_timeline *timeline, float x, float y)
{
    /* The name of a rank at fault may lie over others. */
    rs_pick pick = {0};
    for (size_t index = 0; index < timeline->hangs.count; index++) {
        const rs_hang_bar *bar = &timeline->hangs.items[index];
        if ((rs_box_holds(bar->box, x, y) || rs_box_holds(bar->after, x, y)) &&
            (pick.kind == RS_PICK_NOTHING || bar->hang.at_fault))
            pick = rs_hang_pick(&bar->hang);
    }
    return pick;
}

static rs_pick pick_in_plot(const rs_timeline *timeline, float x, float y)
{
    const rs_pin *pin = rs_pins_at(&timeline->pins, x, y);
    if (pin)
        return pin->pick;
    const rs_strand *strand = strand_at(timeline, x, y);
    if (strand)
        return pick_of_strand(timeline, strand);
    const rs_arrow *arrow = arrow_at(timeline, x, y);
    if (arrow)
        return (rs_pick){.kind = RS_PICK_MESSAGE,
                         .rank = arrow->rank,
                         .location = arrow->message.sender,
                         .time = arrow->message.sent,
                         .message = arrow->message};
    const rs_rod *rod = rod_at(timeline, x, y);
    if (rod)
        return pick_of_collective(timeline->trace.source, &rod->collective);
    rs_pick hang = hang_at(timeline, x, y);
    if (hang.kind != RS_PICK_NOTHING)
        return hang;
    const rs_lane *lane = rs_layout_lane_at(&timeline->layout, y);
    uint32_t rank = rank_at(timeline, y);
    return (rs_pick){
        .kind = RS_PICK_CALL,
        .rank = rank,
        .location = lane ? lane->location : rs_source_rank(timeline->trace.source, rank).first_location,
        .depth = lane ? lane->depth : RS_NONE,
        .time = rs_layout_time(&timeline->layout, x),
    };
}

rs_pick rs_timeline_pick(const void *state, float x, float y)
{
    const rs_timeline *timeline = state;
    zone where = zone_at(&timeline->layout, x, y);
    if (where == ZONE_PLOT)
        return pick_in_plot(timeline, x, y);
    if (where == ZONE_AFTERMATH)
        return hang_at(timeline, x, y);
    rs_pick pick;
    if (rs_gutter_pick(timeline, x, y, &pick))
        return pick;
    if (where != ZONE_LABELS && where != ZONE_MARGIN)
        return (rs_pick){0};
    rs_window window = timeline->layout.window;
    return (rs_pick){.kind = RS_PICK_RANK,
                     .rank = blamed_rank_at(timeline, y),
                     .time = window.from + (window.to - window.from) / 2,
                     .window = window};
}

const char *rs_timeline_hint(const void *state, float x, float y)
{
    static const char *const hints[] = {
        [ZONE_NONE] = "Wheel: zoom time",
        [ZONE_LABELS] = "Click: show or hide threads and calls · Wheel: zoom ranks",
        [ZONE_AFTERMATH] = "Click: select the call, to see why it does not return · Wheel: zoom time",
        [ZONE_MARGIN] = "Click: select the rank · Double click: go to it · Wheel: zoom ranks",
        [ZONE_RULER] = "Click or drag: move the playhead · Wheel: zoom time",
    };
    static const char *const in_plot[] = {
        [RS_TOOL_HAND] = "Wheel: zoom · Shift+wheel: ranks · Drag: pan · Shift+drag: zoom to a box",
        [RS_TOOL_BOX] = "Drag: zoom to a box · Shift+drag: pan · Click: select · Esc: put the tool down",
        [RS_TOOL_RULER] = "Drag: measure, or move an end · Shift+drag: pan · Wheel: zoom · Esc: put the ruler down",
    };
    const rs_timeline *timeline = state;
    const char *own = rs_gutter_hint(timeline, x, y);
    if (own)
        return own;
    zone where = zone_at(&timeline->layout, x, y);
    return where == ZONE_PLOT ? in_plot[timeline->tool] : hints[where];
}

static void zoom(const rs_layout *layout, rs_view *view, const rs_input *input)
{
    zone where = zone_at(layout, input->x, input->y);
    double factor = pow(RS_NOTCH_FACTOR, input->notches);
    if (input->alternate || where == ZONE_LABELS || where == ZONE_MARGIN) {
        rs_box body = rs_layout_body(layout);
        double down = (input->y - body.top) / (body.bottom - body.top);
        if (layout->lanes.count > 0)
            down = (rs_layout_position(layout, input->y) + 0.5 - layout->shown.first) / layout->shown.count;
        rs_view_zoom_ranks(view, factor, RS_CLAMP(down, 0, 1));
    } else {
        double across = (double)(input->x - layout->plot.left) / rs_layout_columns(layout);
        rs_view_zoom_time(view, factor, RS_CLAMP(across, 0, 1));
    }
}

rs_tool rs_timeline_tool_of(const rs_timeline *timeline, const rs_input *drag)
{
    if (zone_at(&timeline->layout, drag->pressed_x, drag->pressed_y) != ZONE_PLOT)
        return RS_TOOL_HAND;
    if (!drag->alternate)
        return timeline->tool;
    return timeline->tool == RS_TOOL_HAND ? RS_TOOL_BOX : RS_TOOL_HAND;
}

/* By the whole nanoseconds that the pointer has crossed, so that small moves add up where one spans many pixels. */
static void pan_time(const rs_layout *layout, rs_view *view, const rs_input *input)
{
    double a_pixel = (double)(view->window.to - view->window.from) / rs_layout_columns(layout);
    rs_time shift = llround((input->x - input->moved_x) * a_pixel) - llround(input->x * a_pixel);
    rs_view_show_window(view, (rs_window){view->window.from + shift, view->window.to + shift});
}

static void drag(const rs_layout *layout, rs_view *view, const rs_input *input)
{
    zone where = zone_at(layout, input->pressed_x, input->pressed_y);
    if (where == ZONE_RULER) {
        rs_view_seek(view, rs_layout_time(layout, input->x));
        return;
    }
    if (where != ZONE_LABELS && where != ZONE_MARGIN)
        pan_time(layout, view, input);
    rs_view_pan_ranks(view, -input->moved_y / (layout->pitch * view->count_shown));
}

static void use_tool(const rs_timeline *timeline, rs_view *view, const rs_input *input)
{
    rs_tool tool = rs_timeline_tool_of(timeline, input);
    if (tool == RS_TOOL_RULER)
        rs_timeline_measure(timeline, view, input);
    else if (tool == RS_TOOL_BOX && input->kind == RS_INPUT_DROP)
        rs_timeline_zoom_to_box(&timeline->layout, view, input);
    else if (tool == RS_TOOL_HAND && input->kind == RS_INPUT_DRAG)
        drag(&timeline->layout, view, input);
}

/* The ranks that were open unasked stay so, but for the one that is clicked. */
static void toggle(const rs_layout *layout, rs_view *view, uint32_t rank)
{
    for (size_t index = 0; !view->expanded.chosen && index < layout->openings.count; index++)
        view->expanded.ranks[view->expanded.count++] = layout->openings.items[index].rank;
    rs_view_toggle_expanded(view, rank);
}

bool rs_timeline_input(const void *state, rs_view *view, const rs_input *input)
{
    const rs_timeline *timeline = state;
    const rs_layout *layout = &timeline->layout;
    zone where = zone_at(layout, input->x, input->y);
    if (input->kind == RS_INPUT_WHEEL)
        zoom(layout, view, input);
    else if (input->kind == RS_INPUT_DRAG || input->kind == RS_INPUT_DROP)
        use_tool(timeline, view, input);
    else if (where == ZONE_RULER)
        rs_view_seek(view, rs_layout_time(layout, input->x));
    else if (rs_gutter_click(timeline, view, input))
        return true;
    else if (where == ZONE_LABELS)
        toggle(layout, view, blamed_rank_at(timeline, input->y));
    else
        return false;
    return true;
}

void rs_timeline_frame(const void *state, rs_view *view, rs_window window)
{
    const rs_timeline *timeline = state;
    rs_window before = view->window;
    rs_positions shown = rs_view_positions(view);
    rs_view_frame(view, window, rs_rank_set_position(timeline->trace.ranks, view->selection.rank));
    bool whole_row = window.to - window.from == before.to - before.from;
    if (view->selection.kind == RS_PICK_RANK && whole_row)
        view->window = before;
    if (view->selection.kind == RS_PICK_COLLECTIVE &&
        rs_layout_shows(&timeline->layout, rs_rank_set_position(timeline->trace.ranks, view->selection.rank)))
        rs_view_show_positions(view, shown);
}
