/* Simulates a pattern, and writes it as a recording that is marked as simulated. */
#pragma once

#include "base/progress.h"
#include "reduce/replay/faults.h"
#include "reduce/replay/pattern.h"

/* It stands where the rank begins the iteration. */
typedef struct rs_planted_marker {
    uint32_t rank;
    uint32_t iteration;
    const char *name;
} rs_planted_marker;

typedef struct rs_synth_request {
    const rs_pattern *pattern;
    uint32_t rank_count; /* from 1 to RS_RANK_LIMIT; from 2 for a pattern with a master */
    uint32_t iterations; /* from 1 */
    rs_faults faults;
    RS_ARRAY(rs_planted_marker) markers;
    const char *path;      /* appears whole or not at all, and replaces what is there */
    rs_progress *progress; /* may be null */
} rs_synth_request;

typedef struct rs_synth_outcome {
    uint64_t events;
    rs_time duration;
} rs_synth_outcome;

bool rs_synth_write(const rs_synth_request *request, rs_synth_outcome *outcome, rs_error *error);
