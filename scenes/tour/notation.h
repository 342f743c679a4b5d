/* Cameras, ranks, states and colours as options, tours and settings write them. */
#pragma once

#include "base/settings.h"
#include "scenes/scene.h"

/* For messages. */
#define RS_CAMERA_FORMS "top, front, side, follow, ride, fly, or degrees and a zoom such as 30,45 or 30,45,2"
#define RS_TARGET_FORM "three numbers, such as 0.5,0,-0.25"

/* Puts the camera there at once. A viewpoint or angles keep the mode, and a mode keeps the angles. */
bool rs_camera_read(rs_view *view, const char *text);

/* The angles and the zoom of the camera's goal: "30,45,2". */
rs_label rs_label_camera(const rs_view *view);

/* Moves what the camera looks at by so much. */
bool rs_target_read(rs_view *view, const char *text);

/* The visible ranks: "16-47" is those two and all that are shown between them. Ranks that the set lacks are passed
 * over, and with none left the view stays. */
bool rs_shown_ranks_read(rs_view *view, const rs_rank_set *ranks, const char *text);
rs_label rs_label_shown_ranks(const rs_view *view, const rs_rank_set *ranks);

/* These add to what is there, and fail as wrong usage: "mpi,messages", and "computing=green,region:MPI_Send=sky". */
bool rs_hidden_read(rs_view *view, const char *text, rs_error *error);
bool rs_colors_read(rs_theme *theme, rs_dyes *dyes, const char *text, rs_error *error);

/* Empty if nothing is hidden. */
const char *rs_hidden_text(rs_arena *texts, const rs_view *view);

/* Empty if every state has its own colour. */
const char *rs_colors_text(rs_arena *texts, rs_theme theme);

/* As rs_colors_read takes it. It may be any bytes. */
const char *rs_dye_text(rs_arena *texts, const rs_dye *dye);

/* For a name in a file. Null on failure. */
const rs_scene *rs_chart_named(const char *name, rs_file_line place, rs_error *error);
