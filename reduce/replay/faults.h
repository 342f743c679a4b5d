/* What makes computation in a simulated run take longer. The zero value is no fault. */
#pragma once

#include "base/memory.h"
#include "base/units.h"

typedef struct rs_slow_rank {
    uint32_t rank;
    double share; /* 0.5 for half as long again */
} rs_slow_rank;

typedef struct rs_planted_delay {
    uint32_t rank;
    uint32_t iteration;
    rs_time length;
} rs_planted_delay;

typedef struct rs_faults {
    RS_ARRAY(rs_slow_rank) slow_ranks;
    RS_ARRAY(rs_planted_delay) delays;
    bool drift;   /* a band of slow ranks moves from the first rank to the last over the run */
    double noise; /* each computation is longer by a random share, evenly spread from 0 to this */
    uint64_t seed;
} rs_faults;

/* One computation of the run. */
typedef struct rs_fault_site {
    uint32_t rank;
    uint32_t rank_count;
    uint32_t iteration;
    uint32_t iterations;
    uint64_t serial; /* tells it from the rank's others in the iteration */
    bool delayable;
} rs_fault_site;

/* How long work takes that would last `duration` without faults. It depends on the arguments alone. */
rs_time rs_faults_stretch(const rs_faults *faults, const rs_fault_site *site, rs_time duration);

void rs_faults_release(rs_faults *faults);
