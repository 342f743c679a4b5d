/* A small imbalance that moves from rank to rank. No one visit shows it, but unlike noise it can be foreseen: the rank
 * that was slowest of late is slow in the next round too. */
#pragma once

#include "reduce/findings/rounds.h"

typedef struct rs_drift {
    double excess;      /* of the rank that was foreseen to be slow, as a share of the mean rank's time */
    double uncertainty; /* its standard error */
} rs_drift;

rs_drift rs_drift_of(const rs_rounds *rounds);

/* Counts the slight costs of the suspects that take part as uneven, and gives each its slowest spell. */
void rs_drift_blame(rs_drift drift, const rs_rounds *rounds, rs_suspect *suspects, size_t count);
