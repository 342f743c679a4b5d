/* What most charts need: their options, their answers, and figures. */
#include <math.h>
#include <string.h>

#include "scenes/charts/chart.h"
#include "scenes/describe.h"

enum { SCROLL_BAR_POINTS = 3, SHORTEST_THUMB_POINTS = 16, REMARK_LINE_POINTS = 18, MOST_REMARK_LINES = 4 };

rs_option_value rs_chart_option(const rs_view *view, const char *name)
{
    return rs_board_option(&view->board, view->scene, name);
}

bool rs_chart_is(const rs_view *view, const char *name, const char *word)
{
    return rs_board_is(&view->board, view->scene, name, word);
}

void rs_chart_set(rs_view *view, const char *name, const char *value)
{
    rs_board_set(&view->board, view->scene, name, value);
}

void rs_plot_disregard(rs_plot *plot, const char *option, const char *reason)
{
    const rs_view *view = plot->shot->view;
    rs_option_value value = rs_option_text(rs_board_options(&view->board, view->scene), option);
    if (*value.text)
        plot->unheeded = rs_arena_format(&plot->canvas->texts, "%s%s%s=%s is not followed: %s.",
                                         plot->unheeded ? plot->unheeded : "", plot->unheeded ? " " : "", option,
                                         value.text, reason);
}

rs_query rs_plot_query(const rs_plot *plot, rs_query_kind kind)
{
    const rs_view *view = plot->shot->view;
    rs_query query = {kind, rs_view_own_time(view, view->window), plot->trace.ranks, .count = plot->trace.ranks->count};
    memcpy(query.filter, view->filter, sizeof query.filter);
    return query;
}

const rs_answer *rs_plot_ask(rs_plot *plot, const char *slot, uint32_t number, const rs_query *query)
{
    const rs_answer *answer = rs_asker_get(plot->trace.asker, slot, number, query);
    plot->stale = plot->stale || !answer || !rs_query_equal(&answer->query, query);
    return answer;
}

const rs_answer *rs_plot_ask_module(rs_plot *plot, const char *slot, const char *module, const char *options,
                                    uint32_t limit)
{
    rs_query query = rs_plot_query(plot, RS_QUERY_MODULE);
    query.limit = limit;
    snprintf(query.module, sizeof query.module, "%s", module);
    snprintf(query.option, sizeof query.option, "%s", options);
    return rs_plot_ask(plot, slot, 0, &query);
}

const rs_table *rs_plot_module(rs_plot *plot, const char *slot, const char *module, const char *options, uint32_t limit)
{
    const rs_answer *answer = rs_plot_ask_module(plot, slot, module, options, limit);
    /* Under other options a table has other columns. */
    return answer && strcmp(answer->query.module, module) == 0 && strcmp(answer->query.option, options) == 0
               ? &answer->table
               : NULL;
}

rs_figure *rs_plot_figure(rs_plot *plot, rs_box box, const char *title, rs_color color)
{
    rs_pick pick = {RS_PICK_FIGURE, RS_NONE, .depth = (uint32_t)plot->figures.count, .color = color};
    rs_name_clean(pick.title, sizeof pick.title, title);
    RS_ARRAY_PUSH(plot->figures, (rs_figure){box, pick, .rank = RS_NONE});
    return &plot->figures.items[plot->figures.count - 1];
}

void rs_plot_note(rs_pick *pick, const char *name, const rs_table *table, size_t row, const char *column)
{
    rs_column_type type = table->columns.items[rs_table_column(table, column)].type;
    rs_value value = rs_table_get(table, row, column);
    rs_pick_note(pick, name, type == RS_COLUMN_TEXT ? value.text : rs_label_value(type, value).text);
}

const char *rs_plot_region_term(rs_plot *plot, const char *name)
{
    char terms[RS_FILTER_SIZE] = "";
    return rs_terms_add_name(terms, "region", name) ? rs_arena_format(&plot->canvas->texts, "%s", terms) : NULL;
}

rs_color rs_plot_region_color(const rs_plot *plot, const char *name)
{
    const rs_view *view = plot->shot->view;
    uint32_t region = rs_source_find_region(plot->trace.source, name);
    return region == RS_NONE ? rs_palette_state(plot->canvas->palette, 0, RS_STATE_COMPUTING, 0)
                             : rs_dyes_color(&view->dyes, view->theme, rs_source_region(plot->trace.source, region));
}

static void write_left_out(rs_plot *plot, rs_box line, uint32_t before, size_t after)
{
    rs_arena *texts = &plot->canvas->texts;
    const char *earlier = before ? rs_arena_format(texts, "%s before", rs_label_count(before).text) : "";
    const char *later = after ? rs_arena_format(texts, "%s more", rs_label_count(after).text) : "";
    rs_plot_write(plot, rs_arena_format(texts, "%s%s%s not shown", earlier, before && after ? " and " : "", later),
                  line, 0, RS_TEXT_SMALL, plot->canvas->palette->faint_text);
}

rs_positions rs_plot_lines(rs_plot *plot, rs_box *area, size_t count, float height)
{
    const rs_view *view = plot->shot->view;
    rs_canvas *canvas = plot->canvas;
    /* A picture with a title is an export, which nobody can scroll. */
    bool cut = plot->shot->frame->title && (size_t)fmaxf(rs_box_height(*area) / height, 1) < count;
    rs_box note = cut ? rs_box_cut_bottom(area, rs_canvas_pixels(canvas, REMARK_LINE_POINTS)) : (rs_box){0};
    uint32_t fitting = (uint32_t)RS_MIN((size_t)fmaxf(rs_box_height(*area) / height, 1), count);
    plot->most_scroll = (uint32_t)RS_MIN(count - fitting, RS_OPTION_COUNT_LIMIT);
    uint32_t first = rs_option_count(rs_board_options(&view->board, view->scene), "scroll", 0);
    first = RS_MIN(first, plot->most_scroll);
    if (cut) {
        note.top += plot->axis_room;
        note.bottom += plot->axis_room;
        write_left_out(plot, note, first, count - first - fitting);
    } else if (plot->most_scroll > 0) {
        rs_box bar = rs_box_cut_right(area, rs_canvas_pixels(canvas, SCROLL_BAR_POINTS));
        area->right -= 2 * rs_box_width(bar);
        float length = rs_box_height(bar);
        float thumb =
            fminf(fmaxf(length * (float)fitting / (float)count, SHORTEST_THUMB_POINTS * canvas->scale), length);
        bar.top += (length - thumb) * (float)first / (float)plot->most_scroll;
        rs_canvas_box(canvas, rs_box_cut_top(&bar, thumb), rs_color_faded(canvas->palette->faint_text, 0.45F));
    }
    return (rs_positions){first, fitting};
}

float rs_plot_write(rs_plot *plot, const char *text, rs_box box, float align, rs_text_role role, rs_color color)
{
    rs_font_style style = rs_canvas_type(plot->canvas, role);
    const char *fitted = rs_canvas_fit(plot->canvas, text, style, rs_box_width(box));
    rs_point anchor = {box.left + align * rs_box_width(box), rs_box_middle(box).y};
    rs_canvas_write(plot->canvas, fitted, anchor, align, role, color);
    return rs_canvas_measure(plot->canvas, fitted, style);
}

void rs_plot_remark(rs_plot *plot, rs_box area, const char *text)
{
    rs_canvas *canvas = plot->canvas;
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_BODY);
    const char *lines[MOST_REMARK_LINES];
    size_t count = 0;
    for (; *text && count < MOST_REMARK_LINES; text += strspn(text, " ")) {
        lines[count] = rs_canvas_break(canvas, text, style, rs_box_width(area));
        text += strlen(lines[count++]);
    }
    float height = rs_canvas_pixels(canvas, REMARK_LINE_POINTS);
    rs_point at = rs_box_middle(area);
    at.y -= height * ((float)count - 1) / 2;
    for (size_t line = 0; line < count; line++, at.y += height)
        rs_canvas_write(canvas, lines[line], at, 0.5F, RS_TEXT_BODY, canvas->palette->faint_text);
}
