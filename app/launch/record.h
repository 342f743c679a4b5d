/* Records a launch line: runs it with the capture library preloaded, then packs what it wrote. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "trace/model.h"

typedef RS_ARRAY(const char *) rs_record_list;

/* The zero value of each option is its default. */
typedef struct rs_record_request {
    const char *path;
    char *const *launch; /* the command's words, ending with null */
    const char *clock;   /* "tsc" or "monotonic"; null or "auto" chooses */
    bool force;          /* replace a recording that is at the path */
    bool yield;          /* waiting ranks give up their core */
    bool profile;
    bool local_calls;
    const char *spool; /* a folder, or "none" */
    rs_time start_after;
    rs_time duration;
    uint64_t most_bytes;
    const char *routine_limit; /* a number */
    rs_record_list counters;
    rs_record_list include;
    rs_record_list exclude;
    rs_record_list skipped_libraries;
    /* Called just before the command runs, once nothing stands in its way. May be null. */
    void (*starting)(const struct rs_record_request *request);
} rs_record_request;

typedef struct rs_record_outcome {
    int status;          /* to exit with: the command's own, or 128 and its signal; never 0 if nothing was recorded */
    uint32_t rank_count; /* 0 for a wrapper that left the end to another */
    rs_run_facts facts;
} rs_record_outcome;

/* The command shares this process's input and output, and gets the signals sent to it. No other thread may be running.
 * Returns true if there is a recording, as there may be of a command that failed. Otherwise the path is as it was.
 * As one of the ranks of a launcher, it shares the recording with the others.
 * Fills the outcome either way. Trouble that leaves a recording is said on standard error. */
bool rs_record(const rs_record_request *request, rs_record_outcome *outcome, rs_error *error);

/* Records the program of examples/ with this name ("imbalance") on so many yielding ranks, replacing a recording at
 * the path. Fails, saying why, if this build has no MPI, its launcher or the example is not on this machine, or the
 * example does not run to its end. */
bool rs_record_example(const char *name, unsigned ranks, const char *path, rs_error *error);
