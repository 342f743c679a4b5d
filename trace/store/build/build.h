/* Builds the index of a trace, on all cores and in bounded memory. */
#pragma once

#include "base/progress.h"
#include "trace/store/crew.h"
#include "trace/store/index.h"
#include "trace/store/options.h"

typedef struct rs_build_parameters {
    const char *path;
    const char *absolute_path;
    const rs_format *format;
    const rs_store_options *options;
    uint64_t identity;
    int descriptor;     /* an empty file for the index */
    const char *folder; /* where that file is, and where scratch files go */
    rs_progress *progress;

    /* With a crew in the options. */
    const char *shared_path; /* by which all have opened the file */
    bool leader_reads;       /* all locations; the others then need no format */
} rs_build_parameters;

/* Returns the file, mapped. All of a crew call it, and only the leader's mapping is whole. */
rs_index *rs_index_build(const rs_build_parameters *parameters, rs_error *error);
