/* One computing region's load: what its totals and its charges say of how evenly the ranks share it. */
#pragma once

#include "reduce/findings/diagnosis.h"

typedef struct rs_load {
    uint32_t region; /* RS_NONE for the minor regions together */
    rs_suspect *suspects;
    size_t suspect_count;
    bool apart; /* other ranks run other code in its place, as in a coupled model. `times` are then of all computing */
    uint32_t to_balance; /* the region, or RS_NONE where evening it out alone on the main threads would not do */
    double *times;       /* for each rank of the trace, without the incidents; NAN for a rank with no events */
    double usual; /* the median, or the mean where that is clearly lower, as when most ranks are busy and few are not */
    bool usual_is_mean;
    double least_cost;   /* for a steady imbalance to count */
    double shown;        /* the waiting that the totals alone would explain */
    double least_excess; /* over the usual, for a rank to count as heavy */
    bool moves;          /* who is slow changes with time */
    bool drifts;         /* it does so by too little to show in one visit (drift.h) */
    bool random;         /* enough rounds were seen to tell that none foretells the next */
    uint64_t slices;     /* in which anyone is slow */
} rs_load;

/* The suspects are all those of one region. Where it drifts, they are changed as by rs_drift_blame. */
rs_load rs_load_of(const rs_diagnosis *diagnosis, rs_suspect *suspects, size_t count);
void rs_load_release(rs_load *load);

/* The region to name: for the minor ones, the costliest. */
uint32_t rs_load_region(const rs_diagnosis *diagnosis, const rs_load *load);

/* Whether the rank has too much of the region throughout. `suspect` is null if nobody waits for it there. */
bool rs_load_is_steadily_heavy(const rs_load *load, uint32_t rank, const rs_suspect *suspect);
