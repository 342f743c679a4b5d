/* The chart `pipeline`: the graph of its nodes, and below it the chosen node's table. */
#include <math.h>
#include <string.h>

#include "reduce/flow/operator.h"
#include "scenes/charts/draft.h"
#include "scenes/charts/layers.h"
#include "scenes/charts/listing.h"
#include "scenes/describe.h"

enum {
    MOST_ROWS = 10000,
    NARROWEST_CELL_POINTS = 62,
    WIDEST_CELL_POINTS = 250,
    LOWEST_CELL_POINTS = 19,
    HIGHEST_CELL_POINTS = 104,
    TEXT_POINTS = 15,
    PADDING_POINTS = 5,
    LOWEST_TABLE_POINTS = 38,
    CAPTION_POINTS = 24,
    CAPTION_FROM_POINTS = 100, /* of room for the table */
    LINK_STEPS = 8,
};

static const float GRAPH_SHARE = 0.42F;
static const float LINK_SHARE = 0.16F; /* of a cell's width */

static const rs_option options[] = {
    {"file", 0, "NAME", "a shipped pipeline, or a pipeline's file (default: blame)"},
    {"node", 0, "NAME", "whose table is shown (default: the pipeline's output)"},
    {0},
};

typedef struct flow_graph {
    rs_draft_flow parsed;
    rs_layers layers;
    rs_listing listing;
    rs_table nothing;
    bool truncated;
    bool failed;
    char remark[sizeof(rs_error){0}.message]; /* for an empty table */
} flow_graph;

/* Where the cells are. Those that do not fit lie outside the area. */
typedef struct cell_grid {
    rs_box area;
    rs_point origin;
    float width;
    float height;
} cell_grid;

static const rs_table *tell(flow_graph *self, const char *remark)
{
    rs_name_clean(self->remark, sizeof self->remark, remark);
    return self->parsed.node ? &self->parsed.node->heading : &self->nothing;
}

static const rs_table *tabulate(rs_plot *plot)
{
    flow_graph *self = plot->state;
    const rs_board *board = &plot->shot->view->board;
    const char *before = self->parsed.draft.text;
    rs_draft_flow_follow(&self->parsed, board);
    self->truncated = self->failed = false;
    if (!self->parsed.flow)
        return tell(
            self, rs_arena_format(&plot->canvas->texts, "The pipeline %s cannot be read.", rs_draft_name(board).text));
    if (before != self->parsed.draft.text)
        rs_layers_arrange(&self->layers, self->parsed.flow);

    rs_request request = {"charted pipeline", .query = rs_plot_query(plot, RS_QUERY_PIPELINE), .fallible = true};
    rs_query *query = &request.query;
    query->limit = MOST_ROWS;
    query->pipeline = (rs_flow_text){self->parsed.draft.name, self->parsed.draft.text};
    snprintf(query->output, sizeof query->output, "%s", self->parsed.node->heading.name);
    rs_reply reply = rs_asker_request(plot->trace.asker, &request);
    self->failed = reply.failure != NULL;
    if (reply.failure)
        return tell(self, reply.failure->message);
    plot->stale = !reply.answer || !rs_query_equal(&reply.answer->query, query);
    if (!reply.answer || strcmp(reply.answer->query.output, query->output) != 0 ||
        !rs_flow_text_equal(reply.answer->query.pipeline, query->pipeline))
        return tell(self, "Working…");
    tell(self, "This node has no rows in the visible time.");
    self->truncated = reply.answer->truncated;
    return &reply.answer->table;
}

static const char *why_empty(const rs_plot *plot)
{
    const flow_graph *self = plot->state;
    return self->remark;
}

static const rs_layer_place *place_of(const flow_graph *self, const rs_flow_node *node)
{
    return &self->layers.places.items[node - self->parsed.flow->nodes.items];
}

/* The size of a cell along one side, and where the first begins, so that the chosen one is in sight. */
static float fit_cells(float room, uint32_t count, uint32_t chosen, float least, float most, float *start)
{
    uint32_t shown = RS_MIN((uint32_t)fmaxf(room / least, 1), count);
    float size = fminf(floorf(room / (float)shown), most);
    *start -= size * (float)RS_MIN(chosen - RS_MIN(chosen, shown / 2), count - shown);
    return size;
}

static rs_box box_at(const cell_grid *grid, uint32_t layer, uint32_t lane)
{
    float left = grid->origin.x + grid->width * (float)layer;
    float top = grid->origin.y + grid->height * (float)lane;
    return rs_box_inset((rs_box){left, top, left + grid->width, top + grid->height},
                        roundf(LINK_SHARE * grid->width / 2), roundf(grid->height / 11));
}

static void draw_bend(rs_canvas *canvas, rs_point from, rs_point to, rs_color color)
{
    rs_point last = from;
    int steps = from.y == to.y ? 1 : LINK_STEPS;
    for (int step = 1; step <= steps; step++) {
        float share = (float)step / (float)steps;
        rs_point next = {from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share * share * (3 - 2 * share)};
        rs_canvas_line(canvas, last, next, 1.3F * canvas->scale, color);
        last = next;
    }
}

static void draw_link(const flow_graph *self, rs_canvas *canvas, const cell_grid *grid, const rs_flow_node *node,
                      size_t input)
{
    const rs_layer_place *to = place_of(self, node);
    const rs_layer_place *from = place_of(self, node->inputs[input]);
    rs_color color = node == self->parsed.node ? canvas->palette->accent : canvas->palette->faint_text;
    rs_box box = box_at(grid, from->layer, from->lane);
    rs_point at = {box.right, rs_box_middle(box).y};
    if (from->layer + 1 < to->layer) {
        box = box_at(grid, from->layer + 1, to->link_lanes[input]);
        rs_point entry = {box.left, rs_box_middle(box).y};
        draw_bend(canvas, at, entry, color);
        at = (rs_point){box_at(grid, to->layer - 1, 0).right, entry.y};
        draw_bend(canvas, entry, at, color);
    }
    box = box_at(grid, to->layer, to->lane);
    rs_point tip = {box.left, rs_box_middle(box).y};
    float head = fminf(LINK_SHARE * grid->width / 2.5F, 7 * canvas->scale);
    draw_bend(canvas, at, (rs_point){tip.x - head, tip.y}, color);
    rs_canvas_triangle(canvas, (rs_vertex){tip, color}, (rs_vertex){{tip.x - head, tip.y - 0.6F * head}, color},
                       (rs_vertex){{tip.x - head, tip.y + 0.6F * head}, color});
}

static void write_node(rs_plot *plot, const rs_flow_node *node, rs_box box)
{
    rs_canvas *canvas = plot->canvas;
    float line = rs_canvas_pixels(canvas, TEXT_POINTS);
    float padding = rs_canvas_pixels(canvas, PADDING_POINTS);
    size_t lines = (size_t)fmaxf((rs_box_height(box) - padding / 2) / line, 1);
    lines = RS_MIN(lines, 2 + node->section->settings.count);
    bool roomy = lines > 1 && rs_box_width(box) > 6 * line;
    lines = roomy ? lines : RS_MIN(lines, 2);
    box = rs_box_inset(rs_box_band(box, (float)lines * line), roomy ? 1.5F * padding : padding / 2, 0);
    rs_plot_write(plot, node->heading.name, rs_box_cut_top(&box, line), roomy ? 0 : 0.5F,
                  roomy ? RS_TEXT_STRONG : RS_TEXT_SMALL, canvas->palette->text);
    if (lines > 1)
        rs_plot_write(plot, node->operation->name, rs_box_cut_top(&box, line), roomy ? 0 : 0.5F, RS_TEXT_SMALL,
                      canvas->palette->accent);
    for (size_t index = 0; index + 2 < lines; index++) {
        const rs_setting *setting = &node->section->settings.items[index];
        rs_plot_write(plot, rs_arena_format(&canvas->texts, "%s = %s", setting->key, setting->formula),
                      rs_box_cut_top(&box, line), 0, RS_TEXT_SMALL, canvas->palette->faint_text);
    }
}

static void draw_node(const flow_graph *self, rs_plot *plot, const rs_flow_node *node, rs_box box)
{
    rs_canvas *canvas = plot->canvas;
    const rs_palette *palette = canvas->palette;
    bool chosen = node == self->parsed.node;
    rs_color border = !chosen ? palette->rule : self->failed ? palette->caution : palette->accent;
    rs_canvas_box(canvas, box, rs_color_mix(palette->surface, border, 0.18F));
    rs_canvas_outline(canvas, box, rs_canvas_pixels(canvas, chosen ? 2 : 1), border);
    write_node(plot, node, box);
    rs_figure *figure =
        rs_plot_figure(plot, box, rs_arena_format(&canvas->texts, "[%s]", node->section->name), (rs_color){0});
    figure->item = 1 + (uint64_t)(node - self->parsed.flow->nodes.items);
    for (size_t index = 0; index < RS_MIN(node->section->settings.count, RS_PICK_NOTES); index++)
        rs_pick_note(&figure->pick, node->section->settings.items[index].key,
                     node->section->settings.items[index].formula);
}

/* Takes its room off the area's top. */
static void draw_graph(const flow_graph *self, rs_plot *plot, rs_box *area)
{
    rs_canvas *canvas = plot->canvas;
    const rs_layers *layers = &self->layers;
    const rs_flow *flow = self->parsed.flow;
    const rs_layer_place *chosen = place_of(self, self->parsed.node);
    float lowest = rs_canvas_pixels(canvas, LOWEST_CELL_POINTS);
    float room = fmaxf(GRAPH_SHARE * rs_box_height(*area),
                       fminf(rs_box_height(*area), lowest * (float)RS_MIN(layers->lane_count, 3)));
    cell_grid grid = {.origin = {area->left, area->top}};
    grid.width = fit_cells(rs_box_width(*area), layers->layer_count, chosen->layer,
                           rs_canvas_pixels(canvas, NARROWEST_CELL_POINTS),
                           rs_canvas_pixels(canvas, WIDEST_CELL_POINTS), &grid.origin.x);
    grid.height = fit_cells(room, layers->lane_count, chosen->lane, lowest,
                            fminf(rs_canvas_pixels(canvas, HIGHEST_CELL_POINTS), fmaxf(0.6F * grid.width, lowest)),
                            &grid.origin.y);
    grid.area = rs_box_cut_top(area, fminf(room, grid.height * (float)layers->lane_count));
    rs_canvas_group(canvas, "graph", RS_LAYER_SCREEN, grid.area);
    for (const rs_flow_node *node = flow->nodes.items; node < flow->nodes.items + flow->nodes.count; node++) {
        for (size_t input = 0; input < RS_MOST_INPUTS && node->inputs[input]; input++)
            draw_link(self, canvas, &grid, node, input);
        rs_box box = box_at(&grid, place_of(self, node)->layer, place_of(self, node)->lane);
        if (rs_box_holds(grid.area, rs_box_middle(box).x, rs_box_middle(box).y))
            draw_node(self, plot, node, box);
    }
}

static void write_caption(const flow_graph *self, rs_plot *plot, const rs_table *table, rs_box line)
{
    rs_canvas *canvas = plot->canvas;
    float gap = rs_canvas_pixels(canvas, 2 * PADDING_POINTS);
    const char *rows = rs_arena_format(&canvas->texts, "%s%s row%s", self->truncated ? "the first " : "",
                                       rs_label_count(table->row_count).text, rs_plural(table->row_count));
    const char *about = rs_arena_format(&canvas->texts, "%s%s%s%s", rs_draft_name(&plot->shot->view->board).text,
                                        self->parsed.draft.edited ? " (edited)" : "",
                                        *self->parsed.flow->title ? ": " : "", self->parsed.flow->title);
    line.left +=
        rs_plot_write(plot, self->parsed.node->heading.name, line, 0, RS_TEXT_STRONG, canvas->palette->text) + gap;
    if (table->row_count > 0)
        line.left += rs_plot_write(plot, rows, line, 0, RS_TEXT_SMALL,
                                   self->truncated ? canvas->palette->caution : canvas->palette->faint_text) +
                     gap;
    rs_plot_write(plot, about, line, 1, RS_TEXT_SMALL, canvas->palette->faint_text);
}

static void draw(rs_plot *plot, const rs_table *table, rs_box area)
{
    flow_graph *self = plot->state;
    rs_canvas *canvas = plot->canvas;
    rs_listing_sort(&self->listing, table, rs_chart_option(plot->shot->view, "sort").text);
    if (self->parsed.flow) {
        draw_graph(self, plot, &area);
        rs_canvas_group(canvas, "chart", RS_LAYER_SCREEN, area);
        if (rs_box_height(area) >= rs_canvas_pixels(canvas, CAPTION_FROM_POINTS))
            write_caption(self, plot, table, rs_box_cut_top(&area, rs_canvas_pixels(canvas, CAPTION_POINTS)));
    }
    if (table->row_count == 0)
        rs_plot_remark(plot, area, self->remark);
    else if (rs_box_height(area) >= rs_canvas_pixels(canvas, LOWEST_TABLE_POINTS))
        rs_listing_draw(&self->listing, plot, area);
}

static bool take_input(const rs_plot *plot, rs_view *view, const rs_input *input, const rs_figure *figure)
{
    const flow_graph *self = plot->state;
    bool twice = input->kind == RS_INPUT_DOUBLE_CLICK;
    if (!figure || figure->item == 0 || !(twice || input->kind == RS_INPUT_CLICK))
        return rs_listing_input(&self->listing, view, input);
    if (twice)
        rs_chart_set(view, "as", "table");
    else
        rs_draft_choose_node(&view->board, self->parsed.flow->nodes.items[figure->item - 1].heading.name);
    return true;
}

static void release(void *state)
{
    flow_graph *self = state;
    rs_draft_flow_release(&self->parsed);
    rs_layers_release(&self->layers);
    rs_listing_release(&self->listing);
}

const rs_scene rs_chart_pipeline = {
    .name = "pipeline",
    .title = "Pipeline",
    .question = "How is this table worked out?",
    .methods = &rs_chart_host,
    .options = options,
    .chart =
        &(const rs_chart){
            .state_size = sizeof(flow_graph),
            .hint = "Click a node: its table and options · Double click: the table alone",
            .draws_empty = true,
            .tabulate = tabulate,
            .draw = draw,
            .why_empty = why_empty,
            .release = release,
            .input = take_input,
        },
};
