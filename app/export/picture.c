#include "app/export/picture.h"

#include <math.h>

#include "app/export/png_file.h"
#include "render3d/offscreen.h"
#include "render3d/renderer.h"

enum { DEFAULT_WIDTH = 1600, DEFAULT_HEIGHT = 900 };

/* Type grows with the picture as if that were this many points in size. In a smaller one it shrinks more slowly. */
static const float LAYOUT_WIDTH = 1200;
static const float LAYOUT_HEIGHT = 675;

rs_view rs_picture_view(const rs_study *study, const rs_picture *picture)
{
    rs_view view = rs_view_of(picture->scene, study->window, study->ranks.count);
    view.theme = picture->theme;
    view.expanded = picture->expanded;
    rs_view_seek(&view, picture->playhead);
    return view;
}

static bool draw(const rs_study *study, const rs_view *view, const rs_frame *frame, rs_error *error)
{
    rs_renderer *renderer = rs_renderer_create(error);
    if (!renderer)
        return false;
    rs_asker *asker = rs_asker_create(&(rs_asker_parameters){.source = study->source, .blocking = true});
    rs_stage *stage = rs_stage_create(&(rs_stage_parameters){
        .source = study->source, .ranks = &study->ranks, .asker = asker, .ruler = rs_renderer_ruler(renderer)});
    rs_asker_begin_frame(asker);
    const rs_graph *graph = rs_stage_build(stage, view, frame);
    const rs_error *failure = rs_asker_error(asker);
    bool drawn = !failure;
    if (failure)
        *error = *failure;
    else
        rs_renderer_draw(renderer, graph, (rs_placement){0});
    rs_stage_destroy(&stage);
    rs_asker_destroy(&asker);
    rs_renderer_destroy(&renderer);
    return drawn;
}

bool rs_picture_write(const rs_study *study, const rs_picture *picture, const char *path, rs_error *error)
{
    rs_view view = rs_picture_view(study, picture);
    rs_caveat caveat = rs_study_caveat(study);
    char *name = rs_look_name(study->path);
    rs_frame frame = {
        .width = picture->size.width ? picture->size.width : DEFAULT_WIDTH,
        .height = picture->size.height ? picture->size.height : DEFAULT_HEIGHT,
        .legend = true,
        .playhead = picture->has_playhead,
        .title = name,
        .caveat = caveat.text,
    };
    float fit = fminf((float)frame.width / LAYOUT_WIDTH, (float)frame.height / LAYOUT_HEIGHT);
    frame.scale = fmaxf(fit, (1 + fit) / 2);

    rs_output *output = rs_output_open(path, error);
    rs_offscreen *offscreen = output ? rs_offscreen_create(frame.width, frame.height, error) : NULL;
    rs_image image;
    bool written = offscreen && draw(study, &view, &frame, error) && rs_offscreen_read(offscreen, &image, error) &&
                   rs_png_write(output, &image, error) && rs_output_commit(output, error);
    rs_offscreen_destroy(&offscreen);
    rs_output_destroy(&output);
    free(name);
    return written;
}
