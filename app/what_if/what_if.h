/* The desk's question of what would be if, its answer, and the predicted run that stands beside the desk's own. */
#pragma once

#include "app/panels/disposal.h"
#include "app/what_if/forecaster.h"

struct rs_desk;

enum { RS_WHAT_IF_MACHINES = 8 };

/* What it points to must outlive the desk. */
typedef struct rs_what_if_setup {
    const rs_arguments *arguments; /* with which the study was opened */
    rs_named_machine machine;      /* the user's; it may have no file */
} rs_what_if_setup;

typedef struct rs_what_if {
    rs_what_if_setup setup;
    const rs_study *study;
    bool open;
    rs_supposition supposed; /* the panel changes it, and the next frame asks it */

    /* From when it was first opened. */
    rs_forecaster *forecaster;
    rs_disposal *disposal;
    size_t built_in_count; /* the user's machine follows those */
    size_t machine_count;
    rs_named_machine machines[RS_WHAT_IF_MACHINES];
    rs_arena texts;

    bool asking;
    rs_supposition asked;
    rs_forecaster_task task;
    double share;
    bool answered;            /* the prediction or the failure is about what was asked */
    rs_prediction prediction; /* the last; zero while there is none */
    rs_error failure;
    rs_error notice;

    rs_study run; /* that is the desk's second; without a source while none is */
    rs_supposition run_supposed;
    const rs_study *displaced; /* the second run that comes back after it; may be null */
    rs_time displaced_shift;
} rs_what_if;

/* Call after the desk's stages are closed. */
void rs_what_if_release(rs_what_if *self);

/* An action. */
void rs_desk_toggle_what_if(struct rs_desk *desk, double unused);

/* Call once a frame, outside a pass of the panels. True if the desk's second run has changed. */
bool rs_desk_advance_what_if(struct rs_desk *desk);

/* True if predictions are opened as runs only when the user asks. */
bool rs_what_if_is_large(const rs_what_if *self);

/* True while frames are needed to show progress. */
bool rs_what_if_is_busy(const rs_what_if *self);

/* True if the prediction is for the controls as they stand. */
bool rs_what_if_is_current(const rs_what_if *self);

/* "predicted 1.2 s", once that is so. Otherwise empty. */
rs_label rs_what_if_state(const rs_what_if *self);
