/* The timeline's messages. */
#include <math.h>

#include "base/text.h"
#include "scenes/boxes.h"
#include "scenes/sifting.h"
#include "scenes/timeline/timeline.h"

/* In points. */
static const float AREA_AN_ARROW = 2200;
static const float AREA_AN_ARROW_OVER_THIN_ROWS = 8800;
static const float LOWEST_PITCH = 3;
static const float HEAD_LENGTH = 6;
static const float STUB_LENGTH = 16;
static const float STUB_RISE = 7;
static const float RIM_WIDTH = 0.9F;

static const float HEAD_SPREAD = 0.42F;
static const float CROWD_OPACITY = 0.7F;
static const uint32_t FEW_ARROWS = 48; /* more are drawn fainter */

bool rs_timeline_bar(const rs_timeline *timeline, uint32_t location, rs_box *bar)
{
    const rs_layout *layout = &timeline->layout;
    uint32_t rank = rs_source_location(timeline->trace.source, location).rank;
    uint32_t position = rs_rank_set_position(timeline->trace.ranks, rank);
    if (position == RS_NONE)
        return false;
    const rs_lane *lane = rs_layout_lane_of(layout, location, RS_NONE);
    *bar = lane ? rs_layout_lane(layout, lane) : rs_layout_row(layout, position);
    return true;
}

/* Off the middle of the bar, where its name is, toward the other end. */
static double end_y(rs_box bar, rs_box other)
{
    double side = other.top > bar.top ? 1 : -1;
    return (bar.top + bar.bottom) / 2 + side * (bar.bottom - bar.top) / 4;
}

/* Narrows the part of a line, from 0 to 1, to where one coordinate lies between two limits. */
static void cut(double from, double to, double low, double high, double part[2])
{
    if (from == to) {
        part[1] = from < low || from > high ? -1 : part[1];
        return;
    }
    double one = (low - from) / (to - from);
    double other = (high - from) / (to - from);
    part[0] = fmax(part[0], fmin(one, other));
    part[1] = fmin(part[1], fmax(one, other));
}

/* A short line that leaves a point toward later times, or reaches it from earlier ones. `side` is 1 for below it and
 * -1 for above. */
static rs_arrow stub_at(const rs_layout *layout, rs_point at, bool leaves, float side)
{
    rs_point loose = {at.x + (leaves ? STUB_LENGTH : -STUB_LENGTH) * layout->scale,
                      at.y + side * STUB_RISE * layout->scale};
    return (rs_arrow){.from = leaves ? at : loose, .to = leaves ? loose : at, .starts = leaves, .ends = !leaves};
}

/* It slants toward where the other rank would be by its number. */
static bool find_stub(const rs_timeline *timeline, const rs_message *message, bool leaves, rs_arrow *arrow)
{
    const rs_layout *layout = &timeline->layout;
    rs_box bar;
    if (!rs_timeline_bar(timeline, leaves ? message->sender : message->receiver, &bar))
        return false;
    float side = (message->receiver > message->sender) == leaves ? 1 : -1;
    rs_point at = {(float)rs_layout_x(layout, leaves ? message->sent : message->received),
                   rs_box_middle(bar).y - side * fminf(rs_box_height(bar) / 4, STUB_RISE * layout->scale / 2)};
    *arrow = stub_at(layout, at, leaves, side);
    arrow->message = *message;
    arrow->rank = rs_source_location(timeline->trace.source, message->sender).rank;
    return rs_box_holds(rs_box_inset(layout->plot, -1, 0), at.x, at.y);
}

bool rs_timeline_arrow(const rs_timeline *timeline, const rs_message *message, rs_arrow *arrow)
{
    const rs_layout *layout = &timeline->layout;
    rs_box sender;
    rs_box receiver;
    if (!rs_timeline_bar(timeline, message->sender, &sender))
        return find_stub(timeline, message, false, arrow);
    if (!rs_timeline_bar(timeline, message->receiver, &receiver))
        return find_stub(timeline, message, true, arrow);
    const double x[] = {rs_layout_x(layout, message->sent), rs_layout_x(layout, message->received)};
    const double y[] = {end_y(sender, receiver), end_y(receiver, sender)};
    double part[] = {0, 1};
    cut(x[0], x[1], layout->plot.left, layout->plot.right, part);
    cut(y[0], y[1], layout->plot.top, layout->plot.bottom, part);
    *arrow = (rs_arrow){
        .message = *message,
        .rank = rs_source_location(timeline->trace.source, message->sender).rank,
        .from = {(float)(x[0] + part[0] * (x[1] - x[0])), (float)(y[0] + part[0] * (y[1] - y[0]))},
        .to = {(float)(x[0] + part[1] * (x[1] - x[0])), (float)(y[0] + part[1] * (y[1] - y[0]))},
        .starts = part[0] == 0,
        .ends = part[1] == 1,
    };
    return part[0] <= part[1];
}

static void draw_arrow(rs_canvas *canvas, const rs_arrow *arrow, float rim, rs_color color)
{
    float thickness = fmaxf(canvas->scale, 1);
    float width = thickness + 2 * rim;
    rs_canvas_line(canvas, arrow->from, arrow->to, width, color);
    if (arrow->starts)
        rs_canvas_line(canvas, arrow->from, arrow->from, width + 2 * thickness, color);
    float length = hypotf(arrow->to.x - arrow->from.x, arrow->to.y - arrow->from.y);
    if (!arrow->ends || length == 0)
        return;
    float head = fminf(HEAD_LENGTH * canvas->scale, length / 2);
    rs_point back = {(arrow->from.x - arrow->to.x) * head / length, (arrow->from.y - arrow->to.y) * head / length};
    for (int side = -1; side <= 1; side += 2) {
        float spread = (float)side * HEAD_SPREAD;
        rs_point barb = {arrow->to.x + back.x - spread * back.y, arrow->to.y + back.y + spread * back.x};
        rs_canvas_line(canvas, arrow->to, barb, width, color);
    }
}

static uint64_t two_figures(uint64_t count)
{
    uint64_t unit = 1;
    while (count / unit >= 100)
        unit *= 10;
    return (count + unit / 2) / unit * unit;
}

/* The first number is that of `reduce`. The second is of those that were sent earlier, or by ranks out of sight. */
static const char *count_text(rs_arena *texts, const rs_timeline *timeline, const rs_answer *answer, bool brief)
{
    uint64_t drawn = answer->truncated ? answer->total : timeline->arrows.count;
    uint64_t more = drawn - RS_MIN(drawn, answer->sent);
    if (answer->sent + more == 0)
        return answer->estimated ? "No messages in a sample of the ranks" : "";
    bool bundled = answer->bundles.count + answer->stubs.count > 0;
    const char *form = !answer->truncated || brief ? "" : bundled ? ", bundled" : ": show fewer ranks for arrows";
    bool rough = answer->estimated || (answer->truncated && !bundled);
    const char *others = more > 0 && !brief ? rs_arena_format(texts, ", %s more in flight",
                                                              rs_label_count(rough ? two_figures(more) : more).text)
                                            : "";
    return rs_arena_format(texts, "%s%s message%s sent%s%s", rough ? "About " : "",
                           rs_label_count(rough ? two_figures(answer->sent) : answer->sent).text,
                           rs_plural(answer->sent), others, form);
}

static const char *collectives_text(rs_arena *texts, const rs_timeline *timeline)
{
    size_t count = timeline->rods.count;
    if (timeline->lacks_rods)
        return "collectives too dense to draw";
    return count ? rs_arena_format(texts, "%zu collective%s", count, rs_plural(count)) : "";
}

/* In the room that the count leaves on its line. */
static void hint_at_nodes(const rs_layout *layout, const rs_shot *shot, float room)
{
    rs_canvas *canvas = shot->canvas;
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    if (layout->groups.scattered_nodes == 0)
        return;
    const char *brief =
        rs_arena_format(&canvas->texts, "Mixed from %s nodes", rs_label_count(layout->groups.scattered_nodes).text);
    /* An export takes no keys. */
    const char *const choices[] = {
        shot->frame->title ? brief : rs_arena_format(&canvas->texts, "%s: Ctrl T sorts by node", brief), brief};
    for (size_t choice = 0; choice < RS_COUNT(choices); choice++) {
        if (rs_canvas_measure(canvas, choices[choice], style) + 2 * style.size <= room) {
            rs_canvas_write(canvas, choices[choice],
                            (rs_point){layout->plot.left + style.size, rs_timeline_header_y(layout)}, 0, RS_TEXT_SMALL,
                            canvas->palette->faint_text);
            return;
        }
    }
}

/* The answer may be null. */
static void write_count(const rs_timeline *timeline, const rs_shot *shot, const rs_answer *answer)
{
    const rs_layout *layout = &timeline->layout;
    rs_canvas *canvas = shot->canvas;
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    float width = rs_box_width(layout->plot);
    const char *messages = answer ? count_text(&canvas->texts, timeline, answer, false) : "";
    const char *collectives = collectives_text(&canvas->texts, timeline);
    const char *text =
        rs_arena_format(&canvas->texts, "%s%s%s", messages, *messages && *collectives ? "  ·  " : "", collectives);
    if (answer && *messages && rs_canvas_measure(canvas, text, style) > width)
        text = count_text(&canvas->texts, timeline, answer, rs_canvas_measure(canvas, messages, style) > width);
    text = rs_canvas_fit(canvas, text, style, width);
    rs_canvas_group(canvas, "message count", RS_LAYER_SCREEN, layout->area);
    rs_canvas_write(canvas, text, (rs_point){layout->plot.right, rs_timeline_header_y(layout)}, 1, RS_TEXT_SMALL,
                    canvas->palette->faint_text);
    hint_at_nodes(layout, shot, width - rs_canvas_measure(canvas, text, style));
}

static void add_arrow(rs_timeline *timeline, const rs_message *message)
{
    rs_arrow arrow;
    if (!rs_timeline_arrow(timeline, message, &arrow))
        return;
    RS_ARRAY_PUSH(timeline->arrows, arrow);
    rs_timeline_add_edge(timeline, arrow.message.sent, rs_box_around(arrow.from, 0, 0));
    rs_timeline_add_edge(timeline, arrow.message.received, rs_box_around(arrow.to, 0, 0));
}

static bool is_asked_about(const rs_timeline *timeline, const rs_query *query, uint32_t location)
{
    uint32_t rank = rs_source_location(timeline->trace.source, location).rank;
    return rs_rank_set_position(query->ranks, rank) - query->first < query->count;
}

/* Pinned ranks keep their arrows while the others' are bundled or out of sight. */
static void add_pinned_arrows(rs_timeline *timeline, const rs_answer *others)
{
    if (timeline->layout.pinned == 0 || (others->query.first == 0 && !others->truncated))
        return;
    rs_query query = others->query;
    query.first = query.ranks_a_row = 0;
    query.count = timeline->layout.pinned;
    query.limit = FEW_ARROWS;
    const rs_answer *answer = rs_asker_get(timeline->trace.asker, "timeline pinned messages", 0, &query);
    for (size_t index = 0; answer && index < answer->messages.count; index++) {
        const rs_message *message = &answer->messages.items[index];
        if (others->truncated || !(is_asked_about(timeline, &others->query, message->sender) ||
                                   is_asked_about(timeline, &others->query, message->receiver)))
            add_arrow(timeline, message);
    }
}

/* At the middle of the ranks that a bundle has an end on. */
static void draw_bundled_stubs(const rs_layout *layout, rs_canvas *canvas, const rs_answer *answer)
{
    for (size_t index = 0; index < answer->stubs.count; index++) {
        const rs_bundle *bundle = &answer->stubs.items[index];
        bool leaves = bundle->senders.count > 0;
        rs_bundle_end end = leaves ? bundle->senders : bundle->receivers;
        float top = rs_layout_row(layout, end.first).top;
        float bottom = rs_layout_row(layout, end.first + end.count - 1).bottom;
        rs_point at = {(float)rs_layout_x(layout, end.example), (top + bottom) / 2};
        if (!rs_box_holds(layout->plot, at.x, at.y))
            continue;
        rs_arrow stub = stub_at(layout, at, leaves, leaves ? 1 : -1);
        draw_arrow(canvas, &stub, RIM_WIDTH * canvas->scale,
                   rs_color_faded(rs_timeline_rim_color(canvas), CROWD_OPACITY));
        draw_arrow(canvas, &stub, 0, rs_color_faded(canvas->palette->message, CROWD_OPACITY));
    }
}

static void draw_messages(rs_timeline *timeline, rs_canvas *canvas, const rs_answer *answer)
{
    rs_timeline_draw_bundles(timeline, canvas, answer);
    float opacity = answer->messages.count > FEW_ARROWS ? CROWD_OPACITY : 1;
    rs_canvas_group(canvas, "arrows", RS_LAYER_SCREEN, timeline->layout.plot);
    draw_bundled_stubs(&timeline->layout, canvas, answer);
    for (size_t index = 0; index < answer->messages.count; index++)
        add_arrow(timeline, &answer->messages.items[index]);
    add_pinned_arrows(timeline, answer);
    for (size_t index = 0; index < timeline->arrows.count; index++)
        draw_arrow(canvas, &timeline->arrows.items[index], RIM_WIDTH * canvas->scale,
                   rs_color_faded(rs_timeline_rim_color(canvas), opacity));
    for (size_t index = 0; index < timeline->arrows.count; index++)
        draw_arrow(canvas, &timeline->arrows.items[index], 0, rs_color_faded(canvas->palette->message, opacity));
}

void rs_timeline_draw_arrows(rs_timeline *timeline, const rs_shot *shot)
{
    const rs_layout *layout = &timeline->layout;
    rs_box plot = layout->plot;
    float area = (plot.right - plot.left) * (plot.bottom - plot.top) / (layout->scale * layout->scale);
    float arrows = area / (layout->pitch < LOWEST_PITCH * layout->scale ? AREA_AN_ARROW_OVER_THIN_ROWS : AREA_AN_ARROW);
    rs_positions rows = rs_layout_unbroken(layout);
    rs_query query = {.kind = RS_QUERY_MESSAGES,
                      .window = shot->view->window,
                      .ranks = shot->trace->ranks,
                      .first = rows.first,
                      .count = rows.count,
                      .limit = 1 + (uint32_t)arrows};
    rs_timeline_plan_bundles(layout, &query);
    const rs_answer *answer = rs_shot_ask(shot, "timeline messages", 0, &query);
    timeline->arrows.count = 0;
    timeline->strands.count = 0;
    if (answer)
        draw_messages(timeline, shot->canvas, answer);
    write_count(timeline, shot, answer);
}
