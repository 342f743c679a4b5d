/* Counters over time: a lane for each, with the mean, the range over the ranks, and the selected rank's own line. */
#include <math.h>

#include "scenes/charts/bins.h"
#include "scenes/charts/key.h"
#include "scenes/describe.h"
#include "scenes/ticks.h"

enum { MOST_ROWS = 100000, LANE_POINTS = 76, TITLE_POINTS = 16, TICK_POINTS = 30, AXIS_POINTS = 46, GAP_POINTS = 6 };

static const rs_option options[] = {
    {"show", 0, "rate|value", "of a counter that grows"},
    {"counter", 0, "NAME", "only this counter"},
    {"bins", 0, "N", "how many equal parts the time is cut into; over 2,000 count as that"},
    {0},
};

typedef enum curve { MEAN, LEAST, MOST, OWN, CURVES } curve;

typedef struct reading {
    double values[CURVES]; /* NAN where there is none */
    uint32_t least_rank;
    uint32_t most_rank;
} reading;

typedef struct lane {
    rs_option_value name;
    rs_metric_scale scale;
    rs_bins bins;
} lane;

typedef struct counters {
    rs_bins bins;               /* without a box */
    uint32_t own_rank;          /* of the answer, or RS_NONE */
    RS_ARRAY(lane) lanes;       /* in sight */
    RS_ARRAY(reading) readings; /* the bins of each */
    rs_color color;
} counters;

static const rs_table *tabulate(rs_plot *plot)
{
    counters *self = plot->state;
    const rs_view *view = plot->shot->view;
    uint32_t bins = rs_plot_bins(plot, RS_BINS_WIDE);
    self->lanes.count = self->readings.count = 0;
    char option[RS_OPTIONS_SIZE];
    snprintf(option, sizeof option, "bins=%u\n", bins);
    rs_options_put(option, "as", rs_chart_option(view, "show").text);
    if (view->selection.kind != RS_PICK_NOTHING && view->selection.rank != RS_NONE)
        rs_options_put(option, "beside", rs_label_number(RS_COLUMN_ID, view->selection.rank).text);
    rs_options_put(option, "counter", rs_chart_option(view, "counter").text);
    const rs_answer *answer =
        rs_plot_ask_module(plot, "counter plots", "counter-spread", option, MOST_ROWS / bins * bins);
    if (!answer)
        return NULL;
    const char *answered = answer->query.option;
    self->bins = (rs_bins){.window = answer->query.window, .count = rs_option_count(answered, "bins", 1)};
    self->own_rank =
        *rs_option_text(answered, "beside").text ? rs_option_ranks(answered, "beside", RS_NONE).first : RS_NONE;
    if (answer->table.row_count == 0)
        rs_plot_disregard(plot, "counter", "no such counter was measured on these ranks");
    return &answer->table;
}

static const char *why_empty(const rs_plot *plot)
{
    return rs_source_summary(plot->trace.source)->series == 0 ? "This trace has no counters."
                                                              : "No counter was measured on these ranks.";
}

/* Its scale is left as the range of its values, with zero. */
static void add_lane(counters *self, const rs_table *table, size_t first_row)
{
    static const char *const names[CURVES] = {"mean", "min", "max", "beside"};
    size_t columns[CURVES];
    for (curve each = 0; each < CURVES; each++)
        columns[each] = rs_table_column(table, names[each]);
    size_t least_rank = rs_table_column(table, "min_rank");
    size_t most_rank = rs_table_column(table, "max_rank");
    lane own = {.scale.type = RS_COLUMN_NUMBER, .bins = self->bins};
    snprintf(own.name.text, sizeof own.name.text, "%s", rs_table_get(table, first_row, "counter").text);
    snprintf(own.scale.unit, sizeof own.scale.unit, "%s", rs_table_get(table, first_row, "unit").text);
    for (uint32_t bin = 0; bin < self->bins.count; bin++) {
        const rs_value *row = rs_table_row(table, first_row + bin);
        reading read = {.least_rank = (uint32_t)row[least_rank].integer, .most_rank = (uint32_t)row[most_rank].integer};
        for (curve each = 0; each < CURVES; each++)
            read.values[each] = row[columns[each]].number;
        own.scale.low = fmin(own.scale.low, read.values[LEAST]);
        own.scale.high = fmax(own.scale.high, read.values[MOST]);
        RS_ARRAY_PUSH(self->readings, read);
    }
    RS_ARRAY_PUSH(self->lanes, own);
}

static float y_of(const lane *own, double value)
{
    return roundf(own->bins.box.bottom - 1 - (rs_box_height(own->bins.box) - 1) * rs_metric_share(&own->scale, value));
}

/* Widens the lane's scale to round ends. */
static void draw_axis(rs_canvas *canvas, lane *own)
{
    rs_metric_scale *scale = &own->scale;
    rs_box box = own->bins.box;
    double parts = RS_CLAMP(floorf(rs_box_height(box) / canvas->scale / TICK_POINTS), 2, 8);
    double span = scale->high - scale->low;
    double step = rs_round_step(isnormal(span / parts) ? span / parts : 1);
    scale->low = step * floor(scale->low / step);
    scale->high = fmax(step * ceil(scale->high / step), scale->low + step);
    float half_line = rs_canvas_type(canvas, RS_TEXT_SMALL).size / 2;
    float free = INFINITY;
    for (int tick = 0; tick <= parts + 2 && scale->low + (tick - 0.5) * step < scale->high; tick++) {
        double value = scale->low + tick * step;
        float y = y_of(own, value);
        rs_canvas_box(canvas, (rs_box){box.left, y, box.right, y + rs_canvas_pixels(canvas, 1)}, canvas->palette->rule);
        if (y > free)
            continue;
        rs_canvas_write(canvas, rs_label_metric(&(rs_metric_scale){.type = RS_COLUMN_NUMBER}, value).text,
                        (rs_point){box.left - rs_canvas_pixels(canvas, GAP_POINTS), y}, 1, RS_TEXT_SMALL,
                        canvas->palette->faint_text);
        free = y - 2.2F * half_line;
    }
}

/* In steps, since a value holds for its whole bin. */
static void draw_curve(rs_canvas *canvas, const lane *own, const reading *readings, curve which, rs_color color)
{
    float width = rs_canvas_pixels(canvas, 1);
    for (uint32_t bin = 0; bin < own->bins.count; bin++) {
        rs_box box = rs_bins_box(&own->bins, bin);
        double before = bin > 0 ? readings[bin - 1].values[which] : NAN;
        if (isnan(readings[bin].values[which]) || rs_box_width(box) == 0)
            continue;
        float y = y_of(own, readings[bin].values[which]);
        float from = isnan(before) ? y : y_of(own, before);
        rs_canvas_box(canvas, (rs_box){box.left, y - width, box.right, y + width}, color);
        if (from != y)
            rs_canvas_box(canvas, (rs_box){box.left, fminf(from, y), box.left + width, fmaxf(from, y)}, color);
    }
}

static rs_color band_color(const rs_palette *palette)
{
    return rs_color_mix(palette->background, palette->accent, 0.28F);
}

static void draw_lane(const counters *self, rs_plot *plot, size_t number)
{
    rs_canvas *canvas = plot->canvas;
    lane *own = &self->lanes.items[number];
    const reading *readings = self->readings.items + number * own->bins.count;
    draw_axis(canvas, own);
    for (uint32_t bin = 0; bin < own->bins.count; bin++) {
        rs_box box = rs_bins_box(&own->bins, bin);
        const double *values = readings[bin].values;
        if (values[LEAST] < values[MOST] && rs_box_width(box) > 0)
            rs_canvas_block(canvas,
                            (rs_box){box.left, y_of(own, values[MOST]), box.right, y_of(own, values[LEAST]) + 1},
                            band_color(canvas->palette));
    }
    draw_curve(canvas, own, readings, MEAN, canvas->palette->accent);
    draw_curve(canvas, own, readings, OWN, canvas->palette->outline);
    rs_bins_mark_hover(&own->bins, plot);
}

static void extend_legend(const void *state, const rs_view *view, rs_legend *legend)
{
    const counters *self = state;
    const rs_palette *palette = rs_palette_of(view->theme);
    if (!self || self->lanes.count == 0)
        return;
    char name[sizeof "Rank 4294967295"];
    snprintf(name, sizeof name, "Rank %u", self->own_rank);
    if (self->own_rank != RS_NONE)
        rs_legend_add(legend, RS_LEGEND_LINE, name, "The selected rank", palette->outline, palette->outline);
    rs_legend_add(legend, RS_LEGEND_LINE, "Mean", "Over the ranks", palette->accent, palette->accent);
    rs_legend_add(legend, RS_LEGEND_SWATCH, "Lowest to highest rank", "The spread", band_color(palette),
                  band_color(palette));
}

static void draw_title(counters *self, rs_plot *plot, size_t number, size_t count, rs_box line)
{
    const lane *own = &self->lanes.items[number];
    const char *unit = own->scale.unit;
    rs_legend legend = {0};
    if (number == 0)
        extend_legend(self, plot->shot->view, &legend);
    bool alone = *rs_chart_option(plot->shot->view, "counter").text;
    if (alone || count > 1) {
        rs_figure *figure = rs_plot_figure(plot, line, own->name.text, self->color);
        figure->item = number;
        rs_pick_note(&figure->pick, "Click", alone ? "show all counters" : "show only this counter");
    }
    rs_plot_key(plot, &line,
                rs_arena_format(&plot->canvas->texts, "%s%s%s", own->name.text, *unit ? ", in " : "", unit), &legend);
}

static void draw(rs_plot *plot, const rs_table *table, rs_box area)
{
    counters *self = plot->state;
    rs_canvas *canvas = plot->canvas;
    size_t count = table->row_count / self->bins.count;
    self->color = canvas->palette->accent;
    rs_plot_spare_axis(plot, &area);
    float fitting = RS_CLAMP(floorf(rs_box_height(area) / rs_canvas_pixels(canvas, LANE_POINTS)), 1, (float)count);
    float height = fmaxf(floorf(rs_box_height(area) / fitting), 1);
    rs_positions lines = rs_plot_lines(plot, &area, count, height);
    area.left += rs_canvas_pixels(canvas, AXIS_POINTS);
    area.bottom = area.top + height * (float)lines.count;
    rs_box rest = area;
    for (uint32_t number = 0; number < lines.count; number++) {
        rs_box box = rs_box_cut_top(&rest, height);
        box.top += number > 0 ? rs_canvas_pixels(canvas, GAP_POINTS) : 0;
        add_lane(self, table, (size_t)(lines.first + number) * self->bins.count);
        draw_title(self, plot, number, count, rs_box_cut_top(&box, rs_canvas_pixels(canvas, TITLE_POINTS)));
        self->lanes.items[number].bins.box = box;
        self->lanes.items[number].bins.visible = plot->shot->view->window;
        draw_lane(self, plot, number);
    }
    rs_plot_time_axis(plot, area);
}

/* Null where there is no value. */
static const reading *reading_at(const counters *self, float x, float y, const lane **own, uint32_t *bin)
{
    for (size_t number = 0; number < self->lanes.count; number++) {
        *own = &self->lanes.items[number];
        *bin = rs_bins_find(&(*own)->bins, x, y);
        const reading *found = *bin == RS_NONE ? NULL : &self->readings.items[number * (*own)->bins.count + *bin];
        if (found && !isnan(found->values[MEAN]))
            return found;
    }
    return NULL;
}

static void note(rs_pick *pick, const char *role, uint32_t rank, const lane *own, double value)
{
    rs_note line;
    snprintf(line.name, sizeof line.name, "%.12s: rank %u", role, rank);
    snprintf(line.value, sizeof line.value, "%.7g%s%.20s", value, *own->scale.unit ? " " : "", own->scale.unit);
    if (!isnan(value))
        rs_pick_note(pick, rank == RS_NONE ? role : line.name, line.value);
}

static rs_pick pick(const rs_plot *plot, float x, float y)
{
    const counters *self = plot->state;
    const lane *own;
    uint32_t bin;
    const reading *read = reading_at(self, x, y, &own, &bin);
    if (!read)
        return (rs_pick){0};
    rs_pick found = rs_bins_pick(&own->bins, bin, own->name.text, self->color);
    note(&found, "Highest", read->most_rank, own, read->values[MOST]);
    note(&found, "Mean", RS_NONE, own, read->values[MEAN]);
    note(&found, "Lowest", read->least_rank, own, read->values[LEAST]);
    note(&found, "Selected", self->own_rank, own, read->values[OWN]);
    return found;
}

static bool take_input(const rs_plot *plot, rs_view *view, const rs_input *input, const rs_figure *figure)
{
    const counters *self = plot->state;
    if (input->kind != RS_INPUT_CLICK)
        return false;
    if (figure) {
        bool alone = *rs_chart_option(view, "counter").text;
        rs_chart_set(view, "counter", alone ? "" : self->lanes.items[figure->item].name.text);
        return true;
    }
    const lane *own;
    uint32_t bin;
    const reading *read = reading_at(self, input->x, input->y, &own, &bin);
    if (read)
        view->selection = rs_pick_of_rank(plot->trace.source,
                                          input->y < y_of(own, read->values[MEAN]) ? read->most_rank : read->least_rank,
                                          view->window);
    return false;
}

static void release(void *state)
{
    counters *self = state;
    RS_ARRAY_RELEASE(self->lanes);
    RS_ARRAY_RELEASE(self->readings);
}

const rs_scene rs_chart_counters = {
    .name = "counters",
    .title = "Counters",
    .question = "What did the counters measure, and when?",
    .methods = &rs_chart_host,
    .options = options,
    .chart =
        &(const rs_chart){
            .state_size = sizeof(counters),
            .hint = "Wheel: zoom, or on the numbers scroll · Click off the mean: select the highest or lowest rank",
            .tabulate = tabulate,
            .draw = draw,
            .why_empty = why_empty,
            .release = release,
            .pick = pick,
            .input = take_input,
            .legend = extend_legend,
        },
};
