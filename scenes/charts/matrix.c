/* The communication matrix: senders down, receivers across, in groups where single ranks would not show. */
#include "scenes/charts/matrix.h"

#include <math.h>

#include "base/map.h"
#include "scenes/charts/key.h"

enum { MOST_CELLS_A_SIDE = 128, FEWEST_CELLS_A_SIDE = 16, CELL_POINTS = 4, RULED_CELL_POINTS = 9, CHROME_POINTS = 48 };

/* A cell may be this many times as wide as it is high, in a picture that is too low for a square. */
static const float WIDEST_SHAPE = 3;
static const float ROOMY_POINTS = 420;

static const rs_option options[] = {
    {"measure", 0, "count|bytes|time|rate", "what the colours show"},
    {"scale", 0, "linear|log", "the scale of the colours"},
    {"senders", 0, "FIRST-LAST", "the ranks down the side"},
    {"receivers", 0, "FIRST-LAST", "the ranks across"},
    {0},
};

/* In the order of a cell's measures and of the module's columns, which follow the sender and the receiver. */
static const struct {
    const char *word;
    const char *title;
} measures[] = {{"count", "Messages"}, {"bytes", "Bytes"}, {"time", "Time in flight"}, {"rate", "Rate"}};

enum { SENDER, RECEIVER, FIRST_MEASURE };

static uint32_t group_for(const rs_plot *plot, rs_matrix_extent extent)
{
    const rs_frame *frame = plot->shot->frame;
    float points = (float)RS_MIN(frame->width, frame->height) / plot->canvas->scale - CHROME_POINTS;
    uint32_t cells = (uint32_t)RS_CLAMP(points / CELL_POINTS, FEWEST_CELLS_A_SIDE, MOST_CELLS_A_SIDE);
    uint32_t ranks = RS_MAX(extent.senders.end - extent.senders.first, extent.receivers.end - extent.receivers.first);
    uint32_t group = 1;
    while (group * cells < ranks)
        group *= 2;
    return group;
}

static rs_matrix_cell cell_of(const rs_table *table, size_t row)
{
    const rs_value *values = rs_table_row(table, row);
    rs_matrix_cell cell = {(uint32_t)values[SENDER].integer, (uint32_t)values[RECEIVER].integer};
    for (size_t measure = 0; measure < RS_COUNT(measures); measure++)
        cell.measures[measure] =
            rs_value_number(table->columns.items[FIRST_MEASURE + measure].type, values[FIRST_MEASURE + measure]);
    return cell;
}

static const rs_table *tabulate(rs_plot *plot)
{
    rs_matrix *self = plot->state;
    const rs_view *view = plot->shot->view;
    uint32_t rank_count = rs_source_summary(plot->trace.source)->rank_count;
    self->shown = rs_matrix_extent_of(rs_board_options(&view->board, view->scene), rank_count);
    char option[RS_OPTIONS_SIZE];
    snprintf(option, sizeof option, "with=time\nsenders=%u-%u\nreceivers=%u-%u\ngroup=%u\n", self->shown.senders.first,
             self->shown.senders.end - 1, self->shown.receivers.first, self->shown.receivers.end - 1,
             group_for(plot, self->shown));
    const rs_answer *answer =
        rs_plot_ask_module(plot, "matrix", "matrix", option, (MOST_CELLS_A_SIDE + 1) * (MOST_CELLS_A_SIDE + 1));
    if (!answer)
        return NULL;
    if (self->group == 0 || self->serial != answer->serial) {
        self->serial = answer->serial;
        self->answered = rs_matrix_extent_of(answer->query.option, rank_count);
        self->group = rs_option_count(answer->query.option, "group", 1);
        self->cells.count = 0;
        for (size_t row = 0; row < answer->table.row_count; row++)
            RS_ARRAY_PUSH(self->cells, cell_of(&answer->table, row));
    }
    return &answer->table;
}

static bool is_zoomed(const rs_view *view)
{
    return *rs_chart_option(view, "senders").text || *rs_chart_option(view, "receivers").text;
}

static const char *why_empty(const rs_plot *plot)
{
    return is_zoomed(plot->shot->view) ? "No message goes between these ranks."
                                       : "No message is sent in the visible time.";
}

static const char *terms_of(rs_plot *plot, const rs_table *table, size_t row)
{
    const rs_matrix *self = plot->state;
    return rs_arena_format(&plot->canvas->texts, "%s",
                           rs_matrix_terms_of(rs_matrix_cell_extent(self, &self->cells.items[row])).text);
}

static rs_ramp ramp_of(const rs_matrix *self, rs_column_type type, bool logarithmic)
{
    double least = INFINITY;
    double most = 0;
    for (size_t index = 0; index < self->cells.count; index++) {
        double value = self->cells.items[index].measures[self->measure];
        least = value > 0 ? fmin(least, value) : least;
        most = fmax(most, value);
    }
    logarithmic = logarithmic && least < most;
    return (rs_ramp){{.low = logarithmic ? least : 0, .high = most > 0 ? most : 1, .type = type}, logarithmic};
}

/* Widens a side to whole groups. */
static rs_rank_range whole_groups(rs_rank_range side, uint32_t group)
{
    return (rs_rank_range){side.first / group * group, (side.end + group - 1) / group * group};
}

static void draw_cells(rs_matrix *self, rs_plot *plot)
{
    rs_matrix_extent whole = {whole_groups(self->answered.senders, self->group),
                              whole_groups(self->answered.receivers, self->group)};
    uint32_t columns = (whole.receivers.end - whole.receivers.first) / self->group;
    uint64_t stamp = rs_hash_mix(rs_hash_mix(rs_hash_mix(0, self->serial), self->measure), self->ramp.logarithmic);
    rs_color *pixels =
        rs_shading_renew(&self->shading, plot, stamp, columns, (whole.senders.end - whole.senders.first) / self->group);
    for (size_t index = 0; pixels && index < self->cells.count; index++) {
        const rs_matrix_cell *cell = &self->cells.items[index];
        pixels[(cell->sender - whole.senders.first) / self->group * columns +
               (cell->receiver - whole.receivers.first) / self->group] =
            rs_ramp_color(&self->ramp, self->palette, cell->measures[self->measure]);
    }
    rs_shading_draw(&self->shading, plot, rs_matrix_box_of(self, whole), self->box);
}

static void draw_rules(const rs_matrix *self, rs_canvas *canvas)
{
    float thin = rs_canvas_pixels(canvas, 1);
    rs_box box = self->box;
    rs_matrix_extent shown = self->shown;
    for (uint32_t rank = whole_groups(shown.senders, self->group).first; rank < shown.senders.end;
         rank += self->group) {
        float y = rs_matrix_box_of(self, (rs_matrix_extent){.senders = {rank}}).top;
        rs_canvas_box(canvas, (rs_box){box.left, y - thin, box.right, y}, self->palette->background);
    }
    for (uint32_t rank = whole_groups(shown.receivers, self->group).first; rank < shown.receivers.end;
         rank += self->group) {
        float x = rs_matrix_box_of(self, (rs_matrix_extent){.receivers = {rank}}).left;
        rs_canvas_box(canvas, (rs_box){x - thin, box.top, x, box.bottom}, self->palette->background);
    }
}

/* Rules between the cells and values within them, as far as there is room. */
static void draw_details(const rs_matrix *self, rs_canvas *canvas)
{
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    rs_box size = rs_matrix_box_of(self, (rs_matrix_extent){{0, self->group}, {0, self->group}});
    if (fminf(rs_box_width(size), rs_box_height(size)) < rs_canvas_pixels(canvas, RULED_CELL_POINTS))
        return;
    draw_rules(self, canvas);
    for (size_t index = 0; rs_box_height(size) > 1.3F * style.size && index < self->cells.count; index++) {
        const rs_matrix_cell *cell = &self->cells.items[index];
        rs_box box = rs_matrix_box_of(self, rs_matrix_cell_extent(self, cell));
        double value = cell->measures[self->measure];
        rs_rank_label label = rs_ramp_label(&self->ramp, value);
        if (rs_canvas_measure(canvas, label.text, style) + style.size / 2 < rs_box_width(box) &&
            rs_box_height(box) > style.size)
            rs_canvas_write(canvas, label.text, rs_box_middle(box), 0.5F, RS_TEXT_SMALL,
                            rs_color_ink(rs_ramp_color(&self->ramp, self->palette, value)));
    }
}

static void outline(const rs_matrix *self, rs_canvas *canvas, rs_matrix_extent extent, float points)
{
    float width = rs_canvas_pixels(canvas, points);
    rs_canvas_outline(canvas, rs_box_inset(rs_matrix_box_of(self, extent), -width, -width), width,
                      self->palette->outline);
}

/* The cell of a selected message, or else the row of the selected rank. */
static void mark_selection(const rs_matrix *self, rs_plot *plot)
{
    const rs_pick *selection = &plot->shot->view->selection;
    if (selection->kind == RS_PICK_NOTHING || !rs_rank_range_holds(self->shown.senders, selection->rank))
        return;
    rs_rank_range across = self->shown.receivers;
    if (selection->kind == RS_PICK_MESSAGE) {
        uint32_t receiver = rs_source_location(plot->trace.source, selection->message.receiver).rank;
        across = whole_groups((rs_rank_range){receiver, receiver + 1}, self->group);
    }
    rs_rank_range down = whole_groups((rs_rank_range){selection->rank, selection->rank + 1}, self->group);
    outline(self, plot->canvas, (rs_matrix_extent){down, across}, 1);
}

static void mark_highlight(const rs_matrix *self, rs_plot *plot)
{
    const char *highlight = plot->shot->view->highlight;
    if (!*rs_option_text(highlight, "sender").text && !*rs_option_text(highlight, "receiver").text)
        return;
    uint32_t count = rs_source_summary(plot->trace.source)->rank_count;
    rs_matrix_extent extent = {rs_option_ranks(highlight, "sender", count),
                               rs_option_ranks(highlight, "receiver", count)};
    outline(self, plot->canvas, extent, 2);
}

static void lay_out(rs_matrix *self, rs_plot *plot, rs_box area)
{
    rs_arena *texts = &plot->canvas->texts;
    const char *groups =
        self->group > 1 ? rs_arena_format(texts, ", in groups of %s", rs_label_count(self->group).text) : "";
    rs_plot_key(plot, &area,
                rs_arena_format(texts, "%s · senders ↓ receivers →%s", measures[self->measure].title, groups), NULL);
    area.left += rs_plot_ranks_width(plot);
    area.right = fmaxf(area.right - rs_plot_ramp_width(plot, &self->ramp), area.left + 1);
    area.bottom = fmaxf(area.bottom - rs_plot_axis_height(plot), area.top + 1);
    float height = rs_box_height(area);
    float widest = fmaxf(height, fminf(WIDEST_SHAPE * height, rs_canvas_pixels(plot->canvas, ROOMY_POINTS)));
    area.bottom = area.top + fminf(height, rs_box_width(area));
    self->box = rs_box_inset(area, floorf(fmaxf(rs_box_width(area) - widest, 0) / 2), 0);
}

static void draw(rs_plot *plot, const rs_table *table, rs_box area)
{
    rs_matrix *self = plot->state;
    const rs_view *view = plot->shot->view;
    if (table->row_count == 0 && !is_zoomed(view)) {
        rs_plot_remark(plot, area, why_empty(plot));
        return;
    }
    self->palette = plot->canvas->palette;
    self->measure = RS_COUNT(measures) - 1;
    while (self->measure > 0 && !rs_chart_is(view, "measure", measures[self->measure].word))
        self->measure--;
    self->ramp =
        ramp_of(self, table->columns.items[FIRST_MEASURE + self->measure].type, rs_chart_is(view, "scale", "log"));
    lay_out(self, plot, area);

    rs_rank_set all = rs_rank_set_all(rs_source_summary(plot->trace.source)->rank_count);
    rs_rank_range senders = self->shown.senders;
    rs_rank_range receivers = self->shown.receivers;
    rs_plot_rank_axis(plot, self->box, &all, (rs_positions){senders.first, senders.end - senders.first}, false);
    rs_plot_rank_axis(plot, self->box, &all, (rs_positions){receivers.first, receivers.end - receivers.first}, true);
    if (table->row_count > 0)
        rs_plot_ramp(plot, self->box, &self->ramp);
    draw_cells(self, plot);
    draw_details(self, plot->canvas);
    mark_selection(self, plot);
    mark_highlight(self, plot);
    if (table->row_count == 0)
        rs_plot_remark(plot, self->box, why_empty(plot));
}

static void release(void *state)
{
    rs_matrix *self = state;
    RS_ARRAY_RELEASE(self->cells);
    rs_shading_release(&self->shading);
}

const rs_scene rs_chart_matrix = {
    .name = "matrix",
    .title = "Communication matrix",
    .question = "Who sends to whom?",
    .methods = &rs_chart_host,
    .options = options,
    .zooms = (const char *const[]){"senders", "receivers", NULL},
    .chart =
        &(const rs_chart){
            .state_size = sizeof(rs_matrix),
            .hint = "Wheel: zoom · Drag: pan · Click: highlight the messages · Double click: into the group, or out",
            .draws_empty = true,
            .tabulate = tabulate,
            .draw = draw,
            .why_empty = why_empty,
            .release = release,
            .pick = rs_matrix_pick,
            .input = rs_matrix_input,
            .terms = terms_of,
        },
};
