/* The rank summary: a stacked bar for each rank, or for each cluster of ranks that behave alike. */
#include <math.h>
#include <string.h>

#include "scenes/charts/tints.h"
#include "scenes/describe.h"
#include "scenes/ticks.h"

enum {
    MOST_PARTS = 9,
    MOST_ROWS = 1 << 21,
    GAP_POINTS = 8,
    THINNEST_LINE_POINTS = 4,
    LABELLED_LINE_POINTS = 13,
    SCROLLED_LINE_POINTS = 15,
    TRAITS_POINTS = 17,
    HIGHEST_LINE_POINTS = 96,
    /* About what a picture spends on other things than bars. */
    MARGINS_POINTS = 33,
    HEADING_POINTS = 72,
    LEGEND_POINTS = 21,
};

static const float LABEL_SHARE = 0.3F;

static const rs_option options[] = {
    {"by", 0, "state|region", "what divides a bar"},
    {"rows", 0, "auto|ranks|clusters", "what has a bar"},
    {0},
};

static const char *const state_columns[RS_STATES] = {"computing_s", "mpi_s", "waiting_s", "unrecorded_s"};

typedef struct bar_part {
    char name[RS_PICK_TITLE_SIZE];
    rs_color color;
} bar_part;

typedef struct rank_bars {
    bool clustered;
    bool of_regions;
    size_t part_count;
    bar_part parts[MOST_PARTS];
    size_t columns[MOST_PARTS];
    uint64_t measured; /* the serial of the answer whose longest bar is known */
    double longest;
    uint64_t serial;

    /* During a picture. */
    rs_plot *plot;
    const rs_table *table;
    size_t bar_count;
    double seconds_a_pixel;
    const char *terms[MOST_PARTS]; /* null for the other regions */
} rank_bars;

static bool wants_clusters(const rs_plot *plot)
{
    const rs_frame *frame = plot->shot->frame;
    const rs_view *view = plot->shot->view;
    if (!rs_chart_is(view, "rows", "auto"))
        return rs_chart_is(view, "rows", "clusters");
    int taken = MARGINS_POINTS + (frame->title ? HEADING_POINTS : 0) + (frame->legend ? LEGEND_POINTS : 0);
    float room = (float)frame->height / plot->canvas->scale - (float)taken;
    return (float)plot->trace.ranks->count * THINNEST_LINE_POINTS > room;
}

static const rs_table *tabulate(rs_plot *plot)
{
    rank_bars *self = plot->state;
    self->clustered = wants_clusters(plot);
    self->of_regions = rs_chart_is(plot->shot->view, "by", "region");
    rs_query query = rs_plot_query(plot, RS_QUERY_MODULE);
    query.limit = MOST_ROWS;
    snprintf(query.module, sizeof query.module, "breakdown");
    rs_options_put(query.option, "by", self->clustered ? "cluster" : "rank");
    rs_options_put(query.option, "of", self->of_regions ? "region" : "state");
    const rs_answer *answer = rs_plot_ask(plot, "rank summary", 2U * self->clustered + self->of_regions, &query);
    self->serial = answer ? answer->serial : 0;
    return answer ? &answer->table : NULL;
}

static size_t row_of(const rank_bars *self, size_t bar, size_t part)
{
    return self->of_regions ? bar * self->part_count + part : bar;
}

static rs_value value_of(const rank_bars *self, size_t bar, const char *column)
{
    return rs_table_get(self->table, row_of(self, bar, 0), column);
}

static double seconds_of(const rank_bars *self, size_t bar, size_t part)
{
    return rs_table_row(self->table, row_of(self, bar, part))[self->columns[part]].number;
}

static double length_of(const rank_bars *self, size_t bar)
{
    double sum = 0;
    for (size_t part = 0; part < self->part_count; part++)
        sum += seconds_of(self, bar, part);
    return sum;
}

static void find_regions(rank_bars *self)
{
    const rs_table *table = self->table;
    const rs_source *source = self->plot->trace.source;
    rs_tints tints = {0};
    size_t part = 0;
    for (; part < RS_MIN(table->row_count, MOST_PARTS) &&
           rs_table_row(table, part)[0].integer == rs_table_row(table, 0)[0].integer;
         part++) {
        const char *name = rs_table_get(table, part, "region").text;
        uint32_t region = rs_source_find_region(source, name);
        self->parts[part].color = rs_tints_take(&tints, self->plot, name);
        rs_name_clean(self->parts[part].name, sizeof self->parts[part].name, name);
        self->columns[part] = rs_table_column(table, "exclusive_s");
        self->terms[part] = region == RS_NONE ? NULL : rs_plot_region_term(self->plot, name);
    }
    self->part_count = part;
}

static void find_states(rank_bars *self)
{
    for (rs_state state = 0; state < RS_STATES; state++) {
        self->parts[state].color = self->plot->canvas->palette->states[state];
        snprintf(self->parts[state].name, sizeof self->parts[state].name, "%s", rs_state_name(state));
        self->columns[state] = rs_table_column(self->table, state_columns[state]);
    }
    self->part_count = RS_STATES;
}

static bool is_of_several(const rank_bars *self, size_t bar)
{
    return self->clustered && value_of(self, bar, "size").integer > 1;
}

static uint32_t rank_of(const rank_bars *self, size_t bar)
{
    return (uint32_t)value_of(self, bar, self->clustered ? "representative" : "rank").integer;
}

static const char *title_of(const rank_bars *self, size_t bar, bool brief)
{
    rs_arena *texts = &self->plot->canvas->texts;
    if (is_of_several(self, bar))
        return rs_arena_format(texts, "%s ranks", rs_label_count((uint64_t)value_of(self, bar, "size").integer).text);
    return rs_arena_format(texts, "%s%u", brief && !self->clustered ? "" : "Rank ", rank_of(self, bar));
}

/* Null if the list is too long for a term. */
static const char *term_of(rs_canvas *canvas, const rs_rank_list *ranks)
{
    char term[RS_FILTER_SIZE] = "rank";
    size_t length = strlen(term);
    for (size_t first = 0, last = 0; first < ranks->count; first = ++last) {
        while (last + 1 < ranks->count && ranks->items[last + 1] == ranks->items[last] + 1)
            last++;
        length += (size_t)snprintf(term + length, sizeof term - length, last > first ? "%c%u-%u" : "%c%u",
                                   first ? ',' : '=', ranks->items[first], ranks->items[last]);
        if (length + sizeof "\n" > sizeof term)
            return NULL;
    }
    return rs_arena_format(&canvas->texts, "%s\n", term);
}

static rs_figure *add_bar_figure(const rank_bars *self, size_t bar, rs_box box)
{
    rs_figure *figure = rs_plot_figure(self->plot, box, title_of(self, bar, false), (rs_color){0});
    figure->rank = rank_of(self, bar);
    if (is_of_several(self, bar)) {
        snprintf(figure->pick.title, sizeof figure->pick.title, "The mean of %s", title_of(self, bar, false));
        figure->terms = term_of(self->plot->canvas, value_of(self, bar, "ranks").ranks);
        rs_plot_note(&figure->pick, "Ranks", self->table, row_of(self, bar, 0), "ranks");
        rs_plot_note(&figure->pick, "Representative", self->table, row_of(self, bar, 0), "representative");
    }
    return figure;
}

static void note_part(const rank_bars *self, rs_figure *figure, size_t bar, size_t part)
{
    double seconds = seconds_of(self, bar, part);
    double whole = length_of(self, bar);
    rs_pick_note(&figure->pick, self->of_regions ? "Exclusive" : self->parts[part].name,
                 rs_arena_format(&self->plot->canvas->texts, "%s  (%s)", rs_label_seconds(seconds).text,
                                 rs_label_share(whole > 0 ? seconds / whole : 0).text));
}

static void add_region_figure(const rank_bars *self, size_t bar, size_t part, rs_box box)
{
    rs_figure *figure = rs_plot_figure(self->plot, box, self->parts[part].name, self->parts[part].color);
    figure->terms = self->terms[part];
    figure->rank = figure->terms ? RS_NONE : rank_of(self, bar);
    rs_pick_note(&figure->pick, is_of_several(self, bar) ? "The mean of" : "On", title_of(self, bar, false));
    note_part(self, figure, bar, part);
}

/* The name and the time, or as much of that as fits. */
static void write_part(const rank_bars *self, size_t part, double seconds, rs_box box)
{
    rs_canvas *canvas = self->plot->canvas;
    const char *time = rs_arena_format(&canvas->texts, "%s", rs_label_seconds(seconds).text);
    const char *name = self->parts[part].name;
    const char *choices[] = {rs_arena_format(&canvas->texts, "%s  %s", name, time), self->of_regions ? name : time};
    float room = rs_box_width(box) - rs_canvas_pixels(canvas, GAP_POINTS);
    for (size_t choice = 0; choice < RS_COUNT(choices); choice++) {
        if (rs_canvas_measure(canvas, choices[choice], rs_canvas_type(canvas, RS_TEXT_SMALL)) <= room) {
            rs_canvas_write(canvas, choices[choice], rs_box_middle(box), 0.5F, RS_TEXT_SMALL,
                            rs_color_ink(self->parts[part].color));
            return;
        }
    }
}

static void draw_bar(const rank_bars *self, size_t bar, rs_box line, rs_box box, bool lettered)
{
    rs_plot *plot = self->plot;
    rs_figure *figure = add_bar_figure(self, bar, line);
    double sum = 0;
    float start = box.left;
    for (size_t part = 0; part < self->part_count; part++, box.left = box.right) {
        double seconds = seconds_of(self, bar, part);
        sum += seconds;
        box.right = start + roundf((float)(sum / self->seconds_a_pixel));
        if (!self->of_regions)
            note_part(self, figure, bar, part);
        if (box.right <= box.left)
            continue;
        rs_canvas_box(plot->canvas, box, self->parts[part].color);
        if (lettered)
            write_part(self, part, seconds, box);
        if (self->of_regions)
            add_region_figure(self, bar, part, (rs_box){box.left, line.top, box.right, line.bottom});
    }
}

/* The table is in rising order, and the lines are in the timeline's. */
static size_t bar_on(const rank_bars *self, uint32_t line)
{
    const rs_rank_set *ranks = self->plot->trace.ranks;
    if (self->clustered || self->bar_count != ranks->count)
        return line;
    return rs_rank_set_position(rs_rank_set_rising(ranks), rs_rank_set_at(ranks, line));
}

static float widest_title(const rank_bars *self, rs_positions lines)
{
    const rs_canvas *canvas = self->plot->canvas;
    float widest = 0;
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    for (uint32_t line = lines.first; line < lines.first + lines.count; line++)
        widest = fmaxf(widest, rs_canvas_measure(canvas, title_of(self, bar_on(self, line), true), style));
    return ceilf(widest);
}

static void draw_lines(const rank_bars *self, rs_positions lines, rs_box labels, rs_box bars)
{
    rs_canvas *canvas = self->plot->canvas;
    float height = rs_box_height(bars) / (float)lines.count;
    float lettered = rs_canvas_pixels(canvas, LABELLED_LINE_POINTS);
    uint32_t step = height >= lettered ? 1 : rs_rank_step(lettered / height, lines.count);
    for (uint32_t line = 0; line < lines.count; line++) {
        size_t bar = bar_on(self, lines.first + line);
        rs_box box = {bars.left, roundf(bars.top + height * (float)line), bars.right,
                      roundf(bars.top + height * (float)(line + 1))};
        rs_box whole = {labels.left, box.top, box.right, box.bottom};
        box.bottom -= floorf(fminf(height / 8, rs_canvas_pixels(canvas, GAP_POINTS)));
        if (self->clustered && height >= 2 * rs_canvas_pixels(canvas, TRAITS_POINTS)) {
            rs_box traits = rs_box_cut_bottom(&box, rs_canvas_pixels(canvas, TRAITS_POINTS));
            rs_canvas_box(canvas, traits, canvas->palette->background);
            rs_plot_write(self->plot, value_of(self, bar, "traits").text, rs_box_inset(traits, canvas->scale * 3, 0), 0,
                          RS_TEXT_SMALL, canvas->palette->faint_text);
        }
        draw_bar(self, bar, whole, box, height >= lettered);
        if (line % step == 0)
            rs_plot_write(
                self->plot, title_of(self, bar, true),
                (rs_box){labels.left, box.top, labels.right, fmaxf(box.bottom, line ? 0 : box.top + 0.8F * lettered)},
                1, RS_TEXT_SMALL, canvas->palette->text);
    }
}

static void draw(rs_plot *plot, const rs_table *table, rs_box area)
{
    rank_bars *self = plot->state;
    rs_canvas *canvas = plot->canvas;
    self->plot = plot;
    self->table = table;
    (self->of_regions ? find_regions : find_states)(self);
    size_t count = self->bar_count = table->row_count / (self->of_regions ? RS_MAX(self->part_count, 1) : 1);
    if (self->measured != self->serial) {
        self->measured = self->serial;
        self->longest = 0;
        for (size_t bar = 0; bar < count; bar++)
            self->longest = fmax(self->longest, length_of(self, bar));
    }
    rs_plot_spare_axis(plot, &area);
    float height = fminf(rs_box_height(area) / (float)count, rs_canvas_pixels(canvas, HIGHEST_LINE_POINTS));
    rs_positions lines = {0, (uint32_t)count};
    if (height < canvas->scale * (float)(self->clustered ? LABELLED_LINE_POINTS : THINNEST_LINE_POINTS - 1)) {
        height = rs_canvas_pixels(canvas, SCROLLED_LINE_POINTS);
        lines = rs_plot_lines(plot, &area, count, height);
    }
    area.bottom = area.top + roundf(height * (float)lines.count);
    rs_box labels = rs_box_cut_left(&area, fminf(widest_title(self, lines), floorf(LABEL_SHARE * rs_box_width(area))));
    area.left += rs_canvas_pixels(canvas, GAP_POINTS);
    self->seconds_a_pixel =
        rs_plot_axis_below(plot, area, RS_COLUMN_TIME, self->longest) / fmaxf(rs_box_width(area), 1);
    draw_lines(self, lines, labels, area);
}

static void extend_legend(const void *state, const rs_view *view, rs_legend *legend)
{
    const rank_bars *self = state;
    for (const bar_part *part = self ? self->parts : NULL; part && part < self->parts + self->part_count; part++)
        rs_legend_add(legend, RS_LEGEND_SWATCH, part->name, "Time of a rank's main thread", part->color, part->color);
}

const rs_scene rs_chart_ranks = {
    .name = "ranks",
    .title = "Rank summary",
    .question = "How does each rank spend its time?",
    .methods = &rs_chart_host,
    .options = options,
    .chart =
        &(const rs_chart){
            .state_size = sizeof(rank_bars),
            .hint = "Click: select a rank, or highlight a cluster or region · Wheel: scroll",
            .tabulate = tabulate,
            .draw = draw,
            .legend = extend_legend,
        },
};
