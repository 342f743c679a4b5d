#include <math.h>

#include "app/headset/stay.h"
#include "base/clock.h"
#include "scenes/narration.h"

/* A slate hangs so far from the head and so far to the side, clear of a model on the table. */
static const float SLATE_METRES = 1.25F;
static const float SLATE_RADIANS = 1.13F;
static const float SLATE_WIDTH_METRES = 0.82F;
static const float SLATE_LIFT_METRES = 0.2F;

static const rs_time LONGEST_STEP = 250 * RS_MILLISECOND;

/* What a scene is set up by until it has something to show. */
static const rs_bulk USUAL_BULK = {{1, 0.2F, 0.6F}};

rs_visit *rs_visit_create(rs_desk *desk, rs_display *display)
{
    rs_error error = {0};
    rs_visit *visit = RS_NEW(rs_visit, 1);
    visit->display = display;
    visit->large = desk->habits.room_scale;
    visit->scene = &rs_scene_terrain;
    visit->pointing = RS_RIGHT;
    visit->headset = rs_headset_open(&error);
    visit->renderer = visit->headset ? rs_renderer_create(&error) : NULL;
    if (!visit->renderer) {
        rs_visit_tell_absence(desk, error.message);
        rs_visit_destroy(&visit);
    }
    return visit;
}

void rs_visit_destroy(rs_visit **visit)
{
    rs_visit *self = *visit;
    if (!self)
        return;
    rs_headset_destroy(&self->headset);
    rs_display_keep_pace(self->display, true);
    rs_renderer_destroy(&self->renderer);
    for (size_t slate = 0; slate < RS_SLATES; slate++)
        rs_canvas_release(&self->slates[slate].canvas);
    rs_canvas_release(&self->narration);
    free(self);
    *visit = NULL;
}

void rs_visit_face(rs_visit *visit)
{
    rs_pose head = visit->wearer.head;
    visit->room.facing = rs_pose_facing(head);
    for (size_t slate = 0; slate < RS_SLATES; slate++) {
        float facing = visit->room.facing + (slate == RS_SLATE_FINDINGS ? SLATE_RADIANS : -SLATE_RADIANS);
        rs_pose pose = {rs_room_step(head.at, facing, SLATE_METRES), {0, sinf(facing / 2), 0, cosf(facing / 2)}};
        pose.at.y += SLATE_LIFT_METRES;
        visit->slates[slate].place = (rs_slate_place){pose, SLATE_WIDTH_METRES};
    }
}

/* A scene's box changes as its data arrives. Until the wearer has moved it, it is kept to the size that was meant.
 * True if the stance is new. */
static bool set_up(rs_visit *visit, rs_bulk bulk)
{
    if (visit->set_up != visit->scene) {
        visit->post = visit->wearer.head.at;
        visit->handled = false;
    } else if (visit->handled || glms_vec3_eqv(rs_vector_of(bulk.half), rs_vector_of(visit->bulk.half))) {
        return false;
    }
    visit->set_up = visit->scene;
    visit->bulk = bulk;
    visit->room.stance = rs_stance_before(visit->post, visit->room.facing, visit->scene, bulk, visit->large);
    return true;
}

void rs_visit_resize(rs_visit *visit, bool large)
{
    visit->large = large;
    visit->set_up = NULL;
}

bool rs_visit_begin_frame(rs_visit *visit, rs_desk *desk)
{
    rs_error why = {0};
    visit->before = visit->turn == RS_HEADSET_SEEN ? visit->wearer : (rs_wearer){0};
    visit->turn = rs_headset_begin_frame(visit->headset, &visit->wearer, &why);
    rs_time now = rs_clock_now();
    visit->elapsed = RS_MIN(now - visit->began, LONGEST_STEP);
    visit->began = now;
    if (desk->mirroring != (visit->turn == RS_HEADSET_SEEN))
        rs_display_keep_pace(visit->display, desk->mirroring);
    desk->mirroring = visit->turn == RS_HEADSET_SEEN;
    /* The run does not go on without one who was called away. */
    if (visit->before.focused && !(desk->mirroring && visit->wearer.focused))
        desk->view.playback.playing = false;
    if (visit->turn == RS_HEADSET_GONE)
        rs_visit_tell_absence(desk, why.message);
    if (desk->mirroring && (!visit->faced || visit->wearer.recentred)) {
        visit->faced = true;
        visit->set_up = NULL;
        rs_visit_face(visit);
        set_up(visit, USUAL_BULK);
    }
    return visit->turn != RS_HEADSET_GONE;
}

bool rs_visit_is_paced(const rs_visit *visit)
{
    return visit->turn != RS_HEADSET_IDLE;
}

/* Scenes get a camera that stands still, whatever a tour or a key does to the window's. It only tells them whether
 * they are seen from within, where they show single calls. */
static const rs_graph *build(rs_visit *visit, rs_desk *desk, const rs_glows *glows)
{
    rs_view view = desk->view;
    view.camera = view.camera_goal = (rs_camera){.flight = rs_stance_is_large(&visit->room.stance)};
    visit->optics = rs_optics_of(&visit->room, &visit->wearer, visit->effort.sharpness);
    rs_frame frame = {.width = visit->optics.width,
                      .height = visit->optics.height,
                      .scale = visit->optics.scale,
                      .moving = true,
                      .detail = visit->effort.detail,
                      .playhead = true,
                      .hover = desk->panes[RS_PANE_MAIN].hover,
                      .glows = glows,
                      .visitor = &visit->optics.visitor};
    return rs_stage_build(desk->panes[RS_PANE_MAIN].stage, &view, &frame);
}

const rs_graph *rs_visit_build(rs_visit *visit, rs_desk *desk, const rs_glows *glows)
{
    /* The timeline cannot be entered, so whoever asks for it gets it below the mirror. */
    if (!desk->view.scene->spatial) {
        rs_desk_show_scene(desk, visit->scene);
        desk->view.split = true;
    }
    visit->scene = desk->view.scene;
    desk->habits.room_scale = visit->large;
    visit->governor.period = visit->wearer.period;
    visit->effort = rs_governor_effort(&visit->governor, RS_PACE_MOVING);
    const rs_graph *graph = build(visit, desk, glows);
    rs_bulk bulk;
    return rs_stage_bulk(desk->panes[RS_PANE_MAIN].stage, &bulk) && set_up(visit, bulk) ? build(visit, desk, glows)
                                                                                        : graph;
}

/* A slate is drawn only when it has changed. */
static void show_slate(rs_visit *visit, size_t index)
{
    rs_slate *slate = &visit->slates[index];
    uint64_t stamp = rs_graph_stamp(&slate->canvas.graph, RS_LAYER_SCREEN);
    if (stamp == slate->stamp)
        return;
    slate->stamp = stamp;
    rs_headset_begin_slate(visit->headset, index);
    rs_renderer_draw(visit->renderer, &slate->canvas.graph, (rs_placement){0});
    rs_headset_end_slate(visit->headset, index);
}

void rs_visit_show(rs_visit *visit, rs_desk *desk, const rs_graph *graph)
{
    for (const rs_gaze *gaze = visit->optics.gazes; gaze < visit->optics.gazes + RS_SIDES; gaze++) {
        rs_headset_begin_eye(visit->headset, gaze->side, gaze->width, gaze->height);
        rs_renderer_draw(visit->renderer, graph, (rs_placement){.moving = visit->effort.rough, .gaze = gaze});
        rs_headset_end_eye(visit->headset, gaze->side);
    }
    rs_slate_place places[RS_SLATES] = {0};
    if (!visit->slates_hidden) {
        rs_findings_slate_fill(&visit->slates[RS_SLATE_FINDINGS], desk, visit, graph);
        rs_controls_slate_fill(&visit->slates[RS_SLATE_CONTROLS], desk, visit);
        for (size_t slate = 0; slate < RS_SLATES; slate++) {
            show_slate(visit, slate);
            places[slate] = visit->slates[slate].place;
        }
    }
    rs_governor_note(&visit->governor, RS_PACE_MOVING, rs_display_finish(visit->display) - visit->began);
    rs_headset_end_frame(visit->headset, places);
}

void rs_visit_mirror(rs_visit *visit, const rs_desk *desk, rs_box box, rs_screen screen)
{
    rs_frame frame = {(uint32_t)rs_box_width(box), (uint32_t)rs_box_height(box), screen.scale,
                      .narration = rs_desk_narration(desk)};
    rs_shot shot = {&visit->narration, .view = &desk->view, .frame = &frame};
    visit->narration.ruler = desk->ruler;
    rs_canvas_begin(&visit->narration, frame.width, frame.height, frame.scale, desk->view.theme);
    rs_narration_draw(&shot);
    uint32_t band = (uint32_t)rs_narration_height(&shot);
    int32_t left = (int32_t)box.left;
    int32_t bottom = (int32_t)screen.height - (int32_t)box.bottom;
    rs_headset_mirror(visit->headset, left, bottom + (int32_t)band, (int32_t)frame.width,
                      (int32_t)(frame.height - band));
    if (band > 0)
        rs_renderer_draw(visit->renderer, &visit->narration.graph,
                         (rs_placement){left, bottom, .part = {0, frame.height - band, frame.width, band}});
}
