/* The processes that the launcher started, as a crew. A failure of MPI itself ends the job, as is MPI's default. */
#pragma once

#include "base/progress.h"
#include "trace/store/crew.h"

/* Starts MPI. An alarm cancels `progress`. */
rs_crew *rs_world_create(rs_progress *progress);

/* Waits for all processes, and ends MPI. */
void rs_world_destroy(rs_crew **crew);

/* This process's part of the cores that it may run on. */
unsigned rs_world_cores(const rs_crew *crew);
