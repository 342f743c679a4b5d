/* What the user supposes, as the what-if panel's controls hold it. The zero value is the run as it was recorded. */
#pragma once

#include "app/cli/study.h"
#include "reduce/replay/replay.h"

typedef enum rs_dial {
    RS_DIAL_LATENCY,
    RS_DIAL_BANDWIDTH,
    RS_DIAL_BALANCE,
    RS_DIAL_SPEEDUP,
    RS_DIAL_NOISE,
    RS_DIALS,
} rs_dial;

typedef struct rs_named_machine {
    const char *name; /* as --machine takes it */
    rs_machine_file *file;
} rs_named_machine;

/* A plain value. What it points to must outlive every copy. */
typedef struct rs_supposition {
    rs_named_machine machine; /* without a file, the recorded one, whose network has no dials */
    const char *region;       /* that is sped up; null while there is none */
    int notches[RS_DIALS];    /* how far each dial is from where it changes nothing */
} rs_supposition;

typedef struct rs_dial_range {
    int least;
    int most;
} rs_dial_range;

/* Both are 0 if the dial cannot be used. */
rs_dial_range rs_dial_range_of(const rs_supposition *supposition, rs_dial dial);

/* "2.5 GB/s". */
rs_label rs_dial_label(const rs_supposition *supposition, rs_dial dial);

/* True if both ask the same. */
bool rs_supposition_equal(const rs_supposition *one, const rs_supposition *other);
bool rs_supposition_changes_nothing(const rs_supposition *supposition);

/* The question points to `speedup`. */
rs_question rs_supposition_question(const rs_supposition *supposition, rs_speedup *speedup);

/* Release these with free(). "ethernet, balance 50%"; and the `replay` line that asks the same of the study's window,
 * which was opened with `arguments`. */
char *rs_supposition_title(const rs_supposition *supposition);
char *rs_supposition_command(const rs_supposition *supposition, const rs_study *study, const rs_arguments *arguments);
