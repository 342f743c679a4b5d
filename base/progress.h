/* How far a long job is, and the request to stop it. Any thread may read, advance or cancel; null is accepted. */
#pragma once

#include <stdatomic.h>

#include "base/units.h"

typedef struct rs_progress {
    atomic_bool cancelled;
    _Atomic(const char *) stage; /* a constant such as "matching messages"; null before the job starts */
    _Atomic rs_time started;     /* on rs_clock_now */
    _Atomic double from;         /* the share of the whole job at which the stage begins and ends */
    _Atomic double to;
    _Atomic uint64_t done;
    _Atomic uint64_t total;
} rs_progress;

/* Begins a stage of `total` steps that takes the job up to the share `to`. */
void rs_progress_stage(rs_progress *progress, const char *stage, double to, uint64_t total);
void rs_progress_advance(rs_progress *progress, uint64_t steps);

/* Copies how far a job elsewhere is. */
void rs_progress_set(rs_progress *progress, const char *stage, double share);

/* From 0 to 1. */
double rs_progress_share(const rs_progress *progress);

/* Negative while it is too early to tell. */
rs_time rs_progress_time_left(const rs_progress *progress);

static inline bool rs_progress_cancelled(const rs_progress *progress)
{
    return progress && atomic_load_explicit(&progress->cancelled, memory_order_relaxed);
}
