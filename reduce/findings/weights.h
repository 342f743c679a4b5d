/* How much of a thread's waiting is time that its rank loses. */
#pragma once

#include "reduce/module.h"

/* A weight for each location of the trace. It is 0 outside the job's ranks, and for a thread that only listens for
 * messages while its main thread goes on. Threads of one rank that wait at the same time share a weight of 1.
 * Release with free(). */
double *rs_waiting_weights(const rs_reduction *job);
