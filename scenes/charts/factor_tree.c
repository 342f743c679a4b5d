/* The efficiency breakdown: the rows of the module `factors`, as a tree with a bar for each. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "scenes/charts/chart.h"
#include "scenes/describe.h"
#include "scenes/ticks.h"

enum {
    MOST_FACTORS = 64,
    LOWEST_LINE_POINTS = 13,
    HIGHEST_LINE_POINTS = 84,
    HIGHEST_BAR_POINTS = 30,
    TEXT_POINTS = 17,
    INDENT_POINTS = 12,
    GAP_POINTS = 8,
    NAME_POINTS = 122,
    SHARE_POINTS = 42,
    LOSS_POINTS = 88,
    SHORTEST_BAR_POINTS = 40, /* beside a loss */
    ROOMY_FROM_POINTS = 480,
    MEANINGS_BESIDE_FROM_POINTS = 400, /* of the room for bars */
};

static const float MEANINGS_SHARE = 0.62F;
static const float ROOMY_NAME_FACTOR = 1.25F;

static const rs_table *tabulate(rs_plot *plot)
{
    return rs_plot_module(plot, "efficiency breakdown", "factors", "replay=quick\n", MOST_FACTORS);
}

/* "load_balance" is "Load balance". */
static const char *title_of(rs_canvas *canvas, const rs_table *table, size_t row)
{
    char *title = rs_arena_format(&canvas->texts, "%s", rs_table_get(table, row, "factor").text);
    for (char *joint = strchr(title, '_'); joint; joint = strchr(joint, '_'))
        *joint = ' ';
    *title = (char)toupper((unsigned char)*title);
    return title;
}

static int64_t depth_of(const rs_table *table, size_t row)
{
    return rs_table_get(table, row, "depth").integer;
}

/* The waiting and its kinds come last. They are no factors, and have only a loss. */
static bool is_factor(const rs_table *table, size_t row)
{
    while (row > 0 && depth_of(table, row) > 0)
        row--;
    return strcmp(rs_table_get(table, row, "factor").text, "waiting") != 0;
}

static void add_figure(rs_plot *plot, const rs_table *table, size_t row, rs_box box)
{
    rs_figure *figure = rs_plot_figure(plot, box, title_of(plot->canvas, table, row), (rs_color){0});
    if (is_factor(table, row))
        rs_plot_note(&figure->pick, "Efficiency", table, row, "efficiency");
    rs_plot_note(&figure->pick, "Lost by the mean rank", table, row, "lost_s");
    rs_plot_note(&figure->pick, "Of the visible time", table, row, "lost_share");
    if (rs_table_get(table, row, "rank").integer != RS_NO_INTEGER) {
        figure->rank = (uint32_t)rs_table_get(table, row, "rank").integer;
        rs_plot_note(&figure->pick, is_factor(table, row) ? "The busiest rank" : "Most on rank", table, row, "rank");
    }
    rs_font_style style = rs_canvas_type(plot->canvas, RS_TEXT_SMALL);
    const char *name = "Means";
    /* A note holds a few words. */
    for (const char *rest = rs_table_get(table, row, "meaning").text; *rest; rest += strspn(rest, " "), name = " ") {
        const char *words = rs_canvas_break(plot->canvas, rest, style, 14 * style.size);
        rs_pick_note(&figure->pick, name, words);
        rest += strlen(words);
    }
}

/* The lines that join a row to those above it. */
static void draw_branches(rs_canvas *canvas, const rs_table *table, size_t row, rs_box line, float middle)
{
    float thin = rs_canvas_pixels(canvas, 1);
    float indent = rs_canvas_pixels(canvas, INDENT_POINTS);
    rs_color color = rs_color_faded(canvas->palette->faint_text, 0.6F);
    int64_t depth = depth_of(table, row);
    for (int64_t level = 1; level <= depth + 1; level++) {
        size_t next = row + 1;
        while (next < table->row_count && depth_of(table, next) > level)
            next++;
        bool goes_on = next < table->row_count && depth_of(table, next) == level;
        float x = line.left + indent * (float)(level - 1) + 3 * thin;
        float top = level > depth ? middle + rs_canvas_pixels(canvas, GAP_POINTS) : line.top;
        if (level == depth)
            rs_canvas_box(canvas, (rs_box){x + thin, middle, x + indent / 2, middle + thin}, color);
        if ((goes_on && top < line.bottom) || level == depth)
            rs_canvas_box(canvas, (rs_box){x, top, x + thin, goes_on ? line.bottom : middle + thin}, color);
    }
}

static void draw_bar(rs_plot *plot, const rs_table *table, size_t row, rs_box bar)
{
    rs_canvas *canvas = plot->canvas;
    bool factor = is_factor(table, row);
    double share = rs_table_get(table, row, factor ? "efficiency" : "lost_share").number;
    rs_box figure = rs_box_cut_left(&bar, rs_canvas_pixels(canvas, SHARE_POINTS));
    bar.left += rs_canvas_pixels(canvas, GAP_POINTS);
    rs_plot_write(plot, isnan(share) ? "–" : rs_label_share(share).text, figure, 1, RS_TEXT_STRONG,
                  canvas->palette->text);
    if (rs_box_width(bar) <= 0)
        return;
    rs_canvas_box(canvas, bar, rs_color_faded(canvas->palette->rule, 0.6F));
    rs_canvas_box(canvas, rs_box_cut_left(&bar, roundf((float)fmin(fmax(share, 0), 1) * rs_box_width(bar))),
                  factor ? canvas->palette->accent : canvas->palette->states[RS_STATE_WAITING]);
}

static void write_loss(rs_plot *plot, const rs_table *table, size_t row, rs_box box)
{
    rs_canvas *canvas = plot->canvas;
    double lost = rs_table_get(table, row, "lost_s").number;
    box.right -= rs_canvas_pixels(canvas, GAP_POINTS) / 2;
    if (lost > 0)
        rs_plot_write(plot, rs_arena_format(&canvas->texts, "%s lost", rs_label_seconds(lost).text), box, 1,
                      RS_TEXT_SMALL, canvas->palette->text);
}

static void draw_line(rs_plot *plot, const rs_table *table, size_t row, rs_box line)
{
    rs_canvas *canvas = plot->canvas;
    const rs_palette *palette = canvas->palette;
    float text = rs_canvas_pixels(canvas, TEXT_POINTS);
    float gap = rs_canvas_pixels(canvas, GAP_POINTS);
    bool roomy = rs_box_height(line) >= 2 * text && rs_box_width(line) >= rs_canvas_pixels(canvas, ROOMY_FROM_POINTS);
    float thickness =
        fminf(roundf(0.68F * (rs_box_height(line) - (roomy ? text : 0))), rs_canvas_pixels(canvas, HIGHEST_BAR_POINTS));
    rs_box band = rs_box_band(line, thickness + (roomy ? text : 0));
    band.top = roundf(band.top);
    band = rs_box_cut_top(&band, thickness);
    add_figure(plot, table, row, line);
    draw_branches(canvas, table, row, line, roundf(rs_box_middle(band).y));

    rs_box name = rs_box_cut_left(&band, rs_canvas_pixels(canvas, NAME_POINTS * (roomy ? ROOMY_NAME_FACTOR : 1)));
    name.left += rs_canvas_pixels(canvas, INDENT_POINTS) * (float)depth_of(table, row);
    rs_plot_write(plot, title_of(canvas, table, row), name, 0,
                  depth_of(table, row) == 0 ? RS_TEXT_STRONG
                  : roomy                   ? RS_TEXT_BODY
                                            : RS_TEXT_SMALL,
                  palette->text);
    const char *meaning = rs_table_get(table, row, "meaning").text;
    if (roomy) {
        rs_box below = {band.left + rs_canvas_pixels(canvas, SHARE_POINTS) + gap, band.bottom + gap / 4, band.right,
                        band.bottom + text};
        rs_plot_write(plot, meaning, below, 0, RS_TEXT_SMALL, palette->faint_text);
    } else if (rs_box_width(band) >= rs_canvas_pixels(canvas, MEANINGS_BESIDE_FROM_POINTS + LOSS_POINTS)) {
        rs_box beside = rs_box_cut_right(&band, floorf(MEANINGS_SHARE * rs_box_width(band)));
        rs_plot_write(plot, meaning, rs_box_inset(beside, gap, 0), 0, RS_TEXT_SMALL, palette->faint_text);
    }
    if (rs_box_width(band) >= rs_canvas_pixels(canvas, SHARE_POINTS + GAP_POINTS + SHORTEST_BAR_POINTS + LOSS_POINTS))
        write_loss(plot, table, row, rs_box_cut_right(&band, rs_canvas_pixels(canvas, LOSS_POINTS)));
    draw_bar(plot, table, row, band);
}

static void draw(rs_plot *plot, const rs_table *table, rs_box area)
{
    float height = RS_CLAMP(floorf(rs_box_height(area) / (float)table->row_count),
                            rs_canvas_pixels(plot->canvas, LOWEST_LINE_POINTS),
                            rs_canvas_pixels(plot->canvas, HIGHEST_LINE_POINTS));
    rs_positions lines = rs_plot_lines(plot, &area, table->row_count, height);
    for (uint32_t row = lines.first; row < lines.first + lines.count; row++)
        draw_line(plot, table, row, rs_box_cut_top(&area, height));
}

static void extend_legend(const void *state, const rs_view *view, rs_legend *legend)
{
    const rs_palette *palette = rs_palette_of(view->theme);
    rs_color hot = palette->states[RS_STATE_WAITING];
    rs_legend_add(legend, RS_LEGEND_SWATCH, "Efficiency: the product of its branches", "Their losses add up to its own",
                  palette->accent, palette->accent);
    rs_legend_add(legend, RS_LEGEND_SWATCH, "Waiting: a share of the time", "Of the mean rank", hot, hot);
}

const rs_scene rs_chart_efficiency = {
    .name = "efficiency",
    .title = "Efficiency",
    .question = "What is lost, and to what?",
    .methods = &rs_chart_host,
    .chart =
        &(const rs_chart){
            .hint = "Click on load balance or on waiting: select the rank that has the most",
            .tabulate = tabulate,
            .draw = draw,
            .legend = extend_legend,
        },
};
