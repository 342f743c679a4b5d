/* The run that the desk's own is compared with. It has a pane of its own, and the charts stay with the
 * first. The zero value is none. */
#pragma once

#include "app/cli/study.h"
#include "app/panels/disposal.h"
#include "scenes/pair.h"

struct rs_desk;

typedef struct rs_second_run {
    const rs_study *study;
    char *name;
    rs_pair pair;
    rs_caveat caveat;
    rs_lineups *lineups; /* null if it has as many ranks as the first run, and so shows the same ones */
    const rs_rank_set *lined_up;
    char refused[RS_FILTER_SIZE]; /* the last filter that left no rank */
    bool predicted;               /* from the first */
    bool heard;                   /* in place of the first */
    bool picked;                  /* the last click was in its pane */
} rs_second_run;

/* Before the desk's stages are opened. Both studies must outlive the desk. */
void rs_second_run_open(struct rs_desk *desk, const rs_study *first, const rs_study *second);
void rs_second_run_release(rs_second_run *run);

typedef struct rs_second_choice {
    const rs_study *study; /* null for none. It must last until it is dismissed */
    char *supposition;     /* the name of a prediction, which is taken over; null for any other run */
    rs_time shift;         /* as in rs_pairing */
} rs_second_choice;

/* Together they replace the run, outside a pass of the panels, and what is in sight stays. In between, its study can be
 * released, if the source goes to the same disposal. */
void rs_second_run_dismiss(struct rs_desk *desk, rs_disposal *disposal);
void rs_second_run_change(struct rs_desk *desk, const rs_study *first, rs_second_choice choice);

/* Makes the run's asker, and gives what its stage is made from. */
const rs_stage_parameters *rs_second_run_open_stage(struct rs_desk *desk);

/* Call once a frame, outside a pass of the panels. */
void rs_second_run_advance(struct rs_desk *desk);
