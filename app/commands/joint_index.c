#include "app/commands/command.h"

static const rs_option options[] = {
    {"time-unit", 0, "s|ms|us", "the unit of a trace whose format states none"},
    {"no-clock-correction", 0, NULL, "leave the ranks' clocks as they were recorded"},
    {"each", 0, "process|thread", "what counts as a rank (default: a process)"},
    {"index", 0, "DIR", "keep the trace's index in this folder, and not in the cache"},
    {"memory", 0, "SIZE", "the most memory that each process may use, beside MPI's own (default: 768M)"},
    {"threads", 0, "N", "the threads of each process (default: its part of the cores)"},
    {"version", 0, NULL, "show the version"},
    {0},
};

const rs_command rs_command_joint_index = {
    .name = "index",
    .operands = "TRACE",
    .summary = "build a trace's index with many processes",
    .description =
        "Builds a trace's index with any number of processes, which need not be that of its ranks. It is the index\n"
        "that `rankscape index` builds, and every command of `rankscape` opens it when given the same --index,\n"
        "--time-unit, --no-clock-correction and --each. All nodes must share the trace and the index's folder.\n"
        "An index that is there already is checked page by page, and rebuilt if it is damaged.",
    .example = "index run.rks --index run.index",
    .options = {options},
};
