#include "app/export/easel.h"

#include "render3d/offscreen.h"
#include "render3d/renderer.h"

struct rs_easel {
    const rs_frame *frame;
    rs_offscreen *offscreen;
    rs_renderer *renderer;
    rs_asker *asker;
    rs_stage *stage;
};

rs_easel *rs_easel_create(const rs_study *study, const rs_frame *frame, rs_error *error)
{
    rs_easel *easel = RS_NEW(rs_easel, 1);
    easel->frame = frame;
    easel->offscreen = rs_offscreen_create(frame->width, frame->height, error);
    easel->renderer = easel->offscreen ? rs_renderer_create(error) : NULL;
    if (!easel->renderer) {
        rs_easel_destroy(&easel);
        return NULL;
    }
    easel->asker = rs_asker_create(&(rs_asker_parameters){.source = study->source, .blocking = true});
    easel->stage = rs_stage_create(&(rs_stage_parameters){.source = study->source,
                                                          .ranks = &study->ranks,
                                                          .asker = easel->asker,
                                                          .ruler = rs_renderer_ruler(easel->renderer)});
    return easel;
}

void rs_easel_destroy(rs_easel **easel)
{
    rs_easel *doomed = *easel;
    if (!doomed)
        return;
    rs_stage_destroy(&doomed->stage);
    rs_asker_destroy(&doomed->asker);
    rs_renderer_destroy(&doomed->renderer);
    rs_offscreen_destroy(&doomed->offscreen);
    free(doomed);
    *easel = NULL;
}

bool rs_easel_draw(rs_easel *easel, const rs_view *view, rs_image *image, rs_error *error)
{
    rs_asker_begin_frame(easel->asker);
    const rs_graph *graph = rs_stage_build(easel->stage, view, easel->frame);
    const rs_error *failure = rs_asker_error(easel->asker);
    if (failure) {
        *error = *failure;
        return false;
    }
    rs_renderer_draw(easel->renderer, graph, (rs_placement){0});
    return rs_offscreen_read(easel->offscreen, image, error);
}
