#include "scenes/charts/paths.h"

#include <math.h>

#include "base/map.h"
#include "scenes/describe.h"
#include "scenes/ticks.h"

enum { MOST_PATHS = 50000, KEY_BITS = 28, WARNING_POINTS = 16 };

static void read_rows(rs_call_paths *self, const rs_source *source)
{
    const rs_table *table = self->table;
    size_t depths = rs_table_column(table, "depth");
    size_t names = rs_table_column(table, "region");
    size_t calls = rs_table_column(table, "calls");
    size_t inclusive = rs_table_column(table, "inclusive_s");
    size_t waiting = rs_table_column(table, "waiting_s");
    self->items.count = 0;
    for (uint32_t row = 0; row < table->row_count; row++) {
        const rs_value *values = rs_table_row(table, row);
        rs_call_path path = {
            .name = values[names].text,
            .region = rs_source_find_region(source, values[names].text),
            .depth = (uint32_t)values[depths].integer,
            .caller = row > 0 ? row - 1 : RS_NONE,
            .end = row + 1,
            .calls = (uint64_t)values[calls].integer,
            .inclusive = fmax(values[inclusive].number, 0),
            .waiting = values[waiting].number,
            .own_waiting = values[waiting].number,
        };
        while (path.caller != RS_NONE && self->items.items[path.caller].depth >= path.depth)
            path.caller = self->items.items[path.caller].caller;
        uint32_t above = path.caller == RS_NONE ? 0 : self->items.items[path.caller].key;
        path.key = (uint32_t)(rs_hash_text(above, path.name) >> (64 - KEY_BITS));
        RS_ARRAY_PUSH(self->items, path);
    }
}

static void sum_up(rs_call_paths *self)
{
    self->weight = self->waiting = 0;
    for (size_t number = self->items.count; number-- > 0;) {
        rs_call_path *path = &self->items.items[number];
        path->weight = fmax(path->weight, path->inclusive);
        if (path->caller == RS_NONE) {
            self->weight += path->weight;
            self->waiting += path->waiting;
            continue;
        }
        rs_call_path *caller = &self->items.items[path->caller];
        caller->weight += path->weight;
        caller->own_waiting -= path->waiting;
        caller->end = RS_MAX(caller->end, path->end);
    }
}

const rs_table *rs_call_paths_ask(rs_call_paths *paths, rs_plot *plot)
{
    rs_query query = rs_plot_query(plot, RS_QUERY_MODULE);
    query.limit = MOST_PATHS;
    snprintf(query.module, sizeof query.module, "calltree");
    const rs_answer *answer = rs_plot_ask(plot, "call paths", 0, &query);
    paths->table = answer ? &answer->table : NULL;
    if (answer && answer->serial != paths->serial) {
        paths->serial = answer->serial;
        paths->truncated = answer->truncated;
        read_rows(paths, plot->trace.source);
        sum_up(paths);
    }
    return paths->table;
}

void rs_call_paths_release(rs_call_paths *paths)
{
    RS_ARRAY_RELEASE(paths->items);
    *paths = (rs_call_paths){0};
}

rs_label rs_call_path_key(const rs_call_path *path)
{
    rs_label label;
    snprintf(label.text, sizeof label.text, "%0*x", KEY_BITS / 4, path->key);
    return label;
}

rs_figure *rs_call_paths_figure(const rs_call_paths *paths, uint32_t number, rs_plot *plot, rs_box box)
{
    static const char *const notes[][2] = {
        {"Calls", "calls"}, {"Inclusive", "inclusive_s"}, {"Exclusive", "exclusive_s"}, {"Waiting", "waiting_s"}};
    const rs_call_path *path = &paths->items.items[number];
    rs_figure *figure = rs_plot_figure(plot, box, path->name, rs_plot_region_color(plot, path->name));
    figure->terms = rs_plot_region_term(plot, path->name);
    figure->item = number;
    if (path->caller != RS_NONE)
        rs_pick_note(&figure->pick, "Called by", paths->items.items[path->caller].name);
    for (size_t note = 0; note < RS_COUNT(notes); note++)
        rs_plot_note(&figure->pick, notes[note][0], paths->table, number, notes[note][1]);
    if (paths->weight > 0)
        rs_pick_note(&figure->pick, "Of all paths", rs_label_share(path->weight / paths->weight).text);
    return figure;
}

void rs_call_paths_warn(const rs_call_paths *paths, rs_plot *plot, rs_box *area)
{
    if (!paths->truncated)
        return;
    rs_canvas *canvas = plot->canvas;
    const char *text = rs_arena_format(&canvas->texts, "Only the first %s paths are shown. Zoom in, or filter.",
                                       rs_label_count(MOST_PATHS).text);
    rs_plot_write(plot, text, rs_box_cut_bottom(area, rs_canvas_pixels(canvas, WARNING_POINTS)), 0, RS_TEXT_SMALL,
                  canvas->palette->caution);
}

void rs_call_paths_legend(const void *unused, const rs_view *view, rs_legend *legend)
{
    const rs_palette *palette = rs_palette_of(view->theme);
    const char *meaning = "Time with the regions it calls, summed over ranks";
    rs_legend_add(legend, RS_LEGEND_SWATCH, rs_state_name(RS_STATE_COMPUTING), meaning, palette->tones[0],
                  palette->tones[1]);
    for (rs_state state = RS_STATE_MPI; state <= RS_STATE_WAITING; state++)
        rs_legend_add(legend, RS_LEGEND_SWATCH, rs_state_name(state), meaning, palette->states[state],
                      palette->states[state]);
}
