/* Finds the collective calls that a library held until a member entered whom, by the definitions of waits, they do not
 * need: an inner node of a reduction's tree waits for its children, and a scan may exchange with the higher ranks. */
#pragma once

#include "reduce/replay/stalls.h"

/* Adds those within the job's window and ranks that last at least `shortest`, in no order. */
void rs_stalls_add_held(rs_stalls *stalls, const rs_reduction *job, rs_time shortest);
