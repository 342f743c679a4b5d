/* When the OpenMP threads of a rank have nothing to do, and which region is the reason. */
#pragma once

#include "base/map.h"
#include "reduce/module.h"
#include "reduce/patterns/openmp.h"

/* Times are summed over the threads. */
typedef struct rs_idleness {
    rs_time_sum serial;     /* outside parallel regions */
    rs_time_sum barrier;    /* in OpenMP's barriers */
    rs_time_sum during_mpi; /* the part of both during which the main thread is in MPI or the tracer works */
} rs_idleness;

typedef struct rs_team {
    uint32_t threads;  /* the main thread, and each other that ever runs OpenMP code */
    rs_time computing; /* the main thread's, outside MPI and the tracer's work */
    rs_idleness idle;
} rs_team;

static inline void rs_idleness_add(rs_idleness *sums, const rs_idleness *more)
{
    sums->serial += more->serial;
    sums->barrier += more->barrier;
    sums->during_mpi += more->during_mpi;
}

/* Measures the rank in the job's window, from its main thread's first event to its last. Adds to `by_region`, a map of
 * rs_idleness: idle time belongs to the parallel region that it falls in, or else to the main thread's region. It reads
 * the main thread's states once for each thread, and two pages if there is no other. */
rs_team rs_team_measure(const rs_reduction *job, const rs_openmp_role *roles, uint32_t rank, rs_map *by_region);
