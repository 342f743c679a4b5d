/* The critical path: back from the trace's last event, crossing at each wait to the location waited for.
 *
 * It is one chain, so it needs no sweep. Where a thread does nothing, the path goes on along its rank's main thread. */
#pragma once

#include "reduce/module.h"
#include "reduce/sweep/reader.h"

typedef void rs_leg_sink(void *context, uint32_t location, rs_window time);

/* Gives the legs that lie in the job's window, clipped to it, from the last to the first. They cover it exactly. */
bool rs_follow_critical_path(const rs_reduction *job, rs_reader *reader, rs_leg_sink *sink, void *context,
                             rs_error *error);
