#include "app/export/tableau.h"

#include <math.h>
#include <string.h>

#include "app/cli/look.h"
#include "app/cli/say.h"
#include "render3d/renderer.h"
#include "scenes/pair.h"

enum { SCENE, LOWER, PANES };

static const float TIMELINE_SHARE = 0.36F; /* of the height */
static const float LEGEND_HEIGHT = 30;     /* in points */

typedef struct pane {
    rs_renderer *renderer;
    rs_ruler ruler;
    rs_stage *stage;
    const rs_graph *graph;
    uint32_t top;
} pane;

struct rs_tableau {
    rs_asker *asker;
    pane panes[PANES];
    size_t shown_count;
    bool world_only;
    rs_pair pair; /* its asker is null with one run */
    const char *second_caveat;
    const char *both_names;
    rs_arena texts;
};

static void set_stage(pane *each, const rs_study *study, rs_asker *asker, rs_ruler ruler)
{
    each->ruler = ruler;
    each->stage = rs_stage_create(
        &(rs_stage_parameters){.source = study->source, .ranks = &study->ranks, .asker = asker, .ruler = ruler});
}

rs_tableau *rs_tableau_create_undrawn(const rs_study *study, rs_asker *asker, rs_ruler ruler)
{
    rs_tableau *tableau = RS_NEW(rs_tableau, 1);
    tableau->asker = asker;
    for (size_t index = 0; index < PANES; index++)
        set_stage(&tableau->panes[index], study, asker, ruler);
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
        set_stage(each, study, asker, rs_renderer_ruler(each->renderer));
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
    rs_asker_destroy(&(*tableau)->pair.second.asker);
    rs_arena_release(&(*tableau)->texts);
    free(*tableau);
    *tableau = NULL;
}

void rs_tableau_pair(rs_tableau *tableau, const rs_study *first, const rs_study *second)
{
    const rs_study *studies[RS_RUNS] = {first, second};
    rs_pair *pair = &tableau->pair;
    for (size_t run = 0; run < RS_RUNS; run++) {
        char *name = rs_look_name(studies[run]->path);
        pair->names[run] = rs_arena_format(&tableau->texts, "%s", name);
        pair->spans[run] = studies[run]->window;
        free(name);
    }
    tableau->both_names =
        rs_arena_format(&tableau->texts, "%s, then %s", pair->names[RS_RUN_FIRST], pair->names[RS_RUN_SECOND]);
    tableau->second_caveat = rs_arena_format(&tableau->texts, "%s", rs_study_caveat(second).text);
    bool alike = rs_source_summary(first->source)->rank_count == rs_source_summary(second->source)->rank_count;
    rs_asker *asker = rs_asker_create(&(rs_asker_parameters){.source = second->source, .blocking = true});
    pair->second =
        (rs_stage_parameters){second->source, &(alike ? first : second)->ranks, asker, tableau->panes[LOWER].ruler};
    rs_stage_parameters upper = {first->source, &first->ranks, tableau->asker, tableau->panes[SCENE].ruler, pair};
    rs_pair_find_gutter(pair, &upper);
    for (size_t index = 0; index < PANES; index++) {
        rs_stage_destroy(&tableau->panes[index].stage);
        tableau->panes[index].stage = rs_stage_create(index == SCENE ? &upper : &pair->second);
    }
}

const rs_error *rs_tableau_error(const rs_tableau *tableau)
{
    const rs_error *failure = rs_asker_error(tableau->asker);
    return failure || !tableau->pair.second.asker ? failure : rs_asker_error(tableau->pair.second.asker);
}

void rs_tableau_fit(const rs_tableau *tableau, uint32_t *width, uint32_t *height)
{
    rs_renderer_fit(tableau->panes[SCENE].renderer, width, height);
}

/* The two share the legend, which is below the second. */
static void build_pair(rs_tableau *tableau, const rs_view *view, const rs_frame *frame)
{
    tableau->shown_count = PANES;
    rs_frame upper = *frame;
    upper.legend = false;
    upper.gutter = tableau->pair.gutter;
    upper.paired = true;
    upper.height = (uint32_t)(((float)frame->height - LEGEND_HEIGHT * frame->scale) / 2);
    tableau->panes[SCENE].graph = rs_stage_build(tableau->panes[SCENE].stage, view, &upper);

    rs_frame lower = *frame;
    lower.height -= upper.height;
    lower.gutter = upper.gutter;
    lower.paired = true;
    lower.title = tableau->pair.names[RS_RUN_SECOND];
    lower.caveat = tableau->second_caveat;
    rs_view second = rs_pair_second_view(&tableau->pair, view);
    tableau->panes[LOWER].top = upper.height;
    tableau->panes[LOWER].graph = rs_stage_build(tableau->panes[LOWER].stage, &second, &lower);
}

void rs_tableau_build(rs_tableau *tableau, const rs_view *view, const rs_frame *frame)
{
    rs_asker_begin_frame(tableau->asker);
    if (tableau->pair.second.asker)
        rs_asker_begin_frame(tableau->pair.second.asker);
    if (tableau->pair.second.asker && !view->scene->chart) {
        build_pair(tableau, view, frame);
        return;
    }
    bool split = view->split && view->scene->spatial;
    tableau->shown_count = split ? PANES : 1;
    rs_frame upper = *frame;
    upper.title = tableau->both_names ? tableau->both_names : frame->title;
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
    pane *timeline = &tableau->panes[LOWER];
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

rs_pick rs_tableau_pick(const rs_tableau *tableau, float x, float y)
{
    bool is_below = tableau->shown_count == PANES && y >= (float)tableau->panes[LOWER].top;
    const pane *met = &tableau->panes[is_below ? LOWER : SCENE];
    return rs_stage_pick(met->stage, x, y - (float)met->top);
}

static void draw_panes(rs_tableau *tableau, rs_part part, bool rough, float eye_distance, rs_side side)
{
    uint32_t part_bottom = part.top + part.height;
    for (const pane *each = tableau->panes; each < tableau->panes + tableau->shown_count; each++) {
        uint32_t top = RS_MAX(part.top, each->top);
        uint32_t bottom = RS_MIN(part_bottom, each->top + each->graph->height);
        rs_gaze gaze = rs_stereo_gaze(each->graph, eye_distance, side);
        if (top < bottom)
            rs_renderer_draw(each->renderer, each->graph,
                             (rs_placement){.bottom = (int32_t)(part_bottom - bottom),
                                            .moving = rough,
                                            .world_only = tableau->world_only,
                                            .gaze = eye_distance != 0 ? &gaze : NULL,
                                            .part = {part.left, top - each->top, part.width, bottom - top}});
    }
}

void rs_tableau_draw(rs_tableau *tableau, rs_part part, bool rough)
{
    draw_panes(tableau, part, rough, 0, RS_LEFT);
}

void rs_tableau_draw_eye(rs_tableau *tableau, rs_part part, float eye_distance, rs_side side)
{
    draw_panes(tableau, part, false, eye_distance, side);
}

void rs_tableau_say_unheeded(const rs_tableau *tableau)
{
    const char *unheeded = rs_stage_figures(tableau->panes[SCENE].stage).unheeded;
    if (unheeded)
        rs_say("%s", unheeded);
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
