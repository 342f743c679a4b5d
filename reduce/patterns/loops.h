/* Finds the main loops of a run, one after another in time, and their iterations.
 *
 * It reads the calls of one main thread a few times, and those of up to four more if that one shows no single loop.
 * Its cost does not grow with the ranks. repeats.h says how a loop is recognised. */
#pragma once

#include "reduce/module.h"
#include "reduce/patterns/iterations.h"

typedef struct rs_loop {
    rs_window time;
    uint64_t iterations; /* at least 2 */
    rs_repeat repeat;
    char *calls; /* of a usual iteration, in words: "compute, 4 MPI_Isend, MPI_Waitall" */
} rs_loop;

typedef struct rs_loops {
    rs_window work;    /* the part of the job's window between MPI_Init and MPI_Finalize; all of it if that is none */
    rs_window window;  /* the job's, in which the loops lie */
    uint32_t location; /* whose calls were read */
    RS_ARRAY(rs_loop) found; /* in order of time; each takes at least a fiftieth of the work */
} rs_loops;

/* Heeds the job's window and ranks. The filter does not change where iterations begin. */
rs_loops rs_loops_find(const rs_reduction *job);
void rs_loops_release(rs_loops *loops);

/* Stands before the loop's first iteration. */
void rs_loops_iterate(const rs_loops *loops, rs_index *index, size_t loop, rs_iterations *iterations);
