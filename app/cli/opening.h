/* Opens a trace as the command line says: on this machine, or as HOST:PATH on another. */
#pragma once

#include "app/cli/arguments.h"
#include "reduce/query/source.h"

/* The options of reading and indexing. They count on the machine that has the trace. */
#define RS_OPENING_OPTIONS                                                                            \
    {"time-unit", 0, "s|ms|us", "the unit of a trace whose format states none"},                      \
        {"no-clock-correction", 0, NULL, "leave the ranks' clocks as they were recorded"},            \
        {"index", 0, "DIR", "keep the trace's index in this folder, and not in the cache"},           \
        {"memory", 0, "SIZE", "the most memory that indexing or a pipeline may use (default: 768M)"}, \
    {                                                                                                 \
        "threads", 0, "N", "work on this many threads (default: one a core)"                          \
    }

#define RS_REMOTE_OPTIONS                                                                        \
    {"remote-shell", 0, "CMD", "for HOST:PATH: reach the host with this in place of ssh"},       \
        {"remote-program", 0, "PATH", "for HOST:PATH: where rankscape is on that host"},         \
    {                                                                                            \
        "build-index", 0, NULL, "for HOST:PATH: let the host build a large index without asking" \
    }

extern const rs_option rs_opening_options[];

/* The options' texts are those of the arguments. */
bool rs_opening_read(const rs_arguments *arguments, rs_store_options *options, rs_error *error);

/* Finds out, without opening it, that a path is no trace. */
bool rs_opening_check(const char *path, rs_error *error);

/* With a null `progress` these draw their own bar, on a terminal. */
rs_source *rs_opening_run(const char *path, const rs_arguments *arguments, rs_progress *progress, rs_error *error);
bool rs_opening_run_by_thread(rs_source **source, rs_progress *progress, rs_error *error);
