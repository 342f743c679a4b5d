/* What a request's options ask of the window. */
#pragma once

#include "app/cli/look.h"
#include "app/cli/staging.h"
#include "app/panels/console.h"
#include "app/tours/touring.h"
#include "app/what_if/supposition.h"
#include "app/window/window.h"
#include "render3d/stereo.h"

typedef struct rs_window_settings {
    rs_staging staging;       /* release it, even if the settings could not be read */
    rs_touring touring;       /* likewise */
    rs_sound_setup sound;     /* likewise its choice */
    rs_named_machine machine; /* likewise its file, which is null unless one was named */
    rs_size size;             /* zero unless one was asked for */
    rs_stereo stereo;
    bool immersive; /* a headset is wanted */
    bool in_room;   /* and the scene at room scale */
    bool follows;
    bool muted;
    bool full_screen;
} rs_window_settings;

/* Finds every mistake that shows without reading the trace, a wrong path among them. */
bool rs_window_settings_read(rs_window_settings *settings, const rs_window_request *request, rs_error *error);

/* The view to start with. It blocks for a few queries. */
bool rs_window_first_view(rs_view *view, const rs_window_settings *settings, const rs_window_request *request,
                          rs_study *study, rs_error *error);
