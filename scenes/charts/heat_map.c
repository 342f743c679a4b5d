/* The heat map: a metric for the visible ranks, in their order, over the visible time. */
#include <math.h>

#include "base/map.h"
#include "scenes/charts/bins.h"
#include "scenes/charts/key.h"
#include "scenes/charts/shading.h"
#include "scenes/describe.h"

enum { MOST_ROWS = 256, MOST_CELLS = 128 * 1024, FEWEST_ROWS = 16, CHROME_POINTS = 48 };

static const rs_option options[] = {
    {"range", 0, "whole|visible", "the values that the colours span"},
    {"bins", 0, "N", "how many equal parts the time is cut into; over 2,000 count as that"},
    {0},
};

enum { RANK, TIME, VALUE, RANKS, DURATION, COLUMNS };

typedef struct heat_map {
    rs_table table; /* of the answer, row by row */
    uint64_t serial;
    rs_metric_scale scale;
    double least; /* of its values */
    double most;
    const rs_rank_set *ranks;
    rs_positions answered;
    uint32_t ranks_a_row;
    uint32_t rows;

    rs_bins bins;
    rs_positions shown;
    rs_ramp ramp;
    rs_shading shading;
    const rs_palette *palette;
} heat_map;

static rs_query query_of(rs_plot *plot)
{
    static const rs_binding usual = {RS_USUAL_CHART_METRIC, {RS_METRIC_CELLS, RS_USUAL_CHART_METRIC}};
    const rs_view *view = plot->shot->view;
    const rs_binding *bound = view->bound[RS_CHANNEL_COLOR];
    rs_positions shown = rs_view_positions(view);
    rs_query query = rs_binding_query(bound ? bound : &usual, rs_plot_query(plot, RS_QUERY_GRID), view->bounds);
    query.first = shown.first;
    query.count = shown.count;
    query.columns = rs_plot_bins(plot, RS_BINS_WIDE);
    float points = (float)plot->shot->frame->height / plot->canvas->scale - CHROME_POINTS;
    rs_query_align_rows(&query, RS_MIN((uint32_t)RS_CLAMP(points, FEWEST_ROWS, MOST_ROWS), MOST_CELLS / query.columns));
    return query;
}

/* While the exact answer is on its way, one that the index's tiles give at once follows the view. */
static const rs_answer *ask(rs_plot *plot)
{
    rs_query query = query_of(plot);
    query.exact = true;
    const rs_answer *answer = rs_plot_ask(plot, "heat map", 0, &query);
    query.exact = false;
    if (plot->stale && query.metric.kind == RS_METRIC_CELLS) {
        rs_request request = {"heat map", 1, query, RS_PURPOSE_DRAFT};
        const rs_answer *draft = rs_asker_request(plot->trace.asker, &request).answer;
        answer = draft && (!answer || draft->serial > answer->serial) ? draft : answer;
    }
    bool alike = answer && answer->query.ranks == query.ranks && rs_metric_equal(&answer->query.metric, &query.metric);
    return alike ? answer : NULL;
}

static rs_positions positions_of(const heat_map *self, uint32_t row)
{
    uint32_t before = row * self->ranks_a_row;
    return (rs_positions){self->answered.first + before, RS_MIN(self->ranks_a_row, self->answered.count - before)};
}

static void add_rows(heat_map *self, const rs_answer *answer)
{
    const rs_query *query = &answer->query;
    self->least = self->most = NAN;
    for (uint32_t row = 0; row < query->rows; row++) {
        rs_positions positions = positions_of(self, row);
        for (uint32_t column = 0; column < query->columns; column++) {
            rs_time from = rs_window_edge(query->window, column, query->columns);
            double value = answer->values[(size_t)row * query->columns + column];
            self->least = fmin(self->least, value);
            self->most = fmax(self->most, value);
            rs_table_add_row(
                &self->table,
                (rs_value[COLUMNS]){
                    {.integer = rs_rank_set_at(query->ranks, positions.first)},
                    {.number = rs_seconds(from)},
                    {.number = value},
                    {.integer = positions.count},
                    {.number = rs_seconds(rs_window_edge(query->window, column + 1, query->columns) - from)},
                });
        }
    }
}

static void take(heat_map *self, const rs_answer *answer)
{
    const rs_query *query = &answer->query;
    const rs_column columns[COLUMNS] = {{"rank", RS_COLUMN_ID},
                                        {"time_s", RS_COLUMN_INSTANT},
                                        {"value", answer->scale.type},
                                        {"ranks", RS_COLUMN_COUNT},
                                        {"duration_s", RS_COLUMN_TIME}};
    self->serial = answer->serial;
    self->scale = answer->scale;
    self->ranks = query->ranks;
    self->answered = (rs_positions){query->first, query->count};
    self->ranks_a_row = query->ranks_a_row;
    self->rows = query->rows;
    self->bins.window = query->window;
    self->bins.count = query->columns;
    rs_table_release(&self->table);
    self->table.name = "heat-map";
    rs_table_add_columns(&self->table, columns, COLUMNS);
    add_rows(self, answer);
}

static const rs_table *tabulate(rs_plot *plot)
{
    heat_map *self = plot->state;
    const rs_answer *answer = ask(plot);
    self->bins.box = (rs_box){0};
    if (answer && (!self->ranks || self->serial != answer->serial))
        take(self, answer);
    return answer ? &self->table : NULL;
}

static double value_of(const heat_map *self, size_t cell)
{
    return rs_table_row(&self->table, cell)[VALUE].number;
}

static float y_of(const heat_map *self, uint32_t position)
{
    rs_box box = self->bins.box;
    return box.top + (float)round(((double)position - self->shown.first) / self->shown.count * rs_box_height(box));
}

static void draw_cells(heat_map *self, rs_plot *plot, bool fitted)
{
    rs_color *pixels = rs_shading_renew(&self->shading, plot, rs_hash_mix(rs_hash_mix(0, self->serial), fitted),
                                        self->bins.count, self->rows);
    for (size_t cell = 0; pixels && cell < self->table.row_count; cell++)
        pixels[cell] = rs_ramp_color(&self->ramp, self->palette, value_of(self, cell));
    const rs_bins *bins = &self->bins;
    rs_box cells = {rs_plot_x(bins->visible, bins->box, bins->window.from), y_of(self, self->answered.first),
                    rs_plot_x(bins->visible, bins->box, bins->window.to),
                    y_of(self, self->answered.first + self->rows * self->ranks_a_row)};
    rs_shading_draw(&self->shading, plot, cells, bins->box);
}

static void mark_selection(const heat_map *self, rs_plot *plot)
{
    const rs_pick *selection = &plot->shot->view->selection;
    uint32_t position =
        selection->kind == RS_PICK_NOTHING ? RS_NONE : rs_rank_set_position(self->ranks, selection->rank);
    if (position - self->shown.first >= self->shown.count)
        return;
    float thin = rs_canvas_pixels(plot->canvas, 1);
    rs_box row = {self->bins.box.left, y_of(self, position), self->bins.box.right, y_of(self, position + 1)};
    rs_canvas_outline(plot->canvas, rs_box_inset(row, 0, -thin), thin, self->palette->outline);
}

static const char *title_of(const heat_map *self, rs_arena *texts)
{
    if (self->ranks_a_row == 1)
        return self->scale.title;
    return rs_arena_format(texts, "%s · %s %s ranks a row", self->scale.title,
                           self->scale.adds_ranks ? "the sum of" : "over", rs_label_count(self->ranks_a_row).text);
}

static void draw(rs_plot *plot, const rs_table *table, rs_box area)
{
    heat_map *self = plot->state;
    const rs_view *view = plot->shot->view;
    bool fitted = rs_chart_is(view, "range", "visible") && self->least < self->most;
    self->palette = plot->canvas->palette;
    self->ramp = (rs_ramp){self->scale};
    self->ramp.scale.low = fitted ? self->least : self->scale.low;
    self->ramp.scale.high = fitted ? self->most : self->scale.high;
    rs_plot_key(plot, &area, title_of(self, &plot->canvas->texts), NULL);
    if (isnan(self->most)) {
        rs_plot_remark(plot, area, "The metric has no value for these ranks in the visible time.");
        return;
    }
    area.left += rs_plot_ranks_width(plot);
    area.right = fmaxf(area.right - rs_plot_ramp_width(plot, &self->ramp), area.left + 1);
    area.bottom = fmaxf(area.bottom - rs_plot_axis_height(plot), area.top + 1);
    self->bins.box = area;
    self->bins.visible = view->window;
    self->shown = rs_view_positions(view);
    rs_plot_rank_axis(plot, area, self->ranks, self->shown, false);
    rs_plot_ramp(plot, area, &self->ramp);
    draw_cells(self, plot, fitted);
    rs_bins_mark_hover(&self->bins, plot);
    mark_selection(self, plot);
    rs_plot_time_axis(plot, area);
}

/* RS_NONE above and below the cells. */
static uint32_t position_at(const heat_map *self, float y)
{
    rs_box box = self->bins.box;
    if (y < box.top || y >= box.bottom)
        return RS_NONE;
    uint32_t offset = (uint32_t)((double)(y - box.top) / rs_box_height(box) * self->shown.count);
    return self->shown.first + RS_MIN(offset, self->shown.count - 1);
}

static rs_pick pick(const rs_plot *plot, float x, float y)
{
    const heat_map *self = plot->state;
    uint32_t bin = rs_bins_find(&self->bins, x, y);
    uint32_t offset = position_at(self, y) - self->answered.first;
    if (bin == RS_NONE || offset >= self->answered.count)
        return (rs_pick){0};
    uint32_t row = offset / self->ranks_a_row;
    rs_positions positions = positions_of(self, row);
    double value = value_of(self, (size_t)row * self->bins.count + bin);
    rs_pick found = rs_bins_pick(&self->bins, bin, self->scale.title, rs_ramp_color(&self->ramp, self->palette, value));
    rs_pick_note(&found, "Of", rs_label_members(self->ranks, positions.first, positions.count).text);
    rs_pick_note(&found, plot->stale ? "About" : "Value", rs_ramp_label(&self->ramp, value).text);
    return found;
}

/* What concerns time is left to the host. */
static bool take_input(const rs_plot *plot, rs_view *view, const rs_input *input, const rs_figure *figure)
{
    const heat_map *self = plot->state;
    rs_box box = self->bins.box;
    uint32_t position = position_at(self, input->kind == RS_INPUT_DRAG ? input->pressed_y : input->y);
    if (position == RS_NONE)
        return false;
    if (input->kind == RS_INPUT_WHEEL && (input->alternate || input->x < box.left)) {
        rs_view_zoom_ranks(view, pow(RS_NOTCH_FACTOR, input->notches), (input->y - box.top) / rs_box_height(box));
        return true;
    }
    if (input->kind == RS_INPUT_DRAG)
        rs_view_pan_ranks(view, -input->moved_y / rs_box_height(box));
    else if (input->kind == RS_INPUT_CLICK && input->x < box.right)
        view->selection = rs_pick_of_rank(plot->trace.source, rs_rank_set_at(self->ranks, position), view->window);
    return false;
}

static void release(void *state)
{
    heat_map *self = state;
    rs_table_release(&self->table);
    rs_shading_release(&self->shading);
}

const rs_scene rs_chart_heat_map = {
    .name = "heat-map",
    .title = "Heat map",
    .question = "Which ranks stand out, and when?",
    .channels = 1U << RS_CHANNEL_COLOR,
    .methods = &rs_chart_host,
    .options = options,
    .follows_ranks = true,
    .chart =
        &(const rs_chart){
            .state_size = sizeof(heat_map),
            .hint = "Wheel: zoom in time, with Shift in ranks · Drag: pan · Click: select the rank",
            .tabulate = tabulate,
            .draw = draw,
            .release = release,
            .pick = pick,
            .input = take_input,
        },
};
