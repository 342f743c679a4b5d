/* The loop of an open trace: input, playback, sound and frames. It sleeps while nothing changes. */
#pragma once

#include "app/window/loader.h"

/* Until the user quits or opens another trace. It may widen the study's ranks. */
bool rs_viewer_run(rs_loading *loaded, rs_display *display, rs_ui *ui, rs_error *error);
