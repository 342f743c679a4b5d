/* How a trace is opened and indexed. The zero value is the default. */
#pragma once

#include "trace/format.h"

enum { RS_DEFAULT_MEMORY = 768 * RS_MIB };

typedef struct rs_store_options {
    rs_read_options read;
    const char *index_folder; /* null: $RANKSCAPE_CACHE, else under $XDG_CACHE_HOME */
    const char *code_folder;  /* holds the program's source; may be null */
    uint64_t memory;          /* bytes that indexing, and a pipeline, may use */
    unsigned threads;
    uint64_t largest_build; /* a trace of more bytes that has no index fails as RS_ERROR_UNCONFIRMED; 0 for no limit */
    struct rs_crew *crew;   /* the processes that share a build (joint.h), or null */
} rs_store_options;
