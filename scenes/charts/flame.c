/* The flame graph: each call path is a frame below its caller's, as wide as its time. */
#include <math.h>
#include <string.h>

#include "base/map.h"
#include "scenes/charts/paths.h"
#include "scenes/describe.h"
#include "scenes/ticks.h"

enum {
    LOWEST_LINE_POINTS = 15,
    HIGHEST_LINE_POINTS = 120,
    TOP_LINE_POINTS = 26,
    TEXT_LINE_POINTS = 15,
    PADDING_POINTS = 4,
    NARROWEST_FRAME_POINTS = 3,
    NARROWEST_NAMED_POINTS = 28,
    LONGEST_PATH_BYTES = 128, /* that the options have room for */
};

static const rs_option options[] = {
    {"frame", 0, "PATH", "the call path that fills the width, such as main/solve"},
    {0},
};

/* Where a path lies across the picture; or the callees of one that are too narrow to be told apart. */
typedef struct flame_frame {
    uint32_t path;   /* the first, of several */
    uint32_t merged; /* how many, or 0 */
    uint32_t level;
    double from; /* seconds */
    double length;
} flame_frame;

typedef struct flame {
    rs_call_paths paths;
    uint32_t zoomed; /* the path, or RS_NONE */
    uint64_t zoom_stamp;
    RS_ARRAY(flame_frame) frames;
    uint32_t levels;
    RS_ARRAY(const char *) zooms; /* for each figure, the option `frame` that a double click sets */
} flame;

static const rs_table *tabulate(rs_plot *plot)
{
    flame *self = plot->state;
    return rs_call_paths_ask(&self->paths, plot);
}

static const char *path_text(const flame *self, uint32_t path)
{
    return rs_table_get(self->paths.table, path, "path").text;
}

/* A path that an option cannot hold goes by its key. */
static const char *option_for(const flame *self, rs_canvas *canvas, uint32_t path)
{
    if (path == RS_NONE)
        return "";
    const char *text = path_text(self, path);
    bool fits = *text && strlen(text) <= LONGEST_PATH_BYTES && !strchr(text, '\n');
    return rs_arena_format(&canvas->texts, "%s", fits ? text : rs_call_path_key(&self->paths.items.items[path]).text);
}

static void find_zoomed(flame *self, const char *wanted)
{
    uint64_t stamp = rs_hash_text(self->paths.serial, wanted);
    if (stamp == self->zoom_stamp)
        return;
    self->zoom_stamp = stamp;
    self->zoomed = RS_NONE;
    char *end;
    unsigned long key = strtoul(wanted, &end, 16);
    for (uint32_t path = 0; *wanted && self->zoomed == RS_NONE && path < self->paths.items.count; path++)
        if (strcmp(path_text(self, path), wanted) == 0 || (!*end && key == self->paths.items.items[path].key))
            self->zoomed = path;
}

/* Siblings come the heaviest first, so the narrow ones are the last. */
static void place(flame *self, flame_frame first, uint32_t end, double shortest)
{
    const rs_call_path *paths = self->paths.items.items;
    flame_frame frame = first;
    for (; frame.path < end && paths[frame.path].weight >= shortest; frame.path = paths[frame.path].end) {
        frame.length = paths[frame.path].weight;
        RS_ARRAY_PUSH(self->frames, frame);
        place(self, (flame_frame){frame.path + 1, 0, frame.level + 1, frame.from}, paths[frame.path].end, shortest);
        frame.from += frame.length;
    }
    frame.length = 0;
    for (uint32_t path = frame.path; path < end; path = paths[path].end) {
        frame.merged++;
        frame.length += paths[path].weight;
    }
    if (frame.merged > 0)
        RS_ARRAY_PUSH(self->frames, frame);
    if (first.path < end)
        self->levels = RS_MAX(self->levels, first.level + 1);
}

static void note_zoom(flame *self, rs_canvas *canvas, uint32_t path)
{
    RS_ARRAY_PUSH(self->zooms, option_for(self, canvas, path));
}

static void write_frame(rs_plot *plot, const rs_call_path *path, double whole, rs_box box, rs_color ground)
{
    rs_canvas *canvas = plot->canvas;
    float line = rs_canvas_pixels(canvas, TEXT_LINE_POINTS);
    const char *figures = rs_arena_format(&canvas->texts, "%s · %s", rs_label_seconds(path->weight).text,
                                          rs_label_share(path->weight / whole).text);
    box = rs_box_inset(box, rs_canvas_pixels(canvas, PADDING_POINTS), 0);
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    float room = rs_box_width(box) - rs_canvas_measure(canvas, figures, style);
    rs_color ink = rs_color_ink(ground);
    if (rs_box_height(box) >= 2.4F * line && room >= 0) {
        box = rs_box_band(box, 2 * line);
        rs_plot_write(plot, path->name, rs_box_cut_top(&box, line), 0, RS_TEXT_STRONG, ink);
        rs_plot_write(plot, figures, box, 0, RS_TEXT_SMALL, ink);
        return;
    }
    box.left += rs_plot_write(plot, path->name, box, 0, RS_TEXT_SMALL, ink) + line;
    if (rs_box_width(box) >= rs_canvas_measure(canvas, figures, style))
        rs_plot_write(plot, figures, box, 0, RS_TEXT_SMALL, rs_color_faded(ink, 0.75F));
}

/* Its own waiting is its right end, and that of its callees a strip along its foot. */
static void draw_frame(flame *self, rs_plot *plot, const flame_frame *frame, rs_box box)
{
    rs_canvas *canvas = plot->canvas;
    const rs_call_path *path = &self->paths.items.items[frame->path];
    rs_color color = rs_call_paths_figure(&self->paths, frame->path, plot, box)->pick.color;
    note_zoom(self, canvas, frame->path == self->zoomed ? RS_NONE : frame->path);
    rs_color hot = canvas->palette->states[RS_STATE_WAITING];
    float width = rs_box_width(box);
    rs_box working = box;
    rs_box waiting = rs_box_cut_right(&working, width * (float)RS_CLAMP(path->own_waiting / path->weight, 0, 1));
    rs_canvas_box(canvas, working, color);
    rs_canvas_box(canvas, waiting, hot);
    rs_box strip = {box.right - width * (float)fmin(path->waiting / path->weight, 1),
                    box.bottom - ceilf(fminf(rs_box_height(box) / 9, PADDING_POINTS * canvas->scale)), working.right,
                    box.bottom};
    if (strip.left < strip.right)
        rs_canvas_box(canvas, strip, hot);
    if (width >= rs_canvas_pixels(canvas, NARROWEST_NAMED_POINTS))
        write_frame(plot, path, self->paths.weight, box, color);
}

static void draw_merged(flame *self, rs_plot *plot, const flame_frame *frame, rs_box box)
{
    rs_canvas *canvas = plot->canvas;
    rs_color color = rs_color_faded(canvas->palette->faint_text, 0.45F);
    rs_canvas_box(canvas, box, color);
    if (frame->merged == 1) {
        rs_call_paths_figure(&self->paths, frame->path, plot, box);
    } else {
        const char *title = rs_arena_format(&canvas->texts, "%s short paths", rs_label_count(frame->merged).text);
        rs_pick *pick = &rs_plot_figure(plot, box, title, color)->pick;
        rs_pick_note(pick, "Inclusive", rs_label_seconds(frame->length).text);
        rs_pick_note(pick, "The longest", self->paths.items.items[frame->path].name);
    }
    note_zoom(self, canvas, frame->path);
}

/* It stands for all that lies above the frames. */
static void draw_top(flame *self, rs_plot *plot, rs_box box)
{
    rs_canvas *canvas = plot->canvas;
    const rs_call_paths *paths = &self->paths;
    uint32_t caller = self->zoomed == RS_NONE ? RS_NONE : paths->items.items[self->zoomed].caller;
    box.bottom -= rs_canvas_pixels(canvas, 1);
    rs_canvas_box(canvas, box, canvas->palette->rule);
    rs_pick *pick = &rs_plot_figure(plot, box, "All paths", (rs_color){0})->pick;
    rs_pick_note(pick, "Inclusive", rs_label_seconds(paths->weight).text);
    rs_pick_note(pick, "Waiting", rs_label_seconds(paths->waiting).text);
    note_zoom(self, canvas, caller);
    const char *text =
        self->zoomed == RS_NONE
            ? rs_arena_format(&canvas->texts, "All paths: %s, of which %s waiting",
                              rs_label_seconds(paths->weight).text, rs_label_seconds(paths->waiting).text)
            : rs_arena_format(&canvas->texts, "↑  %s", caller == RS_NONE ? "All paths" : path_text(self, caller));
    rs_plot_write(plot, text, rs_box_inset(box, rs_canvas_pixels(canvas, PADDING_POINTS), 0), 0, RS_TEXT_SMALL,
                  canvas->palette->text);
}

static void draw_frames(flame *self, rs_plot *plot, rs_box area, rs_positions lines, double whole)
{
    float thin = rs_canvas_pixels(plot->canvas, 1);
    float height = rs_box_height(area) / (float)lines.count;
    double scale = rs_box_width(area) / whole;
    for (const flame_frame *frame = self->frames.items; frame < self->frames.items + self->frames.count; frame++) {
        if (frame->level - lines.first >= lines.count)
            continue;
        float top = area.top + height * (float)(frame->level - lines.first);
        rs_box box = {area.left + roundf((float)(frame->from * scale)), top,
                      area.left + roundf((float)((frame->from + frame->length) * scale)), top + height - thin};
        if (rs_box_width(box) > 2 * thin && box.right < area.right)
            box.right -= thin;
        if (rs_box_width(box) > 0)
            (frame->merged ? draw_merged : draw_frame)(self, plot, frame, box);
    }
}

static void draw(rs_plot *plot, const rs_table *table, rs_box area)
{
    flame *self = plot->state;
    rs_canvas *canvas = plot->canvas;
    const rs_call_paths *paths = &self->paths;
    find_zoomed(self, rs_chart_option(plot->shot->view, "frame").text);
    const rs_call_path *zoomed = self->zoomed == RS_NONE ? NULL : &paths->items.items[self->zoomed];
    if (!zoomed)
        rs_plot_disregard(plot, "frame", "no such call path is in the visible time");
    double whole = zoomed ? zoomed->weight : paths->weight;
    self->frames.count = self->zooms.count = self->levels = 0;
    rs_call_paths_warn(paths, plot, &area);
    rs_plot_spare_axis(plot, &area);
    place(self, (flame_frame){zoomed ? self->zoomed : 0}, zoomed ? zoomed->end : (uint32_t)paths->items.count,
          whole * rs_canvas_pixels(canvas, NARROWEST_FRAME_POINTS) / fmaxf(rs_box_width(area), 1));
    float lowest = rs_canvas_pixels(canvas, LOWEST_LINE_POINTS);
    float even = floorf(rs_box_height(area) / (float)(self->levels + 1));
    draw_top(self, plot, rs_box_cut_top(&area, RS_CLAMP(even, lowest, rs_canvas_pixels(canvas, TOP_LINE_POINTS))));
    if (whole <= 0) {
        rs_plot_remark(plot, area, "These calls take no time.");
        return;
    }
    float height = RS_CLAMP(floorf(rs_box_height(area) / (float)self->levels), lowest,
                            rs_canvas_pixels(canvas, HIGHEST_LINE_POINTS));
    rs_positions lines = rs_plot_lines(plot, &area, self->levels, height);
    area.bottom = area.top + height * (float)lines.count;
    rs_plot_axis_below(plot, area, RS_COLUMN_SHARE, 1);
    draw_frames(self, plot, area, lines, whole);
}

static bool take_input(const rs_plot *plot, rs_view *view, const rs_input *input, const rs_figure *figure)
{
    const flame *self = plot->state;
    if (input->kind != RS_INPUT_DOUBLE_CLICK)
        return false;
    rs_chart_set(view, "frame", figure ? self->zooms.items[figure - plot->figures.items] : "");
    rs_chart_set(view, "scroll", "");
    /* Its first click has highlighted the frame. */
    if (figure && figure->terms && strcmp(figure->terms, view->highlight) == 0)
        view->highlight[0] = '\0';
    return true;
}

static void release(void *state)
{
    flame *self = state;
    rs_call_paths_release(&self->paths);
    RS_ARRAY_RELEASE(self->frames);
    RS_ARRAY_RELEASE(self->zooms);
}

const rs_scene rs_chart_flame = {
    .name = "flame",
    .title = "Flame graph",
    .question = "Which call paths take the time?",
    .methods = &rs_chart_host,
    .options = options,
    .zooms = (const char *const[]){"frame", NULL},
    .chart =
        &(const rs_chart){
            .state_size = sizeof(flame),
            .hint = "Click: highlight the region · Double click: zoom in, or back",
            .tabulate = tabulate,
            .draw = draw,
            .release = release,
            .input = take_input,
            .legend = rs_call_paths_legend,
        },
};
