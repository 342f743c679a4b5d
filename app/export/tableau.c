#include "app/export/tableau.h"

#include <math.h>
#include <string.h>

#include "render3d/renderer.h"

enum { SCENE, TIMELINE, PANES };

static const float TIMELINE_SHARE = 0.36F; /* of the height */

typedef struct pane {
    rs_renderer *renderer;
    rs_stage *stage;
    const rs_graph *graph;
    uint32_t top;
} pane;

struct rs_tableau {
    rs_asker *asker;
    pane panes[PANES];
    size_t shown_count;
    bool world_only;
};

static rs_stage *create_stage(const rs_study *study, rs_asker *asker, rs_ruler ruler)
{
    return rs_stage_create(
        &(rs_stage_parameters){.source = study->source, .ranks = &study->ranks, .asker = asker, .ruler = ruler});
}

rs_tableau *rs_tableau_create_undrawn(const rs_study *study, rs_asker *asker, rs_ruler ruler)
{
    rs_tableau *tableau = RS_NEW(rs_tableau, 1);
    tableau->asker = asker;
    for (size_t index = 0; index < PANES; index++)
        tableau->panes[index].stage = create_stage(study, asker, ruler);
    return tableau;
}

rs_tableau *rs_tableau_create(const rs_study *study, rs_asker *asker, rs_error *error)
{
    rs_tableau *tableau = RS_NEW(rs_tableau, 1);
    tableau->asker = asker;
    for (size_t index = 0; index < PANES; index++) {
        pane *each = &tableau->panes[index];
        each->renderer = rs_renderer_create(error);
        if (!each->renderer) {
            rs_tableau_destroy(&tableau);
            return NULL;
        }
        each->stage = create_stage(study, asker, rs_renderer_ruler(each->renderer));
    }
    return tableau;
}

void rs_tableau_destroy(rs_tableau **tableau)
{
    if (!*tableau)
        return;
    for (size_t index = 0; index < PANES; index++) {
        rs_stage_destroy(&(*tableau)->panes[index].stage);
        rs_renderer_destroy(&(*tableau)->panes[index].renderer);
    }
    free(*tableau);
    *tableau = NULL;
}

void rs_tableau_fit(const rs_tableau *tableau, uint32_t *width, uint32_t *height)
{
    rs_renderer_fit(tableau->panes[SCENE].renderer, width, height);
}

void rs_tableau_build(rs_tableau *tableau, const rs_view *view, const rs_frame *frame)
{
    bool split = view->split && view->scene->spatial;
    tableau->shown_count = split ? PANES : 1;
    rs_asker_begin_frame(tableau->asker);
    rs_frame upper = *frame;
    upper.height -= split ? (uint32_t)lroundf(TIMELINE_SHARE * (float)frame->height) : 0;
    pane *scene = &tableau->panes[SCENE];
    scene->graph = rs_stage_build(scene->stage, view, &upper);
    if (!split)
        return;

    rs_view flat = *view;
    flat.scene = &rs_scene_timeline;
    rs_frame lower = {.width = frame->width,
                      .height = frame->height - upper.height,
                      .scale = frame->scale,
                      .moving = frame->moving,
                      .detail = frame->detail,
                      .legend = frame->legend,
                      .playhead = frame->playhead};
    pane *timeline = &tableau->panes[TIMELINE];
    timeline->top = upper.height;
    timeline->graph = rs_stage_build(timeline->stage, &flat, &lower);
}

void rs_tableau_keep_to_world(rs_tableau *tableau)
{
    tableau->world_only = true;
}

bool rs_tableau_pane_at(const rs_tableau *tableau, size_t index, rs_tableau_pane *found)
{
    if (index < tableau->shown_count)
        *found = (rs_tableau_pane){tableau->panes[index].graph, tableau->panes[index].top};
    return index < tableau->shown_count;
}

void rs_tableau_draw(rs_tableau *tableau, rs_part part, bool rough)
{
    uint32_t part_bottom = part.top + part.height;
    for (const pane *each = tableau->panes; each < tableau->panes + tableau->shown_count; each++) {
        uint32_t top = RS_MAX(part.top, each->top);
        uint32_t bottom = RS_MIN(part_bottom, each->top + each->graph->height);
        if (top < bottom)
            rs_renderer_draw(each->renderer, each->graph,
                             (rs_placement){.bottom = (int32_t)(part_bottom - bottom),
                                            .moving = rough,
                                            .world_only = tableau->world_only,
                                            .part = {part.left, top - each->top, part.width, bottom - top}});
    }
}

rs_stage *rs_tableau_stage(const rs_tableau *tableau)
{
    return tableau->panes[SCENE].stage;
}

const rs_graph *rs_tableau_graph(const rs_tableau *tableau)
{
    return tableau->panes[SCENE].graph;
}

static uint64_t triangles_of(const rs_node *node)
{
    enum { A_QUAD = 2, A_SOLID = 6, CORNERS = 3 };
    uint64_t quads = node->lines.count + node->balls.count;
    for (size_t index = 0; index < node->texts.count; index++)
        quads += strlen(node->texts.items[index].text);
    if (node->kind == RS_NODE_FIELD)
        quads += (uint64_t)(node->field.rows - 1) * (node->field.columns - 1);
    return A_QUAD * quads + A_SOLID * node->solids.count + (node->vertices.count + node->skin.count) / CORNERS;
}

uint64_t rs_tableau_triangles(const rs_tableau *tableau)
{
    uint64_t count = 0;
    for (const pane *each = tableau->panes; each < tableau->panes + tableau->shown_count; each++)
        for (size_t index = 0; index < each->graph->nodes.count; index++)
            count += triangles_of(&each->graph->nodes.items[index]);
    return count;
}
