/* A whole picture of a view: its scene, and below that the timeline if the view is split, or a second run. It is built
 * once and can be drawn part by part. Every call needs the OpenGL context that was current when it was created. */
#pragma once

#include "app/cli/study.h"
#include "render3d/part.h"
#include "render3d/stereo.h"
#include "scenes/scene.h"

typedef struct rs_tableau rs_tableau;

/* The study and the asker must outlive it. */
rs_tableau *rs_tableau_create(const rs_study *study, rs_asker *asker, rs_error *error);

/* One that needs no OpenGL: it can be built and read, but not fitted or drawn. */
rs_tableau *rs_tableau_create_undrawn(const rs_study *study, rs_asker *asker, rs_ruler ruler);
void rs_tableau_destroy(rs_tableau **tableau);

/* Call before the first build. The second run is drawn below the first, unless the view shows a chart. */
void rs_tableau_pair(rs_tableau *tableau, const rs_study *first, const rs_study *second);

/* Why a question of a build went unanswered, or null. */
const rs_error *rs_tableau_error(const rs_tableau *tableau);

/* Shrinks the size to one that the driver can draw with anti-aliasing. */
void rs_tableau_fit(const rs_tableau *tableau, uint32_t *width, uint32_t *height);

/* Begins a frame of the asker. What follows refers to the picture last built. */
void rs_tableau_build(rs_tableau *tableau, const rs_view *view, const rs_frame *frame);

/* Call before the first drawing, to leave out the screen layer and all texts. */
void rs_tableau_keep_to_world(rs_tableau *tableau);

typedef struct rs_tableau_pane {
    const rs_graph *graph;
    uint32_t top; /* in the picture */
} rs_tableau_pane;

/* From the top down. False after the last. */
bool rs_tableau_pane_at(const rs_tableau *tableau, size_t index, rs_tableau_pane *found);

/* In whichever pane lies there. */
rs_pick rs_tableau_pick(const rs_tableau *tableau, float x, float y);

/* Into the bottom left corner of the bound framebuffer. The part may reach beyond the picture. */
void rs_tableau_draw(rs_tableau *tableau, rs_part part, bool rough);

/* The same for one eye of a pair. The distance is as in rs_stereo. */
void rs_tableau_draw_eye(rs_tableau *tableau, rs_part part, float eye_distance, rs_side side);

/* Tells the user of a chart's options that had no effect. */
void rs_tableau_say_unheeded(const rs_tableau *tableau);

/* Of the view's own scene. */
rs_stage *rs_tableau_stage(const rs_tableau *tableau);
const rs_graph *rs_tableau_graph(const rs_tableau *tableau);

/* Counted as for rs_shot_triangles. */
uint64_t rs_tableau_triangles(const rs_tableau *tableau);
