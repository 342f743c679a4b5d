/* A load that one rank has for nearly all of the window, and another at its very start or end. Totals show it as
 * steady, and yet less work for that rank would not mend it. */
#pragma once

#include "reduce/findings/load.h"

typedef struct rs_holder {
    uint32_t rank;
    rs_window time;
} rs_holder;

enum { RS_MOST_HOLDERS = 3 };

typedef struct rs_handover {
    size_t count;                       /* 0 where the load stays with one rank, or is not mainly one rank's */
    rs_holder holders[RS_MOST_HOLDERS]; /* in order of time */
    size_t chief;                       /* which of them has it longest */
    double excess;                      /* of a holder, as a share of the usual time */
} rs_handover;

rs_handover rs_handover_of(const rs_diagnosis *diagnosis, const rs_load *load);
