/* One script for several modules that replay the same window and ranks, so that the calls are read once. */
#pragma once

#include <pthread.h>

#include "reduce/module.h"
#include "reduce/replay/replay.h"

/* Start with the first two, and PTHREAD_MUTEX_INITIALIZER. Destroy the script once no query runs. */
typedef struct rs_script_loan {
    rs_window window;
    const rs_rank_set *ranks; /* the very set that the queries name */
    pthread_mutex_t lock;
    rs_script *script; /* null until it is first borrowed */
} rs_script_loan;

/* The script of the job's loan, if that fits. Otherwise a new one, which is also left in `own` to be destroyed. */
const rs_script *rs_script_borrow(const rs_reduction *job, rs_script **own, rs_error *error);
