/* A sum of charges. Costs are nanoseconds of rank time. */
#pragma once

#include "reduce/sweep/charges.h"

typedef struct rs_cost {
    double total;
    double propagated;
    double by_kind[RS_WAIT_KINDS]; /* of the wait for the cause itself */
    rs_window span;
    rs_window worst; /* the time of the costliest charge */
    double worst_cost;
} rs_cost;

void rs_cost_add(rs_cost *sum, const rs_cost *more);
void rs_cost_move(rs_cost *to, rs_cost *from, double share);
rs_wait_kind rs_cost_main_kind(const rs_cost *cost);
