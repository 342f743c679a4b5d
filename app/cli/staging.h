/* The options of `view` and `render` that make the first viewing state. */
#pragma once

#include "app/cli/study.h"
#include "scenes/scene.h"

extern const rs_option rs_staging_options[];

typedef struct rs_staging {
    rs_view wanted; /* what is known of it without the trace */
    rs_arena bindings;
    bool paired; /* set it if there is a second run, whose alignment must come before the sight */
} rs_staging;

/* Finds every mistake that shows without the trace. `scene` stands unless --scene is given. Release it either way. */
bool rs_staging_read(rs_staging *staging, const rs_arguments *arguments, const rs_scene *scene, rs_error *error);

/* A theme with what --theme and --colors say in place of its own, and likewise the dyes. rs_staging_read has checked
 * them. */
rs_theme rs_staging_theme(const rs_arguments *arguments, rs_theme theme, rs_dyes *dyes);

/* Also puts the study's ranks in the view's order. The staging must outlive the view. */
bool rs_staging_view(const rs_staging *staging, rs_study *study, const rs_arguments *arguments, rs_view *view,
                     rs_error *error);

/* Reads the playhead, the zoom, the ruler and the selection, within the view's bounds. rs_staging_view does that itself
 * unless the staging is paired. */
bool rs_staging_sight(const rs_study *study, const rs_arguments *arguments, rs_view *view, rs_error *error);

/* The selection that two options of the forms of --select and --picked give, if they are there. */
bool rs_staging_select(const rs_study *study, const rs_arguments *arguments, const char *select, const char *picked,
                       rs_view *view, rs_error *error);

void rs_staging_release(rs_staging *staging);
