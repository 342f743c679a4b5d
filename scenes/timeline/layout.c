#include "scenes/timeline/layout.h"

#include <math.h>

#include "scenes/hangs.h"

/* In points. */
enum {
    HEADER_HEIGHT = 22,
    RULER_HEIGHT = 26,
    RULER_MIDDLE = 15,
    RANK_LABELS_WIDTH = 50,
    LANE_LABELS_WIDTH = 108,
    THREAD_LABELS_WIDTH = 170,
    LONG_NUMBERS_WIDTH = 14, /* more, where they would reach the pins */
    GUTTER_WIDTH = 96,
    BLAME_WIDTH = 150,
    AFTERMATH_WIDTH = 156,
    NAMELESS_AFTERMATH_WIDTH = 12,
    AFTERMATH_GAP = 4,
    PINNED_ROW = 22,
    PARTING = 7,
    TALLEST_ROW = 150,
    ROOMY_ROW = 14,
    WIDEST_GAP = 16,
    LANE_PADDING = 5,
    LOWEST_LANE = 13,
    TALLEST_LANE = 24,
    AUTOMATIC_ROW = 26, /* that ranks keep when they are expanded unasked */
};

enum {
    MOST_AUTOMATIC_RANKS = 8,
    FEWEST_AUTOMATIC_DEPTHS = 3,
    MOST_THREADS = 256,
    MOST_DEPTHS = 64,
    SHORT_NUMBERS = 1000
};

static const float MOST_ROOM_FOR_LANES = 0.75F;
static const float MOST_ROOM_FOR_PINS = 0.6F;
static const float LOWEST_LANE_PIXELS = 2;
static const float SMALLEST_PITCH_WITH_GAP = 6;

/* The lanes of the open ranks, before they have a height. */
typedef struct lane_plan {
    uint32_t depth_limit;
    bool repeats_states; /* rows are too thin to read, so a rank's own states get a lane too */
} lane_plan;

static uint32_t row_count(const rs_layout *layout)
{
    return layout->pinned + layout->shown.count;
}

static void list_lanes(rs_layout *layout, const rs_source *source, lane_plan plan)
{
    layout->lanes.count = 0;
    for (size_t index = 0; index < layout->openings.count; index++) {
        const rs_opening *opening = &layout->openings.items[index];
        rs_rank rank = rs_source_rank(source, opening->rank);
        for (uint32_t thread = 0; thread < RS_MIN(rank.location_count, MOST_THREADS); thread++) {
            rs_lane lane = {.position = opening->position, .location = rank.first_location + thread, .depth = RS_NONE};
            uint32_t depths = rs_source_location(source, lane.location).depths;
            uint32_t listed = RS_MIN(depths, plan.depth_limit);
            if (thread > 0 || plan.repeats_states)
                RS_ARRAY_PUSH(layout->lanes, lane);
            for (lane.depth = 0; lane.depth < listed; lane.depth++) {
                lane.deeper = lane.depth + 1 == listed ? depths - listed : 0;
                RS_ARRAY_PUSH(layout->lanes, lane);
            }
        }
    }
}

/* Lists as many depths as `room` holds readably, and returns that number. */
static uint32_t fit_lanes(rs_layout *layout, const rs_source *source, float room)
{
    float rest = layout->plot.bottom - layout->plot.top - room;
    lane_plan plan = {.repeats_states = rest / (float)layout->shown.count < ROOMY_ROW * layout->scale / 2};
    for (plan.depth_limit = 1; plan.depth_limit <= MOST_DEPTHS; plan.depth_limit++) {
        size_t before = plan.depth_limit > 1 ? layout->lanes.count : SIZE_MAX;
        list_lanes(layout, source, plan);
        if (layout->lanes.count == before)
            return MOST_DEPTHS;
        if ((float)layout->lanes.count * LOWEST_LANE * layout->scale > room)
            break;
    }
    plan.depth_limit--;
    list_lanes(layout, source, plan);
    return plan.depth_limit;
}

static int by_position(const void *one, const void *other)
{
    return ((const rs_opening *)one)->position < ((const rs_opening *)other)->position ? -1 : 1;
}

static void open_chosen(rs_layout *layout, const rs_shot *shot)
{
    const rs_expansion *expanded = &shot->view->expanded;
    for (uint32_t index = 0; index < expanded->count; index++) {
        uint32_t position = rs_rank_set_position(shot->trace->ranks, expanded->ranks[index]);
        if (rs_layout_shows(layout, position))
            RS_ARRAY_PUSH(layout->openings, (rs_opening){.position = position, .rank = expanded->ranks[index]});
    }
    if (layout->openings.count > 1)
        qsort(layout->openings.items, layout->openings.count, sizeof(rs_opening), by_position);
}

/* Opens every rank if there is more to see than its row shows, and room to read it. */
static float open_automatically(rs_layout *layout, const rs_shot *shot)
{
    const rs_source *source = shot->trace->source;
    bool nested = false;
    bool threaded = false;
    for (uint32_t row = 0; row < row_count(layout); row++) {
        uint32_t position = row < layout->pinned ? row : layout->shown.first + row - layout->pinned;
        uint32_t number = rs_rank_set_at(shot->trace->ranks, position);
        rs_rank rank = rs_source_rank(source, number);
        nested |= rs_source_location(source, rank.first_location).depths > 1;
        threaded |= rank.location_count > 1;
        RS_ARRAY_PUSH(layout->openings, (rs_opening){.position = position, .rank = number});
    }
    float room = layout->plot.bottom - layout->plot.top - (float)row_count(layout) * AUTOMATIC_ROW * layout->scale;
    uint32_t depths = fit_lanes(layout, source, room);
    bool readable = (float)layout->lanes.count * LOWEST_LANE * layout->scale / 2 <= room;
    if (!(nested && depths >= FEWEST_AUTOMATIC_DEPTHS) && !(threaded && readable)) {
        layout->openings.count = 0;
        layout->lanes.count = 0;
    }
    return room;
}

/* What the pinned ranks need to be read, as far as the plot can spare it. */
static float pinned_room(const rs_layout *layout)
{
    return fminf((float)layout->pinned * PINNED_ROW * layout->scale,
                 (layout->plot.bottom - layout->plot.top) * MOST_ROOM_FOR_PINS);
}

/* Returns the height of a lane. */
static float open_ranks(rs_layout *layout, const rs_shot *shot)
{
    float room = (layout->plot.bottom - layout->plot.top - pinned_room(layout)) * MOST_ROOM_FOR_LANES;
    layout->openings.count = 0;
    layout->lanes.count = 0;
    if (shot->view->expanded.chosen) {
        open_chosen(layout, shot);
        fit_lanes(layout, shot->trace->source, room);
    } else if (row_count(layout) <= MOST_AUTOMATIC_RANKS) {
        room = open_automatically(layout, shot);
    }
    layout->lanes.count = RS_MIN(layout->lanes.count, (size_t)(fmaxf(room, 0) / LOWEST_LANE_PIXELS));
    return layout->lanes.count ? floorf(fminf(room / (float)layout->lanes.count, TALLEST_LANE * layout->scale)) : 0;
}

static void place_lanes(rs_layout *layout, float height)
{
    size_t next = 0;
    for (size_t index = 0; index < layout->openings.count; index++) {
        rs_opening *opening = &layout->openings.items[index];
        float top = rs_layout_row(layout, opening->position).bottom;
        opening->height = layout->padding;
        for (; next < layout->lanes.count && layout->lanes.items[next].position == opening->position; next++) {
            rs_lane *lane = &layout->lanes.items[next];
            lane->top = top + opening->height + 1;
            opening->height += height;
            lane->bottom = top + opening->height;
        }
        opening->height += layout->padding;
    }
}

/* Their rows are like the others, unless those are too thin. Returns the height that they take. */
static float place_pinned(rs_layout *layout, float for_rows)
{
    layout->pinned_pitch = layout->parting = 0;
    if (layout->pinned == 0)
        return 0;
    layout->parting = floorf(fminf(PARTING * layout->scale, for_rows / PARTING));
    float even = fminf((for_rows - layout->parting) / (float)row_count(layout), TALLEST_ROW * layout->scale);
    float least = fminf(pinned_room(layout), for_rows * MOST_ROOM_FOR_PINS) / (float)layout->pinned;
    layout->pinned_pitch = fmaxf(even, least);
    return layout->parting + (float)layout->pinned * layout->pinned_pitch;
}

static void place_rows(rs_layout *layout, float lane_height)
{
    rs_box *plot = &layout->plot;
    float count = (float)layout->shown.count;
    float for_rows = plot->bottom - plot->top - lane_height * (float)layout->lanes.count;
    bool dense = for_rows / count < ROOMY_ROW * layout->scale;
    float paddings = 2 * (float)layout->openings.count;
    layout->padding = dense ? floorf(fminf(LANE_PADDING * layout->scale, for_rows / (4 * paddings + 1))) : 0;
    for_rows -= paddings * layout->padding;
    for_rows -= place_pinned(layout, for_rows);
    layout->pitch = fminf(for_rows / count, TALLEST_ROW * layout->scale);
    layout->gap = layout->pitch < SMALLEST_PITCH_WITH_GAP * layout->scale
                      ? 0
                      : roundf(RS_CLAMP(layout->pitch / (layout->lanes.count ? 4 : 9), 1, WIDEST_GAP * layout->scale));
    float spare = roundf((for_rows - layout->pitch * count) / 2);
    plot->top += spare;
    plot->bottom -= spare;
    place_lanes(layout, lane_height);
}

static rs_window on_lattice(const rs_view *view, uint32_t columns)
{
    rs_time length = view->window.to - view->window.from;
    if (length < columns)
        return view->window;
    rs_time_sum pixels = (rs_time_sum)(view->window.from - view->bounds.from) * columns / length;
    rs_time from = view->bounds.from + (rs_time)(pixels * length / columns);
    return (rs_window){from, from + length};
}

/* At least one row is left for the body. */
static void choose_rows(rs_layout *layout, const rs_shot *shot)
{
    const rs_rank_set *ranks = shot->trace->ranks;
    rs_positions shown = rs_view_positions(shot->view);
    layout->pinned = RS_MIN(rs_rank_set_pinned(ranks), ranks->count - 1);
    uint32_t first = RS_MAX(shown.first, layout->pinned);
    layout->shown = (rs_positions){first, RS_MAX(shown.first + shown.count, first + 1) - first};
    rs_row_groups_find(&layout->groups, shot->trace);
    if (!rs_dyes_equal(&layout->given_dyes, &shot->view->dyes))
        layout->dyes = rs_dyes_in(&shot->view->dyes, shot->trace->source);
    layout->given_dyes = shot->view->dyes;
}

static void place_sides(rs_layout *layout, const rs_shot *shot)
{
    const rs_canvas *canvas = shot->canvas;
    rs_box area = layout->area;
    uint32_t all_ranks = rs_source_summary(shot->trace->source)->rank_count;
    float widest_side = roundf((area.right - area.left) / 4);
    float numbers = (float)(RANK_LABELS_WIDTH + (all_ranks > SHORT_NUMBERS ? LONG_NUMBERS_WIDTH : 0));
    float labels = rs_canvas_pixels(canvas, layout->lanes.count ? LANE_LABELS_WIDTH : numbers);
    float gutter =
        shot->frame->gutter || layout->groups.key != RS_ROW_KEY_NONE ? rs_canvas_pixels(canvas, GUTTER_WIDTH) : 0;
    float blame = all_ranks > 1 ? rs_canvas_pixels(canvas, BLAME_WIDTH) : 0;
    if (rs_source_summary(shot->trace->source)->facts.by_thread)
        labels = rs_canvas_pixels(canvas, THREAD_LABELS_WIDTH);
    layout->labels_left = area.left + fminf(gutter, roundf(widest_side * 0.75F));
    layout->plot.left = layout->labels_left + fminf(labels, widest_side);
    layout->plot.right = fmaxf(area.right - fminf(blame, widest_side), layout->plot.left + 1);
}

/* It takes its room from the plot, or in a pair of runs from the margin. */
static void place_aftermath(rs_layout *layout, const rs_shot *shot)
{
    rs_box *plot = &layout->plot;
    rs_time end = rs_source_summary(shot->trace->source)->duration;
    layout->aftermath = (rs_box){plot->right, plot->top, plot->right, plot->bottom};
    if (shot->view->window.to < end || !rs_hangs_begin_by(shot->trace, end))
        return;
    float width = rs_canvas_pixels(shot->canvas, shot->view->discreet ? NAMELESS_AFTERMATH_WIDTH : AFTERMATH_WIDTH);
    if (shot->frame->paired)
        layout->aftermath.right = fminf(plot->right + width, layout->area.right);
    else
        plot->right -= fminf(width, floorf((plot->right - plot->left) / 3));
    layout->aftermath.left =
        fminf(plot->right + rs_canvas_pixels(shot->canvas, AFTERMATH_GAP), layout->aftermath.right);
}

void rs_layout_make(rs_layout *layout, const rs_shot *shot, rs_box area)
{
    const rs_canvas *canvas = shot->canvas;
    rs_box *plot = &layout->plot;
    layout->area = area;
    layout->scale = canvas->scale;
    choose_rows(layout, shot);
    plot->top = area.top + rs_canvas_pixels(canvas, HEADER_HEIGHT);
    plot->bottom = fmaxf(area.bottom - rs_canvas_pixels(canvas, RULER_HEIGHT), plot->top + 1);
    place_rows(layout, open_ranks(layout, shot));
    place_sides(layout, shot);
    place_aftermath(layout, shot);
    layout->window = on_lattice(shot->view, rs_layout_columns(layout));
}

void rs_layout_release(rs_layout *layout)
{
    RS_ARRAY_RELEASE(layout->openings);
    RS_ARRAY_RELEASE(layout->lanes);
    RS_ARRAY_RELEASE(layout->groups.starts);
}

uint32_t rs_layout_columns(const rs_layout *layout)
{
    return (uint32_t)(layout->plot.right - layout->plot.left);
}

float rs_layout_ruler_y(const rs_layout *layout)
{
    return layout->plot.bottom + roundf(RULER_MIDDLE * layout->scale);
}

double rs_layout_x(const rs_layout *layout, rs_time time)
{
    rs_window window = layout->window;
    return layout->plot.left +
           (double)(time - window.from) / (double)(window.to - window.from) * rs_layout_columns(layout);
}

rs_time rs_layout_time(const rs_layout *layout, float x)
{
    rs_window window = layout->window;
    double share = (double)(x - layout->plot.left) / rs_layout_columns(layout);
    return window.from + (rs_time)(RS_CLAMP(share, 0, 1) * (double)(window.to - window.from));
}

float rs_layout_pitch_at(const rs_layout *layout, uint32_t position)
{
    return position < layout->pinned ? layout->pinned_pitch : layout->pitch;
}

static double pinned_height(const rs_layout *layout)
{
    return (double)layout->pinned * layout->pinned_pitch + layout->parting;
}

/* From the top of the plot, if no rank were expanded. Ranks that are scrolled out lie above the pinned ones. */
static double row_offset(const rs_layout *layout, uint32_t position)
{
    if (position < layout->pinned)
        return (double)position * layout->pinned_pitch;
    double offset = ((double)position - layout->shown.first) * layout->pitch;
    return offset < 0 ? offset : offset + pinned_height(layout);
}

static double row_top(const rs_layout *layout, uint32_t position)
{
    double offset = row_offset(layout, position);
    double top = layout->plot.top + offset;
    for (size_t index = 0; offset >= 0 && index < layout->openings.count; index++)
        if (layout->openings.items[index].position < position)
            top += layout->openings.items[index].height;
    return top;
}

rs_box rs_layout_row(const rs_layout *layout, uint32_t position)
{
    double top = row_top(layout, position);
    float gap = position < layout->pinned ? fmaxf(layout->gap, 1) : layout->gap;
    return (rs_box){layout->plot.left, (float)round(top) + gap, layout->plot.right,
                    (float)round(top + rs_layout_pitch_at(layout, position))};
}

rs_box rs_layout_body(const rs_layout *layout)
{
    rs_box body = layout->plot;
    body.top = (float)round(row_top(layout, layout->shown.first));
    return body;
}

rs_box rs_layout_lane(const rs_layout *layout, const rs_lane *lane)
{
    return (rs_box){layout->plot.left, lane->top, layout->plot.right, lane->bottom};
}

uint32_t rs_layout_position(const rs_layout *layout, float y)
{
    double down = y - layout->plot.top;
    for (size_t index = 0; index < layout->openings.count; index++) {
        const rs_opening *opening = &layout->openings.items[index];
        double start = row_offset(layout, opening->position) + rs_layout_pitch_at(layout, opening->position);
        if (down < start)
            break;
        if (down < start + opening->height)
            return opening->position;
        down -= opening->height;
    }
    if (layout->pinned > 0 && down < pinned_height(layout))
        return (uint32_t)RS_CLAMP(down / layout->pinned_pitch, 0, layout->pinned - 1);
    down -= pinned_height(layout);
    return layout->shown.first + (uint32_t)RS_CLAMP(down / layout->pitch, 0, layout->shown.count - 1);
}

const rs_lane *rs_layout_lane_at(const rs_layout *layout, float y)
{
    for (size_t index = 0; index < layout->lanes.count; index++)
        if (y >= layout->lanes.items[index].top - 1 && y < layout->lanes.items[index].bottom)
            return &layout->lanes.items[index];
    return NULL;
}

const rs_lane *rs_layout_lane_of(const rs_layout *layout, uint32_t location, uint32_t depth)
{
    for (size_t index = 0; index < layout->lanes.count; index++)
        if (layout->lanes.items[index].location == location && layout->lanes.items[index].depth == depth)
            return &layout->lanes.items[index];
    return NULL;
}

rs_positions rs_layout_unbroken(const rs_layout *layout)
{
    return layout->shown.first == layout->pinned ? (rs_positions){0, row_count(layout)} : layout->shown;
}

bool rs_layout_shows(const rs_layout *layout, uint32_t position)
{
    return position < layout->pinned ||
           (position >= layout->shown.first && position - layout->shown.first < layout->shown.count);
}

bool rs_layout_opens(const rs_layout *layout, uint32_t position)
{
    for (size_t index = 0; index < layout->openings.count; index++)
        if (layout->openings.items[index].position == position)
            return true;
    return false;
}

bool rs_layout_roomy(const rs_layout *layout)
{
    return layout->pitch >= ROOMY_ROW * layout->scale;
}
