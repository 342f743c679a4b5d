/* What differs between two runs in the visible time: a pair of bars for each region or kind of wait. */
#include <math.h>
#include <string.h>

#include "base/map.h"
#include "reduce/compare/comparison.h"
#include "scenes/charts/chart.h"
#include "scenes/describe.h"
#include "scenes/pair.h"

enum { LINE_POINTS = 22, HIGHEST_LINE_POINTS = 40, GAP_POINTS = 8 };

static const float NAME_SHARE = 0.32F;
static const float FIRST_RUN_OPACITY = 0.45F;

static const rs_option options[] = {
    {"of", 0, "regions|waits", "what is compared, as the mean time of a rank"},
    {0},
};

typedef struct differences {
    uint64_t stamp; /* of the answers that the comparison was made from */
    rs_comparison comparison;
} differences;

static const rs_table NO_ROWS = {.name = "differences"};

static bool is_out_of_sight(const rs_plot *plot, size_t run)
{
    rs_window visible = rs_pair_visible(plot->trace.pair, plot->shot->view, run);
    return visible.to == visible.from;
}

/* False until all are there. */
static bool ask(rs_plot *plot, size_t run, const rs_answer *answers[RS_COMPARED_PARTS], uint64_t *stamp)
{
    const rs_stage_parameters *trace = run == RS_RUN_FIRST ? &plot->trace : &plot->trace.pair->second;
    rs_query scope = rs_plot_query(plot, RS_QUERY_MODULE);
    scope.window = rs_pair_visible(plot->trace.pair, plot->shot->view, run);
    scope.ranks = trace->ranks;
    scope.count = trace->ranks->count;
    bool answered = true;
    for (rs_compared_part part = 0; part < RS_COMPARED_PARTS; part++) {
        rs_query query = rs_comparison_query(&scope, part);
        const rs_answer *answer = answers[part] = rs_asker_get(trace->asker, "differences", part, &query);
        plot->stale = plot->stale || !answer || !rs_query_equal(&answer->query, &query);
        answered = answered && answer;
        *stamp = rs_hash_mix(*stamp, answer ? answer->serial : 0);
    }
    return answered;
}

static void release(void *state)
{
    differences *self = state;
    rs_comparison_release(&self->comparison);
    *self = (differences){0};
}

static const rs_table *tabulate(rs_plot *plot)
{
    differences *self = plot->state;
    const rs_pair *pair = plot->trace.pair;
    if (!pair || is_out_of_sight(plot, RS_RUN_FIRST) || is_out_of_sight(plot, RS_RUN_SECOND))
        return &NO_ROWS;
    const rs_answer *answers[RS_RUNS][RS_COMPARED_PARTS];
    uint64_t stamp = 1;
    bool answered = ask(plot, RS_RUN_FIRST, answers[RS_RUN_FIRST], &stamp);
    answered = ask(plot, RS_RUN_SECOND, answers[RS_RUN_SECOND], &stamp) && answered;
    /* Answers about different times must not be set against each other. */
    if (answered && !plot->stale && stamp != self->stamp) {
        release(self);
        const rs_source *sources[RS_RUNS] = {plot->trace.source, pair->second.source};
        for (size_t run = 0; run < RS_RUNS; run++)
            rs_comparison_take(&self->comparison, pair->names[run], rs_source_summary(sources[run]), answers[run]);
        rs_comparison_finish(&self->comparison);
        self->stamp = stamp;
    }
    if (!self->stamp)
        return NULL;
    return &self->comparison
                .tables[rs_chart_is(plot->shot->view, "of", "waits") ? RS_COMPARED_WAITS : RS_COMPARED_REGIONS];
}

static const char *why_empty(const rs_plot *plot)
{
    if (!plot->trace.pair)
        return "This needs two runs, as in `rankscape view BEFORE AFTER`.";
    return "The visible time does not hold both runs.";
}

/* With different numbers of ranks, a change is that from perfect scaling. */
static bool scales(const differences *self)
{
    const rs_compared_run *runs = self ? self->comparison.runs.items : NULL;
    return runs && runs[RS_RUN_FIRST].ranks != runs[RS_RUN_SECOND].ranks;
}

static double expected_of(const rs_table *table, size_t row)
{
    double seconds = rs_table_get(table, row, "expected_s").number;
    return isfinite(seconds) ? seconds : 0;
}

static double seconds_of(const rs_table *table, size_t row, size_t run)
{
    double seconds = rs_table_row(table, row)[1 + run].number;
    return isfinite(seconds) ? seconds : 0;
}

static const char *change_of(rs_canvas *canvas, const rs_table *table, size_t row)
{
    double change = rs_table_get(table, row, "change_s").number;
    double relative = rs_table_get(table, row, "relative").number;
    if (!isfinite(change) || change == 0)
        return isfinite(change) ? "the same" : "unknown";
    const char *sign = change > 0 ? "+" : "−";
    rs_label amount = rs_label_seconds(fabs(change));
    if (!isfinite(relative))
        return rs_arena_format(&canvas->texts, "%s%s, new", sign, amount.text);
    if (relative >= 100)
        return rs_arena_format(&canvas->texts, "+%s, %s times", amount.text,
                               rs_label_count((uint64_t)fmin(1.5 + relative, 1e18)).text);
    if (relative >= 1)
        return rs_arena_format(&canvas->texts, "+%s, %.3g times", amount.text, 1 + relative);
    return rs_arena_format(&canvas->texts, "%s%s, %s%.*f%%", sign, amount.text, sign, fabs(relative) < 0.1,
                           100 * fabs(relative));
}

static void add_figure(rs_plot *plot, const rs_table *table, size_t row, rs_box box, rs_color color)
{
    const char *name = rs_table_row(table, row)[0].text;
    rs_figure *figure = rs_plot_figure(plot, box, name, color);
    rs_plot_note(&figure->pick, "First run", table, row, "run1_s");
    rs_plot_note(&figure->pick, "Second run", table, row, "run2_s");
    if (scales(plot->state))
        rs_plot_note(&figure->pick, "Scaled perfectly", table, row, "expected_s");
    rs_pick_note(&figure->pick, "Change", change_of(plot->canvas, table, row));
    if (rs_table_column(table, "region") != RS_NO_COLUMN)
        figure->terms = rs_plot_region_term(plot, name);
}

static rs_color color_of(const rs_plot *plot, const rs_table *table, size_t row)
{
    const char *name = rs_table_row(table, row)[0].text;
    if (rs_table_column(table, "region") == RS_NO_COLUMN)
        return plot->canvas->palette->states[RS_STATE_WAITING];
    rs_plot owner = *plot;
    if (rs_source_find_region(plot->trace.source, name) == RS_NONE)
        owner.trace = plot->trace.pair->second;
    return rs_plot_region_color(&owner, name);
}

/* `bars` is the part of the line in which `most` is at the right. */
static void draw_line(rs_plot *plot, const rs_table *table, size_t row, rs_box line, rs_box bars, double most)
{
    rs_canvas *canvas = plot->canvas;
    rs_color color = color_of(plot, table, row);
    rs_box both = rs_box_inset(line, 0, roundf(rs_box_height(line) / 7));
    float height = floorf(rs_box_height(both) / RS_RUNS);
    for (size_t run = 0; run < RS_RUNS; run++) {
        rs_box bar = rs_box_cut_top(&both, height);
        bar.left = bars.left;
        bar.right = bar.left + ceilf((float)(seconds_of(table, row, run) / most) * rs_box_width(bars));
        rs_canvas_box(canvas, bar,
                      run == RS_RUN_FIRST ? rs_color_mix(canvas->palette->background, color, FIRST_RUN_OPACITY)
                                          : color);
    }
    if (scales(plot->state)) {
        float x = bars.left + roundf((float)(expected_of(table, row) / most) * rs_box_width(bars));
        rs_canvas_box(canvas, (rs_box){x, both.top - height, x + rs_canvas_pixels(canvas, 2), both.top},
                      canvas->palette->outline);
    }
    float right = bars.left - rs_canvas_pixels(canvas, GAP_POINTS);
    float y = rs_box_middle(line).y;
    const char *name = rs_canvas_fit(canvas, rs_table_row(table, row)[0].text, rs_canvas_type(canvas, RS_TEXT_SMALL),
                                     right - line.left + 1);
    rs_canvas_write(canvas, name, (rs_point){right, y}, 1, RS_TEXT_SMALL, canvas->palette->text);
    rs_canvas_write(canvas, change_of(canvas, table, row), (rs_point){line.right, y}, 1, RS_TEXT_SMALL,
                    canvas->palette->text);
    add_figure(plot, table, row, line, color);
}

static void draw(rs_plot *plot, const rs_table *table, rs_box area)
{
    rs_canvas *canvas = plot->canvas;
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    rs_plot_spare_axis(plot, &area);
    float height = RS_CLAMP(floorf(rs_box_height(area) / (float)table->row_count),
                            rs_canvas_pixels(canvas, LINE_POINTS), rs_canvas_pixels(canvas, HIGHEST_LINE_POINTS));
    rs_positions lines = rs_plot_lines(plot, &area, table->row_count, height);
    float names = 0;
    float changes = 0;
    double most = 0;
    for (uint32_t row = lines.first; row < lines.first + lines.count; row++) {
        names = fmaxf(names, rs_canvas_measure(canvas, rs_table_row(table, row)[0].text, style));
        changes = fmaxf(changes, rs_canvas_measure(canvas, change_of(canvas, table, row), style));
        most = fmax(most, fmax(seconds_of(table, row, RS_RUN_FIRST), seconds_of(table, row, RS_RUN_SECOND)));
        most = fmax(most, expected_of(table, row));
    }
    rs_box bars = rs_box_inset(area, rs_canvas_pixels(canvas, GAP_POINTS), 0);
    bars.left += ceilf(fminf(names, NAME_SHARE * rs_box_width(area)));
    bars.right = fmaxf(bars.right - ceilf(changes), bars.left + 1);
    bars.bottom = bars.top + height * (float)lines.count;
    most = rs_plot_axis_below(plot, bars, RS_COLUMN_TIME, most);
    for (uint32_t row = lines.first; row < lines.first + lines.count; row++)
        draw_line(plot, table, row, rs_box_cut_top(&area, height), bars, most);
}

static void extend_legend(const void *state, const rs_view *view, rs_legend *legend)
{
    const rs_palette *palette = rs_palette_of(view->theme);
    rs_color pale = rs_color_mix(palette->background, palette->faint_text, FIRST_RUN_OPACITY);
    rs_legend_add(legend, RS_LEGEND_SWATCH, "First run (upper bar)", "The mean time of a rank", pale, pale);
    rs_legend_add(legend, RS_LEGEND_SWATCH, "Second run; both as the mean time of a rank", "The mean time of a rank",
                  palette->faint_text, palette->faint_text);
    if (scales(state))
        rs_legend_add(legend, RS_LEGEND_LINE, "Perfect scaling, from which changes count",
                      "The first run's time, shared out among the second run's ranks", palette->outline,
                      palette->outline);
}

const rs_scene rs_chart_differences = {
    .name = "differences",
    .title = "Differences",
    .question = "What changed from the first run to the second?",
    .methods = &rs_chart_host,
    .options = options,
    .chart =
        &(const rs_chart){
            .state_size = sizeof(differences),
            .hint = "Click: highlight the region's calls in both runs · Wheel: scroll",
            .tabulate = tabulate,
            .draw = draw,
            .why_empty = why_empty,
            .release = release,
            .legend = extend_legend,
        },
};
