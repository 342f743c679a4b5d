/* Cameras and states as options and tours write them. */
#pragma once

#include "scenes/view.h"

/* For messages. */
#define RS_CAMERA_FORMS "top, front, side, follow, ride, fly, or degrees and a zoom such as 30,45 or 30,45,2"

/* Reads numbers with commas between them, and returns how many. 0 if the text is anything else, or has too many. */
size_t rs_numbers_read(const char *text, float *numbers, size_t most);

/* Puts the camera there at once. A viewpoint or angles keep the mode, and a mode keeps the angles. */
bool rs_camera_read(rs_view *view, const char *text);

/* The angles and the zoom of the camera's goal: "30,45,2". */
rs_label rs_label_camera(const rs_view *view);

/* "computing", "mpi", "waiting", "unrecorded". */
const char *rs_state_word(rs_state state);
