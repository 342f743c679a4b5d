/* A roll call of the ranks, through the recording's folder.
 *
 * Comparing clocks takes messages, and those would hang the job unless every rank took part. So the ranks first agree
 * on whether they are all recorded: the first verdict that is written holds for all, and none waits for it without end.
 */
#pragma once

#include "trace/log/layout.h"

/* False, with a note, if the rank cannot write to the folder, or is of a second job. */
bool rs_muster_join(const rs_log_live_header *header);

/* Whether all ranks have joined, and they have more than one clock. All that have joined get the same answer. */
bool rs_muster_finds_clocks(const rs_log_live_header *header);
