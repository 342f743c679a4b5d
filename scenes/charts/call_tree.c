/* The call tree: a line for each call path that is not folded away, and the chosen region's callers and callees. */
#include <math.h>
#include <string.h>

#include "scenes/charts/relatives.h"

enum {
    LINE_POINTS = 17,
    HIGHEST_LINE_POINTS = 24,
    INDENT_POINTS = 13,
    GAP_POINTS = 5,
    PANEL_GAP_POINTS = 18,
    COLUMN_POINTS = 62,
    NARROWEST_NAMES_POINTS = 120,
    NARROWEST_BARS_POINTS = 110,
    BESIDE_FROM_POINTS = 680,
    BELOW_FROM_POINTS = 260,
    LONGEST_FOLDS_BYTES = 160, /* that the options have room for */
};

static const float RELATIVES_SHARE = 0.34F;
static const float BARS_SHARE = 0.55F;
static const float DEEPEST_INDENT_SHARE = 0.6F;

/* Marks the item of a figure that folds its path. */
static const uint64_t FOLDER = UINT64_C(1) << 32;

static const rs_option options[] = {
    {"show", 0, "both|tree|callers", "the tree, or a region's callers and callees"},
    {"levels", 0, "all|1|2|3|4|6", "how many levels are unfolded"},
    {"region", 0, "NAME", "whose callers and callees are shown while no region is highlighted"},
    {"folds", 0, "KEYS", "the paths that were folded or unfolded by a click"},
    {0},
};

/* In the order in which they give way, the last first. */
static const struct {
    const char *heading;
    const char *name;
} columns[] = {
    {"Inclusive", "inclusive_s"}, {"Exclusive", "exclusive_s"}, {"Waiting", "waiting_s"}, {"Calls", "calls"}};

typedef struct call_tree {
    rs_call_paths paths;
    rs_relatives relatives;
    RS_ARRAY(uint32_t) lines; /* their paths */
    uint32_t levels;
    RS_ARRAY(uint32_t) folds; /* keys */
} call_tree;

/* Where the parts of a line are, across it. */
typedef struct tree_layout {
    size_t column_count;
    float column_width;
    float bar_width;
    uint32_t least_depth; /* of the lines in sight */
    float indent;
} tree_layout;

static const rs_table *tabulate(rs_plot *plot)
{
    call_tree *self = plot->state;
    return rs_call_paths_ask(&self->paths, plot);
}

static bool is_unfolded(const call_tree *self, const rs_call_path *path)
{
    bool unfolded = path->depth + 1 < self->levels;
    for (size_t fold = 0; fold < self->folds.count; fold++)
        unfolded ^= self->folds.items[fold] == path->key;
    return unfolded;
}

static void list_lines(call_tree *self, const rs_view *view)
{
    rs_option_value folds = rs_chart_option(view, "folds");
    self->levels = rs_option_count(rs_board_options(&view->board, view->scene), "levels", UINT32_MAX);
    self->folds.count = self->lines.count = 0;
    for (const char *rest = folds.text; *rest; rest += strspn(rest, ",")) {
        RS_ARRAY_PUSH(self->folds, (uint32_t)strtoul(rest, NULL, 16));
        rest += strcspn(rest, ",");
    }
    for (uint32_t number = 0; number < self->paths.items.count;) {
        const rs_call_path *path = &self->paths.items.items[number];
        RS_ARRAY_PUSH(self->lines, number);
        number = is_unfolded(self, path) ? number + 1 : path->end;
    }
}

static tree_layout lay_out(const call_tree *self, rs_canvas *canvas, rs_positions lines, float width)
{
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    float indent = rs_canvas_pixels(canvas, INDENT_POINTS);
    tree_layout layout = {.column_width = rs_canvas_pixels(canvas, COLUMN_POINTS), .least_depth = UINT32_MAX};
    float fitting = (width - rs_canvas_pixels(canvas, NARROWEST_NAMES_POINTS)) / layout.column_width;
    layout.column_count = RS_MIN((size_t)fmaxf(fitting, 1), RS_COUNT(columns));
    width -= (float)layout.column_count * layout.column_width;
    uint32_t deepest = 0;
    float names = 0;
    for (uint32_t line = lines.first; line < lines.first + lines.count; line++) {
        const rs_call_path *path = &self->paths.items.items[self->lines.items[line]];
        layout.least_depth = RS_MIN(layout.least_depth, path->depth);
        deepest = RS_MAX(deepest, path->depth);
        const char *name = rs_canvas_fit(canvas, path->name, style, width);
        names = fmaxf(names, rs_canvas_measure(canvas, name, style) + indent * (float)(path->depth + 3));
    }
    /* Bars get what the names leave. */
    float left_over = floorf(fminf(width - names + indent * (float)layout.least_depth, BARS_SHARE * width));
    layout.bar_width = left_over >= rs_canvas_pixels(canvas, NARROWEST_BARS_POINTS) ? left_over : 0;
    layout.indent =
        fminf(indent, DEEPEST_INDENT_SHARE * (width - layout.bar_width) / (float)(deepest - layout.least_depth + 1));
    return layout;
}

static void draw_arrow(rs_canvas *canvas, rs_point at, bool down)
{
    float half = 3.5F * canvas->scale;
    float depth = 0.75F * half;
    rs_color color = canvas->palette->faint_text;
    rs_point along = down ? (rs_point){0, depth} : (rs_point){depth, 0};
    rs_point across = down ? (rs_point){half, 0} : (rs_point){0, half};
    rs_canvas_triangle(canvas, (rs_vertex){{at.x + along.x, at.y + along.y}, color},
                       (rs_vertex){{at.x - along.x + across.x, at.y - along.y + across.y}, color},
                       (rs_vertex){{at.x - along.x - across.x, at.y - along.y - across.y}, color});
}

/* As long as the path's time, of which the waiting is the end. */
static void draw_bar(const call_tree *self, rs_canvas *canvas, const rs_call_path *path, rs_box box, rs_color color)
{
    if (self->paths.weight <= 0 || rs_box_width(box) <= 0)
        return;
    double scale = rs_box_width(box) / self->paths.weight;
    box = rs_box_inset(box, 0, roundf(rs_box_height(box) / 4));
    box.right = box.left + fmaxf((float)(path->weight * scale), 1);
    rs_canvas_box(canvas, rs_box_cut_right(&box, (float)(fmin(path->waiting, path->weight) * scale)),
                  canvas->palette->states[RS_STATE_WAITING]);
    rs_canvas_box(canvas, box, color);
}

static void draw_line(const call_tree *self, rs_plot *plot, const tree_layout *layout, uint32_t number, rs_box line)
{
    rs_canvas *canvas = plot->canvas;
    const rs_table *table = self->paths.table;
    const rs_call_path *path = &self->paths.items.items[number];
    rs_color color = rs_call_paths_figure(&self->paths, number, plot, line)->pick.color;
    float gap = rs_canvas_pixels(canvas, GAP_POINTS);
    line.right -= gap;
    for (size_t column = layout->column_count; column-- > 0;) {
        size_t index = rs_table_column(table, columns[column].name);
        rs_column_type type = table->columns.items[index].type;
        rs_value value = rs_table_row(table, number)[index];
        rs_plot_write(plot, rs_label_value(type, value).text, rs_box_cut_right(&line, layout->column_width), 1,
                      RS_TEXT_SMALL,
                      rs_value_number(type, value) > 0 ? canvas->palette->text : canvas->palette->faint_text);
    }
    draw_bar(self, canvas, path, rs_box_cut_right(&line, layout->bar_width), color);
    rs_box folder = line;
    line.left += roundf(layout->indent * (float)(path->depth - layout->least_depth));
    rs_box arrow = rs_box_cut_left(&line, rs_canvas_pixels(canvas, INDENT_POINTS));
    rs_box swatch = rs_box_cut_left(&line, gap);
    if (path->end > number + 1) {
        bool unfolded = is_unfolded(self, path);
        draw_arrow(canvas, rs_box_middle(arrow), unfolded);
        folder.right = swatch.right;
        rs_plot_figure(plot, folder, unfolded ? "Fold" : "Unfold", (rs_color){0})->item = FOLDER | number;
    }
    rs_canvas_box(canvas, rs_box_band(swatch, 2 * gap), color);
    rs_plot_write(plot, path->name, rs_box_inset(line, gap, 0), 0, RS_TEXT_SMALL,
                  path->calls ? canvas->palette->text : canvas->palette->faint_text);
}

static void draw_headings(rs_plot *plot, const tree_layout *layout, rs_box line)
{
    rs_canvas *canvas = plot->canvas;
    rs_color faint = canvas->palette->faint_text;
    rs_canvas_box(canvas, rs_box_cut_bottom(&line, rs_canvas_pixels(canvas, 1)), canvas->palette->rule);
    line.right -= rs_canvas_pixels(canvas, GAP_POINTS);
    for (size_t column = layout->column_count; column-- > 0;)
        rs_plot_write(plot, columns[column].heading, rs_box_cut_right(&line, layout->column_width), 1, RS_TEXT_SMALL,
                      faint);
    rs_plot_write(plot, "Share of all paths", rs_box_cut_right(&line, layout->bar_width), 0, RS_TEXT_SMALL, faint);
    rs_plot_write(plot, "Call path", line, 0, RS_TEXT_SMALL, faint);
}

static void draw_tree(call_tree *self, rs_plot *plot, rs_box area)
{
    rs_canvas *canvas = plot->canvas;
    list_lines(self, plot->shot->view);
    rs_box head = rs_box_cut_top(&area, rs_canvas_pixels(canvas, LINE_POINTS));
    float height = RS_CLAMP(floorf(rs_box_height(area) / (float)self->lines.count), rs_box_height(head),
                            rs_canvas_pixels(canvas, HIGHEST_LINE_POINTS));
    rs_positions lines = rs_plot_lines(plot, &area, self->lines.count, height);
    tree_layout layout = lay_out(self, canvas, lines, rs_box_width(area));
    head.right = area.right;
    draw_headings(plot, &layout, head);
    for (uint32_t line = lines.first; line < lines.first + lines.count; line++) {
        rs_box box = rs_box_cut_top(&area, height);
        if (line % 2 == 1)
            rs_canvas_box(canvas, box, rs_color_faded(canvas->palette->text, 0.04F));
        draw_line(self, plot, &layout, self->lines.items[line], box);
    }
}

/* Takes their room from the tree's, if there is enough for both. */
static void draw_relatives(const call_tree *self, rs_plot *plot, rs_box *area)
{
    rs_canvas *canvas = plot->canvas;
    float gap = rs_canvas_pixels(canvas, PANEL_GAP_POINTS);
    if (rs_box_width(*area) >= rs_canvas_pixels(canvas, BESIDE_FROM_POINTS)) {
        rs_box room = rs_box_cut_right(area, floorf(RELATIVES_SHARE * rs_box_width(*area)));
        rs_relatives_draw(&self->relatives, plot, room, false);
        area->right -= gap;
    } else if (rs_box_height(*area) >= rs_canvas_pixels(canvas, BELOW_FROM_POINTS)) {
        rs_box room = rs_box_cut_bottom(area, floorf(RELATIVES_SHARE * rs_box_height(*area)));
        rs_relatives_draw(&self->relatives, plot, room, false);
        area->bottom -= gap / 2;
    }
}

static void draw(rs_plot *plot, const rs_table *table, rs_box area)
{
    call_tree *self = plot->state;
    const rs_view *view = plot->shot->view;
    rs_call_paths_warn(&self->paths, plot, &area);
    rs_relatives_find(&self->relatives, &self->paths, view->highlight, rs_chart_option(view, "region").text);
    if (self->relatives.chosen.region == RS_NONE)
        rs_plot_disregard(plot, "region", "no such region is visited in the visible time");
    if (rs_chart_is(view, "show", "callers")) {
        rs_relatives_draw(&self->relatives, plot, area, true);
        return;
    }
    /* A picture for export has nobody to click on it. */
    if (rs_chart_is(view, "show", "both") && (self->relatives.chosen.region != RS_NONE || !plot->shot->frame->title))
        draw_relatives(self, plot, &area);
    draw_tree(self, plot, area);
}

/* When there is no room for another key, the oldest gives way. */
static void toggle_fold(rs_view *view, const rs_call_path *path)
{
    rs_label key = rs_call_path_key(path);
    rs_option_value folds = rs_chart_option(view, "folds");
    const char *found = strstr(folds.text, key.text);
    char *changed = found ? rs_text_new("%.*s%s", (int)(found - folds.text), folds.text,
                                        found + strlen(key.text) + (found[strlen(key.text)] == ','))
                          : rs_text_new("%s%s,", folds.text, key.text);
    const char *kept = changed;
    while (strlen(kept) > LONGEST_FOLDS_BYTES)
        kept = strchr(kept, ',') ? strchr(kept, ',') + 1 : "";
    rs_chart_set(view, "folds", kept);
    free(changed);
}

static bool take_input(const rs_plot *plot, rs_view *view, const rs_input *input, const rs_figure *figure)
{
    const call_tree *self = plot->state;
    bool twice = input->kind == RS_INPUT_DOUBLE_CLICK;
    if (figure && (figure->item & FOLDER) && (twice || input->kind == RS_INPUT_CLICK)) {
        toggle_fold(view, &self->paths.items.items[(uint32_t)figure->item]);
        return true;
    }
    bool listed = rs_chart_is(view, "show", "callers");
    if (!twice || !(figure || listed))
        return false;
    rs_chart_set(view, "show", listed ? "" : "callers");
    rs_chart_set(view, "scroll", "");
    if (figure && figure->terms && !listed)
        snprintf(view->highlight, sizeof view->highlight, "%s", figure->terms);
    return true;
}

static void release(void *state)
{
    call_tree *self = state;
    rs_call_paths_release(&self->paths);
    rs_relatives_release(&self->relatives);
    RS_ARRAY_RELEASE(self->lines);
    RS_ARRAY_RELEASE(self->folds);
}

const rs_scene rs_chart_call_tree = {
    .name = "call-tree",
    .title = "Call tree",
    .question = "Who calls what, and for how long?",
    .methods = &rs_chart_host,
    .options = options,
    .chart =
        &(const rs_chart){
            .state_size = sizeof(call_tree),
            .hint = "Click: highlight the region · Double click: callers and callees, or back",
            .tabulate = tabulate,
            .draw = draw,
            .release = release,
            .input = take_input,
            .legend = rs_call_paths_legend,
        },
};
