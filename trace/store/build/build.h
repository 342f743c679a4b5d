/* Builds the index of a trace, on all cores and in bounded memory. */
#pragma once

#include "base/progress.h"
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
} rs_build_parameters;

/* Returns the file, mapped. */
rs_index *rs_index_build(const rs_build_parameters *parameters, rs_error *error);
