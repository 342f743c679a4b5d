#include "scenes/charts/relatives.h"

#include <math.h>
#include <string.h>

#include "base/map.h"
#include "scenes/describe.h"

enum { LINE_POINTS = 19, LOWEST_LINE_POINTS = 15, LABEL_POINTS = 50, FIGURE_POINTS = 58, GAP_POINTS = 6 };

static uint32_t find_chosen(const rs_call_paths *paths, const char *highlight, const char *otherwise)
{
    rs_terms terms = {0};
    bool names_regions =
        rs_terms_parse(&terms, highlight, &(rs_error){0}) && terms.count == 1 && terms.items[0].key == RS_TERM_REGION;
    uint32_t region = RS_NONE;
    for (size_t number = 0; region == RS_NONE && number < paths->items.count; number++) {
        const rs_call_path *path = &paths->items.items[number];
        if (names_regions ? rs_term_keeps_name(&terms.items[0], path->name) : strcmp(path->name, otherwise) == 0)
            region = path->region;
    }
    rs_terms_release(&terms);
    return region;
}

static void add_path(rs_relative *relative, const rs_call_paths *paths, uint32_t number)
{
    const rs_call_path *path = &paths->items.items[number];
    relative->calls += path->calls;
    if (number < relative->counted)
        return;
    relative->counted = path->end;
    relative->inclusive += path->inclusive;
    relative->waiting += path->waiting;
}

static rs_relative *relative_of(rs_relative_list *list, rs_map *places, uint32_t region)
{
    size_t *place = rs_map_insert(places, region);
    if (*place == 0) {
        RS_ARRAY_PUSH(*list, (rs_relative){region});
        *place = list->count;
    }
    return &list->items[*place - 1];
}

static int compare_relatives(const void *left, const void *right)
{
    const rs_relative *one = left;
    const rs_relative *other = right;
    int order = RS_COMPARE(other->inclusive, one->inclusive);
    return order ? order : RS_COMPARE(one->region, other->region);
}

void rs_relatives_find(rs_relatives *relatives, const rs_call_paths *paths, const char *highlight,
                       const char *otherwise)
{
    uint64_t stamp = rs_hash_text(rs_hash_text(paths->serial, highlight), otherwise);
    if (stamp == relatives->stamp)
        return;
    relatives->callers.count = relatives->callees.count = 0;
    *relatives = (rs_relatives){.stamp = stamp, .callers = relatives->callers, .callees = relatives->callees};
    uint32_t chosen = relatives->chosen.region = find_chosen(paths, highlight, otherwise);
    rs_map callers = RS_MAP_OF(size_t);
    rs_map callees = RS_MAP_OF(size_t);
    for (uint32_t number = 0; chosen != RS_NONE && number < paths->items.count; number++) {
        const rs_call_path *path = &paths->items.items[number];
        uint32_t caller = path->caller == RS_NONE ? RS_NONE : paths->items.items[path->caller].region;
        if (path->region == chosen)
            add_path(&relatives->chosen, paths, number);
        if (path->region == chosen && caller != RS_NONE)
            add_path(relative_of(&relatives->callers, &callers, caller), paths, number);
        if (caller == chosen && path->region != RS_NONE)
            add_path(relative_of(&relatives->callees, &callees, path->region), paths, number);
    }
    RS_ARRAY_SORT(relatives->callers, compare_relatives);
    RS_ARRAY_SORT(relatives->callees, compare_relatives);
    rs_map_release(&callers);
    rs_map_release(&callees);
}

void rs_relatives_release(rs_relatives *relatives)
{
    RS_ARRAY_RELEASE(relatives->callers);
    RS_ARRAY_RELEASE(relatives->callees);
    *relatives = (rs_relatives){0};
}

static void draw_line(const rs_relatives *self, rs_plot *plot, const rs_relative *relative, const char *label,
                      rs_box line)
{
    rs_canvas *canvas = plot->canvas;
    const rs_palette *palette = canvas->palette;
    const char *name = rs_source_region(plot->trace.source, relative->region).name;
    rs_color color = rs_plot_region_color(plot, name);
    rs_label calls = rs_label_count(relative->calls);
    rs_label time = rs_label_seconds(relative->inclusive);
    rs_plot_write(plot, label, rs_box_cut_left(&line, rs_canvas_pixels(canvas, LABEL_POINTS)), 0, RS_TEXT_SMALL,
                  palette->faint_text);
    rs_figure *figure = rs_plot_figure(plot, line, name, color);
    figure->terms = rs_plot_region_term(plot, name);
    figure->item = RS_NONE;
    rs_pick_note(&figure->pick, "Calls", calls.text);
    rs_pick_note(&figure->pick, "Inclusive", time.text);
    rs_pick_note(&figure->pick, "Waiting", rs_label_seconds(relative->waiting).text);

    rs_box bar = rs_box_inset(line, 0, rs_canvas_pixels(canvas, 1));
    double share = self->chosen.inclusive > 0 ? fmin(relative->inclusive / self->chosen.inclusive, 1) : 0;
    rs_canvas_box(canvas, rs_box_cut_left(&bar, (float)share * rs_box_width(line)), rs_color_faded(color, 0.3F));
    line = rs_box_inset(line, rs_canvas_pixels(canvas, GAP_POINTS), 0);
    rs_plot_write(plot, time.text, rs_box_cut_right(&line, rs_canvas_pixels(canvas, FIGURE_POINTS)), 1, RS_TEXT_SMALL,
                  palette->text);
    line.right -= rs_plot_write(plot, rs_arena_format(&canvas->texts, "%s ×", calls.text), line, 1, RS_TEXT_SMALL,
                                palette->faint_text) +
                  rs_canvas_pixels(canvas, GAP_POINTS);
    rs_plot_write(plot, name, line, 0, relative == &self->chosen ? RS_TEXT_STRONG : RS_TEXT_SMALL, palette->text);
}

void rs_relatives_draw(const rs_relatives *relatives, rs_plot *plot, rs_box area, bool scrolls)
{
    if (relatives->chosen.region == RS_NONE) {
        rs_plot_remark(plot, area, "Click a region to see its callers and callees.");
        return;
    }
    size_t callers = relatives->callers.count;
    size_t callees = relatives->callees.count;
    float height =
        RS_CLAMP(floorf(rs_box_height(area) / (float)(callers + 1 + callees)),
                 rs_canvas_pixels(plot->canvas, LOWEST_LINE_POINTS), rs_canvas_pixels(plot->canvas, LINE_POINTS));
    size_t others = (size_t)fmaxf(rs_box_height(area) / height - 1, 0);
    if (!scrolls) {
        callers = RS_MIN(callers, others - RS_MIN(callees, others / 2));
        callees = RS_MIN(callees, others - callers);
    }
    rs_positions lines = {0, (uint32_t)(callers + 1 + callees)};
    if (scrolls)
        lines = rs_plot_lines(plot, &area, lines.count, height);
    for (size_t line = lines.first; line < lines.first + lines.count; line++) {
        rs_box box = rs_box_cut_top(&area, height);
        if (line < callers)
            draw_line(relatives, plot, &relatives->callers.items[line], line == lines.first ? "Callers" : "", box);
        else if (line == callers)
            draw_line(relatives, plot, &relatives->chosen, "Region", box);
        else
            draw_line(relatives, plot, &relatives->callees.items[line - callers - 1],
                      line == RS_MAX(lines.first, callers + 1) ? "Callees" : "", box);
    }
}
