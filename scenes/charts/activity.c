/* Activity over time: the shares of states or of regions in a stack, or the messages that are sent. */
#include <math.h>
#include <string.h>

#include "scenes/charts/bins.h"
#include "scenes/charts/key.h"
#include "scenes/charts/tints.h"
#include "scenes/describe.h"

enum { TOP_REGIONS = RS_TINTS, MOST_LAYERS = TOP_REGIONS + 1, TRAFFIC_LAYERS = 2 };

static const rs_option options[] = {
    {"show", 0, "states|regions|messages|bytes", "what is drawn over time"},
    {"bins", 0, "N", "how many equal parts the time is cut into; over 2,000 count as that"},
    {0},
};

/* In the order of rs_state, and then the traffic. */
static const char *const state_columns[] = {"computing", "mpi", "waiting", "unrecorded", "messages", "bytes"};

typedef struct layer {
    char name[RS_PICK_TITLE_SIZE];
    char terms[RS_FILTER_SIZE]; /* empty unless it is one region */
    rs_color color;
    rs_column_type type;
} layer;

typedef struct pile {
    double values[MOST_LAYERS];
    double heights[MOST_LAYERS]; /* as they are drawn */
} pile;

typedef struct activity {
    rs_bins bins;
    RS_ARRAY(pile) piles; /* one for each bin */
    layer layers[MOST_LAYERS];
    uint32_t layer_count;
    rs_positions drawn; /* of the layers, from the bottom up */
    bool by_region;
    double most; /* at the top of the box */
} activity;

static const rs_table *tabulate(rs_plot *plot)
{
    activity *self = plot->state;
    self->by_region = rs_chart_is(plot->shot->view, "show", "regions");
    bool shares = self->by_region || rs_chart_is(plot->shot->view, "show", "states");
    uint32_t bins = rs_plot_bins(plot, shares ? RS_BINS_FINE : RS_BINS_NARROW);
    self->bins = (rs_bins){0};
    self->drawn = (rs_positions){0};
    char option[RS_OPTIONS_SIZE];
    snprintf(option, sizeof option, "as=shares\nbins=%u\ntop=%d\n%s", bins, TOP_REGIONS,
             self->by_region ? "by=region\n" : "");
    const rs_answer *answer = rs_plot_ask_module(plot, self->by_region ? "activity by region" : "activity by state",
                                                 "activity", option, bins * MOST_LAYERS);
    if (!answer)
        return NULL;
    self->bins.window = answer->query.window;
    self->bins.count = rs_option_count(answer->query.option, "bins", 1);
    return &answer->table;
}

static double number_at(const rs_table *table, size_t row, size_t column)
{
    double number = rs_value_number(table->columns.items[column].type, rs_table_row(table, row)[column]);
    return isfinite(number) ? number : 0;
}

static void read_states(activity *self, const rs_plot *plot, const rs_table *table)
{
    static const char *const traffic[TRAFFIC_LAYERS] = {"Messages sent", "Bytes sent"};
    const rs_view *view = plot->shot->view;
    const rs_palette *palette = plot->canvas->palette;
    self->layer_count = RS_COUNT(state_columns);
    for (uint32_t index = 0; index < self->layer_count; index++) {
        size_t column = rs_table_column(table, state_columns[index]);
        bool state = index < RS_STATES;
        layer *own = &self->layers[index];
        *own = (layer){.color = state ? rs_palette_state(palette, view->hidden, index, 0.5F) : palette->accent,
                       .type = table->columns.items[column].type};
        rs_name_clean(own->name, sizeof own->name, state ? rs_state_name(index) : traffic[index - RS_STATES]);
        for (size_t row = 0; row < table->row_count; row++)
            self->piles.items[row].values[index] = number_at(table, row, column);
    }
    self->drawn = (rs_positions){0, RS_STATES};
    for (uint32_t index = RS_STATES; index < self->layer_count; index++)
        if (rs_chart_is(view, "show", state_columns[index]))
            self->drawn = (rs_positions){index, 1};
}

static void add_region(activity *self, const rs_plot *plot, const char *name, rs_tints *tints)
{
    layer *own = &self->layers[self->layer_count++];
    *own = (layer){.color = plot->canvas->palette->states[RS_STATE_UNRECORDED], .type = RS_COLUMN_SHARE};
    rs_name_clean(own->name, sizeof own->name, name);
    if (self->layer_count > TOP_REGIONS || rs_source_find_region(plot->trace.source, name) == RS_NONE)
        return;
    own->color = rs_tints_take(tints, plot, name);
    rs_terms_add_name(own->terms, "region", name);
}

static void read_regions(activity *self, const rs_plot *plot, const rs_table *table)
{
    size_t region = rs_table_column(table, "region");
    size_t time = rs_table_column(table, "time_s");
    size_t first_share = rs_table_column(table, state_columns[0]);
    rs_tints tints = {0};
    uint32_t bin = 0;
    self->layer_count = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        const char *name = rs_table_row(table, row)[region].text;
        if (row == 0 || strcmp(name, rs_table_row(table, row - 1)[region].text) != 0) {
            add_region(self, plot, name, &tints);
            bin = 0;
        }
        while (bin + 1 < self->bins.count &&
               rs_seconds(rs_window_edge(self->bins.window, bin, self->bins.count)) < number_at(table, row, time))
            bin++;
        for (size_t column = first_share; column < first_share + RS_STATES; column++)
            self->piles.items[bin].values[self->layer_count - 1] += number_at(table, row, column);
    }
    self->drawn = (rs_positions){0, self->layer_count};
}

/* Sparse counts are single events, whose heights must stay. */
static bool wants_smoothing(const activity *self, const rs_view *view)
{
    if (*rs_chart_option(view, "bins").text)
        return false;
    size_t empty = 0;
    for (size_t bin = 0; self->drawn.first >= RS_STATES && bin < self->piles.count; bin++)
        empty += self->piles.items[bin].values[self->drawn.first] == 0;
    return 2 * empty < self->piles.count;
}

/* Bins about as long as an iteration beat against it, however exact each is. A bell-shaped mean takes that out. */
static void find_heights(activity *self, bool smooth)
{
    static const double bell[] = {70, 56, 28, 8, 1};
    size_t reach = smooth ? RS_COUNT(bell) - 1 : 0;
    for (size_t bin = 0; bin < self->piles.count; bin++) {
        double *heights = self->piles.items[bin].heights;
        double weights = 0;
        for (size_t near = bin - RS_MIN(bin, reach); near < RS_MIN(bin + reach + 1, self->piles.count); near++) {
            double weight = smooth ? bell[near > bin ? near - bin : bin - near] : 1;
            weights += weight;
            for (uint32_t index = 0; index < self->layer_count; index++)
                heights[index] += weight * self->piles.items[near].values[index];
        }
        for (uint32_t index = 0; index < self->layer_count; index++)
            heights[index] /= weights;
    }
}

static rs_box box_of(const activity *self, uint32_t bin, uint32_t index)
{
    const double *values = self->piles.items[bin].heights;
    double below = 0;
    for (uint32_t lower = self->drawn.first; lower < index; lower++)
        below += values[lower];
    rs_box box = rs_bins_box(&self->bins, bin);
    float height = rs_box_height(box);
    box.top = box.bottom - roundf(height * (float)fmin((below + values[index]) / self->most, 1));
    box.bottom -= roundf(height * (float)fmin(below / self->most, 1));
    if (self->drawn.count == 1 && values[index] > 0)
        box.top = fminf(box.top, box.bottom - 1);
    return box;
}

static bool is_used(const activity *self, uint32_t index)
{
    for (size_t bin = 0; bin < self->piles.count; bin++)
        if (self->piles.items[bin].values[index] > 0)
            return true;
    return false;
}

static void extend_legend(const void *state, const rs_view *view, rs_legend *legend)
{
    const activity *self = state;
    if (!self || self->drawn.first >= RS_STATES)
        return;
    for (uint32_t index = 0; index < self->drawn.count; index++)
        if (is_used(self, index))
            rs_legend_add(legend, RS_LEGEND_SWATCH, self->layers[index].name, "Its share of the ranks' time",
                          self->layers[index].color, self->layers[index].color);
}

static void draw_layers(const activity *self, rs_plot *plot)
{
    const char *highlight = plot->shot->view->highlight;
    bool chosen = false;
    for (uint32_t index = 0; *highlight && index < self->layer_count; index++)
        chosen = chosen || strcmp(self->layers[index].terms, highlight) == 0;
    for (uint32_t index = self->drawn.first; index < self->drawn.first + self->drawn.count; index++) {
        rs_color color = self->layers[index].color;
        if (chosen && strcmp(self->layers[index].terms, highlight) != 0)
            color = rs_color_mix(color, plot->canvas->palette->background, 0.7F);
        for (uint32_t bin = 0; bin < self->bins.count; bin++) {
            rs_box box = box_of(self, bin, index);
            if (rs_box_width(box) > 0 && rs_box_height(box) > 0)
                rs_canvas_block(plot->canvas, box, color);
        }
    }
}

static void draw_key(const activity *self, rs_plot *plot, rs_box *area)
{
    rs_legend legend = {0};
    extend_legend(self, plot->shot->view, &legend);
    rs_time length = (self->bins.window.to - self->bins.window.from) / self->bins.count;
    const char *text = self->drawn.first < RS_STATES
                           ? NULL
                           : rs_arena_format(&plot->canvas->texts, "%s in each %s",
                                             self->layers[self->drawn.first].name, rs_label_time(length).text);
    rs_plot_key(plot, area, text, &legend);
}

static void draw(rs_plot *plot, const rs_table *table, rs_box area)
{
    activity *self = plot->state;
    RS_ARRAY_RESERVE(self->piles, self->bins.count);
    self->piles.count = self->bins.count;
    memset(self->piles.items, 0, self->piles.count * sizeof(pile));
    (self->by_region ? read_regions : read_states)(self, plot, table);
    find_heights(self, wants_smoothing(self, plot->shot->view));
    draw_key(self, plot, &area);

    rs_column_type type = self->layers[self->drawn.first].type;
    double most = 1;
    for (size_t bin = 0; type != RS_COLUMN_SHARE && bin < self->piles.count; bin++)
        most = fmax(most, self->piles.items[bin].heights[self->drawn.first]);
    rs_plot_spare_axis(plot, &area);
    area.left += rs_plot_axis_width(plot, type, most);
    self->most = rs_plot_axis_beside(plot, area, type, most);
    self->bins.box = area;
    self->bins.visible = plot->shot->view->window;
    draw_layers(self, plot);
    rs_bins_mark_hover(&self->bins, plot);
    rs_plot_time_axis(plot, area);
}

/* Null if none is there. */
static const layer *layer_at(const activity *self, float x, float y)
{
    uint32_t bin = rs_bins_find(&self->bins, x, y);
    for (uint32_t index = self->drawn.first; bin != RS_NONE && index < self->drawn.first + self->drawn.count; index++)
        if (rs_box_holds(box_of(self, bin, index), x, y))
            return &self->layers[index];
    return NULL;
}

static rs_pick pick(const rs_plot *plot, float x, float y)
{
    const activity *self = plot->state;
    uint32_t bin = rs_bins_find(&self->bins, x, y);
    const layer *pointed = layer_at(self, x, y);
    if (bin == RS_NONE || (self->by_region && !pointed))
        return (rs_pick){0};
    rs_pick found =
        rs_bins_pick(&self->bins, bin, pointed ? pointed->name : "Activity", pointed ? pointed->color : (rs_color){0});
    for (uint32_t index = 0; index < self->layer_count; index++) {
        const layer *own = &self->layers[index];
        if (!self->by_region || own == pointed)
            rs_pick_note(&found, self->by_region ? "Share of the time" : own->name,
                         rs_label_number(own->type, self->piles.items[bin].values[index]).text);
    }
    return found;
}

static bool take_input(const rs_plot *plot, rs_view *view, const rs_input *input, const rs_figure *figure)
{
    const layer *pointed = input->kind == RS_INPUT_CLICK ? layer_at(plot->state, input->x, input->y) : NULL;
    if (!pointed || !*pointed->terms)
        return false;
    rs_chart_toggle_highlight(view, pointed->terms);
    return true;
}

static void release(void *state)
{
    activity *self = state;
    RS_ARRAY_RELEASE(self->piles);
}

const rs_scene rs_chart_activity = {
    .name = "activity",
    .title = "Activity",
    .question = "What do the ranks do, and when?",
    .methods = &rs_chart_host,
    .options = options,
    .chart =
        &(const rs_chart){
            .state_size = sizeof(activity),
            .hint = "Wheel: zoom in time · Drag: pan · Click: move the playhead, or highlight a region",
            .tabulate = tabulate,
            .draw = draw,
            .release = release,
            .pick = pick,
            .input = take_input,
            .legend = extend_legend,
        },
};
