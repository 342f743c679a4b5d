/* The trace that a command works on, with the window and the ranks that its common options chose. */
#pragma once

#include "app/cli/arguments.h"
#include "base/text.h"
#include "reduce/query/source.h"

/* --from, --to, --ranks and the options of indexing. */
extern const rs_option rs_study_options[];

typedef enum rs_study_span {
    RS_STUDY_ALL,     /* the window defaults to the whole trace */
    RS_STUDY_WHOLE,   /* to as much of it as all ranks recorded, as do those for work */
    RS_STUDY_WORK,    /* to the time between MPI_Init and MPI_Finalize, where the trace has them, which is then said */
    RS_STUDY_SHOWN,   /* as RS_STUDY_WORK, and a trace without MPI is opened by thread */
    RS_STUDY_SUMMARY, /* to the whole trace, and nothing is said: the caller prints the caveat and the problems */
    RS_STUDY_WORK_SUMMARY, /* as RS_STUDY_WORK, but the caller prints the window and the caveat */
} rs_study_span;

typedef struct rs_study {
    const char *path;
    rs_source *source;
    rs_window window;            /* empty only if the whole trace is one instant */
    rs_rank_set ranks;           /* those of `listed` that pass the filter; never empty */
    rs_rank_set listed;          /* by --ranks */
    char filter[RS_FILTER_SIZE]; /* empty unless the command takes rs_filter_options */
} rs_study;

/* Says on standard error what the user must know: shared cores, simulated data, repairs. With a null `progress` it
 * draws its own bar, on a terminal; a window passes one that it draws and cancels itself. */
bool rs_study_open(rs_study *study, const char *path, const rs_arguments *arguments, rs_study_span span,
                   rs_progress *progress, rs_error *error);
void rs_study_release(rs_study *study);

/* The part of the study's window after MPI_Init and before MPI_Finalize. An end that would leave nothing stays. */
rs_window rs_study_work(const rs_study *study);

/* Whether any rank spends time in communication. */
bool rs_study_has_mpi(const rs_study *study);

/* Finds mistakes in the common options that show without the trace. rs_study_open does so too. */
bool rs_study_check(const rs_arguments *arguments, rs_error *error);

/* The sentences that every summary and picture of this trace must begin with. Often there are none. */
typedef struct rs_caveat {
    char text[320];
} rs_caveat;

rs_caveat rs_study_caveat(const rs_study *study);

/* What the repair of clocks did, as sentences for `info` and the report. Empty if it moved no time. */
rs_caveat rs_study_repair(const rs_study *study);
