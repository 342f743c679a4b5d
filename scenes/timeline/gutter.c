#include "scenes/timeline/gutter.h"

#include <math.h>

#include "scenes/boxes.h"

/* In points. */
enum {
    COLUMN_GAP = 7,
    BRACKET_ARM = 4,
    NAME_GAP = 5,
    NAME_HEIGHT = 13,
    SPARSE_NAME_HEIGHT = 24,
    LOWEST_BRACKET = 5,
    LOWEST_RULED_GROUP = 12,
    THICKEST_BAR = 16,
    PIN_MIDDLE = 16, /* from the left of the labels */
    PIN_REACH = 7,
    CORNER_REACH = 10,
};

static const float BAR_OPACITY = 0.28F;

typedef enum part { PART_NONE, PART_GROUP, PART_VALUE, PART_PIN } part;

static rs_box column_of(const rs_layout *layout)
{
    return (rs_box){layout->area.left, layout->plot.top, layout->labels_left - roundf(COLUMN_GAP * layout->scale),
                    layout->plot.bottom};
}

static bool has_groups(const rs_layout *layout)
{
    return layout->groups.key == RS_ROW_KEY_NODE || layout->groups.key == RS_ROW_KEY_CLUSTER;
}

static void write_name(const rs_layout *layout, const rs_shot *shot, uint32_t position, float y)
{
    rs_canvas *canvas = shot->canvas;
    rs_box column = column_of(layout);
    float right = column.right - rs_canvas_pixels(canvas, BRACKET_ARM + NAME_GAP);
    rs_label name = rs_row_group_name(&layout->groups, shot->trace, position);
    const char *text = rs_canvas_fit(canvas, name.text, rs_canvas_type(canvas, RS_TEXT_SMALL), right - column.left);
    rs_canvas_write(canvas, text, (rs_point){right, y}, 1, RS_TEXT_SMALL, canvas->palette->faint_text);
}

/* An end that is scrolled out of sight stays open. */
static void draw_bracket(const rs_layout *layout, rs_canvas *canvas, rs_positions group, rs_box box)
{
    float line = rs_canvas_pixels(canvas, 1);
    rs_color color = rs_color_mix(canvas->palette->rule, canvas->palette->faint_text, 0.6F);
    box.left = box.right - rs_canvas_pixels(canvas, BRACKET_ARM);
    box = rs_box_inset(box, 0, line);
    rs_canvas_box(canvas, (rs_box){box.left, box.top, box.left + line, box.bottom}, color);
    if (rs_layout_shows(layout, group.first))
        rs_canvas_box(canvas, (rs_box){box.left, box.top, box.right, box.top + line}, color);
    if (rs_layout_shows(layout, group.first + group.count - 1))
        rs_canvas_box(canvas, (rs_box){box.left, box.bottom - line, box.right, box.bottom}, color);
}

/* In the gap above a row. Where rows have none, it makes one. */
static void draw_rule(const rs_layout *layout, rs_canvas *canvas, float row_top)
{
    float line = rs_canvas_pixels(canvas, 1);
    bool fits = layout->gap >= 3 * line;
    float top = fits ? row_top - roundf((layout->gap + line) / 2) : row_top - layout->gap - line;
    rs_canvas_box(canvas, (rs_box){layout->plot.left, top, layout->plot.right, fits ? top + line : row_top},
                  fits ? rs_color_faded(canvas->palette->faint_text, 0.7F) : canvas->palette->background);
}

/* A step for each group, or for each pixel where groups are thinner. */
static void draw_groups(const rs_layout *layout, const rs_shot *shot)
{
    float scale = layout->scale;
    uint32_t end = layout->shown.first + layout->shown.count;
    float named = -INFINITY;
    rs_box box = column_of(layout);
    for (uint32_t first = layout->shown.first; first < end;) {
        rs_positions group = rs_row_group_at(&layout->groups, first);
        uint32_t next = RS_MIN(group.first + group.count, end);
        bool was_ruled = rs_box_height(box) >= LOWEST_RULED_GROUP * scale;
        box.top = rs_layout_row(layout, first).top;
        box.bottom = next < end ? rs_layout_row(layout, next).top - layout->gap : layout->plot.bottom;
        float height = (float)group.count * layout->pitch;
        if (first > layout->shown.first && (was_ruled || height >= LOWEST_RULED_GROUP * scale) &&
            height >= LOWEST_BRACKET * scale)
            draw_rule(layout, shot->canvas, box.top);
        if (rs_box_height(box) >= LOWEST_BRACKET * scale)
            draw_bracket(layout, shot->canvas, group, box);
        float y = fmaxf(rs_box_middle(box).y, rs_layout_body(layout).top + NAME_HEIGHT * scale / 2);
        if (y - named >= (float)(height >= NAME_HEIGHT * scale ? NAME_HEIGHT : SPARSE_NAME_HEIGHT) * scale) {
            write_name(layout, shot, first, y);
            named = y;
        }
        first = RS_MAX(next, first + (uint32_t)(1 / layout->pitch));
    }
    for (uint32_t position = 0; position < layout->pinned; position++)
        if (rs_layout_pitch_at(layout, position) >= NAME_HEIGHT * scale)
            write_name(layout, shot, position, rs_box_middle(rs_layout_row(layout, position)).y);
}

static void draw_bar(const rs_layout *layout, const rs_shot *shot, uint32_t position)
{
    const rs_ranking *ranking = shot->trace->ranks->ranking;
    float share = rs_metric_share(ranking->scale, ranking->keys[position]);
    rs_box row = rs_layout_row(layout, position);
    float height = RS_CLAMP(rs_box_height(row), 1, roundf(THICKEST_BAR * layout->scale));
    rs_box bar = column_of(layout);
    bar.top = row.top + floorf(fmaxf(rs_box_height(row) - height, 0) / 2);
    bar.bottom = bar.top + height;
    bar.left = bar.right - roundf(share * rs_box_width(bar));
    const rs_palette *palette = shot->canvas->palette;
    if (share > 0)
        rs_canvas_box(shot->canvas, bar, rs_color_mix(palette->background, palette->accent, BAR_OPACITY));
}

static void draw_bars(const rs_layout *layout, const rs_shot *shot)
{
    for (uint32_t position = 0; position < layout->pinned; position++)
        draw_bar(layout, shot, position);
    uint32_t step = RS_MAX((uint32_t)(1 / layout->pitch), 1);
    for (uint32_t offset = 0; offset < layout->shown.count; offset += step)
        draw_bar(layout, shot, layout->shown.first + offset);
}

static rs_label label_value(const rs_ranking *ranking, uint32_t position)
{
    return rs_label_metric(ranking->scale, ranking->keys[position]);
}

void rs_gutter_write_value(const rs_layout *layout, const rs_shot *shot, uint32_t position)
{
    if (layout->groups.key != RS_ROW_KEY_METRIC)
        return;
    rs_canvas *canvas = shot->canvas;
    rs_box column = rs_box_inset(column_of(layout), rs_canvas_pixels(canvas, 2), 0);
    const char *text = rs_canvas_fit(canvas, label_value(shot->trace->ranks->ranking, position).text,
                                     rs_canvas_type(canvas, RS_TEXT_SMALL), rs_box_width(column));
    rs_canvas_write(canvas, text, (rs_point){column.right, rs_box_middle(rs_layout_row(layout, position)).y}, 1,
                    RS_TEXT_SMALL, canvas->palette->text);
}

static bool has_room_for_pin(const rs_layout *layout, uint32_t position)
{
    return rs_layout_shows(layout, position) && rs_layout_pitch_at(layout, position) >= NAME_HEIGHT * layout->scale;
}

static rs_point pin_place(const rs_layout *layout, uint32_t position)
{
    return (rs_point){layout->labels_left + PIN_MIDDLE * layout->scale,
                      rs_box_middle(rs_layout_row(layout, position)).y};
}

static void draw_pin(rs_canvas *canvas, rs_point at, rs_color color)
{
    float unit = canvas->scale;
    rs_canvas_line(canvas, (rs_point){at.x, at.y - 3 * unit}, at, 4 * unit, color);
    rs_canvas_line(canvas, (rs_point){at.x - 3 * unit, at.y + unit}, (rs_point){at.x + 3 * unit, at.y + unit},
                   1.5F * unit, color);
    rs_canvas_line(canvas, at, (rs_point){at.x, at.y + 5 * unit}, unit, color);
}

static void draw_pins(const rs_layout *layout, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    const rs_palette *palette = canvas->palette;
    uint32_t pinned = rs_rank_set_pinned(shot->trace->ranks);
    for (uint32_t position = 0; position < pinned; position++)
        if (has_room_for_pin(layout, position))
            draw_pin(canvas, pin_place(layout, position), palette->accent);
    const rs_pick *hover = &shot->frame->hover;
    uint32_t pointed = hover->kind == RS_PICK_RANK ? rs_rank_set_position(shot->trace->ranks, hover->rank) : RS_NONE;
    if (pointed >= pinned && has_room_for_pin(layout, pointed))
        draw_pin(canvas, pin_place(layout, pointed), palette->faint_text);
    if (layout->pinned == 0)
        return;
    float y = rs_layout_body(layout).top - roundf((layout->parting - layout->gap) / 2);
    rs_canvas_box(canvas, (rs_box){layout->area.left, y, layout->plot.right, y + rs_canvas_pixels(canvas, 1)},
                  rs_color_faded(palette->accent, 0.7F));
}

static void write_heading(const rs_layout *layout, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    rs_box column = column_of(layout);
    const char *heading = layout->groups.key == RS_ROW_KEY_NODE ? "Node" : "Cluster";
    if (layout->groups.key == RS_ROW_KEY_METRIC)
        heading = shot->trace->ranks->ranking->scale->title;
    heading = rs_canvas_fit(canvas, heading, rs_canvas_type(canvas, RS_TEXT_SMALL), rs_box_width(column));
    rs_canvas_write(canvas, heading, (rs_point){column.right, rs_timeline_header_y(layout)}, 1, RS_TEXT_SMALL,
                    canvas->palette->text);
}

void rs_gutter_draw(const rs_timeline *timeline, const rs_shot *shot)
{
    const rs_layout *layout = &timeline->layout;
    rs_canvas_group(shot->canvas, "gutter", RS_LAYER_SCREEN, rs_canvas_whole(shot->canvas));
    draw_pins(layout, shot);
    if (layout->groups.key == RS_ROW_KEY_NONE)
        return;
    write_heading(layout, shot);
    if (has_groups(layout))
        draw_groups(layout, shot);
    else
        draw_bars(layout, shot);
}

rs_box rs_gutter_corner(const void *state)
{
    const rs_layout *layout = &((const rs_timeline *)state)->layout;
    float y = rs_timeline_header_y(layout);
    float reach = CORNER_REACH * layout->scale;
    return (rs_box){layout->area.left - reach / 2, y - reach, layout->plot.left, y + reach};
}

static part part_at(const rs_layout *layout, float x, float y)
{
    if (y < layout->plot.top || y >= layout->plot.bottom || x >= layout->plot.left)
        return PART_NONE;
    if (x < column_of(layout).right && layout->groups.key != RS_ROW_KEY_NONE)
        return has_groups(layout) ? PART_GROUP : PART_VALUE;
    uint32_t position = rs_layout_position(layout, y);
    rs_point pin = pin_place(layout, position);
    float reach = PIN_REACH * layout->scale;
    return has_room_for_pin(layout, position) && fabsf(x - pin.x) <= reach && fabsf(y - pin.y) <= reach ? PART_PIN
                                                                                                        : PART_NONE;
}

static rs_note note_of(const char *name, const char *value)
{
    rs_note note;
    rs_name_clean(note.name, sizeof note.name, name);
    rs_name_clean(note.value, sizeof note.value, value);
    return note;
}

static rs_pick pick_of_group(const rs_timeline *timeline, uint32_t position)
{
    const rs_row_groups *groups = &timeline->layout.groups;
    rs_positions group = rs_row_group_at(groups, position);
    rs_pick pick = {RS_PICK_FIGURE, RS_NONE, RS_NONE, RS_NONE};
    rs_name_clean(pick.title, sizeof pick.title, rs_row_group_name(groups, &timeline->trace, position).text);
    pick.notes[0] = note_of("Rows", rs_label_count(group.count).text);
    pick.notes[1] = note_of("Holding", rs_label_members(timeline->trace.ranks, group.first, group.count).text);
    return pick;
}

bool rs_gutter_pick(const rs_timeline *timeline, float x, float y, rs_pick *pick)
{
    const rs_rank_set *ranks = timeline->trace.ranks;
    part found = part_at(&timeline->layout, x, y);
    uint32_t position = rs_layout_position(&timeline->layout, y);
    if (found == PART_GROUP) {
        *pick = pick_of_group(timeline, position);
    } else if (found == PART_VALUE) {
        *pick = rs_pick_of_rank(timeline->trace.source, rs_rank_set_at(ranks, position), timeline->layout.window);
        pick->notes[0] = note_of("Sorted by its value", label_value(ranks->ranking, position).text);
    }
    return found == PART_GROUP || found == PART_VALUE;
}

const char *rs_gutter_hint(const rs_timeline *timeline, float x, float y)
{
    static const char *const hints[] = {
        [PART_GROUP] = "Click: show only these ranks, or all again · Wheel: zoom ranks",
        [PART_VALUE] = "Click: select the rank · Wheel: zoom ranks",
        [PART_PIN] = "Click: pin the rank on top, or let it go",
    };
    return hints[part_at(&timeline->layout, x, y)];
}

static void zoom_to_group(const rs_layout *layout, rs_view *view, uint32_t position)
{
    rs_positions group = rs_row_group_at(&layout->groups, position);
    bool is_alone = group.first == layout->shown.first && group.count == layout->shown.count;
    if (position >= layout->pinned)
        rs_view_show_positions(view, is_alone ? (rs_positions){0, view->rank_count} : group);
}

bool rs_gutter_click(const rs_timeline *timeline, rs_view *view, const rs_input *click)
{
    const rs_layout *layout = &timeline->layout;
    part found = part_at(layout, click->x, click->y);
    uint32_t position = rs_layout_position(layout, click->y);
    /* The second click of a double one would undo the first, or hit a row that has moved there. */
    if (click->kind != RS_INPUT_CLICK)
        return found != PART_NONE;
    if (found == PART_GROUP)
        zoom_to_group(layout, view, position);
    else if (found == PART_VALUE)
        rs_gutter_pick(timeline, click->x, click->y, &view->selection);
    else if (found == PART_PIN)
        rs_order_toggle_pin(&view->order, rs_rank_set_at(timeline->trace.ranks, position));
    return found != PART_NONE;
}
