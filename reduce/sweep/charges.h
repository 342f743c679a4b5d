/* Charges all the waiting in a window to its causes, in a backward sweep.
 *
 * A wait is shared out among the reasons for it (lateness.h) by their delays. The share that falls on the late
 * location's own waiting is added to the cost of those waits, and goes wherever they go. */
#pragma once

#include "reduce/module.h"

/* What one region of one location has to answer for, on account of one wait for it. */
typedef struct rs_charge {
    uint32_t location;
    uint32_t region;
    rs_wait_kind kind;
    rs_window time;     /* ends with the wait; the delay arose within it */
    rs_time felt_until; /* the end of the last wait that it led to, trifles apart */
    rs_time delay;      /* how much longer the location spent in the region than the one that waited */
    rs_time spent;      /* all that it spent there */
    double direct;      /* nanoseconds of that wait */
    double propagated;  /* and of the later waits of others that it led to */
} rs_charge;

typedef void rs_charge_sink(void *context, const rs_charge *charge);

/* The charges come by falling time.to, and sum to the waiting in the job's window, each location's times its weight.
 * Null weights are all 1. Neither the job's ranks nor its filter applies. */
bool rs_charge_waiting(const rs_reduction *job, const double *weights, rs_charge_sink *sink, void *context,
                       rs_error *error);
