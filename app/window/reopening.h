/* Opens one state of a recording that is followed. It says nothing on standard error about what a run lacks while it
 * goes on, and leaves no index behind for each state. */
#pragma once

#include "app/cli/study.h"
#include "app/window/window.h"

typedef struct rs_reopening {
    const rs_window_request *request;
    bool live;    /* the path is a folder, whose index will soon be stale */
    bool chooses; /* ranks, by the request's options. Otherwise the study has all */
    rs_progress *progress;
} rs_reopening;

/* The study's window is the run's work, as far as that is recorded. */
bool rs_reopen(rs_study *study, const rs_reopening *reopening, rs_error *error);

/* Up to when a growing run is known on all ranks. Reading them took `reading`, during which they went on. It is before
 * the trace's end, where findings would take the calls that are under way for a hang. */
rs_time rs_reopen_edge(const rs_source *source, rs_time reading);

/* rs_study_caveat, for a run that is unfinished only because it goes on. */
rs_caveat rs_reopen_caveat(const rs_study *study);
