/* Opens a trace on a thread while the window shows how far that is. */
#pragma once

#include "app/panels/desk.h"
#include "app/window/display.h"
#include "app/window/watch.h"

typedef struct rs_loading {
    const rs_window_request *request;
    const rs_window_settings *settings;
    const char *name; /* of the trace, to show */
    struct rs_porter *porter;
    rs_habits habits; /* to begin with */

    /* The results. Release the studies, also after a failure. */
    rs_study study;
    rs_study second;       /* has no source unless the request has a second path */
    rs_course_work course; /* has no lesson unless the request had one */
    rs_view view;
    rs_watch *watch; /* null unless the trace is followed. Destroy it before the display */
    rs_live_phase phase;
} rs_loading;

/* Fails as cancelled if the user closes the window first. */
bool rs_loader_run(rs_loading *loading, rs_display *display, rs_ui *ui, rs_error *error);
