#include "scenes/caption.h"

#include <math.h>
#include <string.h>

#include "scenes/hangs.h"
#include "scenes/narration.h"
#include "scenes/pins.h"
#include "scenes/ticks.h"

enum { MARGIN_POINTS = 20, BARE_MARGIN_POINTS = 8, LINE_POINTS = 19, TITLE_POINTS = 27, MOST_LINES = 2 };

/* Breaks between words, and takes the lines off the top of the area. */
static void write_paragraph(rs_canvas *canvas, rs_box *area, const char *text, rs_color color)
{
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_BODY);
    float width = area->right - area->left;
    float height = rs_canvas_pixels(canvas, LINE_POINTS);
    for (int number = 1; *text && number <= MOST_LINES; number++) {
        const char *line = number < MOST_LINES ? rs_canvas_break(canvas, text, style, width) : text;
        rs_canvas_write(canvas, rs_canvas_fit(canvas, line, style, width),
                        (rs_point){area->left, area->top + height / 2}, 0, RS_TEXT_BODY, color);
        area->top += height;
        text += strlen(line);
        text += strspn(text, " ");
    }
}

static const char *time_text(const rs_shot *shot)
{
    const rs_view *view = shot->view;
    rs_window time = rs_view_own_time(view, view->window);
    if (time.from == time.to)
        return time.to <= view->window.from ? "ended before this time" : "begins after this time";
    return rs_arena_format(&shot->canvas->texts, "%s to %s", rs_label_within(time.from, time).text,
                           rs_label_within(time.to, time).text);
}

static void write_title(const rs_shot *shot, rs_box *area)
{
    rs_canvas *canvas = shot->canvas;
    const rs_view *view = shot->view;
    rs_font_style body = rs_canvas_type(canvas, RS_TEXT_BODY);
    rs_font_style large = rs_canvas_type(canvas, RS_TEXT_TITLE);
    float y = area->top + large.size / 2;
    rs_canvas_write(canvas, view->scene->title, (rs_point){area->left, y}, 0, RS_TEXT_TITLE, canvas->palette->text);

    uint32_t count =
        view->scene->chart && !view->scene->follows_ranks ? view->rank_count : rs_view_positions(view).count;
    uint32_t all = rs_source_summary(shot->trace->source)->rank_count;
    const char *extent = rs_arena_format(
        &canvas->texts, "%s%s%s %s%s  ·  %s", count < all ? rs_label_count(count).text : "", count < all ? " of " : "",
        rs_label_count(all).text, rs_source_summary(shot->trace->source)->facts.by_thread ? "thread" : "rank",
        rs_plural(all), time_text(shot));
    float left = area->left + rs_canvas_measure(canvas, view->scene->title, large) + body.size;
    float room = area->right - left - rs_canvas_measure(canvas, extent, body) - 2 * body.size;
    const char *name = rs_canvas_fit(canvas, shot->frame->title, body, room);
    const char *details = rs_arena_format(&canvas->texts, "%s%s%s", name, *name ? "  ·  " : "", extent);
    rs_point on_baseline = {left, y + (large.size - body.size) * 0.36F};
    rs_canvas_write(canvas, rs_canvas_fit(canvas, details, body, area->right - left), on_baseline, 0, RS_TEXT_BODY,
                    canvas->palette->faint_text);
    area->top += rs_canvas_pixels(canvas, TITLE_POINTS);
}

static const char *state_hang(const rs_shot *shot)
{
    const rs_summary *summary = rs_source_summary(shot->trace->source);
    const char *fact = "The trace ends with MPI calls that have not returned.";
    return summary->facts.stopped > summary->duration
               ? rs_arena_format(&shot->canvas->texts, "%s The job ended %s later.", fact,
                                 rs_label_time(summary->facts.stopped - summary->duration).text)
               : fact;
}

/* One long delay is waited for only briefly, and then travels on from rank to rank. */
static const char *without_culprit(const rs_shot *shot)
{
    enum { NOTABLE_DIVISOR = 100 };
    rs_pins pins;
    rs_pins_ask(&pins, shot->trace, shot->view, 1);
    const rs_pick *worst = &pins.items[0].pick;
    rs_window window = shot->blame.answer->query.window;
    if (pins.count == 0 || worst->oddity.repeats > 0 ||
        worst->oddity.excess < (window.to - window.from) / NOTABLE_DIVISOR)
        return "No single rank stands out as the cause.";
    return rs_arena_format(&shot->canvas->texts, "The longest single delay is %s, on rank %u.",
                           rs_label_time(worst->oddity.excess).text, worst->rank);
}

static const char *filtered_verdict(const rs_shot *shot)
{
    const rs_blame *blame = &shot->blame;
    rs_arena *texts = &shot->canvas->texts;
    if (blame->kept <= 0)
        return "No call here passes the filter.";
    const char *opening =
        rs_arena_format(texts, "What passes the filter takes %s of the time.", rs_label_share(blame->kept).text);
    return blame->stands_out ? rs_arena_format(texts, "%s Rank %u causes %s of the waiting that is due to it.", opening,
                                               blame->culprit, rs_label_share(blame->share).text)
                             : opening;
}

static const char *verdict(const rs_shot *shot)
{
    const rs_blame *blame = &shot->blame;
    rs_arena *texts = &shot->canvas->texts;
    if (!blame->answer)
        return "";
    if (rs_hangs_begin_by(shot->trace, shot->view->window.to))
        return state_hang(shot);
    if (blame->muted > 0)
        return filtered_verdict(shot);
    if (rs_source_summary(shot->trace->source)->facts.by_thread)
        return "The trace shows what each thread does, but no waiting of one for another.";
    if (blame->communicating <= 0 && blame->caused <= 0)
        return "No time is spent in MPI here, so no rank waits for another.";
    if (blame->waiting <= 0 && blame->caused <= 0)
        return "No waiting for another rank was found here.";
    bool all = blame->answer->query.count == rs_source_summary(shot->trace->source)->rank_count;
    const char *opening = rs_arena_format(texts, "%s wait %s of the time", all ? "The ranks" : "These ranks",
                                          rs_label_share(blame->waiting).text);
    if (!blame->stands_out)
        return rs_arena_format(texts, "%s. %s", opening, without_culprit(shot));
    const char *whole = all ? "that waiting" : "the waiting that is due to them";
    if (blame->leaders > 1)
        return rs_arena_format(texts, "%s. %u ranks cause %s of %s, and rank %u the most.", opening, blame->leaders,
                               rs_label_share(blame->leaders_share).text, whole, blame->culprit);
    return rs_arena_format(texts, "%s. Rank %u causes %s of %s.", opening, blame->culprit,
                           rs_label_share(blame->share).text, whole);
}

static void draw_knot(rs_canvas *canvas, rs_point at, float reach, rs_color color)
{
    rs_canvas_line(canvas, (rs_point){at.x, at.y - reach}, (rs_point){at.x, at.y + reach}, canvas->scale, color);
    rs_canvas_line(canvas, at, at, reach, color);
}

static void draw_sample(rs_canvas *canvas, const rs_legend_entry *entry, rs_point at, float width)
{
    float half_height = rs_canvas_pixels(canvas, entry->shape == RS_LEGEND_LINE ? 0.5F : 5);
    float part = width / (RS_RAMP_STOPS - 1);
    if (entry->shape == RS_LEGEND_RAMP)
        for (int stop = 0; stop + 1 < RS_RAMP_STOPS; stop++)
            rs_canvas_gradient(canvas,
                               (rs_box){at.x + part * (float)stop, at.y - half_height, at.x + part * (float)(stop + 1),
                                        at.y + half_height},
                               canvas->palette->ramp[stop], canvas->palette->ramp[stop + 1]);
    else if (entry->shape == RS_LEGEND_KNOT)
        draw_knot(canvas, (rs_point){at.x + width - half_height, at.y}, half_height + 1, entry->colors[0]);
    else if (entry->shape == RS_LEGEND_DIAMOND)
        rs_draw_diamond(canvas, (rs_point){at.x + width - half_height - 1, at.y}, half_height + 1, entry->colors[0]);
    else
        rs_canvas_gradient(canvas, (rs_box){at.x, at.y - half_height, at.x + width, at.y + half_height},
                           entry->colors[0], entry->colors[1]);
}

/* Lays the entries out in lines from `top` down, drawing them if asked to, and returns their height. */
static float flow_legend(rs_canvas *canvas, const rs_legend *legend, rs_box area, bool draw)
{
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    float line = rs_canvas_pixels(canvas, LINE_POINTS);

    float gap = rs_canvas_pixels(canvas, 6);
    rs_point at = {area.left, area.top + roundf(line / 2)};
    for (size_t index = 0; index < legend->count; index++) {
        const rs_legend_entry *entry = &legend->entries[index];
        float swatch = rs_canvas_pixels(canvas, entry->shape == RS_LEGEND_RAMP ? 56 : 18);
        float width = swatch + gap + ceilf(rs_canvas_measure(canvas, entry->name, style));
        if (index > 0 && at.x + width > area.right)
            at = (rs_point){area.left, at.y + line};
        if (draw && !entry->hidden) {
            draw_sample(canvas, entry, at, swatch);
            rs_canvas_write(canvas, entry->name, (rs_point){at.x + swatch + gap, at.y}, 0, RS_TEXT_SMALL,
                            canvas->palette->faint_text);
        }
        at.x += entry->hidden ? 0 : width + 3 * gap;
    }
    return at.y - roundf(line / 2) + line - area.top;
}

static rs_box inside_margins(const rs_shot *shot)
{
    rs_box whole = rs_canvas_whole(shot->canvas);
    float margin =
        rs_canvas_pixels(shot->canvas, shot->frame->title && !shot->frame->bare ? MARGIN_POINTS : BARE_MARGIN_POINTS);
    return (rs_box){margin, margin, whole.right - margin,
                    whole.bottom - rs_narration_height(shot) - roundf(margin * 0.7F)};
}

float rs_caption_legend_height(const rs_shot *shot, const rs_legend *legend)
{
    return shot->frame->legend ? flow_legend(shot->canvas, legend, inside_margins(shot), false) : 0;
}

void rs_caption_draw_legend(const rs_shot *shot, const rs_legend *legend)
{
    if (!shot->frame->legend)
        return;
    rs_box box = inside_margins(shot);
    box.top = box.bottom - flow_legend(shot->canvas, legend, box, false);
    rs_canvas_group(shot->canvas, "legend", RS_LAYER_SCREEN, rs_canvas_whole(shot->canvas));
    flow_legend(shot->canvas, legend, box, true);
}

static void write_terms(const rs_shot *shot, rs_box *area)
{
    const rs_view *view = shot->view;
    bool highlights = *view->highlight && !view->scene->chart;
    const char *text =
        rs_arena_format(&shot->canvas->texts, "%s%s%s%s%s", *view->filter ? "Filter: " : "",
                        rs_terms_on_a_line(view->filter).text, *view->filter && highlights ? "  ·  " : "",
                        highlights ? "Highlighted: " : "", highlights ? rs_terms_on_a_line(view->highlight).text : "");
    char *safe = rs_text_safe(text);
    write_paragraph(shot->canvas, area, safe, shot->canvas->palette->accent);
    free(safe);
}

rs_box rs_caption_draw(const rs_shot *shot, const rs_legend *legend)
{
    rs_canvas *canvas = shot->canvas;
    const rs_frame *frame = shot->frame;
    rs_box area = inside_margins(shot);
    rs_canvas_group(canvas, "heading", RS_LAYER_SCREEN, rs_canvas_whole(canvas));
    if (frame->title && !frame->bare)
        write_title(shot, &area);
    if (frame->caveat)
        write_paragraph(canvas, &area, frame->caveat, canvas->palette->caution);
    if (frame->title && !frame->bare) {
        write_terms(shot, &area);
        write_paragraph(canvas, &area, shot->view->scene->chart ? shot->view->scene->question : verdict(shot),
                        canvas->palette->text);
        area.top += rs_canvas_pixels(canvas, 6);
    }
    if (frame->legend)
        area.bottom -= flow_legend(canvas, legend, area, false) + rs_canvas_pixels(canvas, 2);
    area.right = fmaxf(area.right, area.left + 1);
    area.bottom = fmaxf(area.bottom, area.top + 1);
    return area;
}
