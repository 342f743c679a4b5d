#include "scenes/logical/logical.h"

#include "scenes/scales.h"
#include "scenes/sifting.h"
#include "scenes/ticks.h"

/* Of the whole sheet. They do not depend on the picture's size. */
enum { MOST_ROWS = 256, MOST_COLUMNS = 640, MOST_CELLS = 65536 };

/* What a double click shows around a step. */
enum { FRAMED_STEPS = 30, FRAMED_RANKS = 16 };

enum { NOTE_LINE = 16 }; /* points */

static const float FULL_HEIGHT = 0.42F;
static const float DEEPEST = 0.7F;

static const char LATENESS[] =
    "How long after the earliest rank a rank takes the same step, or keeps a receiver waiting";

/* Cells are as nearly square as the picture allows. The box gets lower as the camera nears, or single steps would be
 * needles. */
static rs_point half_size(rs_box area, rs_patch patch, const rs_camera *camera)
{
    float aspect = (area.right - area.left) / (area.bottom - area.top);
    float length = RS_CLAMP(0.66F * aspect, 0.6F, 1.7F);
    float ranks = (float)patch.positions.count;
    float steps = (float)(patch.steps ? patch.steps : patch.positions.count);
    float depth = RS_CLAMP(length * ranks / steps, fminf(0.12F + 0.11F * log2f(ranks), DEEPEST), DEEPEST);
    length = fminf(length, fmaxf(depth * steps / ranks, ranks > 4 * steps ? length : 0.6F * length));
    return (rs_point){length, FULL_HEIGHT / 2 * exp2f(-0.7F * fmaxf(camera->closeness, 0)), depth};
}

static rs_query whole_query(const rs_shot *shot)
{
    rs_positions positions = rs_view_positions(shot->view);
    rs_query query = {.kind = RS_QUERY_STEPS,
                      .window = shot->view->window,
                      .ranks = shot->trace->ranks,
                      .first = positions.first,
                      .count = positions.count};
    rs_query_align_rows(&query, MOST_ROWS);
    query.columns = RS_MIN(MOST_CELLS / query.rows, MOST_COLUMNS);
    return query;
}

static void write_note(rs_logical *self, rs_canvas *canvas, int *line, const char *text, rs_color color)
{
    rs_box area = self->space.scenery.area;
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    float height = rs_canvas_pixels(canvas, NOTE_LINE);
    float top = area.top + height * (float)(*line)++;
    text = rs_canvas_fit(canvas, text, style, area.right - area.left);
    rs_box box = {area.left, top, area.left + rs_canvas_measure(canvas, text, style), top + height};
    rs_labels_claim(&self->space.labels, box);
    rs_canvas_box(canvas, box, rs_color_faded(canvas->palette->background, 0.8F));
    rs_canvas_write(canvas, text, (rs_point){area.left, top + height / 2}, 0, RS_TEXT_SMALL, color);
}

static const char *why_empty(const rs_logical *self)
{
    const rs_summary *summary = rs_source_summary(self->source);
    if (!self->whole.serial)
        return "Numbering the steps…";
    if (summary->messages == 0 && summary->collectives == 0)
        return "This trace has no messages and no collectives, so it has no logical steps.";
    return "These ranks take no step in this time: they send and receive nothing, and join no collective.";
}

static void write_notes(rs_logical *self, const rs_shot *shot, const rs_answer *close)
{
    rs_canvas *canvas = shot->canvas;
    const rs_palette *palette = canvas->palette;
    const rs_step_grid *grid = &self->whole.grid;
    rs_window window = self->whole.query.window;
    rs_box area = self->space.scenery.area;
    int line = 0;
    rs_canvas_group(canvas, "notes", RS_LAYER_SCREEN, area);
    if (grid->partial || grid->swept.from > 0)
        write_note(self, canvas, &line,
                   rs_arena_format(&canvas->texts, "A large trace: only the steps from %s to %s are numbered.%s",
                                   rs_label_within(grid->swept.from, window).text,
                                   rs_label_within(grid->swept.to, window).text,
                                   grid->partial ? " Start the window later for the others." : ""),
                   grid->partial ? palette->caution : palette->faint_text);
    if (self->late_all_over)
        write_note(self, canvas, &line,
                   "Lateness is added all over, so no place is singled out. Do the ranks run the same code?",
                   palette->faint_text);
    if (close)
        write_note(self, canvas, &line,
                   close->truncated && !shot->frame->moving
                       ? "▶ send   ■ receive   bar: collective   Come closer for the messages."
                       : "▶ send   ■ receive   bar: collective",
                   palette->faint_text);
    if (!grid->cells)
        rs_canvas_write(
            canvas,
            rs_canvas_fit(canvas, why_empty(self), rs_canvas_type(canvas, RS_TEXT_BODY), area.right - area.left),
            (rs_point){(area.left + area.right) / 2, (area.top + area.bottom) / 2}, 0.5F, RS_TEXT_BODY, palette->text);
}

static void take_whole(rs_logical *self, const rs_shot *shot)
{
    rs_query query = whole_query(shot);
    rs_sheet_take(&self->whole, rs_shot_ask(shot, "logical steps", RS_LOGICAL_WHOLE, &query));
    if (!self->whole.serial)
        self->whole.patch.positions = rs_view_positions(shot->view);
    self->gauges = rs_sheet_gauges(&self->whole, shot, RS_LOGICAL_WHOLE);
    rs_sheet_paint(&self->whole, shot, &self->gauges, RS_LOGICAL_WHOLE);
    rs_logical_choose_towers(self);
    /* The cameras that follow ask for places before the close-up is chosen. */
    if (self->whole.grid.cells)
        rs_logical_shape_ground(self, shot);
}

static void build(void *state, const rs_shot *shot, rs_box area)
{
    rs_logical *self = state;
    const rs_sheet *whole = &self->whole;
    self->source = shot->trace->source;
    self->pieces.count = self->arcs.count = 0;
    take_whole(self, shot);
    rs_window shown = whole->serial ? whole->query.window : shot->view->window;
    shown.to = whole->grid.partial ? whole->grid.swept.to : shown.to;
    rs_scenery scenery = {&rs_logical_places, area, half_size(area, whole->patch, &shot->view->camera), .shown = shown,
                          .unpinned = true};
    rs_space_begin(&self->space, shot, &scenery);

    const rs_answer *close = whole->grid.cells ? rs_logical_ask_close(self, shot) : NULL;
    rs_sheet_take(&self->close, close);
    rs_sheet_paint(&self->close, shot, &self->gauges, RS_LOGICAL_CLOSE);
    write_notes(self, shot, close);
    if (whole->grid.cells) {
        rs_logical_shape_ground(self, shot);
        rs_logical_draw_ground(self, shot);
        rs_logical_draw_towers(self, shot);
        if (close)
            rs_logical_draw_blocks(self, shot, close);
        rs_logical_call_out(self, shot);
        rs_logical_draw_front(self, shot);
        rs_space_finish(&self->space, shot);
    }
    rs_logical_draw_axes(self, shot);
}

static void release(void *state)
{
    rs_logical *self = state;
    rs_sheet_take(&self->whole, NULL);
    rs_sheet_take(&self->close, NULL);
    rs_terraces_release(&self->terraces);
    RS_ARRAY_RELEASE(self->towers);
    RS_ARRAY_RELEASE(self->pieces);
    RS_ARRAY_RELEASE(self->arcs);
}

/* Zooming time also zooms the ranks where that keeps the cells square, so it leads to single steps in any trace. */
static bool take_input(const void *state, rs_view *view, const rs_input *input)
{
    const rs_logical *self = state;
    rs_patch all = self->whole.patch;
    bool ranks_are_denser = 3 * (uint64_t)all.positions.count > 2 * (uint64_t)all.steps;
    if (input->kind != RS_INPUT_WHEEL || !input->alternate || all.steps == 0)
        return rs_space_input(state, view, input);
    bool inward = input->notches > 0;
    bool shows_all_time = view->window.from <= view->bounds.from && view->window.to >= view->bounds.to;
    if (inward == ranks_are_denser || (!inward && shows_all_time)) {
        rs_pick pick = rs_space_pick(state, input->x, input->y);
        double position = pick.kind == RS_PICK_NOTHING ? -1 : rs_logical_position(self, pick.location);
        double pivot = position < 0 ? 0.5 : (position - view->first_shown) / view->count_shown;
        rs_view_zoom_ranks(view, pow(RS_NOTCH_FACTOR, input->notches), RS_CLAMP(pivot, 0, 1));
    }
    return (inward && all.steps <= FRAMED_STEPS && all.positions.count > all.steps) ||
           rs_space_input(state, view, input);
}

/* Unless the selection is a block already, the view narrows until it is one. */
static void frame(const void *state, rs_view *view, rs_window window)
{
    const rs_logical *self = state;
    const rs_sheet *whole = &self->whole;
    uint32_t position = whole->grid.cells ? rs_rank_set_position(self->space.ranks, view->selection.rank) : RS_NONE;
    double step;
    size_t first;
    size_t last;
    if (self->close.grid.cells || !rs_sheet_step_at(whole, position, view->selection.time, &step)) {
        rs_space_frame(state, view, window);
        return;
    }
    double reach = fmax(FRAMED_STEPS / 2.0, whole->grid.steps_a_column);
    rs_sheet_cell(whole, fmax(step - reach, whole->grid.first), position, &first);
    rs_sheet_cell(whole, fmin(step + reach, whole->grid.first + whole->grid.count - 1), position, &last);
    rs_view_show_window(view, (rs_window){whole->reached[first], whole->reached[last] + 1});
    rs_view_show_positions(view, (rs_positions){position - RS_MIN(position, FRAMED_RANKS / 2), FRAMED_RANKS});
    rs_view_seek(view, view->selection.time);
    rs_view_look_from(view, RS_VIEW_FIRST);
}

static const char *hint(const void *state, float x, float y)
{
    return "Drag: turn · Shift+drag: slide · Wheel: closer · Shift+wheel: zoom · Double click: single steps";
}

static void add_gauge(rs_legend *legend, rs_legend_shape shape, const char *channel, const rs_gauge *gauge,
                      const char *meaning, rs_color color)
{
    rs_legend_add_scale(legend, shape, channel, &gauge->scale,
                        gauge->bound ? "The metric around each step's time" : meaning, color);
}

static void extend_legend(const void *state, const rs_view *view, rs_legend *legend)
{
    const rs_logical *self = state;
    const rs_palette *palette = rs_palette_of(view->theme);
    const rs_gauges *gauges = &self->gauges;
    if (!self->whole.grid.cells) {
        rs_legend_add(legend, RS_LEGEND_RAMP, "Lateness", LATENESS, palette->ramp[0], palette->ramp[0]);
        return;
    }
    add_gauge(legend, RS_LEGEND_RAMP, gauges->color.bound || gauges->height.bound ? "Colour" : "Colour and relief",
              &gauges->color, LATENESS, palette->ramp[0]);
    if (gauges->height.bound || self->towers.count > 0)
        add_gauge(legend, RS_LEGEND_SWATCH, gauges->height.bound ? "Height" : "Towers", &gauges->height,
                  "The lateness that a step did not inherit from the step before or from a sender",
                  palette->ramp[RS_RAMP_STOPS - 1]);
    rs_legend_add_muted(legend, view);
    if (self->arcs.count > 0 || rs_view_hides(view, RS_OVERLAY_MESSAGES))
        rs_legend_add_overlay(legend, view, RS_OVERLAY_MESSAGES, RS_LEGEND_LINE,
                              "From the step that sends it to the one that receives it", palette->message);
    rs_space_extend_legend(view, legend);
}

static const struct rs_scene_methods methods = {
    .state_size = sizeof(rs_logical),
    .build = build,
    .release = release,
    .pick = rs_space_pick,
    .hint = hint,
    .input = take_input,
    .frame = frame,
    .legend = extend_legend,
};

const rs_scene rs_scene_logical = {
    .name = "logical",
    .title = "Logical",
    .question = "What is the pattern's structure, and where does a delay start?",
    .spatial = true,
    .channels = 1U << RS_CHANNEL_HEIGHT | 1U << RS_CHANNEL_COLOR,
    .first_turn = 0.3F,
    .first_tilt = 0.62F,
    .methods = &methods,
};
