/* The histogram of the lengths of visits, or of the sizes of messages. */
#include <inttypes.h>
#include <math.h>

#include "scenes/charts/key.h"

enum { MOST_BARS = 128, GAP_POINTS = 6, WIDEST_BAR_POINTS = 120, TICK_HEIGHT_POINTS = 22, TERM_SIZE = 48 };

static const rs_option options[] = {
    {"of", 0, "duration|size", "the lengths of visits, or the sizes of messages"},
    {"counts", 0, "linear|log", "the scale of the counts"},
    {0},
};

/* The module's columns, of either kind. */
enum { AT_LEAST, BELOW, MEMBERS, SHARE, AMOUNT };

typedef struct histogram {
    bool sizes;
    rs_box box; /* of the bars */
    uint32_t count;
    uint64_t edges[MOST_BARS + 1]; /* bytes or nanoseconds */
} histogram;

typedef struct term {
    char text[TERM_SIZE];
} term;

static term term_at(const histogram *self, const char *relation, uint32_t edge)
{
    term made;
    snprintf(made.text, sizeof made.text, "%s%s%" PRIu64 "%s\n", self->sizes ? "bytes" : "duration", relation,
             self->edges[edge], self->sizes ? "" : "ns");
    return made;
}

static const rs_table *tabulate(rs_plot *plot)
{
    histogram *self = plot->state;
    *self = (histogram){.sizes = rs_chart_is(plot->shot->view, "of", "size")};
    const rs_table *table =
        rs_plot_module(plot, "histogram", "histogram", self->sizes ? "of=size\n" : "of=duration\n", MOST_BARS);
    for (; table && self->count < table->row_count; self->count++) {
        for (uint32_t side = AT_LEAST; side <= BELOW; side++) {
            rs_value edge = rs_table_row(table, self->count)[side];
            self->edges[self->count + side] =
                self->sizes ? (uint64_t)edge.integer : (uint64_t)round(edge.number * (double)RS_SECOND);
        }
    }
    return table;
}

static const char *why_empty(const rs_plot *plot)
{
    const histogram *self = plot->state;
    return self->sizes ? "No message is sent in the visible time." : "No region is visited in the visible time.";
}

static const char *terms_of(rs_plot *plot, const rs_table *table, size_t row)
{
    return rs_arena_format(&plot->canvas->texts, "%s%s", term_at(plot->state, ">=", (uint32_t)row).text,
                           term_at(plot->state, "<", (uint32_t)row + 1).text);
}

/* A highlight that is about something else leaves every bar lit. */
static bool is_lit(const histogram *self, const rs_terms *highlight, uint32_t bar)
{
    for (size_t index = 0; index < highlight->count; index++) {
        const rs_term *own = &highlight->items[index];
        if (own->key == (self->sizes ? RS_TERM_BYTES : RS_TERM_DURATION) &&
            !rs_term_keeps_number(own, (int64_t)self->edges[bar]) &&
            !rs_term_keeps_number(own, (int64_t)self->edges[bar + 1] - 1))
            return false;
    }
    return true;
}

static float edge_x(const histogram *self, uint32_t edge)
{
    return roundf(self->box.left + rs_box_width(self->box) * (float)edge / (float)self->count);
}

static rs_rank_label edge_label(const rs_table *table, size_t edge)
{
    rs_value value =
        edge < table->row_count ? rs_table_row(table, edge)[AT_LEAST] : rs_table_row(table, edge - 1)[BELOW];
    return rs_label_value(table->columns.items[AT_LEAST].type, value);
}

/* Durations have three edges to a decade, and those at the decades are the ones to keep. */
static bool is_labelled(const histogram *self, uint32_t edge, uint32_t stride)
{
    double value = (double)self->edges[edge];
    if (stride == 1 || value == 0)
        return stride == 1;
    return (uint32_t)lround(self->sizes ? log2(value) : 3 * log10(value)) % stride == 0;
}

static void draw_edges(const histogram *self, rs_plot *plot, const rs_table *table, rs_box area)
{
    rs_canvas *canvas = plot->canvas;
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    float thin = rs_canvas_pixels(canvas, 1);
    float widest = 0;
    for (uint32_t edge = 0; edge <= self->count; edge++)
        widest = fmaxf(widest, rs_canvas_measure(canvas, edge_label(table, edge).text, style));
    float needed = (1.25F * widest + GAP_POINTS * thin) * (float)self->count / fmaxf(rs_box_width(self->box), 1);
    float unit = self->sizes || needed <= 1 ? 1 : 3;
    uint32_t stride = (uint32_t)(unit * ceilf(needed / unit));
    for (uint32_t edge = 0; edge <= self->count; edge++) {
        bool labelled = is_labelled(self, edge, stride);
        float x = fminf(edge_x(self, edge), self->box.right - thin);
        rs_canvas_box(canvas,
                      (rs_box){x, self->box.bottom, x + thin, self->box.bottom + (labelled ? 4.0F : 2.0F) * thin},
                      canvas->palette->faint_text);
        rs_rank_label label = edge_label(table, edge);
        float half = rs_canvas_measure(canvas, label.text, style) / 2;
        rs_point at = {RS_CLAMP(x, area.left + half, area.right - half),
                       self->box.bottom + 0.62F * rs_plot_axis_height(plot)};
        rs_canvas_write(canvas, labelled ? label.text : "", at, 0.5F, RS_TEXT_SMALL, canvas->palette->faint_text);
    }
}

/* A count of one must show, so the axis begins half a decade below it. */
static double log_height(double count)
{
    return count > 0 ? log10(count) + 0.5 : 0;
}

/* Returns the height at the top of the box. */
static double draw_log_axis(rs_plot *plot, rs_box box, int decades)
{
    rs_canvas *canvas = plot->canvas;
    float thin = rs_canvas_pixels(canvas, 1);
    double top = log_height(pow(10, decades));
    int stride = (int)ceil(top * TICK_HEIGHT_POINTS * canvas->scale / fmaxf(rs_box_height(box), 1));
    rs_canvas_box(canvas, (rs_box){box.left, box.bottom - thin, box.right, box.bottom}, canvas->palette->rule);
    for (int decade = decades; decade >= 0; decade -= stride) {
        float y = ceilf(box.bottom - (rs_box_height(box) - thin) * (float)(log_height(pow(10, decade)) / top));
        rs_canvas_box(canvas, (rs_box){box.left, y - thin, box.right, y}, canvas->palette->rule);
        rs_point at = {box.left - GAP_POINTS * thin,
                       fmaxf(y, box.top + rs_canvas_type(canvas, RS_TEXT_SMALL).size / 2)};
        rs_canvas_write(canvas, rs_label_number(RS_COLUMN_COUNT, pow(10, decade)).text, at, 1, RS_TEXT_SMALL,
                        canvas->palette->faint_text);
    }
    return top;
}

static void add_figure(rs_plot *plot, const rs_table *table, uint32_t bar, rs_box box)
{
    const histogram *self = plot->state;
    const char *title = rs_arena_format(&plot->canvas->texts, "%s to under %s", edge_label(table, bar).text,
                                        edge_label(table, bar + 1).text);
    rs_figure *figure = rs_plot_figure(plot, box, title, plot->canvas->palette->accent);
    figure->terms = terms_of(plot, table, bar);
    const rs_column *columns = table->columns.items;
    rs_plot_note(&figure->pick, self->sizes ? "Messages" : "Visits", table, bar, columns[MEMBERS].name);
    rs_plot_note(&figure->pick, "Share of them", table, bar, columns[SHARE].name);
    rs_plot_note(&figure->pick, self->sizes ? "Together" : "Their visible time", table, bar, columns[AMOUNT].name);
}

/* `heights` run from 0 to 1. */
static void draw_bars(rs_plot *plot, const rs_table *table, const double *heights)
{
    const histogram *self = plot->state;
    rs_canvas *canvas = plot->canvas;
    rs_terms highlight = {0};
    if (!rs_terms_parse(&highlight, plot->shot->view->highlight, &(rs_error){0}))
        rs_terms_release(&highlight);
    rs_color dimmed = rs_color_mix(canvas->palette->accent, canvas->palette->background, 0.7F);
    float thin = rs_canvas_pixels(canvas, 1);
    for (uint32_t bar = 0; bar < self->count; bar++) {
        rs_box box = {edge_x(self, bar), self->box.top, edge_x(self, bar + 1), self->box.bottom};
        add_figure(plot, table, bar, box);
        if (heights[bar] == 0)
            continue;
        box.top = box.bottom - fmaxf(roundf((float)heights[bar] * rs_box_height(box)), 2 * thin);
        box.left += rs_box_width(box) > 3 * thin ? thin : 0;
        rs_color color = is_lit(self, &highlight, bar) ? canvas->palette->accent : dimmed;
        rs_canvas_box(canvas, box, color);
        rs_rank_label count = rs_label_value(RS_COLUMN_COUNT, rs_table_row(table, bar)[MEMBERS]);
        rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
        if (rs_canvas_measure(canvas, count.text, style) + 2 * thin > rs_box_width(box))
            continue;
        bool above = box.top - 1.5F * style.size > self->box.top;
        rs_canvas_write(canvas, count.text,
                        (rs_point){rs_box_middle(box).x, box.top + (above ? -0.8F : 0.8F) * style.size}, 0.5F,
                        RS_TEXT_SMALL, above ? canvas->palette->text : rs_color_ink(color));
    }
    rs_terms_release(&highlight);
}

static void draw(rs_plot *plot, const rs_table *table, rs_box area)
{
    histogram *self = plot->state;
    bool logarithmic = rs_chart_is(plot->shot->view, "counts", "log");
    double heights[MOST_BARS] = {0};
    double most = 1;
    double all = 0;
    for (uint32_t bar = 0; bar < self->count; bar++) {
        heights[bar] = (double)rs_table_row(table, bar)[MEMBERS].integer;
        most = fmax(most, heights[bar]);
        all += heights[bar];
    }
    rs_plot_key(plot, &area,
                rs_arena_format(&plot->canvas->texts, "%s %s%s, by %s", rs_label_count((uint64_t)all).text,
                                self->sizes ? "message" : "visit", rs_plural((uint64_t)all),
                                self->sizes ? "size" : "length"),
                NULL);
    int decades = (int)ceil(log10(most));
    self->box = area;
    self->box.bottom -= rs_plot_axis_height(plot);
    self->box.left += rs_plot_axis_width(plot, RS_COLUMN_COUNT, logarithmic ? pow(10, decades) : most);
    double top = logarithmic ? draw_log_axis(plot, self->box, decades)
                             : rs_plot_axis_beside(plot, self->box, RS_COLUMN_COUNT, most);
    float spare = rs_box_width(self->box) - (float)self->count * rs_canvas_pixels(plot->canvas, WIDEST_BAR_POINTS);
    self->box = rs_box_inset(self->box, floorf(fmaxf(spare, 0) / 2), 0);
    for (uint32_t bar = 0; bar < self->count; bar++)
        heights[bar] = (logarithmic ? log_height(heights[bar]) : heights[bar]) / top;
    draw_bars(plot, table, heights);
    draw_edges(self, plot, table, area);
}

static uint32_t bar_near(const histogram *self, float x)
{
    uint32_t bar = 0;
    while (bar + 1 < self->count && edge_x(self, bar + 1) <= x)
        bar++;
    return bar;
}

static bool take_input(const rs_plot *plot, rs_view *view, const rs_input *input, const rs_figure *figure)
{
    const histogram *self = plot->state;
    if (input->kind != RS_INPUT_DRAG || self->count == 0)
        return false;
    snprintf(view->highlight, sizeof view->highlight, "%s%s",
             term_at(self, ">=", bar_near(self, fminf(input->x, input->pressed_x))).text,
             term_at(self, "<", bar_near(self, fmaxf(input->x, input->pressed_x)) + 1).text);
    return true;
}

const rs_scene rs_chart_histogram = {
    .name = "histogram",
    .title = "Histogram",
    .question = "How long are calls, and how large are messages?",
    .methods = &rs_chart_host,
    .options = options,
    .chart =
        &(const rs_chart){
            .state_size = sizeof(histogram),
            .hint = "Click a bar, or drag over several: highlight those events",
            .tabulate = tabulate,
            .draw = draw,
            .why_empty = why_empty,
            .input = take_input,
            .terms = terms_of,
        },
};
