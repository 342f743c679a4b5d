/* The event engine: it times a workload on a machine, and gives the events that a tracer would have seen. */
#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "reduce/replay/machine.h"
#include "reduce/replay/workload.h"

typedef struct rs_simulation {
    rs_workload *workload;
    rs_machine *machine;
    /* Takes each rank's events in their order, with the ranks interleaved. False ends the run. It may be null. */
    bool (*emit)(void *context, uint32_t rank, const rs_event *event, rs_error *error);
    void *context;
    const uint32_t *ranks; /* the rank of each of the workload's, for events; null if they are the same */
    const uint32_t *names; /* likewise, for messages */
    const rs_progress *progress;
} rs_simulation;

/* Runs every rank from time 0 to its end, and sets `duration` to the latest end. The same input gives the same events.
 * Memory grows with the ranks and the messages under way, not with the length of the run.
 *
 * Messages match as in MPI. A member of a collective waits for those that it needs. If ranks block for ever, the run
 * fails with a message that names them. */
bool rs_simulation_run(const rs_simulation *simulation, rs_time *duration, rs_error *error);
