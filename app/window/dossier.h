/* A trace, or two, for the window to show, with all that must last while it does. */
#pragma once

#include "app/window/loader.h"

typedef struct rs_dossier {
    rs_window_request request;
    rs_arguments arguments;
    rs_window_settings settings;
    rs_loading loading;
    rs_arena texts;
} rs_dossier;

/* Which of the request's options hold. */
typedef enum rs_dossier_options {
    RS_OPTIONS_ALL,
    RS_OPTIONS_SAME_TRACE, /* all but a tour, and following */
    RS_OPTIONS_ANY_TRACE,  /* those of the sound, of reading, and of two eyes */
} rs_dossier_options;

/* Finds every mistake that shows without reading the trace. The values of the options must outlive it. */
rs_dossier *rs_dossier_create(const rs_window_request *request, rs_dossier_options options, rs_error *error);
void rs_dossier_destroy(rs_dossier **dossier);
