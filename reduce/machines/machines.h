/* Machines that users describe in files, and those that are built in. */
#pragma once

#include "base/error.h"
#include "reduce/replay/machine.h"

/* A machine file that has been read. Any number of threads may use one. */
typedef struct rs_machine_file rs_machine_file;

/* `name` is that of a built-in machine, or a path. */
rs_machine_file *rs_machine_file_open(const char *name, rs_error *error);
void rs_machine_file_destroy(rs_machine_file **file);

/* What is to differ from the file. The zero value changes nothing. */
typedef struct rs_machine_changes {
    const char *model;     /* "simple", "contention" or "measured" */
    const char *placement; /* "recorded", "block", "cyclic" or "random" */
    uint32_t ranks_a_node;
    bool
        sets_latency; /* these two are of the network between nodes, or of a machine that has one node of that within */
    rs_time latency;
    double bytes_a_second;
    bool sets_eager_limit; /* of both networks */
    uint64_t eager_bytes;
} rs_machine_changes;

/* Who is to run on it. */
typedef struct rs_machine_cast {
    uint32_t actor_count;
    uint32_t rank_count;
    const uint32_t *ranks;          /* of each actor, from 0 */
    const uint32_t *recorded_nodes; /* of each rank, from 0; all 0 where the trace names none */
} rs_machine_cast;

/* For one run. The file must outlive it. */
rs_machine *rs_machine_create(const rs_machine_file *file, const rs_machine_changes *changes,
                              const rs_machine_cast *cast, rs_error *error);
void rs_machine_destroy(rs_machine **machine);

/* What the file says, for headings and as the start of sliders and sweeps. The texts last as long as the file. */
typedef struct rs_machine_facts {
    const char *title;
    const char *model;
    bool nominal; /* its figures are round ones, and measured on no machine */
    rs_time latency;
    double bytes_a_second; /* may be infinite */
} rs_machine_facts;

rs_machine_facts rs_machine_facts_of(const rs_machine_file *file);
