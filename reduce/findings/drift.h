/* A small imbalance that moves from rank to rank. No one visit shows it, but unlike noise it can be foreseen: the
 * rounds before and after tell who is slow in this one. */
#pragma once

#include "reduce/findings/trail.h"

/* Excesses are over the mean of a round, as shares of it. Both are 0 where nothing drifts. */
typedef struct rs_drift {
    rs_trail trail;
    double excess;   /* of the slow rank: the best estimate */
    double foreseen; /* of the rank that was foreseen to be slow, which is less as far as the forecast is unsure */
} rs_drift;

rs_drift rs_drift_of(const rs_rounds *rounds);
void rs_drift_release(rs_drift *drift);

/* Counts as uneven the slight costs that the suspects cause while they are slow, and gives each its longest spell. */
void rs_drift_blame(const rs_drift *drift, const rs_rounds *rounds, rs_suspect *suspects, size_t count);
